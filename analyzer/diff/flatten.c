#include "flatten.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/graph/inputs.h"
#include "tables.h"

// Spawns whose baselines are in one Run. Bit N of an owners word stands for spawns[N].
typedef struct {
    Inputs inputs;
    uint32_t spawns[INPUTS_MOST_SETS];
    size_t count;
} Batch;

typedef struct {
    uint64_t owners;
    uint32_t change;
} OwnedChange;

struct Flattener {
    Diff *diff;
    DeltaBuilder *builder;
    Batch *batches; // one for each Run
    Batch *batch;   // the one being compared
    Inputs after;
    Indexes first_by_place, next_at_place; // chains through the baselines' inputs, from 1
    VEC(uint64_t) unmatched;               // the owners of each of those that AFTER lacks
    VEC(OwnedChange) changes;
    Indexes deltas[INPUTS_MOST_SETS];
};

Flattener *flattener_new(DeltaBuilder *builder) {
    Flattener *flattener = memory_alloc(1, sizeof *flattener);
    flattener->diff = builder->diff;
    flattener->builder = builder;
    flattener->batches = memory_alloc(builder->diff->run_count, sizeof *flattener->batches);
    flattener->after.run = builder->diff->after;
    return flattener;
}

static uint32_t *first_at(Flattener *flattener, const Input *input) {
    return indexes_at(&flattener->first_by_place, neutral_of(flattener->diff, input->place));
}

static void add_change(Flattener *flattener, uint64_t owners, const Input *before,
                       const Input *after) {
    const Input *either = after ? after : before;
    uint32_t change =
        delta_change(flattener->builder, flattener->batch->spawns[__builtin_ctzll(owners)],
                     before ? &flattener->batch->inputs.run->files.items[before->file] : NULL,
                     after ? &flattener->after.run->files.items[after->file] : NULL,
                     either->tree ? either->place : 0);
    vec_push(&flattener->changes, (OwnedChange){owners, change});
}

static bool is_old_style(const Run *run) {
    return run->newest_bazel && run->newest_bazel < 700;
}

// Up to Bazel 6 a runfile is logged under its own path, and an empty file not at all.
static bool is_comparable(Flattener *flattener, const Run *run, const Input *input) {
    if (is_old_style(flattener->batch->inputs.run) == is_old_style(flattener->after.run))
        return true;
    const File *file = &run->files.items[input->file];
    uint32_t roles = *diff_roles(flattener->diff, file->path);
    return file->digest && !input->tree && !((roles & PATH_IN_EARLIER) && (roles & PATH_IN_AFTER));
}

// Compares `input` with what the baselines of `owners` have at the same place or, unless `exactly`,
// there in another configuration. Returns the owners that have nothing there.
static uint64_t match(Flattener *flattener, const Input *input, uint64_t owners, bool exactly) {
    Diff *diff = flattener->diff;
    const Inputs *before = &flattener->batch->inputs;
    for (uint32_t at = *first_at(flattener, input); at && owners;
         at = flattener->next_at_place.items[at]) {
        const Input *old = &before->list.items[at - 1];
        uint64_t common = owners & old->owners;
        if (!common || (exactly ? old->tree != input->tree || old->place != input->place
                                : neutral_of(diff, old->tree) != neutral_of(diff, input->tree)))
            continue;
        owners &= ~common;
        flattener->unmatched.items[at - 1] &= ~common;
        if (before->run->files.items[old->file].digest !=
                diff->after->files.items[input->file].digest ||
            (!input->tree && old->place != input->place))
            add_change(flattener, common, old, input);
    }
    return owners;
}

static void find_changes(Flattener *flattener) {
    const Inputs *before = &flattener->batch->inputs, *after = &flattener->after;
    flattener->unmatched.count = 0;
    vec_each (input, &before->list) {
        vec_push(&flattener->unmatched, input->owners);
        uint32_t *first = first_at(flattener, input);
        *indexes_at(&flattener->next_at_place, flattener->unmatched.count) = *first;
        *first = (uint32_t)flattener->unmatched.count;
    }
    vec_each (input, &after->list) {
        uint64_t owners = match(flattener, input, input->owners, true);
        if (owners)
            owners = match(flattener, input, owners, false);
        if (owners && is_comparable(flattener, after->run, input))
            add_change(flattener, owners, NULL, input);
    }
    vec_each (input, &before->list) {
        *first_at(flattener, input) = 0;
        uint64_t owners = flattener->unmatched.items[input - before->list.items];
        if (owners && is_comparable(flattener, before->run, input))
            add_change(flattener, owners, input, NULL);
    }
}

static int compare_owned(const void *left, const void *right) {
    const OwnedChange *a = left, *b = right;
    return a->owners != b->owners ? COMPARE(a->owners, b->owners) : COMPARE(a->change, b->change);
}

// Changes that the same spawns see make one delta, which those spawns share.
static void make_deltas(Flattener *flattener) {
    DeltaBuilder *builder = flattener->builder;
    vec_sort(&flattener->changes, compare_owned);
    vec_each (owned, &flattener->changes) {
        vec_push(&builder->changes, owned->change);
        if (owned != vec_last(&flattener->changes) && owned[1].owners == owned->owners)
            continue;
        uint32_t delta = delta_take(builder);
        for (uint64_t owners = owned->owners; owners; owners &= owners - 1)
            vec_push(&flattener->deltas[__builtin_ctzll(owners)], delta);
    }
    flattener->changes.count = 0;
    for (size_t i = 0; i < flattener->batch->count; i++) {
        vec_each (delta, &flattener->deltas[i])
            vec_push(&builder->deltas, *delta);
        flattener->deltas[i].count = 0;
        flattener->diff->comparisons[flattener->batch->spawns[i]].delta = delta_take(builder);
    }
}

static void compare_batch(Flattener *flattener, Batch *batch) {
    const Diff *diff = flattener->diff;
    uint32_t before[INPUTS_MOST_SETS], after[INPUTS_MOST_SETS];
    for (size_t i = 0; i < batch->count; i++) {
        before[i] = diff->comparisons[batch->spawns[i]].baseline->inputs;
        after[i] = diff->after->spawns.items[batch->spawns[i]].inputs;
    }
    flattener->batch = batch;
    inputs_expand(&batch->inputs, before, batch->count);
    inputs_expand(&flattener->after, after, batch->count);
    find_changes(flattener);
    make_deltas(flattener);
    batch->count = 0;
}

void flattener_add(Flattener *flattener, uint32_t spawn, bool has_runfiles) {
    const Run *run = flattener->diff->comparisons[spawn].baseline_run;
    Batch *batch = &flattener->batches[run - flattener->diff->runs];
    batch->inputs.run = run;
    batch->spawns[batch->count++] = spawn;
    // Each test has a runfiles tree of its own, so more of them would only take more memory.
    if (batch->count == INPUTS_MOST_SETS || has_runfiles)
        compare_batch(flattener, batch);
}

void flattener_finish(Flattener *flattener) {
    for (size_t i = 0; i < flattener->diff->run_count; i++) {
        Batch *batch = &flattener->batches[i];
        if (batch->count)
            compare_batch(flattener, batch);
        inputs_close(&batch->inputs);
    }
    for (size_t i = 0; i < INPUTS_MOST_SETS; i++)
        vec_close(&flattener->deltas[i]);
    inputs_close(&flattener->after);
    vec_close(&flattener->first_by_place);
    vec_close(&flattener->next_at_place);
    vec_close(&flattener->unmatched);
    vec_close(&flattener->changes);
    free(flattener->batches);
    free(flattener);
}
