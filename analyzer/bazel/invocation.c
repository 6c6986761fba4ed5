#include "bzwhy/bazel/invocation.h"

#include <sys/stat.h>

#include "bzwhy/base/memory.h"
#include "project_file.h"

enum { CONFIG_DEPTH_LIMIT = 64, EXPANSION_LIMIT = 1 << 16, STEP_LIMIT = 50000000 };

typedef struct {
    Invocation *invocation;
    const Bazelrc *rc;
    Strings sections; // that apply to the command, the most general first
    size_t steps;
} Expander;

// "-c" and "-t-" stand for "--compilation_mode" and "--nocache_test_results".
static const char *long_form(const char *word, Arena *arena) {
    bool is_short = word[0] == '-' && word[1] && (!word[2] || strcmp(word + 2, "-") == 0);
    const char *name = is_short ? flag_expand_letter(word[1]) : NULL;
    return name ? arena_printf(arena, "--%s%s", word[2] ? "no" : "", name) : word;
}

static bool takes_next_word(const Option *option, const RcLine *line, const char *next,
                            int version) {
    const Flag *flag = option_flag(option);
    // Targets are rare in rc files, so there a bare word is the value of a flag newer than ours.
    if (!flag->name)
        return flag->effect != EFFECT_ANY && line->section && next[0] != '-';
    if ((flag->traits & FLAG_BARE_FROM_10) && (version == 0 || version >= 1000))
        return version == 0 && next[0] != '-' && !str_starts_one_of(str(next), "// @ :");
    return flag->syntax & SYNTAX_VALUE;
}

// Takes the option at `*at`, with its value if that is the next word.
static Option take_option(const RcLine *line, size_t *at, int version, Arena *arena) {
    const char *text = long_form(line->words.items[(*at)++], arena);
    Option option = option_make(text, line->path, line->section, arena);
    if (strchr(text, '=') || *at == line->words.count ||
        !takes_next_word(&option, line, line->words.items[*at], version))
        return option;
    text = arena_printf(arena, "%s=%s", text, line->words.items[(*at)++]);
    return option_make(text, line->path, line->section, arena);
}

static bool add_sections(Expander *expander, const char *config, int depth, Error *error);

static bool add_line(Expander *expander, const RcLine *line, int depth, Error *error) {
    Invocation *invocation = expander->invocation;
    Arena *arena = &invocation->arena;
    bool options_ended = false;
    for (size_t at = 0; at < line->words.count;) {
        const char *word = line->words.items[at];
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
            at++;
        } else if (options_ended || word[0] != '-') {
            bool for_program = invocation->targets.count && !strcmp(invocation->command, "run");
            Strings *list = for_program ? &invocation->program_arguments : &invocation->targets;
            arena_push(arena, list, word);
            at++;
        } else {
            Option option = take_option(line, &at, expander->rc->surroundings->version, arena);
            arena_push(arena, &invocation->options, option);
            const char *config = strcmp(option.name, "config") == 0 ? option_value(&option) : NULL;
            if (config && !add_sections(expander, config, depth + 1, error))
                return false;
        }
    }
    return true;
}

// The rc lines that apply to the command: the plain ones, or those of one `config`.
static bool add_sections(Expander *expander, const char *config, int depth, Error *error) {
    const Invocation *invocation = expander->invocation;
    expander->steps += expander->rc->lines.count;
    if (depth > CONFIG_DEPTH_LIMIT || expander->steps > STEP_LIMIT ||
        invocation->options.count + invocation->targets.count > EXPANSION_LIMIT)
        return error_set(error, "--config=%s includes itself", config ? config : "");
    vec_each (section, &expander->sections) {
        vec_each (line, &expander->rc->lines) {
            Str rest = str(line->section);
            bool applies = str_skip(&rest, *section) &&
                           (config ? str_skip(&rest, ":") && str_is(rest, config) : !rest.size);
            if (applies && !add_line(expander, line, depth, error))
                return false;
        }
    }
    return true;
}

static const char *parent_command(const char *command) {
    if (str_is_one_of(str(command), "coverage cquery fetch vendor"))
        return "test";
    bool builds = str_is_one_of(str(command), "test run aquery clean config info mobile-install "
                                              "print_action canonicalize-flags");
    return builds ? "build" : NULL;
}

static void add_lineage(Expander *expander, const char *command) {
    if (parent_command(command))
        add_lineage(expander, parent_command(command));
    arena_push(&expander->invocation->arena, &expander->sections, command);
}

static const char *system_name(const Surroundings *surroundings) {
#ifdef __APPLE__
    return surroundings->system ? surroundings->system : "macos";
#else
    return surroundings->system ? surroundings->system : "linux";
#endif
}

// However often it is asked for, it is expanded once, where it was last mentioned.
static bool add_system_config(Expander *expander, Error *error) {
    Invocation *invocation = expander->invocation;
    Options *options = &invocation->options;
    const Option *last = options_find(options, "enable_platform_specific_config");
    if (!option_is_on(last, false))
        return true;
    size_t through = (size_t)(last - options->items) + 1;
    Options later = {.items = options->items + through, .count = options->count - through};
    options->count = options->capacity = through;
    bool ok = add_sections(expander, system_name(expander->rc->surroundings), 1, error);
    vec_each (option, &later)
        arena_push(&invocation->arena, options, *option);
    return ok;
}

bool invocation_expand(Invocation *invocation, const Bazelrc *rc, Strings typed, Error *error) {
    Expander expander = {.invocation = invocation, .rc = rc};
    arena_push(&invocation->arena, &expander.sections, "always");
    arena_push(&invocation->arena, &expander.sections, "common");
    add_lineage(&expander, invocation->command);
    invocation->options.known = true;
    return add_sections(&expander, NULL, 0, error) &&
           add_line(&expander, &(RcLine){.path = COMMAND_LINE_SOURCE, .words = typed}, 0, error) &&
           add_system_config(&expander, error);
}

static bool read_default_rc(Bazelrc *rc, const Options *startup, const char *option,
                            const char *directory, const char *name, Error *error) {
    if (!directory || !option_is_on(options_find(startup, option), true))
        return true;
    return bazelrc_read(rc, arena_printf(rc->arena, "%s%s", directory, name), false, error);
}

static bool read_named_rc(Bazelrc *rc, Str name, Error *error) {
    const char *path = arena_str(rc->arena, name);
    return bazelrc_read(rc, bazelrc_resolve(path, NULL, rc->surroundings->directory, rc->arena),
                        true, error);
}

static bool read_rc_files(Bazelrc *rc, const Options *startup, Error *error) {
    const Surroundings *around = rc->surroundings;
    if (option_is_on(options_find(startup, "ignore_all_rc_files"), false))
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
    while (at < line->words.count && line->words.items[at][0] == '-') {
        Option option = take_option(line, &at, 0, arena);
        arena_push(arena, options, option);
    }
    return at;
}

// They follow the user's own.
static void add_project_options(Invocation *invocation, const Surroundings *surroundings) {
    Arena *arena = &invocation->arena;
    RcLine line =
        project_file_flags(surroundings, &invocation->options, &invocation->targets, arena);
    for (size_t at = 0; at < line.words.count;) {
        Option option = take_option(&line, &at, surroundings->version, arena);
        arena_push(arena, &invocation->options, option);
    }
}

bool invocation_parse(Invocation *invocation, const Surroundings *surroundings,
                      const char *const *arguments, size_t count, Error *error) {
    *invocation = (Invocation){0};
    Arena *arena = &invocation->arena;
    Bazelrc rc = {.surroundings = surroundings, .arena = arena};
    RcLine typed = {.path = COMMAND_LINE_SOURCE, .words = {(const char **)arguments, count, 0}};
    Options typed_startup = {0};
    size_t index = invocation->command_index = add_startup_options(&typed_startup, &typed, arena);
    invocation->command = index < count ? arguments[index] : NULL;

    bool ok = read_rc_files(&rc, &typed_startup, error);
    vec_each (line, &rc.lines)
        if (strcmp(line->section, "startup") == 0)
            add_startup_options(&invocation->startup, line, arena);
    vec_each (option, &typed_startup)
        arena_push(arena, &invocation->startup, *option);
    if (!ok || !invocation->command)
        return ok;

    Strings rest = {typed.words.items + index + 1, count - index - 1, 0};
    ok = invocation_expand(invocation, &rc, rest, error);
    if (ok && invocation_builds(invocation))
        add_project_options(invocation, surroundings);
    return ok;
}

void invocation_close(Invocation *invocation) {
    arena_close(&invocation->arena);
    *invocation = (Invocation){0};
}

void invocation_describe(const Invocation *invocation, Build *build) {
    build->command = build_keep(build, invocation->command);
    build->options = (Options){.known = true};
    vec_each (option, &invocation->options)
        build_add_option(build, *option);
    build->targets = (Strings){0};
    vec_each (target, &invocation->targets)
        arena_push(&build->arena, &build->targets, build_keep(build, *target));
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
    return command_builds(invocation->command);
}

bool command_builds(const char *command) {
    return command && str_is_one_of(str(command), "build test run coverage mobile-install");
}

bool command_runs_tests(const char *command) {
    return command && str_is_one_of(str(command), "test coverage");
}
