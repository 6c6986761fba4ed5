// Taking in an entry. A small one of known size gathers in memory; any other is spooled.
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "coders.h"
#include "spool.h"

enum {
    BUFFER_BUDGET = 16 << 20, // for all uploads in progress; beyond it, small ones are spooled too
    SMALLEST_WORTH_COMPRESSING = 256,
    LARGEST_COMPRESSED_ON_A_LOOP = 256 << 10,
};

struct StoreUpload {
    Store *store;
    StoreTarget target;
    uint64_t received; // after decompression
    bool quick, checked;
    Text body; // as it will be stored
    Spool *spool;
    EVP_MD_CTX *hash;
    ZSTD_DCtx *decompressor;
    bool inside_frame;
    Record record;
};

static uint64_t size_limit(const Store *store, const StoreTarget *target) {
    uint64_t limit = room_largest_body(store);
    return target->is_result && limit > STORE_RESULT_LIMIT ? STORE_RESULT_LIMIT : limit;
}

static StoreOutcome too_large(const Store *store, const StoreTarget *target, Error *error) {
    uint64_t limit = size_limit(store, target);
    store->state->too_large_at = units_now_micros() / MICROS;
    error_set(error, "the %s is larger than the limit of %s%s",
              target->is_result ? "result" : "blob", units_bytes(limit).text,
              limit == STORE_RESULT_LIMIT ? "" : ", which the cache's --max-size sets");
    return STORE_TOO_LARGE;
}

static void record_init(Record *record, const StoreTarget *target, Kind kind) {
    const StoreSpace *space = &target->space;
    record->head = (RecordHead){
        .kind = (uint8_t)kind,
        .flags = (space->blake3 ? RECORD_BLAKE3 : 0) | (target->from_upstream ? RECORD_FETCHED : 0),
        .prefix_size = kind == KIND_CONTENT && !space->blake3 ? 0 : space->prefix_size,
        .body_check = hash_bytes("", 0),
        .build = target->build,
        .digest = target->digest,
    };
    memcpy(record->prefix, space->prefix, record->head.prefix_size);
}

static bool claim_buffer(Store *store, const StoreTarget *target) {
    if (target->zstd || target->size > store->packs.body_limit ||
        (store->compress && target->size > LARGEST_COMPRESSED_ON_A_LOOP))
        return false;
    if (atomic_fetch_add(&store->buffered, target->size) < BUFFER_BUDGET)
        return true;
    store->buffered -= target->size;
    return false;
}

StoreOutcome store_upload_begin(Store *store, const StoreTarget *target, StoreUpload **made,
                                Error *error) {
    *made = NULL;
    if (target->size != STORE_SIZE_UNKNOWN && target->size > size_limit(store, target))
        return too_large(store, target, error);
    StoreUpload *upload = *made = memory_alloc(1, sizeof *upload);
    upload->store = store;
    upload->target = *target;
    record_init(&upload->record, target, target->is_result ? KIND_RESULT : KIND_CONTENT);
    upload->quick = claim_buffer(store, target);
    if (upload->quick)
        text_reserve(&upload->body, (size_t)target->size);
    else
        upload->spool = spool_open(store, record_body_offset(&upload->record),
                                   store->compress && !target->is_result);
    if (!target->is_result && !target->space.blake3)
        upload->hash = digest_begin();
    if (target->zstd)
        upload->decompressor = coders_take_decompressor();
    return STORE_OK;
}

bool store_upload_is_quick(const StoreUpload *upload) {
    return upload->quick;
}

void store_upload_close(StoreUpload *upload) {
    if (!upload)
        return;
    if (upload->quick)
        upload->store->buffered -= upload->target.size;
    text_close(&upload->body);
    spool_close(upload->spool);
    EVP_MD_CTX_free(upload->hash);
    coders_return_decompressor(upload->decompressor);
    free(upload);
}

static Key key_of(const StoreUpload *upload, Kind kind) {
    return lookup_key(upload->store, &upload->target.space, kind, &upload->target.digest);
}

static StoreOutcome wrong_size(Error *error) {
    error_set(error, "the body does not have the announced size");
    return STORE_INVALID;
}

static StoreOutcome take_plain(StoreUpload *upload, Str bytes, Error *error) {
    upload->received += bytes.size;
    if (upload->received > upload->target.size)
        return wrong_size(error);
    if (upload->received > size_limit(upload->store, &upload->target))
        return too_large(upload->store, &upload->target, error);
    if (upload->hash)
        EVP_DigestUpdate(upload->hash, bytes.data, bytes.size);
    if (upload->quick)
        text_add(&upload->body, bytes);
    if (!upload->spool)
        return STORE_OK;
    StoreOutcome outcome = spool_write(upload->spool, bytes, error);
    // A second copy is normally written, as it replaces one that may have rotted. With no room for
    // it, the client need only prove that it has the bytes.
    if (outcome == STORE_FULL && upload->hash &&
        lookup_is_live(upload->store, key_of(upload, KIND_CONTENT))) {
        spool_close(upload->spool);
        upload->spool = NULL;
        return STORE_OK;
    }
    return outcome;
}

static StoreOutcome take_compressed(StoreUpload *upload, Str bytes, Error *error) {
    char window[64 << 10];
    ZSTD_inBuffer input = {bytes.data, bytes.size, 0};
    for (bool filled = false; input.pos < input.size || (filled && upload->inside_frame);) {
        ZSTD_outBuffer output = {window, sizeof window, 0};
        size_t left = ZSTD_decompressStream(upload->decompressor, &output, &input);
        if (ZSTD_isError(left)) {
            error_set(error, "the body is not valid zstd: %s", ZSTD_getErrorName(left));
            return STORE_INVALID;
        }
        upload->inside_frame = left > 0;
        filled = output.pos == output.size;
        StoreOutcome outcome = take_plain(upload, (Str){window, output.pos}, error);
        if (outcome != STORE_OK)
            return outcome;
    }
    return STORE_OK;
}

StoreOutcome store_upload_write(StoreUpload *upload, Str bytes, Error *error) {
    return upload->decompressor ? take_compressed(upload, bytes, error)
                                : take_plain(upload, bytes, error);
}

static void compress_body(StoreUpload *upload) {
    Text packed = {0};
    size_t room = upload->body.size - upload->body.size / 16; // less gain is not worth decoding
    text_reserve(&packed, room);
    ZSTD_CCtx *compressor = coders_take_compressor();
    size_t size =
        ZSTD_compress2(compressor, packed.data, room, upload->body.data, upload->body.size);
    coders_return_compressor(compressor);
    if (ZSTD_isError(size)) {
        text_close(&packed);
        return;
    }
    text_truncate(&packed, size);
    text_close(&upload->body);
    upload->body = packed;
    upload->record.head.flags |= RECORD_ZSTD;
}

// Leaves the body in memory if it is to be packed or is a result, and in the spool if it is large.
static StoreOutcome end_body(StoreUpload *upload, Error *error) {
    RecordHead *head = &upload->record.head;
    head->size = upload->received;
    if (upload->quick) {
        if (upload->store->compress && !upload->target.is_result &&
            upload->received >= SMALLEST_WORTH_COMPRESSING)
            compress_body(upload);
        head->body_size = upload->body.size;
        head->body_check = hash_bytes(text_str(&upload->body).data, upload->body.size);
    }
    if (!upload->spool)
        return STORE_OK;
    StoreOutcome outcome = spool_end(upload->spool, &upload->record, error);
    bool small = head->body_size <= upload->store->packs.body_limit;
    if (outcome != STORE_OK || (!small && !upload->target.is_result))
        return outcome;
    if (!spool_load(upload->spool, &upload->body))
        return room_write_failed(upload->store, error);
    if (small) {
        spool_close(upload->spool);
        upload->spool = NULL;
    }
    return STORE_OK;
}

static StoreOutcome check(StoreUpload *upload, Error *error) {
    const StoreTarget *target = &upload->target;
    if (upload->inside_frame) {
        error_set(error, "the zstd body is cut short");
        return STORE_INVALID;
    }
    if (target->size != STORE_SIZE_UNKNOWN && upload->received != target->size)
        return wrong_size(error);
    if (upload->hash) {
        Digest actual = digest_end(upload->hash);
        upload->hash = NULL;
        if (!digest_equal(&actual, &target->digest)) {
            error_set(error,
                      "the blob's SHA-256 is %s, not the one in its URL; if Bazel hashes with "
                      "BLAKE3, start bzwhy serve with --digest-function blake3",
                      digest_hex(&actual).text);
            return STORE_INVALID;
        }
    }
    StoreOutcome outcome = end_body(upload, error);
    if (outcome == STORE_OK && target->is_result &&
        !result_validate(text_str(&upload->body), error))
        return STORE_INVALID;
    return outcome;
}

// Writes a record, from `spool` if there is one, and points the index at it.
static StoreOutcome commit(Store *store, Key key, Record *record, Str body, Spool *spool,
                           bool may_block, Error *error) {
    uint64_t size = record_size(record), charge = spool ? 0 : size;
    StoreOutcome outcome = room_reserve(store, charge, may_block, error);
    if (outcome != STORE_OK)
        return outcome;
    record_seal(record, store->seed);
    Slot slot = slot_of_record(key, record, spool != NULL), old = {0};
    Lane *lane = packs_enter(&store->packs);
    bool written = spool ? spool_commit(spool, record, &slot.place)
                         : packs_append(&store->packs, lane, record, body, &slot.place);
    bool indexed = written && index_put(&store->index, slot, &old);
    packs_leave(lane);
    if (!indexed)
        outcome = room_write_failed(store, error);
    if (!written)
        room_release(store, charge);
    const Slot *unused = written && !indexed ? &slot : &old;
    if (file_is_large(place_file(unused->place)))
        packs_remove(&store->packs, place_file(unused->place), slot_bytes(unused));
    return outcome;
}

// Whether the store has a sound copy already. One that has rotted is dropped.
static StoreOutcome find_copy(const StoreUpload *upload, Key content, int64_t now, bool may_block) {
    // What cannot be checked is always replaced: Bazel uploads again when it finds wrong bytes.
    if (upload->spool || upload->target.space.blake3 ||
        !lookup_touch(upload->store, content, now, false))
        return STORE_MISSING;
    Text buffer = {0};
    Record record;
    StoreBody body;
    StoreOutcome outcome =
        lookup_open(upload->store, content, &upload->target.digest,
                    (Reading){.may_block = may_block, .buffer = &buffer}, &record, &body);
    store_body_close(&body);
    text_close(&buffer);
    return outcome;
}

static StoreOutcome commit_blob(StoreUpload *upload, int64_t now, bool may_block, Error *error) {
    Store *store = upload->store;
    const StoreTarget *target = &upload->target;
    Key content = key_of(upload, KIND_CONTENT), grant = key_of(upload, KIND_GRANT);
    StoreOutcome copy = find_copy(upload, content, now, may_block);
    if (copy == STORE_WOULD_BLOCK)
        return copy;
    bool held = copy == STORE_OK;
    if (!held && upload->record.head.body_size == 0 && upload->received > 0) {
        error_set(error, "the blob was evicted while it was uploaded again");
        return STORE_FAILED;
    }
    StoreOutcome outcome = held ? STORE_OK
                                : commit(store, content, &upload->record, text_str(&upload->body),
                                         upload->spool, may_block, error);
    if (outcome != STORE_OK || lookup_touch(store, grant, now, false))
        return outcome;
    Record record;
    record_init(&record, target, KIND_GRANT);
    record.head.stored = now;
    return commit(store, grant, &record, str(""), NULL, may_block, error);
}

static StoreOutcome commit_result(StoreUpload *upload, int64_t now, bool may_block, Error *error) {
    Store *store = upload->store;
    const StoreTarget *target = &upload->target;
    Record *record = &upload->record;
    Text conflict = {0};
    if (store->on_conflict && !target->from_upstream && !target->stored &&
        conflict_find(store, target, text_str(&upload->body), may_block, &conflict) ==
            STORE_WOULD_BLOCK)
        return STORE_WOULD_BLOCK;
    Digest command;
    if (result_find_command(store, &target->space, &target->digest, &command))
        record->head.command = lookup_key(store, &target->space, KIND_GRANT, &command).tag;
    if (store_result_was_evicted(store, &target->space, &target->digest))
        record->head.flags |= RECORD_STORED_AGAIN;
    result_touch_action(store, &target->space, record, now);
    StoreOutcome outcome = commit(store, key_of(upload, KIND_RESULT), record,
                                  text_str(&upload->body), upload->spool, may_block, error);
    if (outcome == STORE_OK && conflict.size)
        store->on_conflict(store->on_conflict_context, str(target->space.prefix),
                           text_str(&conflict));
    text_close(&conflict);
    return outcome;
}

static StoreOutcome check_once(StoreUpload *upload, Error *error) {
    StoreOutcome outcome = upload->checked ? STORE_OK : check(upload, error);
    upload->checked = true;
    return outcome;
}

StoreOutcome upload_check_result(StoreUpload *upload, StoreTarget *target, Str *result,
                                 Error *error) {
    StoreOutcome outcome = check_once(upload, error);
    *target = upload->target;
    *result = text_str(&upload->body);
    return outcome;
}

StoreOutcome store_upload_finish(StoreUpload *upload, bool may_block, Error *error) {
    Store *store = upload->store;
    const StoreTarget *target = &upload->target;
    if (!upload->quick && !may_block)
        return STORE_WOULD_BLOCK;
    StoreOutcome outcome = check_once(upload, error);
    if (outcome != STORE_OK ||
        (!target->is_result && digest_is_empty(&target->digest, target->space.blake3)))
        return outcome;
    int64_t now = upload->record.head.stored = target->stored ? target->stored : units_now_micros();
    outcome = target->is_result ? commit_result(upload, now, may_block, error)
                                : commit_blob(upload, now, may_block, error);
    if (outcome != STORE_OK || target->is_rewrite)
        return outcome;
    store_count(store, target->is_result ? COUNT_RESULTS_STORED : COUNT_BLOBS_STORED, 1);
    store_count(store, COUNT_BYTES_RECEIVED, upload->received);
    if (store->on_upload && !target->from_upstream)
        store->on_upload(store->on_upload_context,
                         key_of(upload, target->is_result ? KIND_RESULT : KIND_GRANT));
    return STORE_OK;
}

StoreOutcome upload_whole(Store *store, StoreTarget target, Str bytes, Error *error) {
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
