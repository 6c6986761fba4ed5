#include "base_state.h"

#include "bzwhy/base/files.h"
#include "bzwhy/bazel/output_base.h"

// File times come from a coarser clock than ours.
enum { CLOCK_SLACK = 20 };

void base_state_observe(History *history, const Call *call, Job *job) {
    Arena *arena = &history->arena;
    const char *base = job->entry.default_base =
        output_base_expected(&call->invocation, &call->surroundings, arena);
    vec_each (entry, &history->entries)
        if (entry->default_base && strcmp(entry->default_base, job->entry.default_base) == 0 &&
            entry->build.output_base)
            base = entry->build.output_base;
    job->entry.build.output_base = build_keep(&job->entry.build, base);
    job->entry.build.base_state = output_base_execroot(base, arena) ? BASE_KEPT : BASE_MISSING;
    // `bazel clean` leaves this link, and a new base gets a new one.
    job->base_created = files_modified(arena_printf(arena, "%s/install", base));
}

// Every command writes its process id to the lock file.
static bool was_used(const char *base, int64_t since, Arena *arena) {
    return base && files_modified(arena_printf(arena, "%s/lock", base)) >= since - CLOCK_SLACK;
}

void base_state_confirm(History *history, const Call *call, Job *job, int64_t started) {
    Arena *arena = &history->arena;
    Build *build = &job->entry.build;
    if (was_used(build->output_base, started, arena))
        return;
    const char *base = job->entry.default_base;
    if (!was_used(base, started, arena))
        base = output_base_linked(call->surroundings.workspace, arena);
    if (!was_used(base, started, arena))
        return;
    build->output_base = build_keep(build, base);
    build->base_state = BASE_UNKNOWN;
}

void base_state_tell_cleaned(const History *history, Job *job) {
    Build *build = &job->entry.build;
    if (build->base_state != BASE_MISSING)
        return;
    bool cleaned = false;
    vec_each (entry, &history->entries) {
        if (!build_same_place(&entry->build, build))
            continue;
        if (build_is_command(&entry->build, "clean"))
            cleaned = true;
        else if (entry->ran.spawns || entry->cache_hits)
            cleaned = job->base_created && job->base_created <= entry->finished;
    }
    if (cleaned)
        build->base_state = BASE_CLEANED;
}
