#include "earlier.h"

#include "bzwhy/bazel/cache_options.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/invocation.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/coverage.h"
#include "bzwhy/rules/detected_toolchain.h"
#include "bzwhy/rules/file_roles.h"
#include "bzwhy/rules/reach.h"
#include "bzwhy/rules/spawn.h"

enum { MOST_EARLIER = 100, CHECK_MILLIS = 10 };

static const char *here_of(const LoggedCommand *command) {
    const char *workspace = command->build.workspace;
    return workspace && command->directory && str_starts(str(command->directory), workspace)
               ? target_pattern_here(command->directory, workspace)
               : "";
}

static Earlier describe(const LoggedCommand *then, const LoggedCommand *now, Arena *arena) {
    const Build *build = &then->build;
    Earlier earlier = {
        .build = build,
        .changes = changes_between(build, &now->build, arena),
        .toolchain = detected_toolchain_changes(build, &now->build, arena),
        .succeeded = then->ended &&
                     (!build->exit_code.value || build->exit_code.value == BAZEL_TESTS_FAILED),
        .covers_targets = target_patterns_cover(&build->targets, here_of(then), &now->build.targets,
                                                here_of(now)),
        // Under another Bazel the same action may have another message.
        .lists_all_actions = then->slowest.count &&
                             !strings_differ(build->bazel_version, now->build.bazel_version) &&
                             (then->slowest.count < SERVER_LOG_SLOWEST ||
                              vec_last(&then->slowest)->millis < CHECK_MILLIS)};
    vec_each (change, &earlier.changes)
        earlier.elsewhere |=
            change->kind == CHANGE_OPTION && flag_moves_targets(option_flag(change_option(change)));
    vec_each (target, &build->targets)
        arena_push(arena, &earlier.targets, target_pattern_parse(*target, here_of(then), arena));
    vec_each (action, &then->slowest)
        *map_slot(&earlier.messages, message_key(str(action->message))) = true;
    return earlier;
}

Earliers earliers_find(const Reconstruction *all, size_t build, Arena *arena) {
    const LoggedCommand *now = all->builds.items[build].command;
    Earliers found = {0};
    bool lost = false;
    for (size_t i = build; i-- > 0 && found.count < MOST_EARLIER;) {
        const LoggedCommand *then = all->builds.items[i].command;
        lost |= all->builds.items[i].cleans;
        if (!then->execution_began && !then->slowest.count)
            continue;
        vec_push(&found, describe(then, now, arena));
        Earlier *earlier = vec_last(&found);
        earlier->index = (uint32_t)i;
        earlier->lost = lost;
        if (earlier->covers_targets && earlier->succeeded && !earlier->elsewhere &&
            command_runs_tests(then->build.command) >= command_runs_tests(now->build.command))
            break;
    }
    return found;
}

void earliers_close(Earliers *earliers) {
    vec_each (earlier, earliers) {
        map_close(&earlier->messages);
        map_close(&earlier->differences_by_type);
    }
    vec_close(earliers);
}

bool work_builds_tool(const Run *run, const Spawn *spawn) {
    return spawn_builds_tool(run, spawn) ||
           message_is_for_tool(run_str(run, spawn->outputs.items[0]));
}

static bool asked_for(const Earlier *earlier, Label label) {
    bool asked = false;
    vec_each (pattern, &earlier->targets)
        asked = target_pattern_matches(pattern, label) ? !pattern->negative : asked;
    return asked;
}

Built earlier_built(const Earlier *earlier, const Run *run, const Spawn *spawn, const Work *work) {
    if (!command_runs_tests(earlier->build->command) && spawn_is_test(run, spawn))
        return BUILT_NOT;
    if (work->message && map_get(&earlier->messages, work->message))
        return BUILT_SURELY;
    if (earlier->succeeded &&
        (earlier->covers_targets || (spawn->label && !work_builds_tool(run, spawn) &&
                                     asked_for(earlier, label_parse(run_str(run, spawn->label))))))
        return BUILT_SURELY;
    return work->message && earlier->lists_all_actions ? BUILT_NOT : BUILT_MAYBE;
}

static unsigned option_difference(const BuildChange *change, const Run *run, const Spawn *spawn) {
    ChangeReach reach;
    change_reach_init(&reach, change);
    const Flag *flag = reach.flag;
    // What is found holds for all spawns of a kind, so a filter cannot go by this one's source.
    Spawn kind = *spawn;
    kind.source = flag->traits & FLAG_FILTERED ? 0 : spawn->source;
    bool reaches = change_reaches(&reach, run, &kind) &&
                   !(flag->traits & (FLAG_MOVES_OUTPUTS | FLAG_RUNS_NOTHING));
    change_reach_close(&reach);
    if (!reaches)
        return 0;
    return flag->traits & (FLAG_CONDITIONAL | FLAG_FILTERED) ? DIFFERS_PERHAPS : DIFFERS_IN_COMMAND;
}

static unsigned find_differences(const Earlier *earlier, const Run *run, const Spawn *spawn) {
    const Build *then = earlier->build, *now = &run->build;
    Audience audience = work_builds_tool(run, spawn) ? AUDIENCE_TOOL : spawn_audience(run, spawn);
    unsigned found = 0;
    vec_each (change, &earlier->changes) {
        if (change->kind == CHANGE_OPTION || change->kind == CHANGE_OPTION_ORDER)
            found |= option_difference(change, run, spawn);
        else if (change->kind == CHANGE_BAZEL)
            found |= DIFFERS_IN_COMMAND;
        else if (change->kind == CHANGE_VARIABLE &&
                 environment_rule(then, audience, change->name).kind == ENV_INHERITED &&
                 environment_rule(now, audience, change->name).kind == ENV_INHERITED)
            found |= DIFFERS_IN_VARIABLES;
    }
    if ((spawn_type(run, spawn)->traits & ACTION_C_FAMILY) && earlier->toolchain.count)
        found |= spawn_compiles_c(run, spawn) && earlier->toolchain.items->kind == CHANGE_PROGRAM
                     ? DIFFERS_IN_COMMAND
                     : DIFFERS_PERHAPS;
    ActionRole role = spawn_type(run, spawn)->role;
    if (coverage_is_asked_for(then) != coverage_is_asked_for(now) && audience != AUDIENCE_TOOL &&
        (role == ROLE_COMPILE || role == ROLE_TEST))
        found |= DIFFERS_IN_COMMAND;
    if (version_number(now->bazel_version) >= VERSION_WITH_CACHE_SALT &&
        cache_options_in_use(&then->options) != cache_options_in_use(&now->options))
        found |= DIFFERS_IN_KEY;
    return found;
}

unsigned earlier_differences(Earlier *earlier, const Run *run, const Spawn *spawn) {
    Str output = run_str(run, spawn->outputs.items[0]);
    uint32_t variant = (uint32_t)work_builds_tool(run, spawn) * 2 + file_is_archive(output);
    variant = variant * 4 + (spawn->source ? 1 + c_source_kind(run_str(run, spawn->source)) : 0);
    uint64_t type = spawn->mnemonic ? spawn->mnemonic : (uintptr_t)action_type_of_output(output);
    uint32_t *known = map_slot(&earlier->differences_by_type, type * 16 + variant);
    if (!*known)
        *known = find_differences(earlier, run, spawn) + 1;
    return *known - 1;
}
