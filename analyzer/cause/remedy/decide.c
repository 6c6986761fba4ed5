// Tells apart a setting that was left out by accident, a one-off, and two modes that take turns.
#include "../evidence/option_ties.h"
#include "../past.h"
#include "bzwhy/bazel/option.h"
#include "remedy.h"

// Going there and back once is only a trial.
enum { HABITUAL = 3, MOST_PINS = 6 };

typedef struct {
    const Group *group;
    Diagnosis *diagnosis;
    const Build *then, *now;
    Setting setting;
    Habit habit;
} Case;

// Each mode has an output directory of its own, so neither overwrites the other.
static bool keeps_both(const Case *c) {
    return c->diagnosis->kind == CAUSE_CONFIGURATION;
}

static bool was_forgotten(const Case *c) {
    const Habit *habit = &c->habit;
    if (habit->streak >= HABITUAL && habit->streak > habit->now_before)
        return true;
    // A command in between did without it too.
    if (!habit->streak && habit->now_before)
        return false;
    // `bazel run` does not remember the options that the program was just built with.
    bool follows_build = build_is_command(c->then, "build") && !build_is_command(c->now, "build");
    bool tunes = c->setting.safest == PURPOSE_TUNING;
    if (follows_build && (tunes || build_is_command(c->now, "run")))
        return true;
    // With no such sign, a macro that went along with tuning flags may have been meant to go.
    return (follows_build || c->setting.least_safe == PURPOSE_TUNING) && !habit->now_before;
}

static bool belongs_everywhere(const Case *c) {
    const Setting *setting = &c->setting;
    const Habit *habit = &c->habit;
    if (setting->shift == SHIFT_REPLACED || setting->least_safe > PURPOSE_ANY || habit->others ||
        !setting->pins.count || setting->pins.count > MOST_PINS)
        return false;
    // The actions are known, and still the option may have had no part in them.
    if (c->diagnosis->confidence == CONFIDENCE_POSSIBLE &&
        !(c->group->inquiry->after->lacks & LACKS_SPAWNS))
        return false;
    // Another variable changed along with it, and would have cost the same.
    if (c->diagnosis->kind == CAUSE_ENV &&
        !options_set_all(&c->diagnosis->options, &c->diagnosis->changes))
        return false;
    if (habit->switches >= 2 && habit->by_command)
        return setting->shift == SHIFT_ADDED || habit->switches >= HABITUAL || was_forgotten(c);
    if (setting->shift == SHIFT_DROPPED)
        return was_forgotten(c);
    // A history would show if it had been wanted before, so there a first use is only a trial.
    return setting->least_safe == PURPOSE_TUNING && !keeps_both(c) && habit->switches < HABITUAL &&
           (habit->switches >= 2 || !past_is_known(c->group->inquiry));
}

static void pin(const Case *c) {
    Diagnosis *diagnosis = c->diagnosis;
    Remedy *remedy = &diagnosis->remedy;
    remedy->kind = c->setting.given == GIVEN_UNKNOWN || c->setting.shift == SHIFT_ADDED ? REMEDY_PIN
                   : c->setting.accumulates ? REMEDY_PIN_AND_STOP_TYPING
                                            : REMEDY_PIN_TYPED;
    bool whole = true;
    vec_each (each, &c->setting.pins)
        whole &= remedy_add_line(c->group, diagnosis, "build", each->prefix, each->value);
    // Some of the options would make a third variant.
    if (!whole)
        remedy->bazelrc.count = 0;
    if (c->setting.shift != SHIFT_DROPPED || keeps_both(c) ||
        c->group->inquiry->explanation->uses_cache)
        return;
    if (c->then->number)
        note_add(c->group, diagnosis, (Note){.kind = NOTE_FIX_REBUILDS, .build = c->then});
    else
        remedy->price = PRICE_REBUILD;
}

// Whether the user came back to a side that they had chosen, rather than to the default.
static bool takes_turns(const Case *c) {
    return c->habit.switches >= HABITUAL ||
           (c->habit.switches == 2 && c->setting.shift != SHIFT_DROPPED &&
            (c->setting.shift == SHIFT_ADDED || c->setting.least_safe == PURPOSE_TARGET));
}

static void keep_both(const Case *c) {
    bool cached = c->group->inquiry->explanation->uses_cache;
    c->diagnosis->remedy.kind = cached ? REMEDY_SEPARATE_DIRECTORIES : REMEDY_CACHE_BOTH;
    if (!cached)
        remedy_add_disk_cache(c->group, c->diagnosis);
}

static RemedyKind choose_words(const Case *c) {
    const Setting *setting = &c->setting;
    if (keeps_both(c))
        return REMEDY_BOTH_KEPT;
    if (diagnosis_note(c->diagnosis, NOTE_DETECTED_COMPILER))
        return REMEDY_PIN_COMPILER;
    if (setting->least_safe == PURPOSE_TARGET)
        return REMEDY_OTHER_TARGET;
    if (setting->shift == SHIFT_REPLACED)
        return c->habit.others ? REMEDY_EVER_CHANGING : REMEDY_NEW_VALUE;
    if (setting->shift == SHIFT_DROPPED)
        return c->habit.now_before ? REMEDY_ONE_OFF_OVER : REMEDY_MAYBE_FORGOTTEN;
    return REMEDY_ONE_OFF;
}

// Every action gets such a variable, though few read it.
static bool widens_variable(const Case *c) {
    const Diagnosis *diagnosis = c->diagnosis;
    if (diagnosis->kind != CAUSE_ENV || diagnosis->extent.tests)
        return false;
    vec_each (change, &diagnosis->options)
        if (!(option_flag(change_option(change))->traits & FLAG_TAKES_VARIABLE))
            return false;
    return c->setting.shift != SHIFT_DROPPED;
}

static void decide_setting(const Case *c) {
    const Setting *setting = &c->setting;
    RemedyKind *kind = &c->diagnosis->remedy.kind;
    c->diagnosis->remedy = (Remedy){0};
    if (setting->for_tests)
        *kind = REMEDY_TEST_OPTIONS;
    else if (setting->least_safe == PURPOSE_THIS_MACHINE)
        *kind = REMEDY_NAME_THE_CPU;
    else if (setting->given == GIVEN_FOR_ONE_COMMAND && setting->least_safe <= PURPOSE_UNKNOWN)
        *kind = REMEDY_MOVE_TO_BUILD_LINE;
    else if (setting->given == GIVEN_IN_RC)
        *kind = widens_variable(c) ? REMEDY_NARROW_VARIABLE : REMEDY_RC_EDITED;
    else if (setting->given != GIVEN_FOR_ONE_COMMAND && belongs_everywhere(c))
        pin(c);
    else if (takes_turns(c) && !keeps_both(c))
        keep_both(c);
    else
        *kind = widens_variable(c) ? REMEDY_NARROW_VARIABLE : choose_words(c);
}

// Nothing is gained by --nostamp in an rc file: it is the default, a typed --stamp overrides it,
// and a rule with stamp = 1 ignores it.
static RemedyKind decide_stamp(const Build *build) {
    if (!build->options.known)
        return REMEDY_USUAL;
    const Option *stamp = options_find(&build->options, "stamp");
    return !option_is_on(stamp, false)  ? REMEDY_UNSTAMP_RULE
           : option_is_permanent(stamp) ? REMEDY_STAMP_RELEASES
                                        : REMEDY_STAMP_WAS_ASKED_FOR;
}

// These know better than a rule about options in general.
static bool has_own_remedy(const Diagnosis *diagnosis) {
    return diagnosis->reason == REASON_PATH_MAPPING ||
           diagnosis->reason == REASON_REPEATED_OPTION || diagnosis->reason == REASON_PLATFORM ||
           diagnosis->reason == REASON_RUN_SETTING || diagnosis->reason == REASON_FLAG_ORDER ||
           diagnosis_note(diagnosis, NOTE_ABSOLUTE_PATH);
}

void remedy_decide(const Group *group, Diagnosis *diagnosis) {
    Case c = {.group = group, .diagnosis = diagnosis, .now = &group->inquiry->after->build};
    if (diagnosis->reason == REASON_STAMP) {
        diagnosis->remedy.kind = decide_stamp(c.now);
    } else if (diagnosis_note(diagnosis, NOTE_FROM_SHELL)) {
        search_path_remedy(group, diagnosis);
    } else if (diagnosis->before && !has_own_remedy(diagnosis) &&
               setting_find(group, diagnosis, &c.setting)) {
        c.then = &diagnosis->before->build;
        c.habit = habit_find(group, diagnosis);
        decide_setting(&c);
    }
}
