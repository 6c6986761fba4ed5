// The words are joined with ", " and not escaped. The client's own come first and have known
// names, which tells where each ends. What the user typed follows --client_cwd, and takes guessing.
#include "server_log_request.h"

#include <ctype.h>

#include "bzwhy/bazel/invocation.h"
#include "bzwhy/bazel/output_base.h"
#include "bzwhy/read/client_env.h"
#include "server_log_record.h"

static const char SEPARATOR[] = ", ";
static const char HIDDEN[] = "--default_override= --client_env= --rc_source= --client_cwd=";

typedef bool Continues(Str word, Str next);

static Str take_word(Str *list, Continues *continues) {
    Str word = str_cut_at(list, SEPARATOR);
    while (list->size) {
        Str rest = *list, next = str_cut_at(&rest, SEPARATOR);
        if (!continues(word, next))
            break;
        word.size = (size_t)(next.data + next.size - word.data);
        *list = rest;
    }
    return word;
}

static bool continues_hidden(Str word, Str next) {
    return str_starts_one_of(word, "--default_override= --client_env=") &&
           !str_starts_one_of(next, HIDDEN) &&
           !str_starts_one_of(next, "--emacs --ignore_client_env");
}

// No target holds a space or a quote, or closes a bracket that it did not open.
static bool continues_typed(Str word, Str next) {
    (void)word;
    return !str_starts_one_of(next, "- // @ :") &&
           (str_contains(next, " ") || str_contains_one_of(next, "\" ' ) ] } ="));
}

static void read_number(Str word, const char *option, int64_t *number) {
    if (str_skip(&word, option))
        log_record_take_number(&word, number);
}

// Returns the client's directory, which ends them; or NULL.
static const char *read_hidden(Str *list, Bazelrc *rc, Strings *variables, ClientReport *client) {
    while (list->size) {
        Str word = take_word(list, continues_hidden);
        if (str_skip(&word, "--default_override="))
            bazelrc_add_override(rc, arena_str(rc->arena, word));
        else if (str_skip(&word, "--client_env="))
            arena_push(rc->arena, variables, arena_str(rc->arena, word));
        else if (str_skip(&word, "--rc_source="))
            bazelrc_add_source(rc, arena_str(rc->arena, word));
        else if (str_skip(&word, "--client_cwd="))
            return arena_str(rc->arena, word);
        else if (str_skip(&word, "--restart_reason="))
            client->restart_reason = word;
        read_number(word, "--startup_time=", &client->startup_millis);
        read_number(word, "--command_wait_time=", &client->wait_millis);
    }
    return NULL;
}

// What a program is run with says nothing of the build, and may be anything.
static void set_command_line(Build *build, Strings typed, const Strings *for_program) {
    Text line = {0};
    size_t skipped = 0;
    text_add(&line, str(build->command));
    for (size_t i = 0; i < typed.count; i++) {
        if (skipped < for_program->count && typed.items[i] == for_program->items[skipped])
            skipped++;
        else if (strcmp(typed.items[i], "--") != 0 || i + 1 + for_program->count < typed.count)
            text_add_shell_word(&line, typed.items[i]);
    }
    build->command_line = text_finish(&line, &build->arena);
}

static bool read_arguments(Str list, LoggedCommand *command, ClientReport *client) {
    Build *build = &command->build;
    Invocation invocation = {.command = build->command};
    Arena *arena = &invocation.arena;
    Surroundings around = {.system = output_base_system(build->output_base),
                           .version = version_number(build->bazel_version)};
    Bazelrc rc = {.surroundings = &around, .arena = arena};
    Strings variables = {0}, typed = {0};
    command->directory = build_keep(build, read_hidden(&list, &rc, &variables, client));
    while (list.size) {
        Str word = take_word(&list, continues_typed);
        // The recorder asks for its log in this way, and no user does.
        if (!str_starts(word, "--default_override="))
            arena_push(arena, &typed, arena_str(arena, word));
    }
    Error ignored;
    if (invocation_builds(&invocation) && invocation_expand(&invocation, &rc, typed, &ignored)) {
        invocation_describe(&invocation, build);
        client_env_keep(build, &variables);
        vec_each (variable, &variables) {
            Str value = str(*variable), name = str_cut(&value, '=');
            build_add_variable(build, &command->client, name, value);
        }
    }
    set_command_line(build, typed, &invocation.program_arguments);
    invocation_close(&invocation);
    return command->directory != NULL;
}

static bool is_command_name(Str name) {
    for (size_t i = 0; i < name.size; i++)
        if (!islower((unsigned char)name.data[i]) && name.data[i] != '-' && name.data[i] != '_')
            return false;
    return name.size > 0;
}

bool log_request_read(Str list, LoggedCommand *command, ClientReport *client) {
    if (!str_skip(&list, "[") || !str_ends(list, "]"))
        return false;
    list.size--;
    Str name = str_cut_at(&list, SEPARATOR);
    command->build.command = arena_str(&command->build.arena, name);
    // The client sends a bare shutdown when it needs another server.
    if (!list.size)
        return str_is(name, "shutdown");
    return is_command_name(name) && read_arguments(list, command, client);
}
