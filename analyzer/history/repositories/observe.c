// Finds the repositories that a command fetched, by the times of their markers.
#include <inttypes.h>

#include "bzwhy/base/hash.h"
#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/history/redact.h"
#include "bzwhy/model/mask.h"
#include "watch.h"

// A new Bazel fetches them all again, and each one is stored in the index.
enum { MOST_REFETCHES = 400 };

static void note_read(RepositoryWatch *watch, Str name) {
    if ((*map_slot(&watch->is_read, hash_str(name)))++)
        return;
    vec_push(&watch->state.read_variables, arena_str(&watch->arena, name));
}

static bool looks_like_variable(Str text) {
    return text.size > 1 && text.data[0] >= 'A' &&
           strspn(text.data, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == text.size;
}

static void note_variables_of_rules(RepositoryWatch *watch) {
    DeclaringFiles files = declarations_of(&watch->declarations, NULL);
    vec_each (file, &files)
        vec_each (statement, &(*file)->statements)
            vec_each (literal, &statement->literals)
                if (looks_like_variable(literal->text))
                    note_read(watch, literal->text);
}

static Fetched *find_fetched(RepositoryWatch *watch, const char *name) {
    uint32_t index = map_get(&watch->repository_by_name, hash_str(str(name)));
    return index ? &watch->state.repositories.items[index - 1] : NULL;
}

static bool is_news(RepositoryWatch *watch, const MarkerFile *file) {
    const Fetched *known = find_fetched(watch, file->repository);
    return !known || known->written_millis != file->written_millis;
}

static const char *keep(RepositoryWatch *watch, Str text) {
    return pool_text(&watch->pool, pool_intern(&watch->pool, text));
}

// Thousands of logged commands have much the same environment.
static uint64_t digest_of(RepositoryWatch *watch, const char *value) {
    if (!value)
        return 0;
    uint32_t *index = indexes_at(&watch->digest_by_value, pool_intern(&watch->pool, str(value)));
    if (!*index) {
        vec_push(&watch->digests, secrets_digest(watch->secrets.key, str(value)));
        *index = (uint32_t)watch->digests.count;
    }
    return watch->digests.items[*index - 1];
}

static bool read_fetched(RepositoryWatch *watch, const MarkerFile *file, Fetched *fetched) {
    Marker marker;
    if (!marker_read(file, &marker, &watch->arena))
        return false;
    const char *module_file = arena_printf(&watch->arena, "@%s//MODULE.bazel", file->repository);
    *fetched = (Fetched){
        .name = file->repository,
        .version =
            pins_own_version(declarations_file(&watch->declarations, module_file), &watch->arena),
        .written_millis = file->written_millis,
        .rule = marker.rule,
        .linked = file->linked,
    };
    vec_each (input, &marker.inputs) {
        Sighting sighting = {input->kind, input->name, NULL, digest_of(watch, input->value)};
        if (input->kind == TRIGGER_VARIABLE)
            note_read(watch, str(input->name));
        if (input->kind == TRIGGER_VARIABLE || input->kind == TRIGGER_MAPPING)
            sighting.value = mask_named(input->name, input->value, &watch->secrets, &watch->arena);
        vec_push(&fetched->inputs, sighting);
    }
    return true;
}

// Reads the markers that are new to the state, and leaves out the others.
static void read_markers(RepositoryWatch *watch, const Build *build, const Variables *client) {
    // A marker's value may hold a secret that only the command shows to be one.
    mask_learn_build(build, &watch->secrets);
    vec_each (variable, client)
        secrets_learn(&watch->secrets, str(variable->name), str(variable->value));
    MarkerFiles files = markers_list(watch->declarations.output_base, &watch->arena);
    vec_each (file, &files) {
        Fetched fetched;
        if (is_news(watch, file) && read_fetched(watch, file, &fetched))
            vec_push(&watch->unseen, fetched);
    }
    if (watch->unseen.count)
        note_variables_of_rules(watch);
}

RepositoryWatch *repositories_open(History *history, const char *output_base, const char *workspace,
                                   WatchMode mode) {
    RepositoryWatch *watch = memory_alloc(1, sizeof *watch);
    Arena *arena = &watch->arena;
    watch->mode = mode;
    watch->path = arena_printf(arena, "%s/repositories-%016" PRIx64, history->directory,
                               hash_str(str(output_base)));
    watch->declarations = (Declarations){.workspace = arena_strdup(arena, workspace),
                                         .output_base = arena_strdup(arena, output_base)};
    pool_init(&watch->pool);
    redact_start(history, &watch->secrets);
    watch_state_load(&watch->state, watch->path, &watch->pool);
    vec_each (known, &watch->state.repositories)
        *map_slot(&watch->repository_by_name, hash_str(str(known->name))) =
            (uint32_t)(known - watch->state.repositories.items) + 1;
    vec_each (name, &watch->state.read_variables)
        *map_slot(&watch->is_read, hash_str(str(*name))) = true;
    DeclaringFiles files = declarations_of_root(&watch->declarations);
    vec_each (file, &files)
        if ((*file)->name[0] != '@')
            pins_add(*file, &watch->pins, arena);
    return watch;
}

static void add_variable(RepositoryWatch *watch, Conditions *conditions, Map *seen, Str name,
                         const char *value) {
    if (!value || (*map_slot(seen, hash_str(name)))++)
        return;
    bool is_read = map_get(&watch->is_read, hash_str(name));
    vec_push(&conditions->variables,
             (Sighting){TRIGGER_VARIABLE, keep(watch, name),
                        is_read ? keep(watch, str(value)) : NULL, digest_of(watch, value)});
}

void conditions_add_variables(RepositoryWatch *watch, Conditions *conditions, const Build *build,
                              const Variables *client) {
    Map seen = {0};
    vec_each (option, &build->options) {
        if (!(option_flag(option)->traits & FLAG_TAKES_VARIABLE))
            continue;
        Str name = option_key(option);
        add_variable(watch, conditions, &seen, name,
                     environment_for_repositories(build, keep(watch, name)));
    }
    vec_each (variable, client)
        add_variable(watch, conditions, &seen, str(variable->name), variable->value);
    map_close(&seen);
}

// A file that was edited since says nothing of what this command found in it.
static void add_pins(RepositoryWatch *watch, Conditions *conditions, int64_t finished) {
    const WatchState *state = &watch->state;
    vec_each (pin, &watch->pins)
        if (declarations_file(&watch->declarations, pin->file)->modified_millis <= finished)
            vec_push(&conditions->pins, *pin);
    const Pins *earlier =
        state->conditions.count ? &vec_last(&state->conditions)->pins : &(Pins){0};
    vec_each (pin, earlier) {
        const DeclaringFile *file = declarations_file(&watch->declarations, pin->file);
        if (file && file->modified_millis > finished)
            vec_push(&conditions->pins, *pin);
    }
}

static void take_fetched(RepositoryWatch *watch, Fetched now, Build *build) {
    WatchState *state = &watch->state;
    Fetched *earlier = find_fetched(watch, now.name);
    now.conditions = (uint32_t)state->conditions.count - 1;
    bool may_be_refetch = !state->complete && state->conditions.count > 1 &&
                          now.written_millis >= vec_last(&state->conditions)->start_millis;
    if (build->refetches.count >= MOST_REFETCHES)
        build->refetches.known = false;
    else if (earlier || may_be_refetch)
        triggers_find(watch, earlier, &now, build);
    if (earlier) {
        vec_close(&earlier->inputs);
        *earlier = now;
        return;
    }
    vec_push(&state->repositories, now);
    *map_slot(&watch->repository_by_name, hash_str(str(now.name))) =
        (uint32_t)state->repositories.count;
}

void repositories_observe(RepositoryWatch *watch, Build *build, const Variables *client,
                          int64_t finished) {
    WatchState *state = &watch->state;
    Conditions conditions = {.start_millis = build->wall.start_millis.known
                                                 ? build->wall.start_millis.value
                                                 : build->start_seconds.value * 1000,
                             .finished_millis = finished};
    if (state->conditions.count && finished <= vec_last(&state->conditions)->finished_millis)
        return;
    if (!watch->observed)
        read_markers(watch, build, client);
    watch->observed = true;
    if (build->bazel_version)
        conditions.bazel_version = keep(watch, str(build->bazel_version));
    conditions_add_variables(watch, &conditions, build, client);
    add_pins(watch, &conditions, finished - CLOCK_SLACK_MILLIS);
    watch_state_trim(state);
    vec_push(&state->conditions, conditions);

    build->refetches = (Refetches){.known = state->complete};
    size_t later = 0;
    vec_each (unseen, &watch->unseen)
        if (unseen->written_millis > finished)
            watch->unseen.items[later++] = *unseen;
        else
            take_fetched(watch, *unseen, build);
    watch->unseen.count = later;
    state->complete = later == 0;
    build->refetches.known &= state->complete;
}

void repositories_close(RepositoryWatch *watch) {
    if (watch->observed && watch->mode == WATCH_AND_STORE)
        watch_state_save(&watch->state, watch->path, &watch->pool);
    watch_state_close(&watch->state);
    vec_each (unseen, &watch->unseen)
        vec_close(&unseen->inputs);
    vec_close(&watch->unseen);
    vec_close(&watch->digests);
    vec_close(&watch->digest_by_value);
    map_close(&watch->repository_by_name);
    map_close(&watch->is_read);
    declarations_close(&watch->declarations);
    secrets_close(&watch->secrets);
    pool_close(&watch->pool);
    arena_close(&watch->arena);
    free(watch);
}
