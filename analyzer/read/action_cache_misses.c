// An action that no older log shows still has an entry in the older action cache.
#include "bzwhy/bazel/paths.h"
#include "bzwhy/read/action_cache.h"

// Notes, by Id, the spawn (plus one) that has each output.
static void index_outputs(const Run *run, Indexes *by_output) {
    for (uint32_t i = 0; i < run->spawns.count; i++)
        vec_each (output, &run->spawns.items[i].outputs)
            *indexes_at(by_output, *output) = i + 1;
}

static Id configuration_of(const Run *run, Id path) {
    return pool_intern(run->pool, path_configuration(run_str(run, path)));
}

static Miss compare_entries(const Spawn *old, const Spawn *new) {
    if (old->merged_digest != new->merged_digest)
        return MISS_ANY;
    if (old->command_digest != new->command_digest)
        return MISS_COMMAND;
    if (old->env_digest != new->env_digest)
        return MISS_ENV;
    return old->inputs_digest != new->inputs_digest ? MISS_FILES : MISS_UNSTATED;
}

void action_cache_state_misses(const Run *before, const Run *after, Run *logs, size_t count) {
    Indexes olds = {0}, news = {0}, logged = {0}, configurations = {0};
    index_outputs(before, &olds);
    index_outputs(after, &news);
    for (size_t i = 0; i + 1 < count; i++)
        index_outputs(&logs[i], &logged);
    vec_each (spawn, &before->spawns)
        *indexes_at(&configurations, configuration_of(before, spawn->outputs.items[0])) = true;

    vec_each (spawn, &logs[count - 1].spawns) {
        vec_each (output, &spawn->outputs) {
            uint32_t old = *indexes_at(&olds, *output), new = *indexes_at(&news, *output);
            if (!new || *indexes_at(&logged, *output))
                continue;
            // In a new configuration everything is new, and the move is the reason.
            if (old)
                spawn->miss =
                    compare_entries(&before->spawns.items[old - 1], &after->spawns.items[new - 1]);
            else if (!before->partial &&
                     *indexes_at(&configurations, configuration_of(after, *output)))
                spawn->miss = MISS_NEW;
        }
    }
    vec_close(&olds);
    vec_close(&news);
    vec_close(&logged);
    vec_close(&configurations);
}
