#include "bzwhy/rules/coverage.h"

#include "bzwhy/bazel/option.h"
#include "bzwhy/rules/c_flags.h"

bool coverage_is_asked_for(const Build *build) {
    return build_is_command(build, "coverage") ||
           option_is_on(options_find(&build->options, "collect_code_coverage"), false);
}

bool coverage_is_collected(const Run *run, const Spawn *spawn) {
    vec_each (output, &spawn->outputs)
        if (str_ends(run_str(run, *output), ".gcno"))
            return true;
    return run_lookup(run, spawn->env, "COVERAGE_MANIFEST") != 0;
}

bool coverage_is_mentioned(Str name) {
    return str_contains_one_of(name, "coverage COVERAGE lcov gcov .gcno jacoco instrument");
}

bool coverage_is_argument(Str argument) {
    return (c_flag_is_instrumentation(argument) && !c_flag_is_sanitizer(argument)) ||
           (argument.size && (str_starts(argument, "-cover") || coverage_is_mentioned(argument)));
}
