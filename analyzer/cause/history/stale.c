// Bazel does not compile a file again for a header that it does not include, so that compile's last
// run keeps the old header, and seems to have changed with it when it next runs for another reason.
//
// Logs are told apart by their order. A baseline's layers have none, so here the timeline decides:
// the change was passed over if it had been seen by the time these targets were last up to date.
// After an edit that was undone, or a build of other targets only, it had not.
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option_reach.h"
#include "recall.h"
#include "steps.h"

// By path: the last recorded build to read the file, and the digest that it found.
typedef struct {
    Indexes run_numbers, digests;
} Sightings;

static void raise_to(uint32_t *number, uint32_t least) {
    *number = *number > least ? *number : least;
}

static void sight_files(Sightings *sightings, const Run *layer, List files, uint32_t run_number) {
    vec_each (index, &files) {
        const File *file = &layer->files.items[*index];
        uint32_t *last = indexes_at(&sightings->run_numbers, file->path);
        if (run_number <= *last)
            continue;
        *last = run_number;
        *indexes_at(&sightings->digests, file->path) = file->digest;
    }
}

// Runfiles are left out: Bazel passes over no change to them.
static void sight_layer(Sightings *sightings, const Run *layer) {
    uint32_t *last_read = memory_alloc(layer->sets.count, sizeof *last_read);
    vec_each (spawn, &layer->spawns)
        raise_to(&last_read[spawn->inputs], spawn->run_number);
    for (size_t i = layer->sets.count; i-- > 1;) {
        vec_each (member, &layer->sets.items[i].sets)
            raise_to(&last_read[*member], last_read[i]);
        sight_files(sightings, layer, layer->sets.items[i].files, last_read[i]);
    }
    free(last_read);
}

static void find_sightings(Sightings *sightings, const Diff *diff) {
    for (const Run *run = diff->runs; run < diff->after; run++)
        if (facts_same_place(&run->facts, &diff->after->facts))
            sight_layer(sightings, run);
}

static void mark_inputs(Inquiry *inquiry) {
    const Facts *now = &inquiry->after->facts;
    Sightings sightings = {0};
    find_sightings(&sightings, inquiry->diff);
    const Run *baseline = NULL;
    uint32_t up_to_date = 0;
    bool lost = false;
    vec_each (change, &inquiry->diff->changes) {
        if (change->baseline_run != baseline) {
            baseline = change->baseline_run;
            const Facts *last = recall_last_success(inquiry, &baseline->facts);
            up_to_date = last ? facts_run_number(last) : 0;
            lost = last && timeline_find_loss(recall_timeline(inquiry), last, now);
        }
        uint32_t seen_in = *indexes_at(&sightings.run_numbers, change->path);
        change->stale = seen_in && seen_in <= up_to_date && change->before != ABSENT &&
                        *indexes_at(&sightings.digests, change->path) != change->before;
        // The loss is reason enough, except to a cache, whose keys cover every input.
        change->ignored = change->stale && lost && !inquiry->uses_cache && !change->passed_on;
    }
    vec_close(&sightings.run_numbers);
    vec_close(&sightings.digests);
}

// Nor does Bazel link again for another --action_env.
static void mark_environments(Inquiry *inquiry) {
    const Diff *diff = inquiry->diff;
    const Facts *now = &inquiry->after->facts;
    const Facts *last = recall_last_success(inquiry, now);
    uint32_t up_to_date = last ? facts_run_number(last) : 0;
    for (const Run *run = diff->runs; up_to_date && run < diff->after; run++) {
        if (options_are_equivalent(&run->facts, now))
            continue;
        for (size_t i = 0; i < diff->after->spawns.count; i++) {
            Comparison *comparison = &diff->comparisons[i];
            if (comparison->baseline_run == run)
                comparison->stale_env = comparison->baseline->run_number < up_to_date;
        }
    }
}

void history_stale_step(Inquiry *inquiry) {
    if (!recall_applies(inquiry))
        return;
    mark_inputs(inquiry);
    mark_environments(inquiry);
}
