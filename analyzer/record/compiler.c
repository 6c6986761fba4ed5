#include "bzwhy/record/compiler.h"

#include "bzwhy/base/program.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/model/timeline.h"
#include "bzwhy/record/client_env.h"
#include "bzwhy/record/launcher.h"

// Repository rules see --action_env too, until Bazel 9.
static const char *repository_variable(const Facts *facts, const char *name) {
    int version = invocation_version(facts->values[FACT_BAZEL_VERSION]);
    const char *flags = version && version < 900 ? "repo_env action_env" : "repo_env";
    const char *value = getenv(name);
    vec_each (option, &facts->options) {
        if (!str_is_one_of(str(option->name), flags) || !option_value(option))
            continue;
        Str setting = str(option_value(option));
        if (str_skip(&setting, name) && str_skip(&setting, "="))
            value = setting.data;
    }
    return value;
}

const char *compiler_expected(const Facts *facts, Arena *arena) {
    const char *name = repository_variable(facts, "CC");
    const char *folders = repository_variable(facts, "PATH");
    Str path = str(folders ? folders : "");
    if (name && name[0] == '/')
        return name;
    return launcher_search(&path, name && *name ? name : "gcc", arena);
}

static const char *last_compiler(const History *history, const Facts *facts) {
    const char *path = NULL;
    vec_each (entry, &history->entries)
        if (entry->facts.values[FACT_COMPILER] && facts_same_place(&entry->facts, facts))
            path = entry->facts.values[FACT_COMPILER];
    return path;
}

void compiler_observe(History *history, Job *job) {
    const char *expected = compiler_expected(&job->entry.facts, &history->arena);
    const char *last = last_compiler(history, &job->entry.facts);
    if (expected) {
        job->compilers[0] = (Compiler){expected, program_identity(expected, &history->arena)};
        vec_push(&job->inherited, client_env_mark("CC", str(expected)));
        // Bazel runs clang by its real path.
        vec_push(&job->inherited,
                 client_env_mark("CC", str(real_path_or_same(expected, &history->arena))));
    }
    if (last && !(expected && strcmp(last, expected) == 0))
        job->compilers[1] = (Compiler){last, program_identity(last, &history->arena)};
}

// The program outside the workspace that most C++ compiles ran.
static const char *find_compiler(const Run *run) {
    Id compile = pool_find(run->pool, str("CppCompile"));
    Id leader = 0;
    size_t lead = 0;
    vec_each (spawn, &run->spawns) {
        if (!compile || spawn->mnemonic != compile || !spawn->args.count ||
            run_text(run, spawn->args.items[0])[0] != '/')
            continue;
        if (lead == 0)
            leader = spawn->args.items[0];
        lead = spawn->args.items[0] == leader ? lead + 1 : lead - 1;
    }
    return leader ? run_text(run, leader) : NULL;
}

void compiler_settle(History *history, const Job *job, Run *run) {
    Facts *facts = &run->facts;
    if (facts->values[FACT_CONTAINER] || facts->values[FACT_COMPILER])
        return;
    const char *path = find_compiler(run);
    path = path ? path : last_compiler(history, facts);
    if (!path)
        return;
    const char *identity = NULL;
    for (const Compiler *seen = job->compilers; seen < job->compilers + 2; seen++)
        if (seen->path && strcmp(seen->path, path) == 0)
            identity = seen->identity;
    if (!identity && archive_modified(path) < job->entry.finished)
        identity = program_identity(path, &history->arena);
    facts_set(facts, FACT_COMPILER, path);
    facts_set(facts, FACT_COMPILER_IDENTITY, identity);
}
