#include "bzwhy/rules/purpose.h"

#include <ctype.h>

#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/reach.h"

static const char DEBUGGING_WORDS[] =
    "dbg debug debuginfo race asan msan tsan ubsan lsan hwasan sanitize sanitizer sanitizers cover "
    "coverage profile profiling instrument trace tracing fuzz fuzzer valgrind";

// Words are runs of letters, in either case.
static bool mentions_debugging(Str text) {
    char word[16];
    size_t size = 0;
    for (size_t i = 0; i <= text.size; i++) {
        if (i < text.size && isalpha((unsigned char)text.data[i])) {
            if (size < sizeof word)
                word[size++] = (char)tolower((unsigned char)text.data[i]);
            continue;
        }
        if (size && str_is_one_of((Str){word, size}, DEBUGGING_WORDS))
            return true;
        size = 0;
    }
    return false;
}

Purpose purpose_of_argument(Str argument) {
    if (str_ends_one_of(argument, "arch=native tune=native cpu=native -xHost"))
        return PURPOSE_THIS_MACHINE;
    if (str_is_one_of(argument, "-m32 -m64") || str_starts_one_of(argument, "--target --sysroot"))
        return PURPOSE_TARGET;
    bool aids_debugger = str_starts(argument, "-g") && !str_is(argument, "-g0");
    if (aids_debugger || c_flag_is_instrumentation(argument) ||
        str_is_one_of(argument, "-O0 -Og -pg -UNDEBUG -fno-inline -fno-omit-frame-pointer") ||
        mentions_debugging(str_starts(argument, "-D") ? str_from(argument, 2) : argument))
        return PURPOSE_DEBUGGING;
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

Purpose purpose_of_option(const Option *option) {
    const Flag *flag = option_flag(option);
    char separator;
    Str arguments = option_arguments(option, &separator), value = str(option_meaning(option));
    if (arguments.size)
        return purpose_of_arguments(arguments, separator);
    if (purpose_of_argument(value) == PURPOSE_THIS_MACHINE)
        return PURPOSE_THIS_MACHINE;
    if (mentions_debugging(str(option->text)) || strcmp(option->text, "--strip=never") == 0)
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
        return PURPOSE_ANY;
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
