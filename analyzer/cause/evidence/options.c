// Names the options behind a group, or shows that there are none.
#include "../past.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/option.h"
#include "option_ties.h"

static bool all_have(const BuildChanges *options, FlagTraits trait) {
    vec_each (change, options)
        if (!(option_flag(change_option(change))->traits & trait))
            return false;
    return true;
}

static bool all_set_variables(const BuildChanges *options) {
    vec_each (change, options)
        if (option_flag(change_option(change))->effect != EFFECT_VARIABLE)
            return false;
    return true;
}

static const Option *find_common_config(const BuildChanges *options) {
    const Option *root = options->items[0].origin.root;
    vec_each (change, options)
        if (change->origin.root != root)
            return NULL;
    return strcmp(root->name, "config") == 0 ? root : NULL;
}

Diagnosis options_diagnose(const Group *group, const Run *before, BuildChanges options) {
    Diagnosis diagnosis = proposal_start(group, REASON_OPTIONS);
    diagnosis.before = before;
    diagnosis.tie = TIE_LIKELY;
    diagnosis.changes = diagnosis.options = options;
    diagnosis.changes.capacity = 0;
    return diagnosis;
}

// Nobody knows --test_filter by the variable that Bazel turns it into, or the fixed PATH by its
// value.
static bool are_better_known(const BuildChanges *options) {
    return all_have(options, FLAG_FOR_TESTS) ||
           (options->count == 1 && option_flag(change_option(options->items))->marks);
}

bool options_set_all(const BuildChanges *options, const BuildChanges *changes) {
    vec_each (change, changes) {
        bool set = change->kind != CHANGE_VARIABLE;
        vec_each (each, options) {
            const Option *option = change_option(each);
            const char *marks = option_flag(option)->marks;
            set |= str_is(option_key(option), change->name) ||
                   (marks && str_is_one_of(str(change->name), marks));
        }
        if (!set)
            return false;
    }
    return true;
}

// The options stand in for a change that the evidence hides, or that people know by their name.
static Diagnosis in_place_of(const Group *group, const Diagnosis *shown, BuildChanges options,
                             bool hidden) {
    Diagnosis diagnosis = options_diagnose(group, shown->before, options);
    diagnosis.packages = shown->packages;
    diagnosis.kind = group->kind == CAUSE_PARAM_FILE ? CAUSE_PARAM_FILE
                     : group_may_have_moved(group)   ? CAUSE_CONFIGURATION
                     : all_set_variables(&options)   ? CAUSE_ENV
                                                     : CAUSE_FLAG;
    bool seen = shown->reason == REASON_PARAM_ARGUMENTS;
    if (hidden && !seen)
        note_add(group, &diagnosis, (Note){.kind = NOTE_HIDDEN_BY_EVIDENCE});
    uint32_t unreached = hidden ? option_ties_count_unreached(group, &options) : 0;
    if (unreached)
        note_add(group, &diagnosis, (Note){.kind = NOTE_NOT_REACHED, .count = unreached});
    if (seen)
        note_add(group, &diagnosis,
                 (Note){.kind = NOTE_PARAM_ARGUMENTS, .changes = shown->changes});
    return diagnosis;
}

// The recorded build whose results the group's options replaced, or NULL.
static const Build *find_overwritten(const Group *group, const Diagnosis *diagnosis) {
    const Inquiry *inquiry = group->inquiry;
    const Build *now = &inquiry->after->build,
                *then = past_baseline(inquiry, group_action(group, 0));
    bool overwrites = diagnosis->kind != CAUSE_CONFIGURATION && diagnosis->kind != CAUSE_STAMP;
    return past_is_known(inquiry) && overwrites && diagnosis->tie > TIE_POSSIBLE && then &&
                   then->number && then->options.known && build_same_place(then, now) &&
                   !changes_no_option(then, now)
               ? then
               : NULL;
}

static size_t count_scripts(const Inquiry *inquiry) {
    size_t count = 0;
    for (const Group *group = inquiry->groups; group < inquiry->groups + inquiry->group_count;
         group++)
        count += group_is_live(group) && group_difference(group)->kind == DIFFERENCE_SCRIPT;
    return count;
}

static Diagnosis name_options(const Group *group, const Diagnosis *shown, BuildChanges options,
                              Tie tie) {
    bool hidden =
        evidence_is_hashed(group) || group->kind == CAUSE_PARAM_FILE || group_may_have_moved(group);
    // Each script is a group of its own, and one option may change many.
    bool many_scripts = shown->reason == REASON_COMMAND && count_scripts(group->inquiry) > 1;
    bool renamed = are_better_known(&options) && options_set_all(&options, &shown->changes);
    bool replaced = hidden || many_scripts || renamed, guessed;
    Diagnosis diagnosis = replaced ? in_place_of(group, shown, options, hidden)
                                   : proposal_without_guesses(group, shown, &guessed);
    diagnosis.tie = tie;
    diagnosis.options = options;
    diagnosis.config = find_common_config(&options);
    if (tie == TIE_SURE)
        diagnosis.confidence = CONFIDENCE_CERTAIN;
    return diagnosis;
}

// A remedy that rests on a guess falls with it.
static Diagnosis name_suspects(const Group *group, const Diagnosis *shown, BuildChanges suspects,
                               bool *guessed) {
    Diagnosis diagnosis = proposal_without_guesses(group, shown, guessed);
    diagnosis.tie = suspects.count ? TIE_POSSIBLE : TIE_NONE;
    diagnosis.options = suspects;
    if (*guessed)
        diagnosis.remedy = (Remedy){.kind = suspects.count ? REMEDY_SAME_OPTIONS : REMEDY_INTENDED};
    return diagnosis;
}

// An option such as --action_env=NAME stays the same while the shell changes its value.
static bool comes_from_shell(const Group *group, const Diagnosis *shown) {
    vec_each (option, &group->inquiry->after->build.options)
        if (option_flag(option)->effect == EFFECT_VARIABLE &&
            option_names_change(option, &shown->changes))
            return true;
    return false;
}

static bool all_baselines_know_options(const Group *group) {
    for (size_t i = 0; i < group->spawns.count; i++) {
        const Run *run = group_action(group, i)->baseline_run;
        if (!run || !run->build.options.known)
            return false;
    }
    return true;
}

// A shared list of copts, or the `defines` of a common library, looks just like a --copt.
static Support blame_build_files(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    if ((group->kind != CAUSE_FLAG &&
         (group->kind != CAUSE_ENV || comes_from_shell(group, shown))) ||
        !all_baselines_know_options(group))
        return SUPPORT_NONE;
    BuildChanges options = evidence_changes_of(group, shown->before, CHANGE_OPTION), unknown = {0};
    vec_each (change, &options)
        if (option_flag(change_option(change))->effect == EFFECT_UNKNOWN)
            arena_push(group->inquiry->arena, &unknown, *change);
    bool guessed;
    *proposal = name_suspects(group, shown, unknown, &guessed);
    Note note = {.kind = NOTE_NO_OPTION};
    vec_each (change, &shown->changes)
        note.text = strcmp(change->name, "-std") == 0 ? "BAZEL_CXXOPTS" : note.text;
    if (!unknown.count)
        note_add(group, proposal, note);
    return guessed ? SUPPORT_INDIRECT : SUPPORT_NONE;
}

Support options_propose(const Group *group, const Diagnosis *shown, Diagnosis *proposal) {
    if (!group->inquiry->after->build.options.known)
        return SUPPORT_NONE;
    BuildChanges options;
    Tie tie = option_ties_find(group, shown, &options);
    if (tie == TIE_NONE)
        return blame_build_files(group, shown, proposal);
    bool guessed;
    *proposal = tie == TIE_POSSIBLE ? name_suspects(group, shown, options, &guessed)
                                    : name_options(group, shown, options, tie);
    return tie == TIE_POSSIBLE ? SUPPORT_INDIRECT
           : tie == TIE_LIKELY ? SUPPORT_RECORDED
                               : SUPPORT_MATCHED;
}

// Bazel keeps only the latest result of each action, so two commands that take turns each rebuild
// what the other replaced. Going there and back once is only a trial.
void turns_remark(const Group *group, Diagnosis *winner) {
    enum { HABITUAL_SWITCHES = 3 };
    const Build *then = find_overwritten(group, winner);
    uint32_t switches = then ? past_switches(group->inquiry, then, changes_no_option) : 0;
    if (switches >= HABITUAL_SWITCHES)
        note_add(group, winner,
                 (Note){.kind = NOTE_TAKING_TURNS, .build = then, .count = switches});
}
