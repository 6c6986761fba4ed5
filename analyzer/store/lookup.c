// Finding an entry and reading it.
#include <errno.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/units.h"
#include "internal.h"
#include "stamp.h"

static void derive_space(StoreSpace *space, const Store *store, Str prefix, bool blake3) {
    *space = (StoreSpace){.blake3 = blake3,
                          .holds_builds = store_prefix_holds_builds(prefix),
                          .prefix_size = (uint8_t)prefix.size};
    if (prefix.size)
        memcpy(space->prefix, prefix.data, prefix.size);
    uint64_t salt[] = {store->seed, blake3};
    EVP_MD_CTX *hash = digest_begin();
    EVP_DigestUpdate(hash, salt, sizeof salt);
    EVP_DigestUpdate(hash, prefix.data, prefix.size);
    Digest id = digest_end(hash);
    memcpy(&space->id, id.bytes, sizeof space->id);
}

// One prefix is asked for again and again, and hashing it costs more than finding a key.
void store_space_init(StoreSpace *space, const Store *store, Str prefix, bool blake3) {
    static _Thread_local struct Derived {
        uint64_t seed;
        StoreSpace space;
    } latest[2];
    struct Derived *last = &latest[blake3];
    if (!last->space.id || last->seed != store->seed || !str_is(prefix, last->space.prefix)) {
        last->seed = store->seed;
        derive_space(&last->space, store, prefix, blake3);
    }
    *space = last->space;
}

Key lookup_key_of_tag(const StoreSpace *space, Kind kind, uint64_t tag) {
    bool shared = kind == KIND_CONTENT && !space->blake3;
    return (Key){tag, (shared ? 0 : space->id << 2) | kind};
}

Key lookup_key(const Store *store, const StoreSpace *space, Kind kind, const Digest *digest) {
    uint64_t tag = XXH3_64bits_withSeed(digest, sizeof *digest, store->seed);
    return lookup_key_of_tag(space, kind, tag ? tag : 1);
}

void lookup_space_of_record(const Store *store, const Record *record, StoreSpace *space) {
    store_space_init(space, store, record_prefix(record), record->head.flags & RECORD_BLAKE3);
}

Key lookup_key_of_record(const Store *store, const Record *record) {
    StoreSpace space;
    lookup_space_of_record(store, record, &space);
    return lookup_key(store, &space, record->head.kind, &record->head.digest);
}

bool lookup_is_live(Store *store, Key key) {
    Slot slot;
    return index_get(&store->index, key, &slot) && slot_is_live(&slot);
}

void lookup_drop(Store *store, const Slot *slot) {
    uint64_t file = place_file(slot->place);
    if (index_move(&store->index, slot->key, slot->place, PLACE_GONE) && file_is_large(file))
        packs_remove(&store->packs, file, slot_bytes(slot));
}

// Running out of descriptors or memory says nothing about the entry.
static StoreOutcome read_failure(void) {
    return errno == ENOENT || errno == EIO ? STORE_INVALID : STORE_FAILED;
}

static StoreOutcome check_file(const Store *store, int fd, Reading how, Record *record) {
    if (!record_read_head(fd, 0, store->seed, how.may_block, record))
        return how.may_block ? STORE_INVALID : STORE_WOULD_BLOCK;
    if (how.trusts_stamp && stamp_is_fresh(fd))
        return STORE_OK;
    if (!how.may_block)
        return STORE_WOULD_BLOCK;
    if (!record_check_large(fd, record))
        return STORE_INVALID;
    if (how.trusts_stamp)
        stamp_set(fd);
    return STORE_OK;
}

static StoreOutcome open_in_file(Store *store, Reading how, Record *record, StoreBody *body) {
    body->fd = packs_open(&store->packs, body->file);
    if (body->fd < 0)
        return read_failure();
    StoreOutcome outcome = check_file(store, body->fd, how, record);
    if (outcome != STORE_OK)
        store_body_close(body);
    return outcome;
}

static StoreOutcome open_in_memory(Store *store, const Slot *slot, Reading how, Record *record,
                                   StoreBody *body) {
    Text *buffer = how.buffer;
    if (slot->size > sizeof *record + RECORD_PACKED_LIMIT)
        return STORE_INVALID;
    text_truncate(buffer, 0);
    text_reserve(buffer, slot->size);
    int64_t got = packs_read(&store->packs, slot->place, buffer->data, slot->size, how.may_block);
    if (got != slot->size && !how.may_block)
        return STORE_WOULD_BLOCK;
    if (got < 0)
        return read_failure();
    text_truncate(buffer, (size_t)got);
    Str bytes;
    if (!record_parse_whole(text_str(buffer), store->seed, record, &bytes))
        return STORE_INVALID;
    body->data = bytes.data;
    return STORE_OK;
}

static StoreOutcome open_slot(Store *store, const Slot *slot, const Digest *digest, Reading how,
                              Record *record, StoreBody *body) {
    *body = (StoreBody){.fd = -1, .file = place_file(slot->place)};
    record->head = (RecordHead){0};
    StoreOutcome outcome = file_is_large(body->file)
                               ? open_in_file(store, how, record, body)
                               : open_in_memory(store, slot, how, record, body);
    if (outcome != STORE_OK)
        return outcome;
    const RecordHead *head = &record->head;
    if (head->kind != key_kind(slot->key) || (digest && !digest_equal(digest, &head->digest))) {
        store_body_close(body);
        return STORE_INVALID;
    }
    body->size = head->size;
    body->stored_size = head->body_size;
    body->zstd = head->flags & RECORD_ZSTD;
    body->offset = place_offset(slot->place) + record_body_offset(record);
    return STORE_OK;
}

StoreOutcome lookup_open(Store *store, Key key, const Digest *digest, Reading how, Record *record,
                         StoreBody *body) {
    *body = (StoreBody){.fd = -1};
    // A read also fails when the entry has just moved, so only a second look tells damage.
    uint64_t failed_at = PLACE_GONE;
    for (Slot slot; index_get(&store->index, key, &slot) && slot_is_live(&slot);) {
        if (slot.place == failed_at) {
            if (store->writable) {
                lookup_drop(store, &slot);
                store_count(store, COUNT_DAMAGED, 1);
            }
            break;
        }
        StoreOutcome outcome = open_slot(store, &slot, digest, how, record, body);
        if (outcome != STORE_INVALID)
            return outcome;
        failed_at = slot.place;
    }
    return STORE_MISSING;
}

bool lookup_load(Store *store, Key key, const Digest *digest, size_t limit, Text *bytes) {
    Record record;
    Text buffer = {0};
    StoreBody body;
    bool ok =
        lookup_open(store, key, digest, lookup_patiently(&buffer), &record, &body) == STORE_OK &&
        body_load(&body, limit, bytes);
    store_body_close(&body);
    text_close(&buffer);
    return ok;
}

bool lookup_has_blob(Store *store, const StoreSpace *space, const Digest *digest) {
    Key grant = lookup_key(store, space, KIND_GRANT, digest);
    return lookup_is_live(store, grant) &&
           lookup_is_live(store, lookup_key_of_tag(space, KIND_CONTENT, grant.tag));
}

bool lookup_touch(Store *store, Key key, int64_t now, bool lease) {
    Slot *slot = index_hold(&store->index, key);
    if (!slot)
        return false;
    slot->used = now > slot->used ? now : slot->used;
    if (lease)
        slot->leased_at = (uint32_t)(now / MICROS + 1);
    index_release(&store->index, key);
    return true;
}

bool lookup_touch_blob(Store *store, const StoreSpace *space, uint64_t tag, int64_t now,
                       bool lease) {
    return lookup_touch(store, lookup_key_of_tag(space, KIND_GRANT, tag), now, lease) &&
           lookup_touch(store, lookup_key_of_tag(space, KIND_CONTENT, tag), now, lease);
}

StoreOutcome store_get_blob(Store *store, const StoreSpace *space, const Digest *digest,
                            bool may_block, Text *buffer, StoreBody *body) {
    *body = (StoreBody){.data = "", .fd = -1};
    if (digest_is_empty(digest, space->blake3))
        return STORE_OK;
    Key key = lookup_key(store, space, KIND_CONTENT, digest);
    if (!lookup_touch_blob(store, space, key.tag, units_now_micros(), false))
        return STORE_MISSING;
    Record record;
    Reading how = {.may_block = may_block, .trusts_stamp = true, .buffer = buffer};
    return lookup_open(store, key, digest, how, &record, body);
}

// Readers do not know which digest function a build used.
static Key find_key(Store *store, Str prefix, Kind kind, const Digest *digest) {
    // All prefixes share their contents, so that key needs no space.
    StoreSpace space = {0};
    if (kind != KIND_CONTENT)
        store_space_init(&space, store, prefix, false);
    Key key = lookup_key(store, &space, kind, digest);
    Slot slot;
    if (index_get(&store->index, key, &slot))
        return key;
    store_space_init(&space, store, prefix, true);
    return lookup_key(store, &space, kind, digest);
}

bool store_load_blob(Store *store, Str prefix, const Digest *digest, size_t limit, Text *bytes) {
    return digest_is_empty(digest, true) ||
           lookup_load(store, find_key(store, prefix, KIND_CONTENT, digest), digest, limit, bytes);
}

bool store_load_result(Store *store, Str prefix, const Digest *key, size_t limit, Text *bytes) {
    return lookup_load(store, find_key(store, prefix, KIND_RESULT, key), key, limit, bytes);
}

StorePresence store_presence(Store *store, Str prefix, const Digest *key) {
    Slot slot;
    index_get(&store->index, find_key(store, prefix, KIND_RESULT, key), &slot);
    if (slot_was_evicted(&slot))
        return STORE_EVICTED;
    Record record;
    if (!slot_is_live(&slot) || !lookup_follow_head(store, &slot, &record))
        return STORE_NEVER_STORED;
    return record.head.flags & RECORD_STORED_AGAIN ? STORE_STORED_AGAIN : STORE_HELD;
}

bool lookup_read_head(Store *store, const Slot *slot, Record *record) {
    char start[sizeof *record];
    int64_t got = -1;
    if (file_is_large(place_file(slot->place))) {
        int fd = packs_open(&store->packs, place_file(slot->place));
        if (fd >= 0) {
            got = read_at(fd, start, sizeof start, 0);
            close(fd);
        }
    } else {
        got = packs_read(&store->packs, slot->place, start, sizeof start, true);
    }
    return got > 0 && record_parse((Str){start, (size_t)got}, store->seed, record);
}

bool lookup_follow_head(Store *store, Slot *slot, Record *record) {
    return lookup_read_head(store, slot, record) ||
           (index_get(&store->index, slot->key, slot) && slot_is_live(slot) &&
            lookup_read_head(store, slot, record));
}

bool lookup_find_head(Store *store, Key key, Record *record) {
    Slot slot;
    return index_get(&store->index, key, &slot) && slot_is_live(&slot) &&
           lookup_follow_head(store, &slot, record);
}

Slot slot_of_record(Key key, const Record *record, bool large) {
    uint64_t size = large ? packs_large_charge(record_size(record)) / BLOCK : record_size(record);
    return (Slot){.key = key, .size = size & ((1U << 30) - 1), .used = record->head.stored};
}
