// Follows a repository that was fetched again to what the user did, and decides what helps.
#include "../past.h"
#include "bzwhy/bazel/bazelrc.h"
#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/paths.h"
#include "repositories.h"

enum { VERSION_WITH_REPO_ENV = 400, MOST_ENTRIES = 1000 };

// A repository's are next to each other.
static Refetches triggers_in(const Build *build, Str repository) {
    Refetches found = {.known = true};
    vec_each (refetch, &build->refetches)
        if (str_is(repository, refetch->repository) &&
            (!found.count || refetch == found.items + found.count))
            found.items = refetch - found.count++;
    return found;
}

// Whether one of `since`, the builds after the baseline, first took the variable from its new
// value.
static bool undoes_earlier_fetch(Timeline since, const Build *now, const Refetch *variable) {
    vec_each (build, &since) {
        Refetches earlier = triggers_in(build, str(variable->repository));
        vec_each (each, &earlier)
            if (each->trigger == TRIGGER_VARIABLE && strings_equal(each->name, variable->name) &&
                build_same_place(build, now))
                return strings_equal(each->before, variable->after);
    }
    return false;
}

// A variable that went and came back has left the repository's files as they were.
static bool only_goes_back(Timeline since, const Build *now, const Refetches *triggers) {
    vec_each (each, triggers)
        if (each->trigger != TRIGGER_VARIABLE || !undoes_earlier_fetch(since, now, each))
            return false;
    return triggers->count > 0;
}

Fetching fetching_since(const Inquiry *inquiry, const Build *then, Str repository) {
    const Build *now = &inquiry->after->build;
    Fetching fetching = {triggers_in(now, repository), now, false};
    if (!then)
        return fetching.triggers.count ? fetching : (Fetching){0};
    bool same_place = past_is_known(inquiry) && then->number && build_same_place(then, now);
    bool all_known = same_place && now->refetches.known;
    Timeline past = same_place ? timeline_between(past_builds(inquiry), then, NULL) : (Timeline){0};
    while (!fetching.triggers.count || fetching.triggers.items->trigger == TRIGGER_NOTHING) {
        if (!past.count)
            return (Fetching){.left_alone = all_known && !fetching.triggers.count};
        const Build *build = &past.items[--past.count];
        if (!build_same_place(build, now))
            continue;
        all_known &= build->refetches.known;
        fetching = (Fetching){triggers_in(build, repository), build, false};
    }
    return only_goes_back(past, now, &fetching.triggers) ? (Fetching){0} : fetching;
}

// The option through which the command that fetched it last had the variable.
static const Option *find_earlier_option(const Inquiry *inquiry, const Build *now,
                                         const Refetch *variable, const Build **then) {
    Timeline past = timeline_between(inquiry->options->timeline, NULL, now);
    for (*then = NULL; past.count;) {
        const Build *build = &past.items[--past.count];
        if (build->number == now->number || !build->options.known || !build->targets.count ||
            !build_same_place(build, now))
            continue;
        const char *value = environment_for_repositories(build, variable->name);
        if (value && !strings_equal(value, variable->before))
            continue;
        *then = build;
        return environment_option_for_repositories(build, variable->name);
    }
    return NULL;
}

static bool has_temporary_entry(const char *value, const char *other) {
    Str rest = str(value);
    for (int i = 0; rest.size && i < MOST_ENTRIES; i++) {
        Str entry = str_cut(&rest, ':');
        if (path_is_temporary(entry) && !environment_path_has(other, entry))
            return true;
    }
    return false;
}

// The directories that both search paths have are all that either fetch could rely on.
static const char *shared_entries(const BuildChange *change, Arena *arena) {
    Text shared = {0};
    Str rest = str(change->after);
    for (int i = 0; rest.size && i < MOST_ENTRIES; i++) {
        Str entry = str_cut(&rest, ':');
        if (entry.size && environment_path_has(change->before, entry))
            text_printf(&shared, "%s%.*s", shared.size ? ":" : "", STR_ARG(entry));
    }
    return text_finish(&shared, arena);
}

// Whether the repository went without the variable until some earlier build tried it.
static bool was_on_trial(const Inquiry *inquiry, const char *name) {
    Timeline past = past_builds(inquiry);
    vec_each (build, &past)
        vec_each (refetch, &build->refetches)
            if (refetch->trigger == TRIGGER_VARIABLE && strings_equal(refetch->name, name) &&
                ((!refetch->before && refetch->after) || refetch->is_return))
                return true;
    return false;
}

// A line would freeze a value that was chosen, so it only brings back one that was left out.
// `common`, since `bazel query` and `bazel fetch` run repository rules too.
static void pin_variable(const Group *group, Diagnosis *diagnosis, const BuildChange *change) {
    Arena *arena = group->inquiry->arena;
    bool is_path = str_ends(str(change->name), "PATH") && change->before && change->after;
    bool left_out = !change->after && !was_on_trial(group->inquiry, change->name);
    const char *value = is_path ? shared_entries(change, arena) : left_out ? change->before : NULL;
    if (value && *value && evidence_bazel_at_least(group, VERSION_WITH_REPO_ENV))
        remedy_add_line(group, diagnosis, "common",
                        "--repo_env=", arena_printf(arena, "%s=%s", change->name, value));
    diagnosis->remedy.kind = !diagnosis->remedy.bazelrc.count ? REMEDY_SAME_REPOSITORY_VARIABLE
                             : is_path                        ? REMEDY_PIN_REPOSITORY_PATH
                                                              : REMEDY_PIN_REPOSITORY_VARIABLE;
}

static bool gives_value(const Option *option) {
    return option && option_value(option) && strchr(option_value(option), '=');
}

static void choose_remedy(const Group *group, Diagnosis *diagnosis, const BuildChange *change,
                          bool same_command) {
    const Option *before = change->origin.before, *after = change->origin.after;
    bool temporary = change->before && change->after &&
                     has_temporary_entry(change->before, change->after) &&
                     has_temporary_entry(change->after, change->before);
    bool in_rc = (before || after) && (!before || option_is_permanent(before)) &&
                 (!after || option_is_permanent(after)) && (same_command || (before && after));
    RemedyKind *kind = &diagnosis->remedy.kind;
    if (temporary)
        note_add(group, diagnosis, (Note){.kind = NOTE_TEMPORARY_VALUE});
    // An rc line cannot override what is typed, or what passes on the shell's value after it.
    if (temporary && after)
        *kind = REMEDY_STABLE_DIRECTORY;
    else if (in_rc && (gives_value(before) || gives_value(after)))
        *kind = REMEDY_RC_EDITED;
    else if ((before && after) || (after && (change->before || !gives_value(after))))
        *kind = REMEDY_SAME_REPOSITORY_VARIABLE;
    else
        pin_variable(group, diagnosis, change);
}

static void explain_variable(const Group *group, const Build *build, const Refetch *variable,
                             Diagnosis *diagnosis) {
    const Build *then;
    BuildChange change = {.kind = CHANGE_VARIABLE,
                          .name = variable->name,
                          .before = variable->before,
                          .after = variable->after};
    change.origin.before = find_earlier_option(group->inquiry, build, variable, &then);
    change.origin.after = environment_option_for_repositories(build, variable->name);
    bool is_first = !changes_find(&diagnosis->changes, CHANGE_VARIABLE);
    change_add(group, diagnosis, change);
    if (!is_first)
        return;
    const Option *option = change_option(&change);
    if (option && option->source && bazelrc_is_from_configure(option->source))
        note_add(group, diagnosis, (Note){.kind = NOTE_FROM_CONFIGURE});
    choose_remedy(group, diagnosis, &change, !then || strings_equal(then->command, build->command));
}

static bool is_told(const Diagnosis *diagnosis, const Refetch *refetch) {
    vec_each (told, &diagnosis->refetches)
        if (told->trigger == refetch->trigger && strings_equal(told->name, refetch->name) &&
            (refetch->trigger != TRIGGER_VERSION ||
             strcmp(told->repository, refetch->repository) == 0))
            return true;
    return false;
}

void fetching_explain(const Group *group, const Fetching *fetching, Diagnosis *diagnosis) {
    enum { MOST_TOLD = 8 };
    const Inquiry *inquiry = group->inquiry;
    const Refetches *triggers = &fetching->triggers;
    if (!triggers->count)
        return;
    if (!diagnosis->refetches.count) {
        diagnosis->earlier =
            fetching->build->number == inquiry->after->build.number ? NULL : fetching->build;
        if (triggers->items->inferred && diagnosis->confidence > CONFIDENCE_LIKELY)
            diagnosis->confidence = CONFIDENCE_LIKELY;
    }
    vec_each (refetch, triggers) {
        if (diagnosis->refetches.count == MOST_TOLD || is_told(diagnosis, refetch))
            continue;
        arena_push(inquiry->arena, &diagnosis->refetches, *refetch);
        if (refetch->trigger == TRIGGER_VARIABLE)
            explain_variable(group, fetching->build, refetch, diagnosis);
    }
    // One variable's value is no cure for the others.
    if (diagnosis->refetches.count > 1 && diagnosis->remedy.bazelrc.count)
        diagnosis->remedy = (Remedy){.kind = REMEDY_SAME_REPOSITORY_VARIABLE};
}
