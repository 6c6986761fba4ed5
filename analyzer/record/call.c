#include "bzwhy/record/call.h"

#include <inttypes.h>
#include <pwd.h>
#include <unistd.h>

#include "base_state.h"
#include "bzwhy/base/files.h"
#include "bzwhy/base/getenv.h"
#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/history/redact.h"
#include "compiler.h"
#include "git.h"
#include "refetches.h"
#include "shell_marks.h"

static const char *find_user(void) {
    const char *name = getenv_or("USER", NULL);
    if (name)
        return name;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_name : "";
}

bool call_open(Call *call, const char *const *arguments, size_t count, Error *error) {
    *call = (Call){.arguments = arguments, .count = count};
    Surroundings *around = &call->surroundings;
    around->directory = real_path(".", &call->arena);
    if (around->directory)
        around->workspace = invocation_find_workspace(around->directory, &call->arena);
    around->home = getenv("HOME");
    around->user = arena_strdup(&call->arena, find_user());
    around->cache_home = getenv("XDG_CACHE_HOME");
    around->test_directory = getenv("TEST_TMPDIR");
    around->system_rc = "/etc/bazel.bazelrc";
    around->named_rcs = getenv("BAZELRC");
    return launcher_find(&call->launcher, &call->arena, error);
}

void call_close(Call *call) {
    invocation_close(&call->invocation);
    arena_close(&call->arena);
}

bool call_parse(Call *call, Error *error) {
    invocation_close(&call->invocation);
    return invocation_parse(&call->invocation, &call->surroundings, call->arguments, call->count,
                            error);
}

bool call_take_version(Call *call, Error *error) {
    call->surroundings.version = version_number(call->version);
    call->surroundings.patch = version_patch(call->version);
    return call_parse(call, error);
}

bool call_learn_version(Call *call, History *history, Error *error) {
    Arena *arena = &call->arena;
    call->version_file =
        arena_printf(arena, "%s/version-%016" PRIx64, history->directory,
                     launcher_fingerprint(&call->launcher, call->surroundings.workspace, arena));
    Text known = {0};
    bool remembered = files_read(call->version_file, 256, &known, error);
    call->version = text_finish(&known, arena);
    if (!remembered) {
        call->version = launcher_ask_version(&call->launcher, call->arguments,
                                             call->invocation.command_index, arena);
        if (!call->version)
            return error_set(error, "%s does not tell its version", call->launcher.path);
        if (!files_replace(call->version_file, str(call->version), error))
            return false;
    }
    return call_take_version(call, error);
}

// What a program is run with says nothing of the build, and may be anything.
static const char *command_line(const Call *call, Arena *arena) {
    const Strings *for_program = &call->invocation.program_arguments;
    size_t skipped = 0;
    Text line = {0};
    for (size_t i = 0; i < call->count; i++) {
        const char *word = call->arguments[i];
        if (skipped < for_program->count && word == for_program->items[skipped]) {
            skipped++;
            continue;
        }
        bool ends_options = strcmp(word, "--") == 0 && i + 1 + for_program->count >= call->count;
        if (!ends_options)
            text_add_shell_word(&line, word);
    }
    return text_finish(&line, arena);
}

static uint64_t signature(const Call *call, const Job *job) {
    const Build *build = &job->entry.build;
    const char *parts[] = {call->version, call->surroundings.directory, build->command,
                           build->output_base};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = hash_pair(hash, hash_str(str(parts[i])));
    vec_each (target, &build->targets)
        hash = hash_pair(hash, hash_str(str(*target)));
    vec_each (option, &build->options)
        hash = hash_pair(hash, hash_str(str(option->text)));
    vec_each (mark, &job->inherited)
        hash = hash_pair(hash, *mark);
    // Enough to tell one command from the last, and too little to confirm a guess at a value.
    return hash & 0xffff;
}

void call_describe(const Call *call, History *history, Job *job) {
    Build *build = &job->entry.build;
    base_state_observe(history, call, job);
    invocation_describe(&call->invocation, build);
    build->command_line = command_line(call, &build->arena);
    redact_build(history, build);
    build->bazel_version = build_keep(build, *call->version ? call->version : NULL);
    build->user = build_keep(build, call->surroundings.user);
    build->workspace = build_keep(build, call->surroundings.workspace);
    git_describe(call->surroundings.workspace, build);
    shell_marks_add(job);
    compiler_observe(history, job);
    refetches_prepare(history, job);
    job->entry.signature = signature(call, job);
}
