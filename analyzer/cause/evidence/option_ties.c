#include "option_ties.h"

#include <ctype.h>
#include <strings.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/reach.h"
#include "bzwhy/rules/spawn.h"

typedef struct {
    const Group *group;
    const Diagnosis *shown;
    CauseKind kind;
    bool hashed;
    bool hidden; // a command could have changed without the evidence showing how
} Symptoms;

bool group_may_have_moved(const Group *group) {
    const Spawn *spawn = group->extent.sample;
    return spawn->miss == MISS_NEW && !spawn_configuration(group->inquiry->after, spawn).size;
}

static bool reaches_group(const Group *group, const BuildChange *change) {
    ChangeReach reach;
    change_reach_init(&reach, change);
    bool reaches = false;
    for (size_t i = 0; i < group->spawns.count && !reaches; i++)
        reaches = change_reaches(&reach, group->inquiry->after, group_action(group, i)->spawn);
    change_reach_close(&reach);
    return reaches;
}

uint32_t option_ties_count_unreached(const Group *group, const BuildChanges *options) {
    bool *reached = memory_alloc(group->spawns.count, sizeof *reached);
    uint32_t unreached = (uint32_t)group->spawns.count;
    for (size_t k = 0; k < options->count && unreached; k++) {
        ChangeReach reach;
        change_reach_init(&reach, &options->items[k]);
        for (size_t i = 0; i < group->spawns.count; i++)
            if (!reached[i] &&
                change_reaches(&reach, group->inquiry->after, group_action(group, i)->spawn))
                reached[i] = true, unreached--;
        change_reach_close(&reach);
    }
    free(reached);
    return unreached;
}

static bool has_words(const char *text, Str words) {
    const char *at = text && words.size ? memmem(text, strlen(text), words.data, words.size) : NULL;
    return at && (at == text || at[-1] == ' ') && (!at[words.size] || at[words.size] == ' ');
}

// Whether an argument that the option gave on one side is among the changes on that side.
static bool gives_argument(const BuildChanges *changes, const Option *option, bool after) {
    char separator;
    for (Str rest = option_arguments(option, &separator); rest.size;) {
        Str argument = str_cut(&rest, separator);
        vec_each (change, changes)
            if (has_words(after ? change->after : change->before, argument))
                return true;
    }
    return false;
}

static bool left_mark(const BuildChanges *changes, const Flag *flag) {
    vec_each (change, changes)
        if (flag->marks && str_is_one_of(str(change->name), flag->marks))
            return true;
    return false;
}

bool option_names_change(const Option *option, const BuildChanges *changes) {
    vec_each (change, changes)
        if (*change->name && str_is(option_key(option), change->name))
            return true;
    return false;
}

static bool has_word(const char *text, Str word) {
    for (const char *at = text; at && *at; at++)
        if ((at == text || !isalpha((unsigned char)at[-1]) ||
             (at - text >= 2 && at[-2] == '-' && (at[-1] == 'D' || at[-1] == 'f'))) &&
            strncasecmp(at, word.data, word.size) == 0 && !isalpha((unsigned char)at[word.size]))
            return true;
    return false;
}

// --define=math=fast resembles -DVEC_FAST=1.
static bool resembles_change(const BuildChanges *changes, const Option *option) {
    if (!option)
        return false;
    const char *at = strchr(option->name, ':') ? strchr(option->text, ':') : option_meaning(option);
    while (at && *at) {
        Str word = {at, 0};
        while (isalpha((unsigned char)at[word.size]))
            word.size++;
        at += word.size ? word.size : 1;
        if (word.size < 3 || str_is_one_of(word, "true false True False yes off use with enable"))
            continue;
        vec_each (change, changes)
            if (has_word(change->before, word) || has_word(change->after, word))
                return true;
    }
    return false;
}

// The VALUE of --define=NAME=VALUE or --//flag=VALUE; empty for a switch.
static const char *setting_value(const Option *option) {
    const char *value = option_value(option);
    const char *inner =
        value && (option_flag(option)->traits & FLAG_KEYED) ? strchr(value, '=') : NULL;
    return inner ? inner + 1 : value ? value : "";
}

// Whether a change becomes the other when the old value is replaced with the new.
static bool carries_value(const BuildChanges *changes, Origin origin) {
    const char *old = setting_value(origin.before), *new = setting_value(origin.after);
    vec_each (change, changes) {
        if (!*old || !*new || !change->before || !change->after)
            continue;
        for (const char *at = change->before; (at = strstr(at, old)); at++) {
            size_t same = (size_t)(at - change->before);
            if (strncmp(change->before, change->after, same) == 0 &&
                str_starts(str(change->after + same), new))
                return true;
        }
    }
    return false;
}

static bool hides_commands(const Group *group) {
    const Run *run = group->inquiry->after;
    vec_each (finding, &group->findings) {
        CauseKind kind = (*finding)->kind;
        if (kind == CAUSE_PARAM_FILE || (*finding)->what.kind == DIFFERENCE_COMMAND_DIGEST)
            return true;
        if ((run->lacks & LACKS_COMMANDS) && (kind == CAUSE_UNKNOWN || kind == CAUSE_CONFIGURATION))
            return true;
    }
    // A cache entry counts its param files among its inputs.
    return group->kind == CAUSE_INPUTS && !(run->lacks & LACKS_COMMANDS) &&
           action_type_find(run_str(run, group->extent.mnemonic))->role == ROLE_LINK;
}

static bool picks_compiler(const Option *option) {
    return !(option_flag(option)->traits & FLAG_TAKES_VARIABLE) ||
           str_is_one_of(option_key(option), rules_list(COMPILER_VARIABLES));
}

static Tie tie_if(bool condition, Tie tie) {
    return condition ? tie : TIE_NONE;
}

static Tie tie_variable(const Symptoms *seen, const Option *option) {
    if (seen->kind == CAUSE_TOOLCHAIN && (option_flag(option)->traits & FLAG_TAKES_VARIABLE) &&
        picks_compiler(option))
        return TIE_SURE;
    if (!seen->hashed)
        return tie_if(seen->kind != CAUSE_FLAG &&
                          option_names_change(option, &seen->shown->changes),
                      TIE_SURE);
    // A variable with a fixed value counts as part of the command.
    bool is_from_shell = seen->group->inquiry->after->lacks & LACKS_DIGESTS;
    return tie_if((seen->kind == CAUSE_ENV && !is_from_shell) ||
                      (seen->hidden && seen->kind != CAUSE_INPUTS),
                  TIE_LIKELY);
}

// --features=asan turns into -fsanitize=address.
static bool turns_on_sanitizer(const BuildChanges *changes, const Option *option) {
    vec_each (change, changes)
        if (option && change_value(change) && c_flag_is_sanitizer(str(change_value(change))) &&
            str_ends_one_of(str(option->text), "asan tsan msan ubsan lsan"))
            return true;
    return false;
}

static Tie tie_anything(const Symptoms *seen, Origin origin) {
    const BuildChanges *changes = &seen->shown->changes;
    bool visible = !seen->hashed && (seen->kind == CAUSE_FLAG || seen->kind == CAUSE_ENV);
    if (visible && (carries_value(changes, origin) || resembles_change(changes, origin.before) ||
                    resembles_change(changes, origin.after)))
        return TIE_NAMED;
    if (turns_on_sanitizer(changes, origin.before) || turns_on_sanitizer(changes, origin.after))
        return TIE_NAMED;
    const Note *move = diagnosis_note(seen->shown, NOTE_MOVE);
    bool transition = seen->shown->reason == REASON_OUTPUT_DIRECTORY && move &&
                      configuration_has_transition(str(move->changes.items->after));
    return tie_if(transition || seen->kind == CAUSE_FLAG ||
                      (seen->hidden && seen->kind != CAUSE_CONFIGURATION),
                  TIE_POSSIBLE);
}

static Tie tie_by_effect(const Symptoms *seen, const BuildChange *change) {
    const Option *option = change_option(change);
    CauseKind kind = seen->kind;
    bool unseen_command = seen->hidden && seen->hashed && kind != CAUSE_INPUTS;
    switch (option_flag(option)->effect) {
    case EFFECT_ARGUMENT:
        return tie_if(seen->hidden, TIE_LIKELY);
    case EFFECT_COMMAND:
        if ((option_flag(option)->traits & FLAG_RUNS_NOTHING) &&
            !seen->group->inquiry->explanation->uses_cache)
            return TIE_NONE;
        return seen->hidden ? TIE_LIKELY : tie_if(kind == CAUSE_FLAG, TIE_POSSIBLE);
    case EFFECT_TEST_RUNS:
        return tie_if(kind == CAUSE_SAME_KEY && change->after, TIE_LIKELY);
    case EFFECT_VARIABLE:
        return tie_variable(seen, option);
    case EFFECT_PROPERTY:
        if (kind == CAUSE_PLATFORM)
            return tie_if(option_names_change(option, &seen->shown->changes), TIE_SURE);
        return tie_if(seen->hashed && (kind == CAUSE_ENV || kind == CAUSE_UNKNOWN), TIE_LIKELY);
    case EFFECT_MODE:
        return kind == CAUSE_CONFIGURATION ? TIE_SURE
                                           : tie_if(group_may_have_moved(seen->group), TIE_LIKELY);
    case EFFECT_TOOLCHAIN:
        // Javac takes the language version from a param file.
        if (kind == CAUSE_PARAM_FILE && (option_flag(option)->traits & FLAG_SOME_ACTIONS))
            return TIE_LIKELY;
        return tie_if(picks_compiler(option),
                      kind == CAUSE_TOOLCHAIN ? TIE_SURE : tie_if(unseen_command, TIE_LIKELY));
    case EFFECT_PLATFORM:
        if (kind == CAUSE_CONFIGURATION || kind == CAUSE_TOOLCHAIN || kind == CAUSE_PLATFORM)
            return TIE_SURE;
        if (group_may_have_moved(seen->group))
            return TIE_LIKELY;
        // Platforms share one output directory, and exist to be selected on.
        return kind == CAUSE_FLAG && !seen->hashed
                   ? TIE_NAMED
                   : tie_if(unseen_command || kind == CAUSE_FLAG, TIE_POSSIBLE);
    case EFFECT_STAMP:
        return tie_if(kind == CAUSE_STAMP, TIE_SURE);
    case EFFECT_ANY:
        return tie_anything(seen, change->origin);
    default:
        return TIE_NONE;
    }
}

static Tie judge(const Symptoms *seen, const BuildChange *change) {
    const BuildChanges *changes = &seen->shown->changes;
    bool shows = left_mark(changes, option_flag(change_option(change))) ||
                 gives_argument(changes, change->origin.before, false) ||
                 gives_argument(changes, change->origin.after, true);
    Tie tie = shows ? TIE_SURE : tie_by_effect(seen, change);
    return tie_if(tie && reaches_group(seen->group, change), tie);
}

Tie option_ties_find(const Group *group, const Diagnosis *shown, BuildChanges *tied) {
    Symptoms seen = {group, shown, group->kind, evidence_is_hashed(group), hides_commands(group)};
    *tied = evidence_changes_of(group, shown->before, CHANGE_OPTION);
    Tie best = TIE_NONE;
    size_t kept = 0;
    vec_each (change, tied) {
        Tie tie = judge(&seen, change);
        // What is likely stays beside what is sure: a --linkopt beside its --copt.
        if (tie > best && best < TIE_LIKELY)
            kept = 0;
        if (tie != TIE_NONE && (tie >= best || tie == TIE_LIKELY))
            tied->items[kept++] = *change;
        best = tie > best ? tie : best;
    }
    tied->count = kept;
    return best;
}
