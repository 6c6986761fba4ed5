// The strict environment ends the rebuilds that a shell's PATH causes, but also hides every
// program outside the system's own directories. So it is a fix only where no action needs one.
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/programs.h"
#include "bzwhy/rules/spawn.h"
#include "remedy.h"

static const char *value_in(const Run *run, const Spawn *spawn, const char *name) {
    Id value = spawn ? run_lookup(run, spawn->env, name) : 0;
    return value ? run_text(run, value) : NULL;
}

static bool is_plain(const Run *run, const Spawn *spawn) {
    const char *path = value_in(run, spawn, "PATH");
    return path && environment_path_is_plain(path) && !value_in(run, spawn, "LD_LIBRARY_PATH");
}

static bool has_tools(const char *path) {
    return path && environment_path_find_tools(path).size;
}

static bool loses_tools(const BuildChange *change) {
    return strcmp(change->name, "PATH") == 0 && has_tools(change->before) &&
           !has_tools(change->after);
}

// Whether it is known to give this same result with the system's programs alone. If it had others
// before, only equal outputs show that it did not use them.
static bool works_without(const Run *run, const Action *action, bool had_tools) {
    // A test's log differs anyway, and its result is that it passed.
    bool same_result = action->same_outputs || spawn_is_test(run, action->spawn);
    if (is_plain(run, action->spawn))
        return !spawn_failed(action->spawn) && (!had_tools || same_result);
    return action->baseline && is_plain(action->baseline_run, action->baseline) &&
           !spawn_failed(action->baseline) && same_result;
}

// The strict environment reaches every action, but a build shows only what those that ran need.
static bool leaves_actions_out(const Inquiry *inquiry) {
    Diff *diff = inquiry->diff;
    for (const Run *run = diff->runs; run < diff->after; run++)
        vec_each (spawn, &run->spawns)
            if (diff_producer(diff, spawn_main_output(run, spawn)) == ABSENT &&
                has_tools(value_in(run, spawn, "PATH")))
                return true;
    vec_each (spawn, &diff->after->spawns)
        if (!spawn_is_test(diff->after, spawn))
            return false;
    return true;
}

// Whether the shell, and nothing else, gave it another result.
static bool depends_on_shell(const Group *group, size_t index) {
    const Action *action = &group->inquiry->actions[index];
    const Comparison *comparison = &group->inquiry->diff->comparisons[index];
    return action->baseline && group->inquiry->reach[index].total == group_bit(group) &&
           !comparison->delta &&
           (spawn_failed(action->spawn) != spawn_failed(action->baseline) ||
            (comparison->changed_output && !spawn_is_test(group->inquiry->after, action->spawn)));
}

// A script can call what it likes, and a log does not show it.
static Strings find_tool_directories(const Group *group, const Diagnosis *diagnosis) {
    const Run *run = group->inquiry->after;
    Arena *arena = group->inquiry->arena;
    const char *path = value_in(run, group->extent.sample, "PATH");
    bool libraries = value_in(run, group->extent.sample, "LD_LIBRARY_PATH") != NULL;
    // Without outputs to compare, nothing shows that what PATH lost was not used.
    bool is_unseen = run->lacks & LACKS_COMMANDS;
    vec_each (change, &diagnosis->changes)
        if (strcmp(change->name, "PATH") == 0)
            path = loses_tools(change) || (is_unseen && has_tools(change->before))
                       ? change->before
                       : change_value(change);
        else if (strcmp(change->name, "LD_LIBRARY_PATH") == 0)
            libraries = change->before && change->after;
    path = path ? path : variables_get(&run->build.shell, "PATH");
    Strings names = {0};
    Str tools = environment_path_find_tools(path ? path : "");
    if (tools.size)
        arena_push(arena, &names, arena_str(arena, tools));
    if (libraries)
        arena_push(arena, &names, "LD_LIBRARY_PATH");
    return names;
}

static Note find_need(const Group *group, const Diagnosis *diagnosis) {
    const Inquiry *inquiry = group->inquiry;
    const Run *run = inquiry->after;
    Note need = {.kind = NOTE_NEEDS_SHELL};
    bool proven = !leaves_actions_out(inquiry), had_tools = false;
    vec_each (change, &diagnosis->changes)
        had_tools |= loses_tools(change);
    for (size_t i = 0; i < inquiry->action_count; i++) {
        const Action *action = &inquiry->actions[i];
        bool has_path = value_in(run, action->spawn, "PATH") != NULL;
        need.count += has_path && depends_on_shell(group, i);
        if (action->spawn->args.count && (!has_path || works_without(run, action, had_tools)))
            continue;
        proven = false;
        Str program = need.text ? str("") : spawn_foreign_program(run, action->spawn);
        if (program.size)
            need.text = arena_str(inquiry->arena, program);
    }
    if (!proven)
        need.names = find_tool_directories(group, diagnosis);
    return need;
}

// Tools do not get --action_env, so in a log they show what it overrides.
static bool shows_strict_path(const Inquiry *inquiry) {
    for (const Run *run = inquiry->diff->runs; run <= inquiry->after; run++)
        vec_each (spawn, &run->spawns)
            if (environment_path_is_strict(value_in(run, spawn, "PATH")))
                return true;
    return false;
}

static const Option *find_passing_option(const Build *build, const BuildChanges *variables) {
    vec_each (option, &build->options)
        vec_each (change, variables)
            if (str_ends(str(option->name), "_env") && strcmp(option->name, "repo_env") != 0 &&
                strings_equal(option_value(option), change->name))
                return option;
    return NULL;
}

void search_path_remedy(const Group *group, Diagnosis *diagnosis) {
    const Build *now = &group->inquiry->after->build;
    const Option *passing = find_passing_option(now, &diagnosis->changes);
    RemedyKind *kind = &diagnosis->remedy.kind;
    if (passing) {
        note_add(group, diagnosis, (Note){.kind = NOTE_PASSED_BY_OPTION, .option = passing});
        *kind = REMEDY_STOP_PASSING_PATH;
        return;
    }
    if (options_find(&now->options, "incompatible_strict_action_env") ||
        evidence_bazel_at_least(group, VERSION_WITH_STRICT_ENV) ||
        (!now->options.known && shows_strict_path(group->inquiry))) {
        *kind = REMEDY_KEEP_STRICT_ENVIRONMENT;
        return;
    }
    Note need = find_need(group, diagnosis);
    bool needed = need.text || need.count || need.names.count;
    diagnosis->remedy = (Remedy){.kind = needed ? REMEDY_FIXED_PATH : REMEDY_STRICT_ENVIRONMENT,
                                 .price = PRICE_FULL_BUILD};
    if (needed)
        note_add(group, diagnosis, need);
    else
        remedy_add_line(group, diagnosis, "build", "--incompatible_strict_action_env", "");
}
