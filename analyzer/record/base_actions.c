#include "base_actions.h"

#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "bzwhy/base/depfile.h"
#include "bzwhy/base/files.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/history/baseline.h"
#include "bzwhy/history/run_copy.h"
#include "bzwhy/model/build_fields.h"
#include "bzwhy/read/action_cache.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/spawn.h"

// The action cache leaves out a compile's own source. Its .d file begins "OBJECT: SOURCE".
static void add_main_source(Run *run, Spawn *spawn, const char *execroot) {
    Str object = run_str(run, spawn->outputs.items[0]);
    while (!str_ends(object, "."))
        object.size--;
    Text word = {0};
    text_printf(&word, "%s/%.*sd", execroot, STR_ARG(object));
    Arena scratch = {0};
    Str rest = files_start(word.data, PATH_MAX, &scratch);
    str_cut(&rest, ':');
    text_truncate(&word, 0);
    if (depfile_take_word(&rest, &word)) {
        uint32_t file = run_add_file(run, (File){.path = pool_intern(run->pool, text_str(&word))});
        spawn->inputs =
            run_add_set(run, (FileSet){.files = run_list(run, &file, 1),
                                       .sets = run_list(run, &spawn->inputs, spawn->inputs != 0)});
    }
    text_close(&word);
    arena_close(&scratch);
}

// Tools are built in one mode, whatever the build's, so they go with the latest.
static void add_layer(const Run *all, const Build *build, bool *taken, Runs *layers) {
    bool *wanted = memory_alloc(all->spawns.count, sizeof *wanted);
    for (size_t i = 0; i < all->spawns.count; i++) {
        Str configuration = spawn_configuration(all, &all->spawns.items[i]);
        wanted[i] = !taken[i] &&
                    (configuration_is_tool(configuration) ||
                     str_equal(configuration_mode(configuration), options_mode(&build->options)));
        taken[i] |= wanted[i];
    }
    if (memchr(wanted, true, all->spawns.count)) {
        RunCopy copy = {.to = baseline_start_layer(layers, all, "")};
        build_merge(&copy.to->build, build);
        copy.to->build.number = build->number;
        run_copy_spawns(&copy, all, wanted);
        vec_each (spawn, &copy.to->spawns)
            spawn->run_number = build->number;
        run_copy_close(&copy);
    }
    free(wanted);
}

void base_actions_load(Timeline timeline, const char *output_base, Pool *pool, Runs *layers) {
    Run all;
    Error ignored;
    run_init(&all, pool, "");
    const char *execroot = output_base_execroot(output_base, &all.arena);
    action_cache_read(arena_printf(&all.arena, "%s/action_cache", output_base), &all, &ignored);
    vec_each (spawn, &all.spawns)
        if (execroot && file_is_object(run_str(&all, spawn->outputs.items[0])))
            add_main_source(&all, spawn, execroot);
    bool *taken = memory_alloc(all.spawns.count, sizeof *taken);
    for (size_t i = timeline.count; i-- && memchr(taken, false, all.spawns.count);)
        if (command_builds(timeline.items[i].command) && timeline.items[i].options.known)
            add_layer(&all, &timeline.items[i], taken, layers);
    free(taken);
    run_close(&all);
}
