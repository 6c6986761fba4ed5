#include "bzwhy/record/call.h"

#include <inttypes.h>
#include <pwd.h>
#include <unistd.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/base/real_path.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/record/client_env.h"
#include "bzwhy/record/compiler.h"
#include "bzwhy/record/output_base.h"
#include "git.h"

bool call_open(Call *call, const char *const *arguments, size_t count, Error *error) {
    *call = (Call){.arguments = arguments, .count = count};
    Surroundings *around = &call->surroundings;
    around->directory = real_path(".", &call->arena);
    if (around->directory)
        around->workspace = invocation_find_workspace(around->directory, &call->arena);
    around->home = getenv("HOME");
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
    call->surroundings.version = invocation_version(call->version);
    return call_parse(call, error);
}

const char *call_user(void) {
    const char *name = getenv("USER");
    if (name && *name)
        return name;
    const struct passwd *user = getpwuid(getuid());
    return user ? user->pw_name : "";
}

void call_add_word(Text *text, const char *word) {
    if (text->size)
        text_add_char(text, ' ');
    bool plain = *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                             "0123456789_-+=:,./@%")];
    if (plain) {
        text_add(text, str(word));
        return;
    }
    text_add_char(text, '\'');
    for (; *word; word++)
        text_add(text, *word == '\'' ? str("'\\''") : (Str){word, 1});
    text_add_char(text, '\'');
}

void call_describe_options(const Invocation *invocation, const History *history, Facts *facts) {
    facts->has_options = true;
    vec_each (option, &invocation->options)
        facts_add_option(facts, *option);
    redact_facts(history, facts);
    Text targets = {0};
    vec_each (target, &invocation->targets)
        text_printf(&targets, "%s\n", *target);
    facts->values[FACT_TARGETS] = text_finish(&targets, &facts->arena);
    facts_set(facts, FACT_COMMAND, invocation->command);
}

// What a program is run with says nothing of the build, and may be anything.
static const char *command_line(const Call *call, const History *history, Arena *arena) {
    const Strings *for_program = &call->invocation.program_arguments;
    const Options *options = &call->invocation.options;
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
            call_add_word(&line, redact_word(history, options->items, options->count, word, arena));
    }
    return text_finish(&line, arena);
}

static uint64_t signature(const Call *call, const Job *job) {
    const Facts *facts = &job->entry.facts;
    const char *parts[] = {call->version, call->surroundings.directory, facts->values[FACT_COMMAND],
                           facts->values[FACT_TARGETS], facts->values[FACT_OUTPUT_BASE]};
    uint64_t hash = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = hash_pair(hash, hash_bytes(parts[i], strlen(parts[i])));
    vec_each (option, &facts->options)
        hash = hash_pair(hash, hash_bytes(option->text, strlen(option->text)));
    vec_each (mark, &job->inherited)
        hash = hash_pair(hash, *mark);
    // Enough to tell one command from the last, and too little to confirm a guess at a value.
    return hash & 0xffff;
}

void call_describe(const Call *call, History *history, Job *job) {
    Facts *facts = &job->entry.facts;
    output_base_observe(history, call, job);
    call_describe_options(&call->invocation, history, facts);
    facts_set(facts, FACT_COMMAND_LINE, command_line(call, history, &history->arena));
    facts_set(facts, FACT_BAZEL_VERSION, *call->version ? call->version : NULL);
    facts_set(facts, FACT_USER, call_user());
    facts_set(facts, FACT_WORKSPACE, call->surroundings.workspace);
    git_describe(call->surroundings.workspace, facts);
    client_env_add_marks(job);
    compiler_observe(history, job);
    job->entry.signature = signature(call, job);
}
