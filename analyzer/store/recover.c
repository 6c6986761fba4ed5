// Opening a store that was not closed. After kill -9 the index is intact, and only the files that
// were not yet synced are read again. After a power cut its pages are of any age, so it is rebuilt
// from all the records; slots keep their times of use and leases where those survived.
#include <unistd.h>

#include "internal.h"

typedef struct {
    Store *store;
    bool trust_index;
    PackFiles files[2]; // packs, and large files
    uint64_t file;      // being replayed
} Recovery;

static bool is_unsynced(const Recovery *recovery, uint64_t file) {
    return packs_is_unsynced(&recovery->store->packs, file);
}

static PackFile *file_of(const Recovery *recovery, const Slot *slot) {
    uint64_t file = place_file(slot->place);
    return packs_find(&recovery->files[file_is_large(file)], file);
}

static bool fits(const Slot *slot, const PackFile *file) {
    return file_is_large(file->file) ? slot_bytes(slot) == packs_large_charge(file->size)
                                     : place_offset(slot->place) + slot->size <= file->size;
}

static void drop_if_doubtful(void *context, Slot *slot) {
    const Recovery *recovery = context;
    const PackFile *file = file_of(recovery, slot);
    if (!recovery->trust_index || !file || is_unsynced(recovery, file->file) || !fits(slot, file))
        slot->place = PLACE_GONE;
}

static bool replay_record(void *context, const Record *record, Str body, uint64_t offset) {
    (void)body;
    const Recovery *recovery = context;
    Store *store = recovery->store;
    Slot slot =
        slot_of_record(lookup_key_of_record(store, record), record, file_is_large(recovery->file));
    slot.place = recovery->file << PLACE_OFFSET_BITS | offset;
    Slot old;
    Record rival;
    if (index_get(&store->index, slot.key, &old) && slot_is_live(&old) &&
        lookup_read_head(store, &old, &rival) && rival.head.stored > record->head.stored)
        return true;
    return index_put(&store->index, slot, &old);
}

static bool replay_file(Recovery *recovery, uint64_t file) {
    Store *store = recovery->store;
    bool unsynced = is_unsynced(recovery, file);
    if (recovery->trust_index && !unsynced)
        return true;
    int fd = packs_open(&store->packs, file);
    if (fd < 0)
        return false;
    recovery->file = file;
    bool ok = true;
    Record record;
    if (!file_is_large(file))
        ok = record_walk(fd, store->seed, replay_record, recovery);
    else if (record_read_head(fd, 0, store->seed, true, &record) &&
             (!unsynced || record_check_large(fd, &record)))
        ok = replay_record(recovery, &record, str(""), 0);
    close(fd);
    return ok;
}

static void count_live(void *context, Slot *slot) {
    PackFile *file = file_of(context, slot);
    if (file)
        file->live += slot->size;
}

// Takes the charge and the next number from the files themselves, and removes those not in use.
static void recount_packs(Recovery *recovery) {
    Store *store = recovery->store;
    PacksState *state = &store->state->packs;
    index_scan(&store->index, count_live, recovery);
    state->charged = 0;
    state->next = state->next > 2 ? state->next : 2;
    for (int large = 0; large < 2; large++) {
        vec_each (file, &recovery->files[large]) {
            uint64_t size = large ? packs_large_charge(file->size) : file->size;
            state->charged += size + (large ? 0 : BLOCK);
            state->next = file->file < state->next ? state->next : (file->file | 1) + 1;
            if (!file->live)
                packs_remove(&store->packs, file->file, size);
            else if (is_unsynced(recovery, file->file))
                packs_sync_file(&store->packs, file->file);
        }
        fsync(store->packs.directories[large]);
    }
    state->synced = state->next;
    memset(state->unsynced_packs, 0, sizeof state->unsynced_packs);
}

bool recover(Store *store, bool trust_index, Error *error) {
    Recovery recovery = {.store = store, .trust_index = trust_index};
    bool ok = packs_list(&store->packs, false, &recovery.files[0]) &&
              packs_list(&store->packs, true, &recovery.files[1]);
    if (ok)
        index_scan(&store->index, drop_if_doubtful, &recovery);
    for (int large = 0; large < 2; large++)
        vec_each (file, &recovery.files[large])
            ok = ok && replay_file(&recovery, file->file);
    if (ok)
        recount_packs(&recovery);
    else
        error_errno(error, "cannot recover the store in %s", store->path);
    vec_close(&recovery.files[0]);
    vec_close(&recovery.files[1]);
    return ok;
}
