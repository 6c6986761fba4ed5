// Action results: what they name, and the promise that none is served without it.
#include <reapi.pb-c.h>

#include "bzwhy/base/proto.h"
#include "bzwhy/base/units.h"
#include "internal.h"

enum {
    QUICK_BLOBS = 500, // as many as an event loop checks itself
    ACTION_LIMIT = 64 << 10,
};

static bool add_digest(Digests *blobs, const Reapi__Digest *named, bool blake3) {
    Digest digest;
    if (!named || named->size < 0 || !digest_parse(proto_str(named->hash), &digest))
        return false;
    if (!digest_is_empty(&digest, blake3))
        vec_push(blobs, digest);
    return true;
}

// All but the members of trees.
static bool add_outputs(Digests *blobs, const Reapi__ActionResult *result, bool blake3) {
    bool ok = (!result->stdout_digest || add_digest(blobs, result->stdout_digest, blake3)) &&
              (!result->stderr_digest || add_digest(blobs, result->stderr_digest, blake3));
    for (size_t i = 0; ok && i < result->n_files; i++)
        ok = result->files[i]->contents.len || add_digest(blobs, result->files[i]->digest, blake3);
    for (size_t i = 0; ok && i < result->n_directories; i++)
        ok = add_digest(blobs, result->directories[i]->tree, blake3);
    return ok;
}

static bool is_output_path(ProtobufCBinaryData path) {
    return path.len > 0 && path.data[0] != '/';
}

static bool has_sound_paths(const Reapi__ActionResult *result) {
    bool ok = true;
    for (size_t i = 0; i < result->n_files; i++)
        ok = ok && is_output_path(result->files[i]->path);
    for (size_t i = 0; i < result->n_directories; i++)
        ok = ok && is_output_path(result->directories[i]->path);
    return ok;
}

// No bytes at all parse as a success. A test has no mandatory output, so Bazel would call it
// passed.
static bool is_blank(const Reapi__ActionResult *result) {
    return !result->n_files && !result->n_directories && !result->n_symlinks &&
           !result->n_file_symlinks && !result->n_directory_symlinks && !result->stdout_digest &&
           !result->stderr_digest && !result->stdout_raw.len && !result->stderr_raw.len;
}

// Says why Bazel cannot have written `result`, or else returns NULL and adds its outputs.
static const char *find_flaw(const Reapi__ActionResult *result, bool blake3, Digests *blobs) {
    if (!result)
        return "the body is not an ActionResult";
    if (result->exit_code != 0)
        return "the ActionResult is that of a failed action";
    if (is_blank(result))
        return "the ActionResult names no output, not even a log";
    if (!has_sound_paths(result))
        return "the ActionResult has an output path that is empty or absolute";
    if (!add_outputs(blobs, result, blake3))
        return "the ActionResult has a digest that is not 64 hex digits and a size";
    return NULL;
}

static bool add_directory(Digests *blobs, const Reapi__Directory *directory, bool blake3) {
    for (size_t i = 0; directory && i < directory->n_files; i++)
        if (!add_digest(blobs, directory->files[i]->digest, blake3))
            return false;
    return true;
}

// Only what `space` itself uploaded counts: a hit must not hint at another prefix's blobs.
bool store_load_own_blob(Store *store, const StoreSpace *space, const Digest *digest, size_t limit,
                         Text *bytes) {
    if (digest_is_empty(digest, space->blake3))
        return true;
    Key key = lookup_key(store, space, KIND_CONTENT, digest);
    Slot slot;
    // Loading checks the whole blob, so one that is far too large is not even opened.
    return lookup_has_blob(store, space, digest) && index_get(&store->index, key, &slot) &&
           slot_bytes(&slot) <= 2 * limit && lookup_load(store, key, digest, limit + 1, bytes) &&
           bytes->size <= limit;
}

static bool add_tree(Store *store, const StoreSpace *space, const Reapi__Digest *named,
                     Digests *blobs) {
    Digest digest;
    Text bytes = {0};
    Arena arena = {0};
    const Reapi__Tree *tree = NULL;
    if (digest_parse(proto_str(named->hash), &digest) &&
        store_load_own_blob(store, space, &digest, STORE_TREE_LIMIT, &bytes))
        tree = proto_unpack(&reapi__tree__descriptor, text_str(&bytes), &arena);
    bool ok = tree && add_directory(blobs, tree->root, space->blake3);
    for (size_t i = 0; ok && i < tree->n_children; i++)
        ok = add_directory(blobs, tree->children[i], space->blake3);
    arena_close(&arena);
    text_close(&bytes);
    return ok;
}

StoreOutcome result_list_blobs(Store *store, const StoreSpace *space, Str bytes, bool may_block,
                               Digests *blobs) {
    Arena arena = {0};
    const Reapi__ActionResult *result =
        proto_unpack(&reapi__action_result__descriptor, bytes, &arena);
    StoreOutcome outcome = STORE_OK;
    if (find_flaw(result, space->blake3, blobs))
        outcome = STORE_INVALID;
    else if (!may_block && (result->n_directories > 0 || blobs->count > QUICK_BLOBS))
        outcome = STORE_WOULD_BLOCK;
    else
        for (size_t i = 0; i < result->n_directories; i++)
            if (!add_tree(store, space, result->directories[i]->tree, blobs))
                outcome = STORE_MISSING;
    arena_close(&arena);
    return outcome;
}

bool result_validate(Str bytes, Error *error) {
    Arena arena = {0};
    Digests blobs = {0};
    const char *flaw =
        find_flaw(proto_unpack(&reapi__action_result__descriptor, bytes, &arena), false, &blobs);
    vec_close(&blobs);
    arena_close(&arena);
    return !flaw || error_set(error, "%s", flaw);
}

bool result_find_command(Store *store, const StoreSpace *space, const Digest *key,
                         Digest *command) {
    Text bytes = {0};
    Arena arena = {0};
    const Reapi__Action *action = NULL;
    if (store_load_own_blob(store, space, key, ACTION_LIMIT, &bytes))
        action = proto_unpack(&reapi__action__descriptor, text_str(&bytes), &arena);
    bool ok = action && action->command && digest_parse(proto_str(action->command->hash), command);
    arena_close(&arena);
    text_close(&bytes);
    return ok;
}

void result_touch_action(Store *store, const StoreSpace *space, const Record *result, int64_t now) {
    if (!result->head.command)
        return;
    uint64_t action = lookup_key(store, space, KIND_GRANT, &result->head.digest).tag;
    lookup_touch_blob(store, space, action, now, false);
    lookup_touch_blob(store, space, result->head.command, now, false);
}

// All are found before any is leased, so that a miss pins nothing. Eviction can still come between
// the two passes; the second then fails.
static bool lease_all(Store *store, const StoreSpace *space, const Digests *blobs, int64_t now) {
    vec_each (digest, blobs) {
        if (!lookup_has_blob(store, space, digest))
            return false;
    }
    vec_each (digest, blobs) {
        uint64_t tag = lookup_key(store, space, KIND_GRANT, digest).tag;
        if (!lookup_touch_blob(store, space, tag, now, true))
            return false;
    }
    return true;
}

StoreOutcome result_lease_blobs(Store *store, const StoreSpace *space, const StoreBody *body,
                                bool may_block, int64_t now) {
    Text loaded = {0};
    Digests blobs = {0};
    StoreOutcome outcome = STORE_MISSING;
    if (body->data || body_load(body, STORE_RESULT_LIMIT, &loaded)) {
        Str bytes = body->data ? (Str){body->data, (size_t)body->size} : text_str(&loaded);
        outcome = result_list_blobs(store, space, bytes, may_block, &blobs);
    }
    if (outcome == STORE_OK && !lease_all(store, space, &blobs, now))
        outcome = STORE_MISSING;
    vec_close(&blobs);
    text_close(&loaded);
    return outcome;
}

StoreOutcome store_get_result(Store *store, const StoreSpace *space, const Digest *key,
                              bool may_block, Text *buffer, StoreBody *body) {
    Reading how = {.may_block = may_block, .buffer = buffer};
    Key slot_key = lookup_key(store, space, KIND_RESULT, key);
    Record record;
    StoreOutcome outcome = lookup_open(store, slot_key, key, how, &record, body);
    if (outcome != STORE_OK)
        return outcome;
    int64_t now = units_now_micros();
    outcome = result_lease_blobs(store, space, body, may_block, now);
    Slot *slot = outcome == STORE_WOULD_BLOCK ? NULL : index_hold(&store->index, slot_key);
    if (slot) {
        slot->lacking = outcome == STORE_MISSING;
        slot->used = outcome == STORE_OK ? now : slot->used;
        index_release(&store->index, slot_key);
    }
    if (outcome == STORE_OK)
        result_touch_action(store, space, &record, now);
    else
        store_body_close(body);
    return outcome == STORE_INVALID ? STORE_MISSING : outcome;
}

bool store_result_was_evicted(Store *store, const StoreSpace *space, const Digest *key) {
    Slot slot;
    index_get(&store->index, lookup_key(store, space, KIND_RESULT, key), &slot);
    return slot_was_evicted(&slot);
}
