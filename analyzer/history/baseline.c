#include "bzwhy/history/baseline.h"

#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option_reach.h"
#include "bzwhy/history/run_copy.h"
#include "bzwhy/history/snapshot.h"
#include "bzwhy/model/timeline.h"

enum {
    MOST_LAYERS = 16,
    MOST_SPAWNS = 1000000,
    // Throwaway containers would each leave a full copy.
    MOST_DEPARTED_PLACES = 1,
    MOST_LENDERS = 4,
};

// A layer's stored name is what follows "@3" when it is shown.
static const char SEVERAL_RUNS[] = " and earlier";

bool baseline_load(History *history, uint32_t number, Pool *pool, Runs *layers, Error *error) {
    return !number || snapshot_load(archive_baseline_path(history, number), pool, layers, error);
}

static bool same_context(History *history, const Run *layer, const Run *run) {
    static const Fact context[] = {FACT_BAZEL_VERSION, FACT_HASH_FUNCTION,     FACT_USER,
                                   FACT_WORKSPACE,     FACT_COMPILER_IDENTITY, FACT_CONTAINER_ENV};
    for (size_t i = 0; i < COUNT_OF(context); i++)
        if (!facts_agree(&layer->facts, &run->facts, context[i]))
            return false;
    Timeline timeline = {history->timeline.items, history->timeline.count};
    return layer->lacks == run->lacks && strcmp(layer->format, run->format) == 0 &&
           facts_same_place(&layer->facts, &run->facts) &&
           options_are_equivalent(&layer->facts, &run->facts) &&
           !timeline_find_loss(timeline, &layer->facts, &run->facts);
}

// Whether an output base other than the new run's may yet be built in again.
static bool place_lives(const Run *layers, size_t count, size_t index, const Run *run) {
    const Facts *facts = &layers[index].facts;
    if (!facts->values[FACT_CONTAINER])
        return facts->values[FACT_OUTPUT_BASE] && !access(facts->values[FACT_OUTPUT_BASE], F_OK);
    size_t newer = 0;
    for (size_t i = index + 1; i < count; i++) {
        const Facts *other = &layers[i].facts;
        newer += other->values[FACT_CONTAINER] && !facts_same_place(other, facts) &&
                 !facts_same_place(other, &run->facts) &&
                 !facts_same_place(other, &layers[i - 1].facts);
    }
    return newer < MOST_DEPARTED_PLACES;
}

Run *baseline_start_layer(Runs *layers, const Run *like, const char *name) {
    Run *layer = runs_add(layers, like->pool, name);
    layer->format = like->format;
    layer->lacks = like->lacks;
    layer->oldest_bazel = like->oldest_bazel;
    layer->newest_bazel = like->newest_bazel;
    layer->runfiles_workspace = like->runfiles_workspace;
    layer->sibling_layout = like->sibling_layout;
    facts_merge(&layer->facts, &like->facts);
    return layer;
}

// `written` marks, by Id, the outputs that have been replaced; it may be NULL.
static void copy_survivors(RunCopy *copy, const Run *layer, const bool *written) {
    bool *wanted = memory_alloc(layer->spawns.count, sizeof *wanted);
    for (size_t i = 0; i < layer->spawns.count; i++) {
        const Spawn *spawn = &layer->spawns.items[i];
        wanted[i] = !written || spawn->outputs.count;
        vec_each (output, &spawn->outputs)
            wanted[i] &= !written || !written[*output];
    }
    run_copy_spawns(copy, layer, wanted);
    free(wanted);
}

static void remove_layer(Runs *layers, size_t index) {
    run_close(&layers->items[index]);
    memmove(&layers->items[index], &layers->items[index + 1],
            (--layers->count - index) * sizeof *layers->items);
}

// The two layers of one place, short of the newest, that have the fewest spawns between them.
static bool find_smallest_pair(const Runs *layers, size_t *older, size_t *newer) {
    size_t least = SIZE_MAX;
    for (size_t b = 1; b + 1 < layers->count; b++) {
        for (size_t a = 0; a < b; a++) {
            const Run *first = &layers->items[a];
            const Run *second = &layers->items[b];
            if (first->spawns.count + second->spawns.count < least &&
                facts_same_place(&first->facts, &second->facts)) {
                least = first->spawns.count + second->spawns.count;
                *older = a;
                *newer = b;
            }
        }
    }
    return least != SIZE_MAX;
}

// The spawns are kept, and the facts that are not true of them all are given up.
static void join_layers(Run *into, const Run *from) {
    RunCopy copy = {.to = into};
    run_copy_spawns(&copy, from, NULL);
    run_copy_close(&copy);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (fact != FACT_RUN_NUMBER && !facts_agree(&into->facts, &from->facts, fact))
            into->facts.values[fact] = NULL;
    if (!options_are_equivalent(&into->facts, &from->facts)) {
        into->facts.options.count = 0;
        into->facts.has_options = false;
    }
    into->lacks |= from->lacks;
    into->name = SEVERAL_RUNS;
}

static void bound_layers(Runs *layers) {
    size_t spawns = 0;
    vec_each (layer, layers)
        spawns += layer->spawns.count;
    while (layers->count > MOST_LAYERS || (layers->count > 1 && spawns > MOST_SPAWNS)) {
        size_t older = 0;
        size_t newer = 0;
        if (spawns <= MOST_SPAWNS && find_smallest_pair(layers, &older, &newer))
            join_layers(&layers->items[newer], &layers->items[older]);
        else
            spawns -= layers->items[0].spawns.count;
        remove_layer(layers, older);
    }
}

void baseline_fold(History *history, const Run *layers, size_t count, const Run *run,
                   Runs *folded) {
    bool *written = memory_alloc(run->pool->entries.count, sizeof *written);
    vec_each (spawn, &run->spawns)
        vec_each (output, &spawn->outputs)
            written[*output] = true;

    size_t continued = count;
    for (size_t i = 0; i < count; i++) {
        const Run *layer = &layers[i];
        if (continued == count && same_context(history, layer, run)) {
            continued = i;
            continue;
        }
        bool apart =
            !facts_same_place(&layer->facts, &run->facts) && place_lives(layers, count, i, run);
        RunCopy copy = {.to = baseline_start_layer(folded, layer, layer->name)};
        copy_survivors(&copy, layer, apart ? NULL : written);
        run_copy_close(&copy);
        if (copy.to->spawns.count == 0)
            remove_layer(folded, folded->count - 1);
    }

    RunCopy copy = {.to = baseline_start_layer(folded, run, "")};
    run_copy_spawns(&copy, run, NULL);
    if (continued < count)
        copy_survivors(&copy, &layers[continued], written);
    if (copy.to->spawns.count > run->spawns.count)
        copy.to->name = SEVERAL_RUNS;
    run_copy_close(&copy);
    free(written);
    bound_layers(folded);
}

// Unrelated projects share their dependencies, so only the main repository's sources count.
static bool shares_sources(const Runs *layers, const Run *run) {
    Map known = {0};
    vec_each (layer, layers)
        vec_each (file, &layer->files)
            *map_slot(&known, map_pair(file->path, file->digest)) = 1;
    size_t sources = 0;
    size_t shared = 0;
    vec_each (file, &run->files) {
        Str path = run_str(run, file->path);
        if (!file->digest || str_is_one_of(str_cut(&path, '/'), "bazel-out external .."))
            continue;
        sources++;
        shared += map_get(&known, map_pair(file->path, file->digest));
    }
    map_close(&known);
    return shared * 2 > sources;
}

// Taking the lender's lock too could deadlock, and losing a race only means borrowing nothing.
static void load_lender(const char *directory, Pool *pool, Runs *layers) {
    History lender;
    Error ignored;
    archive_init_at(&lender, directory);
    if (archive_read_index(&lender, &ignored))
        baseline_load(&lender, lender.baseline, pool, layers, &ignored);
    vec_each (layer, layers) {
        layer->facts.values[FACT_RUN_NUMBER] = NULL;
        vec_each (spawn, &layer->spawns)
            spawn->run_number = 0;
        layer->name = arena_printf(&layer->arena, "the history of %s", lender.project);
    }
    history_close(&lender);
}

void baseline_borrow(History *history, const Run *run, Runs *layers) {
    Strings directories = {0};
    archive_list(&history->arena, &directories);
    for (size_t i = 0; i < directories.count && i <= MOST_LENDERS && !layers->count; i++) {
        if (strcmp(directories.items[i], history->directory) != 0)
            load_lender(directories.items[i], run->pool, layers);
        if (!shares_sources(layers, run))
            runs_close(layers);
    }
    vec_close(&directories);
}

static void name_layer(const History *history, Run *layer) {
    uint32_t number = facts_run_number(&layer->facts);
    if (!number)
        return;
    const char *suffix = layer->name;
    layer->name = "an old build";
    vec_each (entry, &history->entries)
        if (entry->number == number)
            layer->name =
                arena_printf(&layer->arena, "@%zu%s", history_position(history, entry), suffix);
}

void baseline_name_layers(const History *history, Runs *layers) {
    vec_each (layer, layers)
        name_layer(history, layer);
}

static int closeness(const Facts *a, const Facts *b) {
    return facts_same_place(a, b) ? 2 : facts_agree(a, b, FACT_USER);
}

void baseline_order_layers(const Facts *facts, Runs *layers) {
    Runs ordered = {0};
    for (int rank = 0; rank <= 2; rank++)
        vec_each (layer, layers)
            if (closeness(&layer->facts, facts) == rank)
                vec_push(&ordered, *layer);
    vec_close(layers);
    *layers = ordered;
}
