#include "compiler.h"

#include "bzwhy/base/files.h"
#include "bzwhy/base/program.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/rules/spawn.h"

static const char *last_compiler(const History *history, const Build *build) {
    const char *path = NULL;
    vec_each (entry, &history->entries)
        if (entry->build.compiler.path && build_same_place(&entry->build, build))
            path = entry->build.compiler.path;
    return path;
}

void compiler_observe(History *history, Job *job) {
    const char *expected = shell_find_compiler(&job->entry.build, &history->arena);
    const char *last = last_compiler(history, &job->entry.build);
    if (expected) {
        job->compilers[0] = (Compiler){expected, program_identity(expected, &history->arena)};
        vec_push(&job->inherited, shell_mark("CC", str(expected)));
        // Bazel runs clang by its real path.
        vec_push(&job->inherited,
                 shell_mark("CC", str(real_path_or_same(expected, &history->arena))));
    }
    if (last && !(expected && strcmp(last, expected) == 0))
        job->compilers[1] = (Compiler){last, program_identity(last, &history->arena)};
}

// The program outside the workspace that most C++ compiles ran.
static const char *find_compiler(const Run *run) {

    Id leader = 0;
    size_t lead = 0;
    vec_each (spawn, &run->spawns) {
        if (!spawn_compiles_c(run, spawn) || !spawn->args.count ||
            run_text(run, spawn->args.items[0])[0] != '/')
            continue;
        if (lead == 0)
            leader = spawn->args.items[0];
        lead = spawn->args.items[0] == leader ? lead + 1 : lead - 1;
    }
    return leader ? run_text(run, leader) : NULL;
}

void compiler_record(History *history, const Job *job, Run *run) {
    Build *build = &run->build;
    if (build->container.id || build->compiler.path)
        return;
    const char *path = find_compiler(run);
    path = path ? path : last_compiler(history, build);
    if (!path)
        return;
    const char *identity = NULL;
    for (const Compiler *seen = job->compilers; seen < job->compilers + 2; seen++)
        if (seen->path && strcmp(seen->path, path) == 0)
            identity = seen->identity;
    if (!identity && files_modified(path) < job->entry.finished)
        identity = program_identity(path, &history->arena);
    build->compiler.path = build_keep(build, path);
    build->compiler.identity = build_keep(build, identity);
}
