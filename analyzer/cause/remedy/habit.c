// How earlier builds used a setting: by their options where those are on record, and otherwise by
// each log's mode, or what one of its actions looked like there.
#include "../past.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/paths.h"
#include "bzwhy/rules/spawn.h"
#include "remedy.h"

typedef enum { SIDE_THEN, SIDE_NOW, SIDE_OTHER, SIDE_UNKNOWN } Side;

typedef struct {
    Habit habit;
    Side last;
    unsigned commands[2]; // by Side, a bit for each
} Tally;

static unsigned command_bit(const Build *build) {
    return build_is_command(build, "build") ? 1
           : build_is_command(build, "run") ? 2
           : build->command                 ? 4
                                            : 0;
}

static void count(Tally *tally, const Build *build, Side side, bool is_after) {
    Habit *habit = &tally->habit;
    habit->others += side == SIDE_OTHER;
    if (side >= SIDE_OTHER)
        return;
    habit->switches += tally->last != SIDE_UNKNOWN && side != tally->last;
    tally->last = side;
    tally->commands[side] |= command_bit(build);
    if (is_after)
        return;
    habit->now_before += side == SIDE_NOW;
    habit->streak = side == SIDE_THEN ? habit->streak + 1 : 0;
}

// The option that stands where `like` would, or NULL.
static const Option *find_in_place(const Build *build, const Option *like) {
    const Option *last = NULL;
    bool keyed = option_flag(like)->traits & FLAG_KEYED, adds = option_accumulates(like);
    vec_each (option, &build->options)
        if (strcmp(option->name, like->name) == 0 &&
            (!keyed || str_equal(option_key(option), option_key(like))) &&
            (!adds || strcmp(option_meaning(option), option_meaning(like)) == 0))
            last = option;
    return last;
}

static bool means_same(const Option *a, const Option *b) {
    return a && b ? strcmp(option_meaning(a), option_meaning(b)) == 0 : a == b;
}

static Side side_by_options(const Build *build, const BuildChanges *options) {
    bool then = true, now = true;
    vec_each (change, options) {
        const Option *given = find_in_place(build, change_option(change));
        then &= means_same(given, change->origin.before);
        now &= means_same(given, change->origin.after);
    }
    return !build->options.known ? SIDE_UNKNOWN : now ? SIDE_NOW : then ? SIDE_THEN : SIDE_OTHER;
}

// Whatever else renamed the directory, and whichever actions the log has.
static Side side_by_mode(const Diagnosis *diagnosis, const Run *run) {
    const BuildChange *move = diagnosis_note(diagnosis, NOTE_MOVE)->changes.items;
    vec_each (spawn, &run->spawns) {
        Str directory = spawn_configuration(run, spawn), mode = configuration_mode(directory);
        if (mode.size && !configuration_is_tool(directory) &&
            !configuration_has_transition(directory))
            return str_equal(mode, configuration_mode(str(move->after)))    ? SIDE_NOW
                   : str_equal(mode, configuration_mode(str(move->before))) ? SIDE_THEN
                                                                            : SIDE_OTHER;
    }
    return SIDE_UNKNOWN;
}

static Side side_by_action(const Group *group, const Run *run) {
    const Action *action = group_action(group, 0);
    if (!action->baseline || !action->spawn->args.count)
        return SIDE_UNKNOWN;
    Id now = spawn_main_output(group->inquiry->after, action->spawn);
    Id then = spawn_main_output(action->baseline_run, action->baseline);
    Side side = SIDE_UNKNOWN;
    vec_each (spawn, &run->spawns) {
        Id output = spawn->mnemonic == action->spawn->mnemonic ? spawn_main_output(run, spawn) : 0;
        if (output && (output == now || output == then))
            return spawn_same_command(spawn, action->spawn)      ? SIDE_NOW
                   : spawn_same_command(spawn, action->baseline) ? SIDE_THEN
                                                                 : SIDE_OTHER;
        // In another directory it was built in a third way.
        if (output && spawn->label == action->spawn->label &&
            spawn_builds_tool(run, spawn) == action->builds_tool &&
            str_equal(spawn_subject(run, spawn), spawn_subject(run, action->spawn)))
            side = SIDE_OTHER;
    }
    return side;
}

static Side side_by_log(const Group *group, const Diagnosis *diagnosis, const Run *run) {
    return diagnosis->reason == REASON_BUILD_MODE ? side_by_mode(diagnosis, run)
                                                  : side_by_action(group, run);
}

Habit habit_find(const Group *group, const Diagnosis *diagnosis) {
    const Inquiry *inquiry = group->inquiry;
    const Build *now = &inquiry->after->build;
    const BuildChanges *options = &diagnosis->options;
    bool on_record = diagnosis->tie > TIE_POSSIBLE && options->count;
    Tally tally = {.last = SIDE_UNKNOWN};
    if (on_record && past_is_known(inquiry)) {
        Timeline past = past_builds(inquiry);
        vec_each (build, &past)
            if (build->number != now->number && build_same_place(build, now) &&
                !build_is_command(build, "clean"))
                count(&tally, build, side_by_options(build, options), false);
    } else {
        for (const Run *run = inquiry->diff->runs; run < inquiry->after; run++)
            count(&tally, &run->build,
                  on_record ? side_by_options(&run->build, options)
                            : side_by_log(group, diagnosis, run),
                  false);
    }
    count(&tally, now, SIDE_NOW, true);
    unsigned then = tally.commands[SIDE_THEN], since = tally.commands[SIDE_NOW];
    tally.habit.by_command = then && since && !(then & since);
    return tally.habit;
}
