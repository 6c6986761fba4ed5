// What Bazel brings itself: tests, shell rules and genrules, stamps and runfiles.
#include "bzwhy/rules/rule_set.h"

static const ActionType actions[] = {
    {.mnemonic = "TestRunner",
     .role = ROLE_TEST,
     .options = "test_arg test_env test_filter test_timeout run_under runs_per_test "
                "test_sharding_strategy cache_test_results",
     .flag_option = "test_arg",
     .progress = "Testing "},
    {.mnemonic = "Genrule", .traits = ACTION_ANY_COMMAND, .progress = "Executing genrule "},
    {.mnemonic = "Action", .traits = ACTION_ANY_COMMAND},
    {0},
};

const RuleSet bazel_rules = {
    .actions = actions,
    .lists =
        {
            [TOOLCHAIN_REPOSITORIES] = "bazel_tools local_config_ toolchain sysroot",
            [PROBED_REPOSITORIES] = "local_config_",
            [BUNDLED_REPOSITORIES] = "bazel_tools local_ remote",
            [STABLE_STAMPS] = "stable-status.txt",
            [VOLATILE_STAMPS] = "volatile-status.txt",
            [BOOKKEEPING_ENDINGS] = "_manifest /MANIFEST repo_mapping",
            [BOOKKEEPING_FOLDERS] = "/_middlemen/",
            [SIDE_OUTPUTS] = ".params",
            [TOOLCHAIN_VARIABLES] = "COMPILATION_MODE",
        },
};
