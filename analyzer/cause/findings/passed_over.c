// Bazel does not compile a file again for a header that it does not include, so that compile's last
// run keeps the old header, and seems to have changed with it when it next runs for another reason.
//
// Logs are told apart by their order. A baseline's layers have none, so here the timeline decides:
// the change was passed over if it had been seen by the time these targets were last up to date.
// After an edit that was undone, or a build of other targets only, it had not.
#include "../past.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/changes.h"
#include "findings.h"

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
        if (build_same_place(&run->build, &diff->after->build))
            sight_layer(sightings, run);
}

static void mark_inputs(Collector *collector) {
    const Inquiry *inquiry = collector->inquiry;
    Sightings sightings = {0};
    find_sightings(&sightings, inquiry->diff);
    const Run *baseline = NULL;
    uint32_t up_to_date = 0;
    bool lost = false;
    vec_each (change, &inquiry->diff->changes) {
        if (change->baseline_run != baseline) {
            baseline = change->baseline_run;
            const Build *last = past_last_success(inquiry, &baseline->build, changes_no_directory);
            up_to_date = last ? last->number : 0;
            lost = last && past_loss(inquiry, last);
        }
        uint32_t seen_in = *indexes_at(&sightings.run_numbers, change->path);
        bool stale = seen_in && seen_in <= up_to_date && change->before != ABSENT &&
                     *indexes_at(&sightings.digests, change->path) != change->before;
        // The loss is reason enough, except to a cache, whose keys cover every input.
        bool ignored = lost && !inquiry->explanation->uses_cache && !change->passed_on;
        collector->freshness[change - inquiry->diff->changes.items] =
            !stale    ? CHANGE_IS_FRESH
            : ignored ? CHANGE_IS_BESIDE_THE_POINT
                      : CHANGE_WAS_PASSED_OVER;
    }
    vec_close(&sightings.run_numbers);
    vec_close(&sightings.digests);
}

// Nor does Bazel link again for another --action_env.
static void mark_environments(Collector *collector) {
    const Inquiry *inquiry = collector->inquiry;
    const Diff *diff = inquiry->diff;
    const Build *now = &inquiry->after->build;
    const Build *last = past_last_success(inquiry, now, changes_no_option);
    uint32_t up_to_date = last ? last->number : 0;
    for (const Run *run = diff->runs; up_to_date && run < diff->after; run++) {
        if (changes_no_option(&run->build, now))
            continue;
        for (size_t i = 0; i < diff->after->spawns.count; i++) {
            const Comparison *comparison = &diff->comparisons[i];
            if (comparison->baseline_run == run)
                collector->env_was_passed_over[i] = comparison->baseline->run_number < up_to_date;
        }
    }
}

void passed_over_find(Collector *collector) {
    const Diff *diff = collector->inquiry->diff;
    if (past_is_known(collector->inquiry)) {
        mark_inputs(collector);
        mark_environments(collector);
        return;
    }
    for (size_t i = 0; i < diff->changes.count; i++)
        if (diff->changes.items[i].stale)
            collector->freshness[i] = CHANGE_WAS_PASSED_OVER;
}
