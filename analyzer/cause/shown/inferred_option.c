// Infers the Bazel option behind changed flags from which actions have them: every compile for
// the target is --copt, every compile of a tool is --host_copt, one target is its own copts.
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/spawn.h"
#include "shown.h"

// Of the comparable spawns, cache hits included, by whether they compile C++.
typedef struct {
    size_t with[2], without[2];
    bool others_with;  // a second target has the flags
    bool others_exist; // an earlier log has a second target
} Census;

static bool is_cxx(const Run *run, const Spawn *spawn) {
    return c_source_kind(spawn_subject(run, spawn)) == C_SOURCE_CXX;
}

static bool is_comparable(const Run *run, const Spawn *spawn, const Spawn *sample) {
    return spawn->mnemonic == sample->mnemonic && !spawn_is_test_report(run, spawn);
}

// A spawn with no baseline cannot have changed, but it can have the new flag.
static bool has_new_flag(const Group *group, const Spawn *spawn) {
    vec_each (argument, &spawn->args)
        if (*argument == group_difference(group)->after)
            return true;
    return false;
}

static Census take_census(const Group *group, const Spawn *sample, bool tools) {
    const Inquiry *inquiry = group->inquiry;
    const Run *after = inquiry->after;
    Census census = {0};
    for (size_t i = 0; i < inquiry->action_count; i++) {
        const Action *action = &inquiry->actions[i];
        if (!is_comparable(after, action->spawn, sample) || action->builds_tool != tools ||
            action->spawn->run_number != sample->run_number ||
            (!action->baseline && !has_new_flag(group, action->spawn)))
            continue;
        bool has = !action->baseline || (inquiry->reach[i].direct & group_bit(group));
        (has ? census.with : census.without)[is_cxx(after, action->spawn)]++;
        census.others_with |= has && action->spawn->label != sample->label;
    }
    // An incremental log lacks the spawns that did not change. Earlier logs have them.
    for (const Run *run = inquiry->diff->runs; run < after; run++)
        vec_each (spawn, &run->spawns) {
            bool ran_again = spawn->outputs.count &&
                             diff_producer(inquiry->diff, spawn->outputs.items[0]) != ABSENT;
            if ((ran_again && census.others_with) || !is_comparable(run, spawn, sample) ||
                spawn_builds_tool(run, spawn) != tools)
                continue;
            census.others_exist |= spawn->label != sample->label;
            if (diff_was_up_to_date(inquiry->diff, spawn_main_output(run, spawn)))
                census.without[is_cxx(run, spawn)]++;
        }
    return census;
}

static const char *choose_option(const Group *group, const ActionType *type, const Census *census) {
    const size_t *with = census->with, *without = census->without;
    bool all = without[false] + without[true] == 0;
    if (type->role != ROLE_COMPILE || !(type->traits & ACTION_C_FAMILY))
        return all ? type->flag_option : NULL;
    bool for_cxx = c_flag_is_for_cxx(finding_argument(group->inquiry, group->findings.items[0]));
    if (!with[false] && !without[true] && (!all || for_cxx))
        return "cxxopt";
    if (all)
        return type->flag_option;
    return !with[true] && !without[false] ? "conlyopt" : NULL;
}

bool option_reaches_all(const Group *group, const Spawn *sample) {
    Census census = take_census(group, sample, spawn_builds_tool(group->inquiry->after, sample));
    return census.without[false] + census.without[true] == 0 &&
           (census.others_with || !census.others_exist);
}

const char *option_infer(const Group *group) {
    const Run *run = group->inquiry->after;
    const Spawn *sample = &run->spawns.items[group->findings.items[0]->spawn];
    const ActionType *type = spawn_type(run, sample);
    if (!type->flag_option)
        return NULL;
    bool tools = group->extent.tools == group->extent.count;
    Census census = take_census(group, sample, tools);
    const char *option =
        census.others_exist && !census.others_with ? NULL : choose_option(group, type, &census);
    if (option && tools && type->tool_flag_option)
        return type->tool_flag_option;
    return option && tools ? arena_printf(group->inquiry->arena, "host_%s", option) : option;
}
