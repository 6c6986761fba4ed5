// With -c opt, a library is compiled once for programs and once more, with -fPIC, for tests and
// shared libraries. The second object is new work, though it is paired with the first.
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"
#include "option_ties.h"

static bool is_variant(const Group *group, const Action *action) {
    const Run *run = group->inquiry->after;
    if (!action->baseline)
        return false;
    Str now = run_str(run, spawn_main_output(run, action->spawn));
    Str then = run_str(run, spawn_main_output(action->baseline_run, action->baseline));
    return path_is_pic(now) != path_is_pic(then);
}

Support other_variant_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    BuildChanges options;
    if (shown->reason != REASON_FLAGS || shown->changes.count != 1 ||
        strcmp(shown->changes.items->name, "-fPIC") != 0 ||
        option_ties_find(group, shown, &options) != TIE_NONE)
        return SUPPORT_NONE;
    for (size_t i = 0; i < group->spawns.count; i++)
        if (!is_variant(group, group_action(group, i)))
            return SUPPORT_NONE;
    *proposal = proposal_recast(group, shown, REASON_OTHER_VARIANT);
    return SUPPORT_RECORDED;
}
