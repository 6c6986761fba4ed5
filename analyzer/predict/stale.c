// Which files are no longer as the recorded actions read them. A source is read only if it was
// written since a build last saw it, and has its old size.
#include "bzwhy/base/memory.h"
#include "outlook.h"
#include "workspace_files.h"

// Each takes a process.
enum { MOST_REVISED_LOADS = 200 };

typedef struct {
    Record *record;
    const Run *run;     // any: they share a pool
    Indexes last, next; // versions + 1: by origin, and for each
    Indexes produced;   // digests + 1, by path
    Indexes revised;    // the revision's files + 1, by path
    Indexes versions;   // of the file at hand
    unsigned loads;
    bool can_hash;
} Search;

// What a file holds now.
typedef struct {
    bool known; // else it was written, and may be the same
    Id digest;  // NEW_DIGEST if no action has read these contents
} Current;

#define NEW_DIGEST UINT32_MAX

static void find_readers(Record *record, const GraphRun *part) {
    const Run *run = part->run;
    Readers *sets = memory_alloc(run->sets.count, sizeof *sets);
    vec_each (node, &record->graph.nodes)
        if (node->run == run)
            readers_add(&sets[node->spawn->inputs],
                        (Readers){node->spawn->run_number, node->spawn->run_number, true});
    for (size_t i = run->sets.count; i-- > 1;) {
        const FileSet *set = &run->sets.items[i];
        vec_each (file, &set->files)
            readers_add(&record->readers[part->first_file + *file], sets[i]);
        vec_each (member, &set->sets)
            readers_add(&sets[*member], sets[i]);
        vec_each (index, &set->trees) {
            const RunfilesTree *tree = &run->trees.items[*index];
            readers_add(&sets[tree->files], sets[i]);
            readers_add(&sets[tree->symlinks], sets[i]);
            readers_add(&sets[tree->root_symlinks], sets[i]);
        }
    }
    free(sets);
}

static void link_versions(Search *search, const GraphRun *part) {
    const Record *record = search->record;
    const PredictRequest *request = record->request;
    if (!build_same_place(&part->run->build, request->build) &&
        !(request->revision && request->revision->alone))
        return;
    for (uint32_t i = part->first_file + 1; i < part->first_file + part->run->files.count; i++) {
        const GraphFile *file = &record->graph.files.items[i];
        if (!record->readers[i].any || file->file->is_symlink)
            continue;
        uint32_t *last = indexes_at(&search->last, file->origin);
        *indexes_at(&search->next, i) = *last;
        *last = i + 1;
    }
}

static const File *version_file(const Search *search, uint32_t version) {
    return search->record->graph.files.items[version].file;
}

static Current current_of(const Search *search, const Digest *digest, uint64_t size) {
    Id id = pool_find(search->run->pool, str(digest_hex(digest).text));
    return (Current){true, !size ? 0 : id ? id : NEW_DIGEST};
}

static Current examine(const Search *search, const char *root, const char *path, FileState state) {
    const Record *record = search->record;
    if (record_is_partial(record))
        return (Current){.known = state.changed <= record->checked};
    uint32_t latest = search->versions.items[0];
    bool has_old_size = false;
    vec_each (version, &search->versions) {
        has_old_size |= version_file(search, *version)->size == state.size;
        latest = record->readers[*version].last > record->readers[latest].last ? *version : latest;
    }
    if (!has_old_size)
        return (Current){true, NEW_DIGEST};
    const PastCommand *reader = past_command(record, record->readers[latest].last);
    if (reader && state.changed <= reader->started && !state.is_link &&
        version_file(search, latest)->size == state.size)
        return (Current){true, version_file(search, latest)->digest};
    Digest digest;
    bool hashed = search->can_hash && workspace_file_digest(root, path, &digest);
    return hashed ? current_of(search, &digest, state.size) : (Current){0};
}

// It differs from the file that is checked out, and so from all versions that equal that.
static Current examine_revised(Search *search, const RevisedFile *file, Current checked_out) {
    const Revision *revision = search->record->request->revision;
    bool all_current = checked_out.known;
    vec_each (version, &search->versions)
        all_current &= version_file(search, *version)->digest == checked_out.digest;
    if (all_current || revision->alone || file->removed)
        return (Current){true, NEW_DIGEST};
    Text bytes = {0};
    Current contents = {0};
    if (search->can_hash && search->loads++ < MOST_REVISED_LOADS &&
        revision->load(revision->context, file, &bytes)) {
        Digest digest = digest_of(text_str(&bytes));
        contents = current_of(search, &digest, bytes.size);
    }
    text_close(&bytes);
    return contents;
}

// A version that the settled build left alone is not one that it needs.
static void keep_stale(Search *search, StaleFile file, Current now, bool was_settled) {
    Record *record = search->record;
    size_t kept = 0;
    vec_each (version, &search->versions) {
        if (now.known && version_file(search, *version)->digest == now.digest)
            continue;
        if (was_settled && record->readers[*version].last < record->settled->number)
            record->passed_over[*version] = now.known;
        else if (now.known || !was_settled)
            search->versions.items[kept++] = *version;
    }
    file.unsure = !now.known;
    file.versions = list_copy(&record->arena, search->versions.items, kept);
    if (kept)
        vec_push(&record->stale, file);
}

// A log on its own may be of any checkout, and compiles list the system's headers too.
static bool is_checked(Search *search, Id id) {
    const PredictRequest *request = search->record->request;
    Str path = run_str(search->run, id);
    return request->timeline.count && !path_is_output(path) && !str_starts(path, "/") &&
           (!request->revision || !request->revision->alone || *indexes_at(&search->revised, id));
}

static void check_source(Search *search, Id id, const char *root, FileState state) {
    const Record *record = search->record;
    const PredictRequest *request = record->request;
    const char *path = run_text(search->run, id);
    uint32_t revised = *indexes_at(&search->revised, id);
    // Bazel fetches it again.
    if (!state.exists && path_repository(str(path)).size)
        return;
    Current now = state.exists ? examine(search, root, path, state) : (Current){true, NEW_DIGEST};
    if (revised) {
        const RevisedFile *file = &request->revision->files.items[revised - 1];
        keep_stale(search, (StaleFile){.path = id, .removed = file->removed},
                   examine_revised(search, file, now), false);
        return;
    }
    keep_stale(search, (StaleFile){.path = id, .changed = state.changed, .removed = !state.exists},
               now,
               record->settled && !state.is_link &&
                   state.changed <= past_command(record, record->settled->number)->started);
}

static void check_generated(Search *search, Id path, uint32_t producer) {
    const Record *record = search->record;
    const Revision *revision = record->request->revision;
    uint32_t digest = *indexes_at(&search->produced, path);
    const Spawn *spawn = record->graph.nodes.items[producer - 1].spawn;
    if (digest && !(revision && revision->alone) && !record_is_partial(record))
        keep_stale(search, (StaleFile){.path = path, .producer = producer},
                   (Current){true, digest - 1},
                   record->settled && spawn->run_number <= record->settled->number);
}

static void prepare(Search *search) {
    Record *record = search->record;
    const Graph *graph = &record->graph;
    vec_each (part, &graph->runs) {
        find_readers(record, part);
        link_versions(search, part);
    }
    const Run *nearest = graph->runs.items->run;
    const char *hash = nearest->build.hash_function;
    search->can_hash = !record_is_partial(record) && (!hash || strcmp(hash, "SHA-256") == 0);
    for (size_t i = graph->nodes.count; i--;) {
        const Node *node = &graph->nodes.items[i];
        vec_each (index, &node->spawn->produced) {
            const File *file = &node->run->files.items[*index];
            *indexes_at(&search->produced, file->path) = file->digest + 1;
        }
    }
    const Revision *revision = record->request->revision;
    for (uint32_t i = 0; revision && i < revision->files.count; i++)
        *indexes_at(&search->revised,
                    pool_find(nearest->pool, str(revision->files.items[i].path))) = i + 1;
}

static void list_versions(Search *search, Id path) {
    search->versions.count = 0;
    for (uint32_t at = search->last.items[path]; at; at = *indexes_at(&search->next, at - 1))
        vec_push(&search->versions, at - 1);
}

static void check_sources(Search *search, const Indexes *paths, const char *root) {
    FileQueries queries = {0};
    vec_each (path, paths)
        vec_push(&queries, (FileQuery){.path = run_text(search->run, *path)});
    if (root)
        workspace_file_states(root, &queries);
    for (size_t i = 0; i < paths->count && i < queries.count; i++) {
        list_versions(search, paths->items[i]);
        check_source(search, paths->items[i], root, queries.items[i].state);
    }
    vec_close(&queries);
}

void stale_find(Record *record) {
    const Graph *graph = &record->graph;
    record->readers = memory_alloc(graph->files.count, sizeof *record->readers);
    record->passed_over = memory_alloc(graph->files.count, sizeof *record->passed_over);
    Search search = {.record = record, .run = graph->runs.items->run};
    Indexes own = {0}, external = {0};
    prepare(&search);
    for (Id path = 1; path < search.last.count; path++) {
        if (!search.last.items[path])
            continue;
        uint32_t producer = graph->files.items[search.last.items[path] - 1].producer;
        if (producer) {
            list_versions(&search, path);
            check_generated(&search, path, producer);
        } else if (is_checked(&search, path)) {
            Indexes *paths = path_repository(run_str(search.run, path)).size ? &external : &own;
            vec_push(paths, path);
        }
    }
    check_sources(&search, &own, record->request->surroundings->workspace);
    check_sources(&search, &external, record->request->build->output_base);
    Indexes *tables[] = {&search.last,     &search.next, &search.produced, &search.revised,
                         &search.versions, &own,         &external};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        vec_close(tables[i]);
}
