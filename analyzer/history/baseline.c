#include "bzwhy/history/baseline.h"

#include <unistd.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/history/run_copy.h"
#include "bzwhy/history/snapshot.h"
#include "bzwhy/model/build_fields.h"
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
    const Build *a = &layer->build, *b = &run->build;
    if (!strings_equal(a->bazel_version, b->bazel_version) ||
        !strings_equal(a->hash_function, b->hash_function) || !strings_equal(a->user, b->user) ||
        !strings_equal(a->workspace, b->workspace) ||
        !strings_equal(a->compiler.identity, b->compiler.identity) ||
        !variables_equal(&a->container.variables, &b->container.variables))
        return false;
    return layer->lacks == run->lacks && strcmp(layer->format, run->format) == 0 &&
           build_same_place(a, b) && changes_no_option(a, b) &&
           !timeline_find_loss(history_timeline(history), a, b);
}

// Whether an output base other than the new run's may yet be built in again.
static bool place_lives(const Run *layers, size_t count, size_t index, const Run *run) {
    const Build *build = &layers[index].build;
    if (!build->container.id)
        return build->output_base && !access(build->output_base, F_OK);
    size_t newer = 0;
    for (size_t i = index + 1; i < count; i++) {
        const Build *other = &layers[i].build;
        newer += other->container.id && !build_same_place(other, build) &&
                 !build_same_place(other, &run->build) &&
                 !build_same_place(other, &layers[i - 1].build);
    }
    return newer < MOST_DEPARTED_PLACES;
}

Run *baseline_start_layer(Runs *layers, const Run *like, const char *name) {
    Run *layer = runs_add(layers, like->pool, name);
    run_copy_facts(layer, like);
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
                build_same_place(&first->build, &second->build)) {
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
    for (const BuildField *field = build_fields; field->name; field++)
        if (field->type != FIELD_RUN_NUMBER &&
            !strings_equal(build_field_get(&into->build, field, &into->arena),
                           build_field_get(&from->build, field, &into->arena)))
            build_field_set(&into->build, field, NULL);
    if (!changes_no_option(&into->build, &from->build)) {
        into->build.options.count = 0;
        into->build.options.known = false;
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
            !build_same_place(&layer->build, &run->build) && place_lives(layers, count, i, run);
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
static void load_lender(History *history, const char *directory, Pool *pool, Runs *layers) {
    History lender;
    Error ignored;
    archive_init_at(&lender, directory);
    // Under another key, every secret would seem to have changed.
    bool same_key =
        !redact_read_key(&lender) ||
        (redact_read_key(history) && !memcmp(&lender.key, &history->key, sizeof lender.key));
    if (same_key && archive_read_index(&lender, &ignored))
        baseline_load(&lender, lender.baseline, pool, layers, &ignored);
    vec_each (layer, layers) {
        layer->build.number = 0;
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
            load_lender(history, directories.items[i], run->pool, layers);
        if (!shares_sources(layers, run))
            runs_close(layers);
    }
    vec_close(&directories);
}

static void name_layer(const History *history, Run *layer) {
    uint32_t number = layer->build.number;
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

static int closeness(const Build *a, const Build *b) {
    return build_same_place(a, b) ? 2 : strings_equal(a->user, b->user);
}

void baseline_order_layers(const Build *build, Runs *layers) {
    Runs ordered = {0};
    for (int rank = 0; rank <= 2; rank++)
        vec_each (layer, layers)
            if (closeness(&layer->build, build) == rank)
                vec_push(&ordered, *layer);
    vec_close(layers);
    *layers = ordered;
}
