// Decides which unpaired spawns are new. An incremental log holds only what ran, so a spawn's
// absence from it proves nothing; it takes evidence.
#include "../past.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"
#include "findings.h"

static bool existed(Inquiry *inquiry, const Spawn *spawn) {
    return diff_was_known(inquiry->diff, spawn_main_output(inquiry->after, spawn));
}

// Not such as Bazel writes or links without a spawn.
static bool is_compiled(Str path) {
    return path_is_output(path) && !str_contains(path, "/_solib_") && !file_is_bookkeeping(path) &&
           (file_is_object(path) || file_is_interface(path) || file_library_name(path).size);
}

// Whether some Run uses a compiled file that none wrote, which shows that the logs began with
// part of the work already done.
static bool began_midway(const Diff *diff) {
    Indexes written = {0};
    bool midway = false;
    for (const Run *run = diff->runs; run <= diff->after && !midway; run++) {
        vec_each (spawn, &run->spawns)
            vec_each (output, &spawn->outputs)
                *indexes_at(&written, *output) = true;
        vec_each (file, &run->files)
            midway |= !*indexes_at(&written, file->path) && is_compiled(run_str(run, file->path));
    }
    vec_close(&written);
    return midway;
}

static void mark_read(const Run *run, Indexes *is_read) {
    vec_each (set, &run->sets)
        vec_each (file, &set->files)
            *indexes_at(is_read, run->files.items[*file].path) = true;
}

// Whether an earlier Run wrote an object that none linked: it came out as it was before the logs.
static bool stopped_midway(const Diff *diff) {
    Indexes is_read = {0};
    bool stopped = false;
    for (const Run *run = diff->runs; run < diff->after; run++)
        mark_read(run, &is_read);
    for (const Run *run = diff->runs; run < diff->after && !stopped; run++)
        vec_each (spawn, &run->spawns) {
            Id output = spawn_main_output(run, spawn);
            stopped |= !*indexes_at(&is_read, output) && spawn_compiles_c(run, spawn) &&
                       file_is_object(run_str(run, output));
        }
    vec_close(&is_read);
    return stopped;
}

// Whether a tool has no baseline, and nothing that ran uses it: what does was up to date, with it.
static bool has_unused_tool(const Diff *diff) {
    const Run *run = diff->after;
    Indexes is_read = {0};
    mark_read(run, &is_read);
    bool unused = false;
    for (size_t i = 0; i < run->spawns.count && !unused; i++) {
        const Spawn *spawn = &run->spawns.items[i];
        unused = !diff->comparisons[i].baseline && spawn_builds_tool(run, spawn);
        vec_each (output, &spawn->outputs)
            unused &= !*indexes_at(&is_read, *output);
    }
    vec_close(&is_read);
    return unused;
}

static bool began_empty(const Build *build) {
    return build->base_state == BASE_CLEANED || build->base_state == BASE_MISSING;
}

// Whether a library's archive has no baseline although its objects have. Nothing links it, and it
// does not run while they come out the same.
static bool has_idle_archive(const Diff *diff) {
    const Run *run = diff->after;
    Indexes is_known = {0};
    for (size_t i = 0; i < run->spawns.count; i++)
        if (diff->comparisons[i].baseline && spawn_compiles_c(run, &run->spawns.items[i]))
            *indexes_at(&is_known, run->spawns.items[i].label) = true;
    bool idle = false;
    for (size_t i = 0; i < run->spawns.count && !idle; i++) {
        const Spawn *spawn = &run->spawns.items[i];
        idle = !diff->comparisons[i].baseline && spawn->label &&
               spawn_type(run, spawn)->role == ROLE_ARCHIVE && *indexes_at(&is_known, spawn->label);
    }
    vec_close(&is_known);
    return idle;
}

static bool baseline_is_complete(Inquiry *inquiry) {
    const Diff *diff = inquiry->diff;
    for (const Run *run = diff->runs; run < diff->after; run++)
        if ((run->lacks & LACKS_EVENTS) || began_empty(&run->build))
            return true;
    // Every action of that build may have run again since, which leaves it no Run.
    Timeline past = past_is_known(inquiry) ? past_builds(inquiry) : (Timeline){0};
    vec_each (build, &past)
        if (build->number != diff->after->build.number && began_empty(build) &&
            build_same_place(build, &diff->after->build) && !(diff->after->lacks & LACKS_COMMANDS))
            return true;
    return false;
}

static bool baseline_seems_complete(Inquiry *inquiry) {
    const Diff *diff = inquiry->diff;
    size_t paired = 0, unpaired = 0;
    for (size_t i = 0; i < diff->after->spawns.count; i++) {
        const Spawn *spawn = &diff->after->spawns.items[i];
        if (!diff->comparisons[i].baseline && existed(inquiry, spawn))
            return false;
        unpaired += !diff->comparisons[i].baseline;
        // Tests run in most incremental builds too.
        paired += diff->comparisons[i].baseline && !spawn_is_test(diff->after, spawn);
    }
    return unpaired && paired > unpaired && !began_midway(diff) && !stopped_midway(diff) &&
           !has_unused_tool(diff) && !has_idle_archive(diff);
}

static void mark_new(Collector *collector, uint32_t spawn, Indexes *pending) {
    Inquiry *inquiry = collector->inquiry;
    if (spawn != ABSENT && !inquiry->diff->comparisons[spawn].baseline &&
        !existed(inquiry, &inquiry->after->spawns.items[spawn]) &&
        indexes_visit(&collector->is_new, spawn, true))
        vec_push(pending, spawn);
}

// What a new spawn reads, and no earlier Run has, is new too.
static void mark_inputs(Collector *collector, uint32_t spawn, SetWalk *walk, Indexes *pending) {
    Inquiry *inquiry = collector->inquiry;
    const Run *run = inquiry->after;
    const Indexes *files = set_walk_files(walk, run->spawns.items[spawn].inputs);
    vec_each (file, files) {
        Id path = run->files.items[*file].path;
        if (path_is_output(run_str(run, path))) {
            mark_new(collector, diff_producer(inquiry->diff, path), pending);
        } else if (!diff_was_known(inquiry->diff, path)) {
            *indexes_at(&collector->new_reader_by_path, path) = spawn + 1;
            if (path_repository(run_str(run, path)).size)
                continue;
            *indexes_at(&collector->new_source_by_spawn, spawn) = path;
            collector->any_new_source = true;
        }
    }
}

void new_spawns_find(Collector *collector) {
    Inquiry *inquiry = collector->inquiry;
    Indexes pending = {0};
    SetWalk walk = {0};
    set_walk_restart(&walk, inquiry->after);
    // A known spawn that gained its output as an input.
    vec_each (change, &inquiry->diff->changes)
        if (change->before == ABSENT)
            mark_new(collector, change->producer, &pending);
    size_t followed = 0;
    for (; followed < pending.count; followed++)
        mark_inputs(collector, pending.items[followed], &walk, &pending);
    bool is_complete = baseline_is_complete(inquiry);
    if (is_complete || baseline_seems_complete(inquiry))
        for (uint32_t i = 0; i < inquiry->after->spawns.count; i++)
            mark_new(collector, i, &pending);
    inquiry->guesses_new_spawns = !is_complete && followed < pending.count;
    for (; followed < pending.count; followed++)
        mark_inputs(collector, pending.items[followed], &walk, &pending);
    vec_close(&pending);
    set_walk_close(&walk);
}
