// Path mapping writes bazel-out/cfg in place of the configuration's directory, so turning it on or
// off changes the command of every action that supports it.
#include "../past.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/spawn.h"
#include "evidence.h"

static bool only_paths_changed(const Group *group) {
    vec_each (finding, &group->findings)
        if ((*finding)->kind == CAUSE_FLAG && (*finding)->what.kind == DIFFERENCE_ARGUMENT &&
            !str_contains(finding_argument(group->inquiry, *finding), "bazel-out/"))
            return false;
    return group->kind == CAUSE_FLAG || group->kind == CAUSE_PARAM_FILE ||
           group->kind == CAUSE_UNKNOWN || evidence_is_unchanged(group);
}

// +1 if most of the spawns became mapped, -1 if most ceased to be, else 0.
static int direction_shown(const Group *group) {
    int64_t sum = 0;
    for (size_t i = 0; i < group->spawns.count; i++) {
        const Action *action = group_action(group, i);
        if (action->baseline)
            sum += spawn_maps_paths(group->inquiry->after, action->spawn) -
                   spawn_maps_paths(action->baseline_run, action->baseline);
    }
    return llabs(sum) * 2 > (int64_t)group->spawns.count ? (sum > 0 ? 1 : -1) : 0;
}

static const BuildChange *find_option(const Group *group, const Run *before) {
    vec_each (change, past_changes(group->inquiry, before))
        if (change->kind == CHANGE_OPTION && str_ends(str(change->name), "output_paths"))
            return change;
    return NULL;
}

Support path_mapping_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    if (!only_paths_changed(group))
        return SUPPORT_NONE;
    const BuildChange *option = find_option(group, shown->before);
    int direction = direction_shown(group);
    bool hidden = option && evidence_is_hashed(group);
    if (!direction && !hidden)
        return SUPPORT_NONE;
    bool on = direction ? direction > 0 : option->after && str_ends(str(option->after), "=strip");
    *proposal = proposal_start(group, REASON_PATH_MAPPING);
    proposal->confidence = direction ? CONFIDENCE_CERTAIN : CONFIDENCE_LIKELY;
    change_add(group, proposal,
               (BuildChange){.kind = CHANGE_DIRECTORY,
                             .name = "",
                             .before = on ? NULL : MAPPED_DIRECTORY,
                             .after = on ? MAPPED_DIRECTORY : NULL});
    if (option) {
        proposal->options = changes_of(group, *option);
        proposal->tie = TIE_SURE;
    }
    return direction ? SUPPORT_MATCHED : SUPPORT_RECORDED;
}
