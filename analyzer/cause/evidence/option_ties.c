// Decides which changed options lie behind a cause. Bazel records no such link, so it rests on
// what each option can do: its value appears in the change, or it reaches just these actions.
#include <ctype.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/bazel/option_reach.h"
#include "bzwhy/rules/spawn.h"
#include "evidence.h"

typedef enum {
    EFFECT_NONE,
    EFFECT_ARGUMENT, // its value becomes an argument
    EFFECT_COMMAND,  // it changes commands in some other way
    EFFECT_MARK,     // it shows only as its mark, below
    EFFECT_VARIABLE,
    EFFECT_PROPERTY,
    EFFECT_MODE, // it is part of the output directory's name
    EFFECT_TOOLCHAIN,
    EFFECT_PLATFORM,
    EFFECT_STAMP,
    EFFECT_CACHE,
    EFFECT_ANY, // whatever BUILD files make of it
} Effect;

// Names are without "host_". An option with no mnemonics reaches all actions.
static const struct Rule {
    const char *names;
    Effect effect;
    const char *mnemonics;
} rules[] = {
    {"copt cxxopt conlyopt per_file_copt objccopt", EFFECT_ARGUMENT, "CppCompile ObjcCompile"},
    {"linkopt", EFFECT_ARGUMENT, "CppLink ObjcLink"},
    {"javacopt", EFFECT_ARGUMENT, "Javac Turbine"},
    {"protocopt", EFFECT_ARGUMENT, "GenProto"},
    {"swiftcopt", EFFECT_ARGUMENT, "SwiftCompile"},
    {"test_arg", EFFECT_ARGUMENT, "TestRunner"},
    {"strip dynamic_mode", EFFECT_COMMAND, "CppLink"},
    {"force_pic fission collect_code_coverage", EFFECT_COMMAND, "CppCompile CppLink"},
    {"run_under test_timeout", EFFECT_COMMAND, "TestRunner"},
    {"runs_per_test test_sharding_strategy cache_test_results", EFFECT_MARK, "TestRunner"},
    {"test_env test_filter", EFFECT_VARIABLE, "TestRunner"},
    {"action_env incompatible_strict_action_env", EFFECT_VARIABLE, NULL},
    {"remote_default_exec_properties", EFFECT_PROPERTY, NULL},
    {"compilation_mode platform_suffix", EFFECT_MODE, NULL},
    {"crosstool_top compiler extra_toolchains repo_env xcode_version", EFFECT_TOOLCHAIN, NULL},
    {"java_runtime_version java_language_version tool_java_runtime_version "
     "tool_java_language_version",
     EFFECT_TOOLCHAIN, "Javac Turbine"},
    {"cpu platforms platform extra_execution_platforms", EFFECT_PLATFORM, NULL},
    {"stamp embed_label workspace_status_command", EFFECT_STAMP, NULL},
    {"disk_cache remote_cache", EFFECT_CACHE, NULL},
    {"define features", EFFECT_ANY, NULL},
};

// The variables and settings by which an option shows under another name.
static const struct {
    const char *option, *changes;
} marks[] = {
    {"incompatible_strict_action_env", "PATH LD_LIBRARY_PATH"},
    {"test_filter", "TESTBRIDGE_TEST_ONLY"},
    {"test_timeout", "TEST_TIMEOUT timeout"},
    {"runs_per_test", "runs cacheable"},
    {"test_sharding_strategy", "shards"},
    {"cache_test_results", "cacheable"},
};

static struct Rule rule_for(const Option *option) {
    Str name = str(option->name);
    if (str_starts(name, "@") || str_contains(name, "//"))
        return (struct Rule){.effect = EFFECT_ANY};
    str_skip(&name, "host_");
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (str_is_one_of(name, rules[i].names))
            return rules[i];
    return (struct Rule){.effect = EFFECT_NONE};
}

bool option_can_matter(const Option *option) {
    Effect effect = rule_for(option).effect;
    return effect == EFFECT_NONE ? option_reach(option->name) != REACH_NONE
                                 : effect != EFFECT_CACHE;
}

bool option_sets_variables(const Option *option) {
    return rule_for(option).effect == EFFECT_VARIABLE;
}

static bool rule_reaches(struct Rule rule, Str name, const Run *run, const Spawn *spawn) {
    Str output = run_str(run, spawn_main_output(run, spawn));
    Str mnemonic =
        !spawn->mnemonic && str_ends(output, ".jar") ? str("Javac") : run_str(run, spawn->mnemonic);
    if (rule.mnemonics && !str_is_one_of(mnemonic, rule.mnemonics))
        return false;
    bool tool = spawn_builds_tool(run, spawn) || str_ends_one_of(output, "tool] host]");
    if (str_starts(name, "host_"))
        return tool;
    return !tool || (rule.effect != EFFECT_ARGUMENT && rule.effect != EFFECT_COMMAND);
}

bool option_reaches(const Option *option, const Run *run, const Spawn *spawn) {
    return rule_reaches(rule_for(option), str(option->name), run, spawn);
}

static bool reaches_scope(const Scope *scope, struct Rule rule, const Option *option) {
    for (size_t i = 0; i < scope->spawns.count; i++)
        if (rule_reaches(rule, str(option->name), scope->inquiry->after, scope_spawn(scope, i)))
            return true;
    return false;
}

static Str value_of(const Option *option) {
    Str value = str("");
    if (option)
        option_split(str(option->text), &value);
    return value;
}

static bool has_words(const char *text, Str words) {
    const char *at = text && words.size ? memmem(text, strlen(text), words.data, words.size) : NULL;
    return at && (at == text || at[-1] == ' ') && (!at[words.size] || at[words.size] == ' ');
}

// The arguments in an option's value, and what separates them there. Empty if it holds none.
static Str arguments_of(const Option *option, char *separator) {
    Str rest = value_of(option), name = str(option ? option->name : "");
    *separator = '\0';
    if (str_ends(name, "per_file_copt")) {
        *separator = ',';
        str_cut(&rest, '@');
    } else if (str_ends(name, "_env")) {
        *separator = ':';
        return option_is_flags_variable(str_cut(&rest, '=')) ? rest : str("");
    } else if (str_is(name, "run_under")) {
        *separator = ' ';
    }
    return rest;
}

// Whether an argument that the option gave on one side is among the changes on that side.
static bool gives_argument(const Cause *cause, const Option *option, bool after) {
    char separator;
    for (Str rest = arguments_of(option, &separator); rest.size;) {
        Str argument = str_cut(&rest, separator);
        vec_each (change, &cause->changes)
            if (has_words(after ? change->after : change->before, argument))
                return true;
    }
    return false;
}

static bool left_mark(const Cause *cause, const Option *option) {
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strcmp(marks[i].option, option->name) == 0)
            vec_each (change, &cause->changes)
                if (str_is_one_of(str(change->name), marks[i].changes))
                    return true;
    return false;
}

bool option_names_change(const Option *option, const Cause *cause) {
    Str value = value_of(option), key = str_cut(&value, '=');
    vec_each (change, &cause->changes)
        if (str_is(key, change->name))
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
static bool resembles_change(const Cause *cause, const Option *option) {
    if (!option)
        return false;
    const char *target = strrchr(option->name, ':');
    for (const char *at = target ? strchr(option->text, ':') : value_of(option).data; at && *at;) {
        Str word = {at, 0};
        while (isalpha((unsigned char)at[word.size]))
            word.size++;
        at += word.size ? word.size : 1;
        if (word.size < 3 || str_is_one_of(word, "true false True False yes off use with enable"))
            continue;
        vec_each (change, &cause->changes)
            if (has_word(change->before, word) || has_word(change->after, word))
                return true;
    }
    return false;
}

// Whether a command could have changed without the evidence showing how.
static bool hides_commands(const Scope *scope) {
    const Run *run = scope->inquiry->after;
    vec_each (finding, &scope->findings) {
        CauseKind kind = (*finding)->kind;
        if (kind == CAUSE_PARAM_FILE || (*finding)->what.kind == DIFFERENCE_COMMAND_DIGEST)
            return true;
        if ((run->lacks & LACKS_COMMANDS) && (kind == CAUSE_UNKNOWN || kind == CAUSE_CONFIGURATION))
            return true;
    }
    // A cache entry counts its param files among its inputs.
    return scope->cause->kind == CAUSE_INPUTS && !(run->lacks & LACKS_COMMANDS) &&
           str_is(run_str(run, scope->mnemonic), "CppLink");
}

static bool picks_compiler(const Option *option) {
    Str value = value_of(option);
    return !str_ends(str(option->name), "_env") ||
           str_is_one_of(str_cut(&value, '='), "CC CXX BAZEL_COMPILER JAVA_HOME");
}

static Tie tie_variable(const Scope *scope, const Option *option, bool hidden) {
    CauseKind kind = scope->cause->kind;
    if (kind == CAUSE_TOOLCHAIN && str_ends(str(option->name), "_env") && picks_compiler(option))
        return TIE_SURE;
    if (!scope_is_opaque(scope))
        return kind != CAUSE_FLAG && option_names_change(option, scope->cause) ? TIE_SURE
                                                                               : TIE_NONE;
    // A variable with a fixed value counts as part of the command.
    return kind == CAUSE_ENV || (hidden && kind != CAUSE_INPUTS) ? TIE_LIKELY : TIE_NONE;
}

static Tie tie_anything(const Scope *scope, OptionChange change, bool hidden) {
    const Cause *cause = scope->cause;
    bool visible =
        !scope_is_opaque(scope) && (cause->kind == CAUSE_FLAG || cause->kind == CAUSE_ENV);
    if (visible &&
        (resembles_change(cause, change.before) || resembles_change(cause, change.after)))
        return TIE_NAMED;
    bool transition = cause->kind == CAUSE_CONFIGURATION && strstr(cause->subject, "-ST-");
    return transition || cause->kind == CAUSE_FLAG || (hidden && cause->kind != CAUSE_CONFIGURATION)
               ? TIE_POSSIBLE
               : TIE_NONE;
}

static Tie tie_if(bool condition, Tie tie) {
    return condition ? tie : TIE_NONE;
}

static Tie judge(const Scope *scope, OptionChange change, bool hidden) {
    const Cause *cause = scope->cause;
    const Option *option = option_change_either(change);
    struct Rule rule = rule_for(option);
    if (rule.effect == EFFECT_NONE || !reaches_scope(scope, rule, option))
        return TIE_NONE;
    bool spelled =
        rule.effect == EFFECT_ARGUMENT || str_ends_one_of(str(option->name), "_env run_under");
    if (left_mark(cause, option) || (spelled && (gives_argument(cause, change.before, false) ||
                                                 gives_argument(cause, change.after, true))))
        return TIE_SURE;
    CauseKind kind = cause->kind;
    bool opaque = hidden && scope_is_opaque(scope) && kind != CAUSE_INPUTS;
    switch (rule.effect) {
    case EFFECT_ARGUMENT:
        return tie_if(hidden, TIE_LIKELY);
    case EFFECT_COMMAND:
        return hidden ? TIE_LIKELY : tie_if(kind == CAUSE_FLAG, TIE_POSSIBLE);
    case EFFECT_MARK:
        return tie_if(kind == CAUSE_SAME_KEY && change.after, TIE_LIKELY);
    case EFFECT_VARIABLE:
        return tie_variable(scope, option, hidden);
    case EFFECT_PROPERTY:
        if (kind == CAUSE_PLATFORM)
            return tie_if(option_names_change(option, cause), TIE_SURE);
        return tie_if(scope_is_opaque(scope) && (kind == CAUSE_ENV || kind == CAUSE_UNKNOWN),
                      TIE_LIKELY);
    case EFFECT_MODE:
        return kind == CAUSE_CONFIGURATION ? TIE_SURE
                                           : tie_if(scope_may_have_moved(scope), TIE_LIKELY);
    case EFFECT_TOOLCHAIN:
        return tie_if(picks_compiler(option),
                      kind == CAUSE_TOOLCHAIN ? TIE_SURE : tie_if(opaque, TIE_LIKELY));
    case EFFECT_PLATFORM:
        if (kind == CAUSE_CONFIGURATION || kind == CAUSE_TOOLCHAIN || kind == CAUSE_PLATFORM)
            return TIE_SURE;
        return scope_may_have_moved(scope) ? TIE_LIKELY
                                           : tie_if(opaque || kind == CAUSE_FLAG, TIE_POSSIBLE);
    case EFFECT_STAMP:
        return tie_if(kind == CAUSE_STAMP, TIE_SURE);
    case EFFECT_ANY:
        return tie_anything(scope, change, hidden);
    default:
        return TIE_NONE;
    }
}

Tie option_ties_select(const Scope *scope, OptionChanges *changes) {
    bool hidden = hides_commands(scope);
    Tie best = TIE_NONE;
    size_t kept = 0;
    vec_each (change, changes) {
        Tie tie = judge(scope, *change, hidden);
        // What is likely stays beside what is sure: a --linkopt beside its --copt.
        if (tie > best && best < TIE_LIKELY)
            kept = 0;
        if (tie != TIE_NONE && (tie >= best || tie == TIE_LIKELY))
            changes->items[kept++] = *change;
        best = tie > best ? tie : best;
    }
    changes->count = kept;
    return best;
}

void option_ties_select_unknown(OptionChanges *changes) {
    size_t kept = 0;
    vec_each (change, changes) {
        const Option *option = option_change_either(*change);
        if (rule_for(option).effect == EFFECT_NONE && option_can_matter(option))
            changes->items[kept++] = *change;
    }
    changes->count = kept;
}
