#include "align_options.h"

#include "bzwhy/base/secrets.h"
#include "bzwhy/bazel/bazelrc.h"
#include "bzwhy/bazel/changes.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/purpose.h"

void align_add_line(Sides *sides, Side side, const char *option) {
    Text line = {0};
    text_add(&line, str("build "));
    bazelrc_quote(&line, option);
    arena_push(sides->arena, &sides->alignment->bazelrc, text_finish(&line, sides->arena));
    sides->alignment->add_to = side;
    sides->alignment->side |= side;
}

static void remove_option(Sides *sides, Side side, const Option *option) {
    Alignment *alignment = sides->alignment;
    if (!option)
        return;
    arena_push(sides->arena, side == SIDE_HERE ? &alignment->remove_here : &alignment->remove_there,
               option);
    alignment->side |= side;
}

// False if some diagnosis has dealt with it already.
static bool settle(Sides *sides, const BuildChange *change) {
    if (strings_have(&sides->settled, str(change_value(change))))
        return false;
    arena_push(sides->arena, &sides->settled, change_value(change));
    return true;
}

static bool means_the_same_everywhere(const Option *option) {
    const char *value = option_value(option);
    const Flag *flag = option_flag(option);
    bool from_shell = (flag->traits & FLAG_TAKES_VARIABLE) && value && !strchr(value, '=');
    return !from_shell && flag->effect != EFFECT_STAMP && !secrets_is_masked(str(option->text)) &&
           !strpbrk(option->text, "\r\n") && purpose_of_option(option) != PURPOSE_THIS_MACHINE;
}

static void align_change(Sides *sides, const BuildChange *change) {
    const Option *theirs = change->origin.before;
    remove_option(sides, SIDE_HERE, change->origin.after);
    if (theirs && !sides->varies && means_the_same_everywhere(theirs))
        align_add_line(sides, SIDE_HERE, theirs->text);
    else
        remove_option(sides, SIDE_THERE, theirs);
    sides->alignment->advice = ADVICE_OPTIONS;
}

bool align_tied_options(Sides *sides) {
    const Diagnosis *diagnosis = sides->diagnosis;
    bool found = false;
    vec_each (change, diagnosis->options.count ? &diagnosis->options : &diagnosis->changes) {
        if (change->kind != CHANGE_OPTION)
            continue;
        found = true;
        if (settle(sides, change))
            align_change(sides, change);
    }
    if (found && !sides->alignment->side)
        *sides->alignment = (Alignment){.side = SIDE_HERE, .advice = ADVICE_AS_ABOVE};
    return found;
}

static bool decides_search_path(const Option *option) {
    if (!(option_flag(option)->traits & FLAG_TAKES_VARIABLE))
        return strcmp(option->name, "incompatible_strict_action_env") == 0;
    Str name = option_key(option);
    return str_is_one_of(name, "PATH LD_LIBRARY_PATH") && strcmp(option->name, "repo_env") != 0;
}

bool align_environment_options(Sides *sides, Side loose) {
    BuildChanges changes = changes_of_options(sides->there, sides->here, sides->arena);
    vec_each (change, &changes) {
        if (change->kind != CHANGE_OPTION || !decides_search_path(change_option(change)))
            continue;
        Origin origin = change->origin;
        const Option *model = loose == SIDE_HERE ? origin.before : origin.after;
        settle(sides, change);
        remove_option(sides, loose, loose == SIDE_HERE ? origin.after : origin.before);
        if (model)
            align_add_line(sides, loose, model->text);
        sides->alignment->advice = ADVICE_OPTIONS;
    }
    return sides->alignment->side != SIDE_NEITHER;
}

void align_remaining_options(Sides *sides) {
    BuildChanges changes = changes_of_options(sides->there, sides->here, sides->arena);
    vec_each (change, &changes) {
        const Flag *flag = option_flag(change_option(change));
        if (change->kind == CHANGE_OPTION && flag->effect != EFFECT_UNKNOWN &&
            flag->effect != EFFECT_TEST_RUNS && settle(sides, change))
            align_change(sides, change);
    }
}
