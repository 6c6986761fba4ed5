// Which repositories a command would fetch again, for a variable that their rules read.
#include "bzwhy/bazel/environment.h"
#include "bzwhy/rules/file_roles.h"
#include "watch.h"

// From Bazel 8 on, a marker names few of them.
static bool may_read(RepositoryWatch *watch, const Fetched *repository, const char *variable) {
    vec_each (input, &repository->inputs)
        if (input->kind == TRIGGER_VARIABLE && strcmp(input->name, variable) == 0)
            return true;
    if (markers_name_variables(&watch->state.conditions.items[repository->conditions],
                               repository->name))
        return false;
    DeclaringFiles files = declarations_of(&watch->declarations, repository->name);
    vec_each (file, &files)
        if (declaring_file_quotes(*file, str(variable)))
            return true;
    return false;
}

// Predictions follow the compiler, and the PATH on which Bazel looks for such tools, by themselves.
static bool is_priced_otherwise(const Fetched *repository, const char *variable) {
    return repository_is_detected_compiler(str(repository->name)) ||
           (repository_is_probed(str(repository->name)) &&
            environment_inherits_by_default(variable));
}

// Of the rules in a file that names the variable, the one that reads it is the last to be fetched.
static const Fetched *find_reader(RepositoryWatch *watch, const char *variable) {
    const Fetched *latest = NULL;
    vec_each (repository, &watch->state.repositories)
        if ((!latest || repository->written_millis > latest->written_millis) &&
            !is_priced_otherwise(repository, variable) && may_read(watch, repository, variable))
            latest = repository;
    return latest;
}

static bool ever_differed(const WatchState *state, const Conditions *now, const char *variable) {
    vec_each (then, &state->conditions)
        if (conditions_differ(then, now, variable))
            return true;
    return false;
}

Refetches repositories_outdated(RepositoryWatch *watch, const Build *build, const Variables *client,
                                Arena *arena) {
    const WatchState *state = &watch->state;
    Refetches outdated = {0};
    Conditions now = {0};
    conditions_add_variables(watch, &now, build, client);
    vec_each (name, &state->read_variables) {
        const Fetched *reader =
            ever_differed(state, &now, *name) ? find_reader(watch, *name) : NULL;
        if (reader && conditions_differ(&state->conditions.items[reader->conditions], &now, *name))
            arena_push(arena, &outdated,
                       (Refetch){.repository = arena_strdup(arena, reader->name),
                                 .trigger = TRIGGER_VARIABLE,
                                 .name = arena_strdup(arena, *name),
                                 .inferred = !conditions_differ(vec_last(&state->conditions), &now,
                                                                *name)});
    }
    vec_close(&now.variables);
    return outdated;
}
