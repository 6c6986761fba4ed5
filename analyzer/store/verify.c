// Reads every entry back. Damaged ones are removed, so that Bazel uploads them again.
#include "bzwhy/base/memory.h"
#include "tally.h"

enum { WINDOW = 256 << 10 };

typedef struct {
    Store *store;
    Tally *tally;
    Text buffer;
    char *window;
} Verification;

static bool hashes_to(const Verification *verification, const StoreBody *body,
                      const Digest *expected) {
    StoreReader *reader = store_reader_open(body, false);
    EVP_MD_CTX *hash = digest_begin();
    bool ok = true;
    for (size_t size = WINDOW; ok && size == WINDOW;) {
        ok = store_reader_read(reader, verification->window, &size);
        EVP_DigestUpdate(hash, verification->window, ok ? size : 0);
    }
    store_reader_close(reader);
    Digest actual = digest_end(hash);
    return ok && digest_equal(&actual, expected);
}

// Opening an entry has checked its checksum.
static bool is_sound(const Verification *verification, const Record *record,
                     const StoreBody *body) {
    if (record->head.kind == KIND_CONTENT && !(record->head.flags & RECORD_BLAKE3))
        return hashes_to(verification, body, &record->head.digest);
    if (record->head.kind != KIND_RESULT)
        return true;
    Text bytes = {0};
    Error ignored;
    bool sound =
        body_load(body, STORE_RESULT_LIMIT, &bytes) && result_validate(text_str(&bytes), &ignored);
    text_close(&bytes);
    return sound;
}

static void verify_entry(void *context, const Slot *slot) {
    Verification *verification = context;
    Store *store = verification->store;
    Record record;
    StoreBody body;
    if (lookup_open(store, slot->key, NULL, lookup_patiently(&verification->buffer), &record,
                    &body) != STORE_OK)
        return;
    if (is_sound(verification, &record, &body)) {
        verification->tally->results += record.head.kind == KIND_RESULT;
        verification->tally->blobs += record.head.kind == KIND_CONTENT;
        verification->tally->bytes += body.size;
    } else {
        lookup_drop(store, slot);
        store_count(store, COUNT_DAMAGED, 1);
    }
    store_body_close(&body);
}

static void count_if_incomplete(void *context, const Slot *slot) {
    Verification *verification = context;
    Store *store = verification->store;
    Record record;
    if (key_kind(slot->key) != KIND_RESULT || !lookup_read_head(store, slot, &record))
        return;
    StoreSpace space;
    lookup_space_of_record(store, &record, &space);
    Digests blobs = {0};
    text_truncate(&verification->buffer, 0);
    bool whole =
        lookup_load(store, slot->key, NULL, STORE_RESULT_LIMIT, &verification->buffer) &&
        result_list_blobs(store, &space, text_str(&verification->buffer), true, &blobs) == STORE_OK;
    vec_each (digest, &blobs)
        whole = whole && lookup_has_blob(store, &space, digest);
    verification->tally->incomplete += !whole;
    vec_close(&blobs);
}

void manage_verify(Store *store, Tally *tally) {
    Verification verification = {store, tally, {0}, memory_resize(NULL, WINDOW, 1)};
    uint64_t damaged = store->state->counts[COUNT_DAMAGED];
    index_each(&store->index, verify_entry, &verification);
    index_each(&store->index, count_if_incomplete, &verification);
    tally->damaged = store->state->counts[COUNT_DAMAGED] - damaged;
    text_close(&verification.buffer);
    free(verification.window);
}
