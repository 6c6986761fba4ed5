#include "bzwhy/team/abstract.h"

#include "bzwhy/base/hash.h"
#include "bzwhy/base/utf8.h"
#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"

enum { MOST_METADATA = 16 };

const char *abstract_keep(const char *text, size_t columns, Arena *arena) {
    Text printable = {0};
    utf8_add_printable(&printable, str(text ? text : ""));
    Str kept = utf8_prefix(text_str(&printable), columns);
    const char *copy =
        arena_printf(arena, "%.*s%s", STR_ARG(kept), kept.size < printable.size ? "…" : "");
    text_close(&printable);
    return copy;
}

// The least hash of a source in each of several classes.
static void sketch_sources(const Run *run, uint16_t sketch[static SKETCH_SIZE]) {
    uint64_t least[SKETCH_SIZE] = {0};
    vec_each (file, &run->files) {
        Str path = run_str(run, file->path);
        if (!path.size || path_is_output(path) || path_repository(path).size)
            continue;
        uint64_t hash = hash_pair(hash_str(path), hash_str(run_str(run, file->digest)));
        uint64_t *slot = &least[(hash >> 16) % SKETCH_SIZE];
        *slot = *slot && *slot < hash ? *slot : hash;
    }
    for (size_t i = 0; i < SKETCH_SIZE; i++)
        sketch[i] = (uint16_t)least[i];
}

// What was typed tells one job from another. What differs in rc files and shells is drift.
static uint64_t find_intent(const Run *run) {
    uint64_t intent = 0;
    vec_each (option, &run->build.options)
        if (option_was_typed(option) &&
            (flag_can_matter(option_flag(option)) || strcmp(option->name, "config") == 0))
            intent += hash_str(str(option->text));
    Str mode = run->build.options.known ? str("") : spawns_mode(run);
    return mode.size ? hash_str(mode) : intent;
}

static uint64_t hash_known(uint64_t seed, const char *text) {
    return hash_pair(seed, hash_str(str(text ? text : "")));
}

static uint64_t find_setup(const Run *run) {
    const Build *build = &run->build;
    uint64_t setup = hash_known(hash_known(0, build->bazel_version), build->compiler.identity);
    vec_each (option, &build->options)
        if (flag_can_matter(option_flag(option)))
            setup = hash_known(setup, option->text);
    vec_each (spawn, &run->spawns) {
        Id path = spawn_is_test(run, spawn) ? 0 : run_lookup(run, spawn->env, "PATH");
        if (path)
            return hash_known(setup, run_text(run, path));
    }
    return setup;
}

static void count_spawns(Abstract *abstract, const Run *run) {
    abstract->ran = run_cost(run);
    abstract->hits = (uint32_t)run->spawns.count - abstract->ran.spawns;
    vec_each (spawn, &run->spawns) {
        abstract->failed |= spawn_failed(spawn);
        uint64_t end = (uint64_t)spawn->start_millis + (uint64_t)spawn->millis;
        if (spawn->start_millis > 0 && (int64_t)end > abstract->finished)
            abstract->finished = (int64_t)end;
        uint64_t what = hash_str(run_str(run, spawn_main_output(run, spawn)));
        abstract->origin += hash_pair(what, end);
    }
}

Abstract abstract_of(const Run *run, Arena *arena) {
    const Build *build = &run->build;
    Abstract abstract = {
        .commit = abstract_keep(build->git_commit, ABSTRACT_TEXT_COLUMNS, arena),
        .branch = abstract_keep(build->git_branch, ABSTRACT_TEXT_COLUMNS, arena),
        .bazel_version = abstract_keep(build->bazel_version, ABSTRACT_TEXT_COLUMNS, arena),
        .command = abstract_keep(build->command_line ? build->command_line : build->command,
                                 ABSTRACT_PROSE_COLUMNS, arena),
        .failed = build->exit_code.value != 0,
        .uploads = !cache_options_upload_ban(&build->options),
        .origin = hash_known(build->start_seconds.value, build->invocation_id),
        .intent = find_intent(run),
        .setup = find_setup(run),
    };
    count_spawns(&abstract, run);
    sketch_sources(run, abstract.sketch);
    vec_each (option, &build->options)
        if (strcmp(option->name, "build_metadata") == 0 && abstract.metadata.count < MOST_METADATA)
            arena_push(arena, &abstract.metadata,
                       abstract_keep(option_value(option), ABSTRACT_TEXT_COLUMNS, arena));
    return abstract;
}
