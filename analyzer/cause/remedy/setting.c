// Describes the options behind a diagnosis: those on record, or else those that its flags suggest.
#include "../past.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/spawn.h"
#include "remedy.h"

static void add_purpose(Setting *setting, Purpose purpose) {
    setting->safest = purpose < setting->safest ? purpose : setting->safest;
    setting->least_safe = purpose > setting->least_safe ? purpose : setting->least_safe;
}

static Shift shift_of(const BuildChange *change) {
    return (change->after ? SHIFT_ADDED : 0) | (change->before ? SHIFT_DROPPED : 0);
}

static void add_pin(const Group *group, Setting *setting, const char *prefix, const char *value) {
    arena_push(group->inquiry->arena, &setting->pins, (Pin){prefix, value});
}

static Given find_given(const Option *option, bool same_command) {
    if (!option->section)
        return GIVEN_TYPED;
    Str section = str(option->section), command = str_cut(&section, ':');
    return same_command || str_is_one_of(command, "build common always") ? GIVEN_IN_RC
                                                                         : GIVEN_FOR_ONE_COMMAND;
}

static void add_given(Setting *setting, const Option *option, bool same_command) {
    Given given = find_given(option, same_command);
    setting->given = given > setting->given ? given : setting->given;
}

// Whether its configs also choose a cache, a service or the like, which no action shows.
static bool configures_more(const Build *own, const Build *other) {
    vec_each (option, &own->options)
        if (option_config(option) && strcmp(option->name, "config") != 0 &&
            !flag_can_matter(option_flag(option)) && !options_find(&other->options, option->name))
            return true;
    return false;
}

// Pinning a --config pins all that it sets, whichever actions that reaches.
static void add_config(const Group *group, const Diagnosis *diagnosis, const Option *config,
                       Setting *setting) {
    const Build *then = &diagnosis->before->build, *now = &group->inquiry->after->build;
    if (configures_more(then, now) || configures_more(now, then))
        add_purpose(setting, PURPOSE_UNKNOWN);
    if (purpose_of_option(config) == PURPOSE_DEBUGGING)
        add_purpose(setting, PURPOSE_DEBUGGING);
    vec_each (change, past_changes(group->inquiry, diagnosis->before))
        if (change->origin.root == config)
            add_purpose(setting, purpose_of_option(change_option(change)));
    setting->safest = setting->safest == PURPOSE_TUNING ? PURPOSE_ANY : setting->safest;
}

static void describe_options(const Group *group, const Diagnosis *diagnosis, Setting *setting) {
    bool same_command =
        strings_equal(diagnosis->before->build.command, group->inquiry->after->build.command);
    bool any_in_rc = false;
    setting->for_tests = true;
    vec_each (change, &diagnosis->options) {
        const Option *option = change_option(change), *root = change->origin.root;
        setting->shift |= shift_of(change);
        setting->for_tests &= (option_flag(option)->traits & FLAG_FOR_TESTS) != 0;
        setting->accumulates |= option_accumulates(root);
        add_purpose(setting, purpose_of_option(option));
        add_given(setting, root, same_command);
        // A line that was deleted is not brought back along with what is no longer typed.
        any_in_rc |= find_given(root, same_command) == GIVEN_IN_RC;
        // What it replaced may have been typed over the rc file's value.
        if (change->before && change->after && option_was_typed(change->origin.before))
            setting->given = GIVEN_TYPED;
        if (root != option)
            add_config(group, diagnosis, root, setting);
        add_pin(group, setting, "", root->text);
    }
    if (any_in_rc)
        setting->pins.count = 0;
}

// An option with its value, as in "-include a.h", is two arguments.
static void pin_argument(const Group *group, Setting *setting, const char *option, Str flag) {
    Arena *arena = group->inquiry->arena;
    Str value = flag, first = str_cut(&value, ' ');
    if (value.size && strspn(first.data, "-abcdefghijklmnopqrstuvwxyzDFILMUX") == first.size)
        add_pin(group, setting,
                arena_printf(arena, "--%s=%.*s --%s=", option, STR_ARG(first), option), value.data);
    else
        add_pin(group, setting, arena_printf(arena, "--%s=", option), flag.data);
}

static void add_argument(const Group *group, Setting *setting, const char *option,
                         const Finding *finding) {
    Str flag = finding_argument(group->inquiry, finding);
    setting->shift |= finding->what.before == ABSENT ? SHIFT_ADDED : SHIFT_DROPPED;
    setting->accumulates = true;
    add_purpose(setting, purpose_of_argument(flag));
    if (option)
        pin_argument(group, setting, option, flag);
}

static bool runs_tests(const Run *run) {
    vec_each (spawn, &run->spawns)
        if (spawn_is_test(run, spawn))
            return true;
    return false;
}

static void infer_from_flags(const Group *group, const Diagnosis *diagnosis, Setting *setting) {
    const char *option = diagnosis->inferred_option;
    setting->for_tests = option && (flag_find(str(option))->traits & FLAG_FOR_TESTS);
    vec_each (finding, &group->findings) {
        if (!finding_argument(group->inquiry, *finding).size)
            continue;
        add_argument(group, setting, option, *finding);
        // A value that differs from spawn to spawn comes from no one option.
        if ((*finding)->spawns * 2 <= group->spawns.count)
            add_purpose(setting, PURPOSE_UNKNOWN);
    }
    // It may be on a `test` line, and be meant for tests alone.
    const Run *with = setting->shift == SHIFT_ADDED ? group->inquiry->after : diagnosis->before;
    const Run *without = setting->shift == SHIFT_ADDED ? diagnosis->before : group->inquiry->after;
    if (runs_tests(with) && !runs_tests(without))
        setting->pins.count = 0;
}

// What --platform_suffix put after the mode, which points into the directory's name.
static Str suffix_of(Str mode) {
    Str suffix = str(mode.data + mode.size);
    suffix.size -= configuration_transition(suffix).size;
    return suffix;
}

// Nobody asks for the default mode, so going to it is dropping the other.
static void infer_from_mode(const Group *group, const Diagnosis *diagnosis, Setting *setting) {
    const BuildChange *move = diagnosis_note(diagnosis, NOTE_MOVE)->changes.items;
    Str before = configuration_mode(str(move->before)),
        after = configuration_mode(str(move->after));
    setting->shift = (str_is(after, "fastbuild") ? 0 : SHIFT_ADDED) |
                     (str_is(before, "fastbuild") ? 0 : SHIFT_DROPPED);
    bool debugs = str_is(before, "dbg") || str_is(after, "dbg");
    add_purpose(setting, debugs ? PURPOSE_DEBUGGING : PURPOSE_TUNING);
    add_pin(group, setting, "--compilation_mode=", debugs ? "dbg" : "opt");
    // Another option has renamed the directory too, so the mode alone would not bring it back.
    if (!str_equal(suffix_of(before), suffix_of(after)))
        add_purpose(setting, PURPOSE_UNKNOWN);
    // The most widespread flag is in every compile. One in far fewer is a target's own.
    uint32_t compiles = 0;
    vec_each (finding, &group->findings) {
        Str flag = finding_argument(group->inquiry, *finding);
        if (flag.size && !compiles)
            compiles = (*finding)->spawns;
        if (c_flag_is_choice(flag) && (*finding)->spawns * 10 >= compiles * 9)
            add_argument(group, setting, "copt", *finding);
    }
}

static void infer_from_changes(const Diagnosis *diagnosis, Purpose purpose, Setting *setting) {
    vec_each (change, &diagnosis->changes)
        setting->shift |= shift_of(change);
    add_purpose(setting, purpose);
}

bool setting_find(const Group *group, const Diagnosis *diagnosis, Setting *setting) {
    *setting = (Setting){.safest = PURPOSE_THIS_MACHINE};
    bool guessed = diagnosis_note(diagnosis, NOTE_INFERRED_OPTION) ||
                   diagnosis_note(diagnosis, NOTE_INFERRED_SWITCH);
    if (diagnosis->tie > TIE_POSSIBLE && diagnosis->options.count)
        describe_options(group, diagnosis, setting);
    else if (diagnosis->reason == REASON_BUILD_MODE)
        infer_from_mode(group, diagnosis, setting);
    else if (diagnosis->reason == REASON_FLAGS && guessed)
        infer_from_flags(group, diagnosis, setting);
    else if (diagnosis->reason == REASON_VARIABLES && guessed)
        infer_from_changes(diagnosis, PURPOSE_UNKNOWN, setting);
    else if (diagnosis_note(diagnosis, NOTE_DETECTED_COMPILER))
        infer_from_changes(diagnosis, PURPOSE_TARGET, setting);
    return setting->shift != 0;
}
