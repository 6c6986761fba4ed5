// Java.
#include "bzwhy/rules/rule_set.h"

#define OPTIONS                                                                                    \
    "javacopt java_runtime_version java_language_version tool_java_runtime_version "               \
    "tool_java_language_version"

static const ActionType actions[] = {
    {.mnemonic = "Javac",
     .traits = ACTION_RUNS_TOOLCHAIN,
     .options = OPTIONS,
     .flag_option = "javacopt",
     .attribute = "javacopts",
     .output_endings = ".jar"},
    {.mnemonic = "Turbine", .traits = ACTION_RUNS_TOOLCHAIN, .options = OPTIONS},
    {0},
};

const RuleSet java_rules = {
    .actions = actions,
    .mnemonic_starts = "Java",
    .lists =
        {
            [TOOLCHAIN_REPOSITORIES] = "local_jdk remotejdk remote_java_tools",
            [PROBED_REPOSITORIES] = "local_jdk",
            [SIDE_OUTPUTS] = ".jdeps _proto",
            [COMPILER_VARIABLES] = "JAVA_HOME",
        },
};
