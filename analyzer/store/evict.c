// Least recently used first, in batches. A scan of the index finds the time of use below which
// enough bytes lie, and the next drops those entries. A large file goes at once. A pack goes when
// enough of it is dead to be worth copying the rest. Each batch frees a fixed share of the store,
// so the scans cost a constant for each byte uploaded.
#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "internal.h"

enum { BUCKETS = 2048 };

// An evicted result's slot keeps, in place of its size, how much had been evicted before its batch.
// No result is as large as the mark.
enum { EVICTION_MARK = 1 << 29, EVICTION_UNIT = 64 << 10 };

static uint32_t evicted_so_far(const Store *store) {
    return (uint32_t)(store->state->counts[COUNT_EVICTED_BYTES] / EVICTION_UNIT % EVICTION_MARK);
}

// All that is here was used after it, and so at most was all that has been evicted since.
uint64_t store_size_to_keep(Store *store, const StoreSpace *space, const Digest *key) {
    Slot slot;
    index_get(&store->index, lookup_key(store, space, KIND_RESULT, key), &slot);
    if (slot.place != PLACE_EVICTED || !(slot.size & EVICTION_MARK))
        return 0;
    uint64_t since = (evicted_so_far(store) - slot.size) % EVICTION_MARK + 1;
    return store->state->max_size + since * EVICTION_UNIT;
}

typedef struct {
    Store *store;
    int64_t now;
    int64_t cutoff;  // what was used before it is dropped
    PackFiles packs; // the sealed ones
    PackFiles large; // those dropped
    uint64_t dropped, dropped_bytes;

    // Evictable bytes by time of use. The first and last buckets also take what lies beyond them.
    int64_t start, width, oldest;
    uint64_t evictable, buckets[BUCKETS];
} Survey;

static bool is_leased(const Survey *survey, const Slot *slot) {
    int64_t lease = survey->store->state->lease_millis * 1000;
    return lease > 0 && (int64_t)slot->leased_at * MICROS + lease > survey->now;
}

static void drop(Survey *survey, Slot *slot) {
    uint64_t file = place_file(slot->place);
    if (file_is_large(file))
        vec_push(&survey->large, (PackFile){.file = file, .size = slot_bytes(slot)});
    survey->dropped += key_kind(slot->key) != KIND_GRANT;
    survey->dropped_bytes += slot_bytes(slot);
    slot->place = key_kind(slot->key) == KIND_RESULT ? PLACE_EVICTED : PLACE_GONE;
    if (slot->place == PLACE_EVICTED)
        slot->size = EVICTION_MARK | (evicted_so_far(survey->store) & (EVICTION_MARK - 1));
}

static void survey_slot(void *context, Slot *slot) {
    Survey *survey = context;
    if (!is_leased(survey, slot)) {
        if (slot->used < survey->cutoff) {
            drop(survey, slot);
            return;
        }
        int64_t bucket = (slot->used - survey->start) / survey->width;
        survey->buckets[bucket < 0         ? 0
                        : bucket < BUCKETS ? bucket
                                           : BUCKETS - 1] += slot_bytes(slot);
        survey->evictable += slot_bytes(slot);
        survey->oldest = slot->used < survey->oldest ? slot->used : survey->oldest;
    }
    PackFile *pack = packs_find(&survey->packs, place_file(slot->place));
    if (pack)
        pack->live += slot->size;
}

// Drops what is older than the cutoff, and counts the rest in buckets from `start` to `end`.
static void survey_run(Survey *survey, int64_t start, int64_t end, bool seal) {
    Store *store = survey->store;
    survey->packs.count = 0;
    // A lane that is rarely used would keep its pack from eviction for ever.
    packs_list_sealed(&store->packs, seal ? 0 : 1, &survey->packs);
    survey->now = survey->oldest = units_now_micros();
    survey->start = start;
    survey->width = (end > start ? end - start : 0) / (BUCKETS - 2) + 1;
    survey->evictable = survey->dropped = survey->dropped_bytes = survey->large.count = 0;
    memset(survey->buckets, 0, sizeof survey->buckets);
    index_scan(&store->index, survey_slot, survey);
    index_trim(&store->index);
    store->oldest_use = survey->oldest;
    vec_each (file, &survey->large)
        packs_remove(&store->packs, file->file, file->size);
    store_count(store, COUNT_EVICTED_ENTRIES, survey->dropped);
    store_count(store, COUNT_EVICTED_BYTES, survey->dropped_bytes);
}

// Looks closer while the bucket at the boundary holds much more than is wanted.
static int64_t find_cutoff(Survey *survey, uint64_t wanted) {
    for (int closer = 0;; closer++) {
        uint64_t sum = 0;
        int bucket = 0;
        while (bucket < BUCKETS - 1 && (sum += survey->buckets[bucket]) < wanted)
            bucket++;
        if (sum < wanted)
            return INT64_MAX;
        int64_t end = survey->start + (bucket + 1) * survey->width;
        if (sum <= wanted + wanted / 4 || survey->width == 1 || closer == 3)
            return end;
        survey->cutoff = INT64_MIN;
        survey_run(survey, bucket ? end - survey->width : survey->oldest, end, false);
    }
}

static uint64_t dead_bytes(const PackFile *pack) {
    return pack->size > pack->live ? pack->size - pack->live : 0;
}

static int compare_emptiest_first(const void *a, const void *b) {
    const PackFile *x = a, *y = b;
    return COMPARE(x->live * (y->size + 1), y->live * (x->size + 1));
}

// Compacts packs of which at least one part in `parts` is dead. Returns whether none failed.
static bool reclaim(Survey *survey, uint64_t goal, uint64_t parts) {
    vec_sort(&survey->packs, compare_emptiest_first);
    vec_each (pack, &survey->packs) {
        if (pack->live > 0 &&
            (room_used(survey->store) <= goal || dead_bytes(pack) * parts < pack->size))
            break;
        if (!compact(survey->store, pack))
            return false;
    }
    return true;
}

static void survey_close(Survey *survey) {
    vec_close(&survey->packs);
    vec_close(&survey->large);
    free(survey);
}

static Survey *survey_open(Store *store) {
    Survey *survey = memory_alloc(1, sizeof *survey);
    survey->store = store;
    survey->cutoff = INT64_MIN;
    return survey;
}

// What could be freed at best, with the pack being filled counted as dead.
static uint64_t survey_freeable(const Survey *survey) {
    uint64_t bytes = survey->evictable + survey->store->packs.pack_limit;
    vec_each (pack, &survey->packs)
        bytes += dead_bytes(pack) + BLOCK;
    return bytes;
}

// The index shrinks as entries go. Where it takes much of the room, as after --max-size was
// lowered, the whole excess cannot be asked of the entries at once.
static uint64_t bytes_to_drop(const Survey *survey, uint64_t used, uint64_t goal) {
    uint64_t half = survey->evictable / 2 + 1;
    return survey->store->index.bytes > goal / 4 && used - goal > half ? half : used - goal;
}

// Uploads go on meanwhile, so the rounds end at `enough`: `goal` might never come.
static bool evict_rounds(Survey *survey, uint64_t goal, uint64_t enough) {
    Store *store = survey->store;
    while (reclaim(survey, goal, 4)) {
        uint64_t used = room_used(store);
        if (used <= enough)
            return true;
        bool last = survey->evictable == 0;
        survey->cutoff = last ? INT64_MIN : find_cutoff(survey, bytes_to_drop(survey, used, goal));
        survey_run(survey, store->oldest_use, units_now_micros(), last);
        if (last)
            return reclaim(survey, goal, 32) && room_used(store) <= enough;
    }
    return false;
}

bool evict_until(Store *store, uint64_t goal, uint64_t enough, bool partly) {
    Survey *survey = survey_open(store);
    survey_run(survey, store->oldest_use, units_now_micros(), false);
    bool ok = (partly || room_used(store) <= enough + survey_freeable(survey)) &&
              evict_rounds(survey, goal, enough);
    survey_close(survey);
    return ok;
}

bool evict_scrub(Store *store) {
    Survey *survey = survey_open(store);
    survey_run(survey, 0, 0, true);
    bool ok = reclaim(survey, 0, 1U << PLACE_OFFSET_BITS);
    survey_close(survey);
    return ok;
}
