// Noticing that an upload gives a key other outputs than it had.
#include <reapi.pb-c.h>

#include "bzwhy/base/proto.h"
#include "internal.h"

static bool digests_differ(const Reapi__Digest *a, const Reapi__Digest *b) {
    return a && b && !str_equal(proto_str(a->hash), proto_str(b->hash));
}

// Bazel lists outputs in order. A test's log and report hold its duration, and nothing reads them.
static Str find_difference(const Reapi__ActionResult *old, const Reapi__ActionResult *new) {
    for (size_t i = 0; i < old->n_files && i < new->n_files; i++) {
        Str path = proto_str(new->files[i]->path);
        if (digests_differ(old->files[i]->digest, new->files[i]->digest) &&
            !str_contains(path, "/testlogs/"))
            return path;
    }
    for (size_t i = 0; i < old->n_directories && i < new->n_directories; i++) {
        Str path = proto_str(new->directories[i]->path);
        if (digests_differ(old->directories[i]->tree, new->directories[i]->tree) &&
            !str_contains(path, "/testlogs/"))
            return path;
    }
    return str("");
}

StoreOutcome conflict_find(Store *store, const StoreTarget *target, Str result, bool may_block,
                           Text *path) {
    Key key = lookup_key(store, &target->space, KIND_RESULT, &target->digest);
    Text buffer = {0};
    Record record;
    StoreBody body;
    StoreOutcome outcome =
        lookup_open(store, key, &target->digest,
                    (Reading){.may_block = may_block, .buffer = &buffer}, &record, &body);
    if (outcome == STORE_OK && body.data) {
        Arena arena = {0};
        const ProtobufCMessageDescriptor *type = &reapi__action_result__descriptor;
        const Reapi__ActionResult *old =
            proto_unpack(type, (Str){body.data, (size_t)body.size}, &arena);
        const Reapi__ActionResult *new = proto_unpack(type, result, &arena);
        if (old && new)
            text_add(path, find_difference(old, new));
        arena_close(&arena);
    }
    store_body_close(&body);
    text_close(&buffer);
    return outcome;
}

void store_on_conflict(Store *store, void (*tell)(void *context, Str prefix, Str path),
                       void *context) {
    store->on_conflict = tell;
    store->on_conflict_context = context;
}
