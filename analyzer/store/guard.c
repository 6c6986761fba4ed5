#include "bzwhy/store/guard.h"

#include "bzwhy/base/proto.h"
#include "bzwhy/base/units.h"
#include "bzwhy/store/refusal.h"
#include "bzwhy/system/footprint.h"
#include "internal.h"

enum { OTHERS_LIMIT = 7, BLOB_LIMIT = 64 << 20, MILLI = 1000 };

typedef struct {
    Store *store;
    System *system;
    const StoreSpace *space;
    const Digest *key;
    Arena arena;
} Action;

static bool load_blob(Action *action, const Digest *digest, Str *bytes) {
    Text loaded = {0};
    bool ok = store_load_own_blob(action->store, action->space, digest, BLOB_LIMIT, &loaded);
    bytes->size = loaded.size;
    bytes->data = text_finish(&loaded, &action->arena);
    return ok;
}

static bool load_named(Action *action, ProtobufCBinaryData hex, Digest *digest, Str *bytes) {
    return digest_parse(proto_str(hex), digest) && load_blob(action, digest, bytes);
}

// NULL without the action's Command, which Bazel always uploads.
static System__Footprint *outline_of(Action *action, Str bytes) {
    Digest digest;
    Str packed;
    if (!result_find_command(action->store, action->space, action->key, &digest) ||
        !load_blob(action, &digest, &packed))
        return NULL;
    Arena *arena = &action->arena;
    const Reapi__Command *command = proto_unpack(&reapi__command__descriptor, packed, arena);
    const Reapi__ActionResult *result =
        proto_unpack(&reapi__action_result__descriptor, bytes, arena);
    return command && result ? footprint_outline(command, result, arena) : NULL;
}

static bool measure(Action *action, const System__Footprint *outline, Str *dependencies,
                    Measurement *measured) {
    *dependencies = str("");
    return (!outline->headers ||
            load_named(action, outline->headers->dependency_file, &(Digest){0}, dependencies)) &&
           footprint_measure(action->system, outline, *dependencies, &action->arena, measured);
}

static int64_t stored_at(const Action *action) {
    Record record;
    Key key = lookup_key(action->store, action->space, KIND_RESULT, action->key);
    return lookup_find_head(action->store, key, &record) ? record.head.stored : 0;
}

static bool holds_by_time(Action *action, Str result, FileDifferences *why_not) {
    const System__Footprint *outline = outline_of(action, result);
    Str dependencies;
    Measurement now;
    if (!outline || !measure(action, outline, &dependencies, &now))
        return !outline;
    if (!now.missing.size && now.changed <= stored_at(action))
        return true;
    if (why_not)
        why_not->items[why_not->count++] = now.missing.size
                                               ? (FileDifference){now.missing, "removed"}
                                               : (FileDifference){now.newest, "changed"};
    return false;
}

// `footprint` is the result's, or NULL. `why_not` may be NULL.
static bool holds(Action *action, Str result, const System__Footprint *footprint,
                  FileDifferences *why_not) {
    if (!footprint)
        return holds_by_time(action, result, why_not);
    if (!footprint_applies(action->system, footprint))
        return true;
    Str dependencies;
    Measurement now;
    if (!measure(action, footprint, &dependencies, &now))
        return false;
    if (why_not)
        *why_not = footprint_differences(action->system, footprint, now.footprint, dependencies);
    return footprint_matches(footprint, now.footprint);
}

// Leaves in `fewest` the differences from the closest system.
static bool find_other(Action *action, const System__Footprint *latest, FileDifferences *fewest,
                       Text *buffer, StoreBody *body) {
    Store *store = action->store;
    for (size_t i = 0; latest && i < latest->n_others && i < OTHERS_LIMIT; i++) {
        Digest digest;
        Str result;
        if (!load_named(action, latest->others[i], &digest, &result))
            continue;
        const System__Footprint *footprint = footprint_read(result, &action->arena);
        FileDifferences files = {0};
        if (!footprint || !holds(action, result, footprint, &files)) {
            if (files.count && files.count + files.unnamed < fewest->count + fewest->unnamed)
                *fewest = files;
            continue;
        }
        text_truncate(buffer, 0);
        text_add(buffer, result);
        *body = store_body_of(text_str(buffer));
        int64_t now = units_now_micros();
        uint64_t tag = lookup_key(store, action->space, KIND_GRANT, &digest).tag;
        if (result_lease_blobs(store, action->space, body, true, now) == STORE_OK &&
            lookup_touch_blob(store, action->space, tag, now, false))
            return true;
    }
    return false;
}

StoreOutcome guard_get_result(const Guard *guard, const StoreSpace *space, const Digest *key,
                              Text *buffer, StoreBody *body) {
    if (!system_enter(guard->system, guard->since)) {
        store_body_close(body);
        return STORE_WOULD_BLOCK;
    }
    Action action = {guard->store, guard->system, space, key, {0}};
    Text result = {0};
    bool is_loaded = body_load(body, STORE_RESULT_LIMIT, &result);
    const System__Footprint *footprint = footprint_read(text_str(&result), &action.arena);
    FileDifferences files = {0};
    bool is_found = is_loaded && holds(&action, text_str(&result), footprint, &files);
    if (!is_found) {
        store_body_close(body);
        is_found = find_other(&action, footprint, &files, buffer, body);
    }
    if (!is_found && files.count && guard->refusals)
        refusal_note(guard->store, guard->refusals, key, &files);
    system_leave(guard->system);
    text_close(&result);
    arena_close(&action.arena);
    return is_found ? STORE_OK : STORE_MISSING;
}

static void add_other(Action *action, System__Footprint *footprint, ProtobufCBinaryData hex) {
    if (!footprint->others)
        footprint->others = arena_alloc(&action->arena, OTHERS_LIMIT * sizeof hex);
    if (footprint->n_others < OTHERS_LIMIT)
        footprint->others[footprint->n_others++] = hex;
}

// Has `footprint` name the results of other systems, among them the one that it replaces.
static void keep_others(Action *action, System__Footprint *footprint) {
    Store *store = action->store;
    Text old = {0};
    lookup_load(store, lookup_key(store, action->space, KIND_RESULT, action->key), action->key,
                STORE_RESULT_LIMIT, &old);
    const System__Footprint *replaced = footprint_read(text_str(&old), &action->arena);
    if (replaced && !holds(action, text_str(&old), replaced, NULL)) {
        // The upstream has no use for it.
        StoreTarget target = {*action->space, digest_of(text_str(&old)), .from_upstream = true};
        char *hex = arena_strdup(&action->arena, digest_hex(&target.digest).text);
        if (upload_whole(store, target, text_str(&old), &(Error){0}) == STORE_OK)
            add_other(action, footprint, (ProtobufCBinaryData){strlen(hex), (uint8_t *)hex});
    }
    for (size_t i = 0; replaced && i < replaced->n_others; i++)
        add_other(action, footprint, replaced->others[i]);
    text_close(&old);
}

// Then nobody knows which version the action read. Bazel rounds its times down to the millisecond.
static bool changed_meanwhile(Action *action, Str bytes, int64_t changed) {
    const Reapi__ActionResult *result =
        proto_unpack(&reapi__action_result__descriptor, bytes, &action->arena);
    const Reapi__Time *start = result && result->execution ? result->execution->worker_start : NULL;
    return start && start->seconds > 0 && start->seconds <= changed / MICROS &&
           start->seconds * MICROS + start->nanos / MILLI + MILLI < changed;
}

// Appends the footprint, where the action has one. False if the result must not be kept.
static bool add_footprint(Action *action, Text *result) {
    const System__Footprint *outline = outline_of(action, text_str(result));
    Str dependencies;
    Measurement now;
    if (!outline || !measure(action, outline, &dependencies, &now) ||
        changed_meanwhile(action, text_str(result), now.changed))
        return !outline;
    keep_others(action, now.footprint);
    footprint_write(now.footprint, result);
    return true;
}

StoreOutcome guard_finish_upload(const Guard *guard, StoreUpload *upload, Error *error) {
    StoreTarget target;
    Str received;
    StoreOutcome outcome = upload_check_result(upload, &target, &received, error);
    if (outcome != STORE_OK)
        return outcome;
    if (!system_enter(guard->system, guard->since))
        return STORE_WOULD_BLOCK;
    Action action = {guard->store, guard->system, &target.space, &target.digest, {0}};
    Text result = {0};
    text_add(&result, received);
    bool keeps = add_footprint(&action, &result);
    system_leave(guard->system);
    if (keeps)
        outcome = upload_whole(guard->store, target, text_str(&result), error);
    text_close(&result);
    arena_close(&action.arena);
    return outcome;
}
