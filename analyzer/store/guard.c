#include "bzwhy/store/guard.h"

#include "bzwhy/base/proto.h"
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
    bool ok = result_load_blob(action->store, action->space, digest, BLOB_LIMIT, &loaded);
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
    Store *store = action->store;
    Slot slot;
    Record record;
    Key key = lookup_key(store, action->space, KIND_RESULT, action->key);
    return index_get(&store->index, key, &slot) && lookup_read_head(store, &slot, &record)
               ? record.head.stored
               : 0;
}

static bool holds_by_time(Action *action, Str result, System__Footprint *told) {
    const System__Footprint *outline = outline_of(action, result);
    Str dependencies;
    Measurement now;
    if (!outline || !measure(action, outline, &dependencies, &now))
        return !outline;
    bool is_newer = now.changed > stored_at(action);
    if (told && now.missing.size)
        footprint_add_difference(told, now.missing, SYSTEM__HOW__REMOVED, &action->arena);
    else if (told && is_newer)
        footprint_add_difference(told, now.newest, SYSTEM__HOW__CHANGED, &action->arena);
    return !now.missing.size && !is_newer;
}

// `footprint` is the result's, or NULL. Unless NULL, `told` learns what differs.
static bool holds(Action *action, Str result, const System__Footprint *footprint,
                  System__Footprint *told) {
    if (!footprint)
        return holds_by_time(action, result, told);
    if (!footprint_applies(action->system, footprint))
        return true;
    Str dependencies;
    Measurement now;
    if (!measure(action, footprint, &dependencies, &now))
        return false;
    bool matches = footprint_matches(footprint, now.footprint);
    if (told && !matches)
        footprint_add_differences(action->system, footprint, now.footprint, dependencies, told,
                                  &action->arena);
    return matches;
}

static bool find_other(Action *action, const System__Footprint *latest, Text *buffer,
                       StoreBody *body) {
    Store *store = action->store;
    for (size_t i = 0; latest && i < latest->n_others && i < OTHERS_LIMIT; i++) {
        Digest digest;
        Str result;
        if (!load_named(action, latest->others[i], &digest, &result))
            continue;
        const System__Footprint *footprint = footprint_read(result, &action->arena);
        if (!footprint || !holds(action, result, footprint, NULL))
            continue;
        text_truncate(buffer, 0);
        text_add(buffer, result);
        *body = (StoreBody){result.size, result.size, .data = buffer->data, .fd = -1};
        int64_t now = store_now();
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
    bool is_found = is_loaded && holds(&action, text_str(&result), footprint, NULL);
    if (!is_found) {
        store_body_close(body);
        is_found = find_other(&action, footprint, buffer, body);
    }
    system_leave(guard->system);
    text_close(&result);
    arena_close(&action.arena);
    return is_found ? STORE_OK : STORE_MISSING;
}

static StoreOutcome put(Store *store, StoreTarget target, Str bytes, Error *error) {
    StoreUpload *upload;
    target.size = bytes.size;
    target.zstd = false;
    StoreOutcome outcome = store_upload_begin(store, &target, &upload, error);
    if (outcome == STORE_OK)
        outcome = store_upload_write(upload, bytes, error);
    if (outcome == STORE_OK)
        outcome = store_upload_finish(upload, true, error);
    store_upload_close(upload);
    return outcome;
}

static void add_other(Action *action, System__Footprint *footprint, ProtobufCBinaryData hex) {
    if (!footprint->others)
        footprint->others = arena_alloc(&action->arena, OTHERS_LIMIT * sizeof hex);
    if (footprint->n_others < OTHERS_LIMIT)
        footprint->others[footprint->n_others++] = hex;
}

// Has `footprint` tell why the result that it replaces was no hit, and keeps that one if `keeps`.
// Returns whether there is such a result.
static bool succeed(Action *action, System__Footprint *footprint, bool keeps) {
    Store *store = action->store;
    Text old = {0};
    bool exists = lookup_load(store, lookup_key(store, action->space, KIND_RESULT, action->key),
                              action->key, STORE_RESULT_LIMIT, &old);
    const System__Footprint *replaced = footprint_read(text_str(&old), &action->arena);
    if (exists && !holds(action, text_str(&old), replaced, footprint) && replaced && keeps) {
        // The upstream has no use for it.
        StoreTarget target = {*action->space, digest_of(text_str(&old)), .from_upstream = true};
        char *hex = arena_strdup(&action->arena, digest_hex(&target.digest).text);
        if (put(store, target, text_str(&old), &(Error){0}) == STORE_OK)
            add_other(action, footprint, (ProtobufCBinaryData){strlen(hex), (uint8_t *)hex});
    }
    for (size_t i = 0; keeps && replaced && i < replaced->n_others; i++)
        add_other(action, footprint, replaced->others[i]);
    text_close(&old);
    return exists;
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
static bool add_footprint(Action *action, const StoreSpace *former, Text *result) {
    const System__Footprint *outline = outline_of(action, text_str(result));
    Str dependencies;
    Measurement now;
    if (!outline || !measure(action, outline, &dependencies, &now) ||
        changed_meanwhile(action, text_str(result), now.changed))
        return !outline;
    if (!succeed(action, now.footprint, true) && former) {
        action->space = former;
        succeed(action, now.footprint, false);
    }
    footprint_write(now.footprint, result);
    return true;
}

StoreOutcome guard_finish_upload(const Guard *guard, StoreUpload *upload, const StoreSpace *former,
                                 Error *error) {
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
    bool keeps = add_footprint(&action, former, &result);
    system_leave(guard->system);
    if (keeps)
        outcome = put(guard->store, target, text_str(&result), error);
    text_close(&result);
    arena_close(&action.arena);
    return outcome;
}
