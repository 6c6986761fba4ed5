// Why repositories were fetched again.
#include "bzwhy/bazel/repository_name.h"
#include "bzwhy/bazel/target_pattern.h"
#include "wording.h"

enum { VALUE_COLUMNS = 60, TITLE_COLUMNS = 30, TRIGGERS_SHOWN = 4 };

static const char *say_name(const Wording *w, const char *canonical) {
    return say(w, "@%s", say_brief(w, repository_short_name(str(canonical)), 50));
}

static const char *say_repository(const Wording *w, const Refetch *refetch) {
    return say_name(w, refetch->repository);
}

static const char *say_value(const Wording *w, const char *value) {
    return !value ? "unset" : *value ? say_brief(w, str(value), VALUE_COLUMNS) : "empty";
}

const char *say_main_trigger(const Wording *w) {
    const Refetch *first = w->diagnosis->refetches.items;
    if (!w->diagnosis->refetches.count || !first->name || first->trigger == TRIGGER_VERSION)
        return "";
    const char *name = say_brief(w, str(first->name), 50);
    const char *values = say(w, "%s → %s", say_value(w, first->before), say_value(w, first->after));
    if ((first->before || first->after) && strlen(values) <= TITLE_COLUMNS)
        return say(w, " (%s %s)", name, values);
    return say(w, " (%s changed)", name);
}

static const BuildChange *find_variable(const Wording *w, const char *name) {
    vec_each (change, &w->diagnosis->changes)
        if (change->kind == CHANGE_VARIABLE && strings_equal(change->name, name))
            return change;
    return NULL;
}

static const char *say_giver(const Wording *w, const Option *option) {
    if (!option)
        return "the shell";
    return say(w, "--%s%s", option->name, say_option_place(w, &w->run->build, option));
}

static void say_variable_origin(Wording *w, const BuildChange *change) {
    const char *then = say_giver(w, change->origin.before),
               *now = say_giver(w, change->origin.after);
    if (!change->before && change->after)
        say_detail(w, "It comes from %s.", now);
    else if (change->before && !change->after)
        say_detail(w, "It came from %s.", then);
    else if (strcmp(then, now) == 0)
        say_detail(w, "Both values came from %s.", now);
    else
        say_detail(w, "It came from %s, and now from %s.", then, now);
}

static void say_variable(Wording *w, const Refetch *refetch) {
    const BuildChange *change = find_variable(w, refetch->name);
    const char *reads = say(w, "The rule of %s %s %s", say_repository(w, refetch),
                            refetch->inferred ? "seems to read" : "reads", refetch->name);
    if (change && is_search_path(change))
        say_detail(w, "%s, and %s.", reads, say_path_entries(w, change));
    else if (refetch->before || refetch->after)
        say_detail(w, "%s, which was %s and is now %s.", reads, say_value(w, refetch->before),
                   say_value(w, refetch->after));
    else
        say_detail(w, "%s, which changed.", reads);
    if (change)
        say_variable_origin(w, change);
}

static void say_version(Wording *w, const Refetch *refetch) {
    if (refetch->name)
        say_detail(w, "%s now asks for %s of %s, in place of %s.", refetch->name, refetch->after,
                   say_repository(w, refetch), refetch->before);
    else
        say_detail(w,
                   "%s went from %s to %s, though MODULE.bazel does not ask for that: Bazel "
                   "takes the highest version that any module wants.",
                   say_repository(w, refetch), refetch->before, refetch->after);
}

static void say_trigger(Wording *w, const Refetch *refetch) {
    const char *repository = say_repository(w, refetch);
    const char *name = refetch->name ? say_brief(w, str(refetch->name), 70) : NULL;
    switch (refetch->trigger) {
    case TRIGGER_VARIABLE:
        say_variable(w, refetch);
        break;
    case TRIGGER_VERSION:
        say_version(w, refetch);
        break;
    case TRIGGER_MODULE:
        say_detail(w, "MODULE.bazel %s %s %s, which %spulled it along.",
                   refetch->before ? "changed" : "added", name,
                   refetch->before ? say(w, "%s → %s", refetch->before, refetch->after)
                                   : refetch->after,
                   refetch->inferred ? "probably " : "");
        break;
    case TRIGGER_RULES:
        say_detail(w, "%s is made by the module %s, which went from %s to %s.", repository, name,
                   refetch->before, refetch->after);
        break;
    case TRIGGER_FILE:
        say_detail(w, "The rule of %s reads %s, which changed.", repository, name);
        break;
    case TRIGGER_DIRECTORY:
        say_detail(w, "The rule of %s watches the directory %s, which changed.", repository, name);
        break;
    case TRIGGER_DEFINITION:
        say_detail(w, "%s was edited, and the rule or attributes of %s come from it.", name,
                   repository);
        break;
    case TRIGGER_MAPPING:
        say_detail(w, "The rule of %s uses @%s, which is another repository now.", repository,
                   name);
        break;
    case TRIGGER_RULE:
        if (refetch->before && refetch->after)
            say_detail(w, "Bazel went from %s to %s, which fetches every repository again.",
                       refetch->before, refetch->after);
        else
            say_detail(w,
                       "The rule of %s or its attributes changed, or an --incompatible or "
                       "--experimental option of Starlark did.",
                       repository);
        break;
    default:
        say_detail(w,
                   "Nothing that the rule of %s depends on changed. A rule with local = True "
                   "runs again in each new server, and any does after `bazel clean --expunge`, "
                   "`sync` or `fetch --force`.",
                   repository);
    }
}

void say_refetches(Wording *w) {
    const Diagnosis *diagnosis = w->diagnosis;
    const Span *fetch = diagnosis->fetch;
    if (fetch && fetch->millis >= NOTICEABLE_MILLIS)
        say_detail(w, "Fetching %s took %s.", say_name(w, label_bare(str(fetch->name)).data),
                   units_duration(fetch->millis).text);
    for (size_t i = 0; i < diagnosis->refetches.count && i < TRIGGERS_SHOWN; i++)
        say_trigger(w, &diagnosis->refetches.items[i]);
    if (has_note(w, NOTE_FROM_CONFIGURE))
        say_detail(w, "./configure writes that file.");
    if (has_note(w, NOTE_TEMPORARY_VALUE))
        say_detail(w, "That is a temporary directory, so every command will bring a new one.");
    if (diagnosis->refetches.count && diagnosis->earlier)
        say_detail(w, "It was fetched again by %s.", say_build(w, diagnosis->earlier));
}

const char *say_refetch_remedy(const Wording *w) {
    const Refetch *first = w->diagnosis->refetches.items;
    if (first->trigger == TRIGGER_VERSION && !first->name)
        return say(w,
                   "None needed if you accept the new version. Otherwise add "
                   "single_version_override(module_name = \"%s\", version = \"%s\") to "
                   "MODULE.bazel.",
                   say_repository(w, first) + 1, first->before);
    if (first->trigger == TRIGGER_DIRECTORY)
        return "If the rule does not need all of that directory, have it watch only the files that "
               "it reads.";
    if (first->trigger == TRIGGER_NOTHING)
        return "If the rule has local = True, remove that, and list the variables that it reads in "
               "`environ`.";
    return "None needed if you meant this change: it is paid once.";
}
