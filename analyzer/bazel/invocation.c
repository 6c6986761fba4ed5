#include "bzwhy/bazel/invocation.h"

#include <sys/stat.h>

#include "bazelrc.h"
#include "bzwhy/base/memory.h"

enum { CONFIG_DEPTH_LIMIT = 64, EXPANSION_LIMIT = 1 << 16 };

typedef struct {
    Invocation *invocation;
    Bazelrc rc;
    Strings sections; // that apply to the command, the most general first
    size_t expansions;
} Parser;

// Only Bazel's own table says whether `--name word` is one option or an option and a target.
// These are the options that people do write with a space.
static bool takes_value(Str name) {
    static const char *const endings[] = {
        "opt",         "_env",      "_file",      "_dir",    "_base",    "_root",
        "_path",       "_mode",     "_args",      "_arg",    "_filter",  "_filters",
        "_suffix",     "_prefix",   "_top",       "_level",  "_timeout", "strategy",
        "_repository", "_module",   "_resources", "cpu",     "jobs",     "features",
        "platform",    "platforms", "_header",    "_output", "_secs",    "_policy",
    };
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(name, endings[i]))
            return !str_starts(name, "no") && !str_starts(name, "incompatible_") &&
                   !str_contains(name, "strict_") && name.data[0] != '/' && name.data[0] != '@';
    return str_is_one_of(name,
                         "bazelrc config define compiler color curses disk_cache "
                         "remote_cache remote_executor repository_cache run_under strip "
                         "runs_per_test output_groups aspects profile explain registry "
                         "digest_function server_jvm_out test_summary remote_download_outputs "
                         "server_javabase extra_toolchains workspace_status_command");
}

static const char *long_form(const char *word) {
    static const char *const forms[][2] = {
        {"-c", "--compilation_mode"},   {"-j", "--jobs"},
        {"-k", "--keep_going"},         {"-s", "--subcommands"},
        {"-t", "--cache_test_results"}, {"-t-", "--nocache_test_results"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strcmp(word, forms[i][0]) == 0)
            return forms[i][1];
    return word;
}

// Takes the option at `*at`, with its value if that is the next word.
static Option take_option(const RcLine *line, size_t *at, Arena *arena) {
    const char *text = long_form(line->words[(*at)++]);
    Str rest = str(text);
    if (!str_skip(&rest, "--"))
        str_skip(&rest, "-");
    Str name = str_cut(&rest, '=');
    if (!strchr(text, '=')) {
        // Targets are rare in rc files, so there a bare word is a value.
        bool followed = *at < line->count;
        if (followed && (takes_value(name) || (line->section && line->words[*at][0] != '-')))
            text = arena_printf(arena, "%s=%s", text, line->words[(*at)++]);
        else
            str_skip(&name, "no");
    }
    return (Option){arena_copy(arena, name.data, name.size), text, line->path, line->section};
}

static bool add_sections(Parser *parser, const char *config, int depth, Error *error);

static bool add_option(Parser *parser, Option option, int depth, Error *error) {
    vec_push(&parser->invocation->options, option);
    if (strcmp(option.name, "config") == 0 && option_value(&option))
        return add_sections(parser, option_value(&option), depth + 1, error);
    if (strcmp(option.name, "enable_platform_specific_config") != 0 ||
        !option_is_on(&option, false))
        return true;
#ifdef __APPLE__
    return add_sections(parser, "macos", depth + 1, error);
#else
    return add_sections(parser, "linux", depth + 1, error);
#endif
}

static bool add_line(Parser *parser, const RcLine *line, int depth, Error *error) {
    Invocation *invocation = parser->invocation;
    bool options_ended = false;
    for (size_t at = 0; at < line->count;) {
        const char *word = line->words[at];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
            at++;
        } else if (options_ended || word[0] != '-') {
            bool for_program = invocation->targets.count && !strcmp(invocation->command, "run");
            vec_push(for_program ? &invocation->program_arguments : &invocation->targets, word);
            at++;
        } else if (!add_option(parser, take_option(line, &at, &invocation->arena), depth, error)) {
            return false;
        }
    }
    return true;
}

// The rc lines that apply to the command: the plain ones, or those of one `config`.
static bool add_sections(Parser *parser, const char *config, int depth, Error *error) {
    Arena *arena = &parser->invocation->arena;
    if (depth > CONFIG_DEPTH_LIMIT || ++parser->expansions > EXPANSION_LIMIT)
        return error_set(error, "--config=%s includes itself", config);
    vec_each (section, &parser->sections) {
        const char *wanted = config ? arena_printf(arena, "%s:%s", *section, config) : *section;
        vec_each (line, &parser->rc.lines) {
            if (strcmp(line->section, wanted) == 0 && !add_line(parser, line, depth, error))
                return false;
        }
    }
    return true;
}

static void list_sections(Parser *parser, const char *command) {
    vec_push(&parser->sections, "always");
    vec_push(&parser->sections, "common");
    if (str_is_one_of(str(command), "test run coverage mobile-install clean"))
        vec_push(&parser->sections, "build");
    if (strcmp(command, "coverage") == 0)
        vec_push(&parser->sections, "test");
    vec_push(&parser->sections, command);
}

static bool read_default_rc(Bazelrc *rc, const Options *startup, const char *option,
                            const char *directory, const char *name, Error *error) {
    if (!directory || !option_is_on(options_find(startup->items, startup->count, option), true))
        return true;
    return bazelrc_read(rc, arena_printf(rc->arena, "%s%s", directory, name), false, error);
}

static bool read_named_rc(Bazelrc *rc, Str name, Error *error) {
    const char *path = arena_copy(rc->arena, name.data, name.size);
    return bazelrc_read(rc, bazelrc_resolve(path, NULL, rc->surroundings->directory, rc->arena),
                        true, error);
}

static bool read_rc_files(Bazelrc *rc, const Options *startup, Error *error) {
    const Surroundings *around = rc->surroundings;
    if (option_is_on(options_find(startup->items, startup->count, "ignore_all_rc_files"), false))
        return true;
    if (!read_default_rc(rc, startup, "system_rc", around->system_rc, "", error) ||
        !read_default_rc(rc, startup, "workspace_rc", around->workspace, "/.bazelrc", error) ||
        !read_default_rc(rc, startup, "home_rc", around->home, "/.bazelrc", error))
        return false;

    int version = around->version ? around->version : INT32_MAX;
    for (Str names = str(around->named_rcs && version >= 900 ? around->named_rcs : ""); names.size;)
        if (!read_named_rc(rc, str_cut(&names, ','), error))
            return false;
    vec_each (option, startup) {
        const char *path = strcmp(option->name, "bazelrc") == 0 ? option_value(option) : NULL;
        if (!path)
            continue;
        if (strcmp(path, "/dev/null") == 0)
            break;
        if (!read_named_rc(rc, str(path), error))
            return false;
        if (version < 401)
            break;
    }
    return true;
}

// Returns where the options stop.
static size_t add_startup_options(Options *options, const RcLine *line, Arena *arena) {
    size_t at = 0;
    while (at < line->count && line->words[at][0] == '-')
        vec_push(options, take_option(line, &at, arena));
    return at;
}

bool invocation_parse(Invocation *invocation, const Surroundings *surroundings,
                      const char *const *arguments, size_t count, Error *error) {
    *invocation = (Invocation){0};
    Arena *arena = &invocation->arena;
    Parser parser = {.invocation = invocation,
                     .rc = {.surroundings = surroundings, .arena = arena}};
    RcLine typed = {.path = COMMAND_LINE_SOURCE, .words = arguments, .count = count};
    Options typed_startup = {0};
    size_t index = invocation->command_index = add_startup_options(&typed_startup, &typed, arena);
    invocation->command = index < count ? arguments[index] : NULL;

    bool ok = read_rc_files(&parser.rc, &typed_startup, error);
    vec_each (line, &parser.rc.lines)
        if (strcmp(line->section, "startup") == 0)
            add_startup_options(&invocation->startup, line, arena);
    vec_each (option, &typed_startup)
        vec_push(&invocation->startup, *option);
    if (ok && invocation->command) {
        list_sections(&parser, invocation->command);
        typed.words += index + 1;
        typed.count -= index + 1;
        ok = add_sections(&parser, NULL, 0, error) && add_line(&parser, &typed, 0, error);
    }
    vec_close(&typed_startup);
    vec_close(&parser.sections);
    bazelrc_close(&parser.rc);
    return ok;
}

void invocation_close(Invocation *invocation) {
    vec_close(&invocation->startup);
    vec_close(&invocation->options);
    vec_close(&invocation->targets);
    vec_close(&invocation->program_arguments);
    arena_close(&invocation->arena);
}

const Option *options_find(const Option *options, size_t count, const char *name) {
    while (count--)
        if (strcmp(options[count].name, name) == 0)
            return &options[count];
    return NULL;
}

const char *option_value(const Option *option) {
    const char *equals = option ? strchr(option->text, '=') : NULL;
    return equals ? equals + 1 : NULL;
}

bool option_is_on(const Option *option, bool by_default) {
    if (!option)
        return by_default;
    const char *value = option_value(option);
    return value ? !str_is_one_of(str(value), "0 false no f n")
                 : !str_starts(str(option->text), "--no");
}

const char *invocation_find_workspace(const char *directory, Arena *arena) {
    static const char *const markers[] = {"MODULE.bazel", "REPO.bazel", "WORKSPACE.bazel",
                                          "WORKSPACE"};
    char *path = arena_strdup(arena, directory);
    for (char *end = strchr(path, '\0'); end; end = strrchr(path, '/')) {
        *end = '\0';
        for (size_t i = 0; i < COUNT_OF(markers); i++) {
            struct stat status;
            if (stat(arena_printf(arena, "%s/%s", path, markers[i]), &status) == 0 &&
                !S_ISDIR(status.st_mode))
                return *path ? path : "/";
        }
    }
    return NULL;
}

bool invocation_builds(const Invocation *invocation) {
    return invocation->command &&
           str_is_one_of(str(invocation->command), "build test run coverage mobile-install");
}

int invocation_version(const char *label) {
    char *end = NULL;
    long major = label ? strtol(label, &end, 10) : -1;
    if (major < 0 || major > 999 || end == label || *end != '.')
        return 0;
    long minor = strtol(end + 1, NULL, 10);
    return minor < 0 || minor > 99 ? 0 : (int)(major * 100 + minor);
}
