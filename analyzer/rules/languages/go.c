// Go.
#include "bzwhy/rules/rule_set.h"

static const ActionType actions[] = {
    {.mnemonic = "GoLink", .role = ROLE_LINK, .traits = ACTION_RUNS_TOOLCHAIN},
    {0},
};

const RuleSet go_rules = {
    .actions = actions,
    .mnemonic_starts = "Go",
    .lists = {[TOOLCHAIN_REPOSITORIES] = "go_sdk", [TOOLCHAIN_VARIABLES] = "GOOS GOARCH"},
};
