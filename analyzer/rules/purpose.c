#include "bzwhy/rules/purpose.h"

#include <ctype.h>

#include "bzwhy/bazel/environment.h"
#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/reach.h"

static const char DEBUGGING_WORDS[] =
    "dbg debug debuginfo race asan msan tsan ubsan lsan hwasan sanitize sanitizer sanitizers cover "
    "coverage profile profiling instrument trace tracing fuzz fuzzer valgrind";

static const char PASSING_WORDS[] =
    "number version commit sha revision rev branch date time timestamp id user hostname";

// Words are runs of letters, in either case.
static bool mentions(Str text, const char *words) {
    char word[16];
    size_t size = 0;
    for (size_t i = 0; i <= text.size; i++) {
        if (i < text.size && isalpha((unsigned char)text.data[i])) {
            if (size < sizeof word)
                word[size++] = (char)tolower((unsigned char)text.data[i]);
            continue;
        }
        if (size && str_is_one_of((Str){word, size}, words))
            return true;
        size = 0;
    }
    return false;
}

bool has_private_path(Str text) {
    return str_contains_one_of(text, "/home/ /Users/ /root/ /tmp/ /execroot/");
}

// A value that is true of one build or one machine, such as BUILD_NUMBER=41.
static bool is_passing(Str setting) {
    return has_private_path(setting) ||
           (str_contains(setting, "=") && mentions(setting, PASSING_WORDS));
}

Purpose purpose_of_argument(Str argument) {
    if (str_ends_one_of(argument, "arch=native tune=native cpu=native -xHost"))
        return PURPOSE_THIS_MACHINE;
    if (str_is_one_of(argument, "-m32 -m64") || str_starts_one_of(argument, "--target --sysroot"))
        return PURPOSE_TARGET;
    Str words = str_starts(argument, "-D") ? str_from(argument, 2) : argument;
    bool aids_debugger = str_starts(argument, "-g") && !str_is(argument, "-g0");
    if (aids_debugger || c_flag_is_instrumentation(argument) ||
        str_is_one_of(argument, "-O0 -Og -pg -UNDEBUG -fno-inline -fno-omit-frame-pointer") ||
        mentions(words, DEBUGGING_WORDS))
        return PURPOSE_DEBUGGING;
    if (is_passing(words))
        return PURPOSE_UNKNOWN;
    return str_starts_one_of(argument, "-m -O") || str_contains(argument, "target-cpu=")
               ? PURPOSE_TUNING
               : PURPOSE_ANY;
}

static Purpose purpose_of_arguments(Str arguments, char separator) {
    Purpose least_safe = PURPOSE_TUNING;
    while (arguments.size) {
        Purpose each = purpose_of_argument(str_cut(&arguments, separator));
        least_safe = each > least_safe ? each : least_safe;
    }
    return least_safe;
}

static bool passes_on_path(const Option *option) {
    return strcmp(option->name, "incompatible_strict_action_env") == 0
               ? !option_is_on(option, true)
               : environment_inherits_by_default(option_meaning(option));
}

Purpose purpose_of_option(const Option *option) {
    const Flag *flag = option_flag(option);
    char separator;
    Str arguments = option_arguments(option, &separator), value = str(option_meaning(option));
    if (arguments.size)
        return purpose_of_arguments(arguments, separator);
    if (purpose_of_argument(value) == PURPOSE_THIS_MACHINE)
        return PURPOSE_THIS_MACHINE;
    if (mentions(str(option->text), DEBUGGING_WORDS) || strcmp(option->text, "--strip=never") == 0)
        return PURPOSE_DEBUGGING;
    switch (flag->effect) {
    case EFFECT_MODE:
        return str_is(value, "opt") ? PURPOSE_TUNING : PURPOSE_TARGET;
    case EFFECT_PLATFORM:
    case EFFECT_TOOLCHAIN:
    case EFFECT_PROPERTY:
        return PURPOSE_TARGET;
    case EFFECT_COMMAND:
    case EFFECT_VARIABLE:
    case EFFECT_ANY:
        // Passing on the shell's PATH would be the next cause.
        return is_passing(str(option->text)) || passes_on_path(option) ? PURPOSE_UNKNOWN
                                                                       : PURPOSE_ANY;
    default:
        return PURPOSE_UNKNOWN;
    }
}

bool argument_is_toolchains(const Run *run, const Spawn *spawn, Id argument) {
    bool seen = false;
    vec_each (each, &spawn->args) {
        // Bazel's C toolchains ask for the dependency file straight after their default flags.
        if (str_is(run_str(run, *each), "-MD"))
            return seen;
        seen |= *each == argument;
    }
    return false;
}
