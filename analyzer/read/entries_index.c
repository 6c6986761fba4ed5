#include "entries_index.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/parallel.h"
#include "bzwhy/base/proto.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/read/entry.h"
#include "infer.h"

// Within a build some cacheable action is nearly always running, and Bazel takes time to start.
enum { LONGEST_PAUSE_MILLIS = 2 * 60 * 1000, SHORTEST_PAUSE_MILLIS = 50 };

static void add_output(Stored *stored, ProtobufCBinaryData path, const Reapi__Digest *digest) {
    Str name = proto_str(path), hash = digest ? proto_str(digest->hash) : str("");
    stored->paths += hash_str(name);
    stored->names += hash_str(path_object_stem(infer_without_configuration(name)));
    stored->contents = hash_pair(stored->contents, hash_str(hash));
}

// A test that writes no file leaves only its log, which is no output.
static void add_declared_outputs(Stored *stored, const EntrySource *cache, Arena *scratch) {
    const Reapi__Command *command = entry_load(cache, str(stored->key), scratch).command;
    for (size_t i = 0; command && i < command->n_output_paths; i++)
        add_output(stored, command->output_paths[i], NULL);
    for (size_t i = 0; command && !command->n_output_paths && i < command->n_output_files; i++)
        add_output(stored, command->output_files[i], NULL);
}

typedef struct {
    EntriesIndex *index;
    EntryListings listings;
    Arena scratch[PARALLEL_MOST_WORKERS];
} Reading;

// One that cannot be read is left without a key.
static void read_result(void *context, size_t worker, size_t at) {
    Reading *reading = context;
    EntriesIndex *index = reading->index;
    const EntryListing *listing = &reading->listings.items[at];
    Arena *scratch = &reading->scratch[worker];
    arena_reset(scratch);
    index->results.items[at] = (Stored){0};
    const Reapi__ActionResult *result = entry_load_message(
        index->cache, ENTRY_RESULT, str(listing->key), &reapi__action_result__descriptor, scratch);
    if (!result)
        return;
    Stored stored = {.key = listing->key,
                     .evicted = listing->evicted,
                     .build = listing->build,
                     .stored_micros = listing->stored_micros};
    for (size_t i = 0; i < result->n_files; i++)
        add_output(&stored, result->files[i]->path, result->files[i]->digest);
    for (size_t i = 0; i < result->n_directories; i++)
        add_output(&stored, result->directories[i]->path, result->directories[i]->tree);
    for (size_t i = 0; i < result->n_symlinks; i++)
        add_output(&stored, result->symlinks[i]->name, NULL);
    if (!stored.paths)
        add_declared_outputs(&stored, index->cache, scratch);
    // Copying a cache, or a hit, changes the time of a file but not the times inside it.
    if (!entry_times(result, &stored.start, &stored.end))
        stored.start = stored.end = listing->stored_micros / 1000;
    index->results.items[at] = stored;
}

static int compare_starts(const void *left, const void *right) {
    const Stored *a = left, *b = right;
    return a->start != b->start                   ? COMPARE(a->start, b->start)
           : a->stored_micros != b->stored_micros ? COMPARE(a->stored_micros, b->stored_micros)
                                                  : strcmp(a->key, b->key);
}

static uint32_t replace(Map *map, uint64_t key, uint32_t value) {
    uint32_t *slot = map_slot(map, key), previous = *slot;
    *slot = value;
    return previous;
}

bool entries_index_open(EntriesIndex *index, const EntrySource *cache, Error *error) {
    *index = (EntriesIndex){.cache = cache};
    Reading reading = {.index = index};
    bool ok = cache->list(cache->context, &index->arena, &reading.listings, error);
    size_t count = ok ? reading.listings.count : 0;
    vec_reserve(&index->results, count);
    parallel_for(count, read_result, &reading);
    for (size_t i = 0; i < count; i++) {
        index->unreadable += !index->results.items[i].key;
        if (index->results.items[i].paths)
            index->results.items[index->results.count++] = index->results.items[i];
    }
    for (size_t i = 0; i < PARALLEL_MOST_WORKERS; i++)
        arena_close(&reading.scratch[i]);
    vec_close(&reading.listings);

    vec_sort(&index->results, compare_starts);
    for (uint32_t i = 0; i < index->results.count; i++) {
        Stored *stored = &index->results.items[i];
        stored->same_paths = replace(&index->by_paths, stored->paths, i + 1);
        stored->same_names = replace(&index->by_names, stored->names, i + 1);
    }
    return ok;
}

void entries_index_close(EntriesIndex *index) {
    vec_close(&index->results);
    map_close(&index->by_paths);
    map_close(&index->by_names);
    arena_close(&index->arena);
}

// Where the cache itself knows which build stored what; otherwise SIZE_MAX.
static size_t stated_start(const EntriesIndex *index) {
    int64_t build = index->results.count ? vec_last(&index->results)->build : 0;
    for (size_t i = 0; build && i < index->results.count; i++)
        if (index->results.items[i].build == build)
            return i;
    return SIZE_MAX;
}

// A build writes each output once, so one began between any two results for the same outputs:
// most likely after the longest pause between them.
size_t entries_index_latest_build(const EntriesIndex *index) {
    const Stored *results = index->results.items;
    size_t repeated = 0, repeat = 0; // the latest result that was replaced, plus one; by which
    for (size_t i = 0; i < index->results.count; i++) {
        if (results[i].same_paths > repeated) {
            repeated = results[i].same_paths;
            repeat = i;
        }
    }
    size_t first = stated_start(index);
    if (first != SIZE_MAX && first >= repeated)
        return first;
    first = repeated;
    int64_t busy_until = INT64_MIN / 2, longest = SHORTEST_PAUSE_MILLIS;
    for (size_t i = 0; i < index->results.count; i++) {
        int64_t pause = results[i].start - busy_until;
        bool likelier = repeated && i >= repeated && i <= repeat && pause > longest;
        if (likelier)
            longest = pause;
        if (likelier || (i >= repeated && pause > LONGEST_PAUSE_MILLIS))
            first = i;
        busy_until = results[i].end > busy_until ? results[i].end : busy_until;
    }
    return first;
}

bool entries_index_starts_build(const EntriesIndex *index, size_t at, size_t last_start) {
    const Stored *stored = &index->results.items[at], *previous = stored - 1;
    return stored->same_paths > last_start ||
           (stored->build && previous->build && stored->build > previous->build) ||
           stored->start - previous->end > LONGEST_PAUSE_MILLIS;
}
