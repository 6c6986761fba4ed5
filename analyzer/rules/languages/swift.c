// Swift and Objective-C.
#include "bzwhy/rules/rule_set.h"

static const ActionType actions[] = {
    {.mnemonic = "ObjcCompile",
     .role = ROLE_COMPILE,
     .traits = ACTION_RUNS_TOOLCHAIN | ACTION_C_FAMILY,
     .source_options = "-c",
     .options =
         "copt cxxopt conlyopt per_file_copt objccopt collect_code_coverage crosstool_top compiler",
     .flag_option = "copt",
     .attribute = "copts"},
    {.mnemonic = "ObjcLink",
     .role = ROLE_LINK,
     .traits = ACTION_RUNS_TOOLCHAIN,
     .options = "linkopt strip collect_code_coverage crosstool_top compiler"},
    {.mnemonic = "SwiftCompile", .traits = ACTION_RUNS_TOOLCHAIN, .options = "swiftcopt"},
    {0},
};

const RuleSet swift_rules = {
    .actions = actions,
    .mnemonic_starts = "Objc Swift",
    .lists = {[TOOLCHAIN_VARIABLES] = "APPLE_SDK XCODE_VERSION ZERO_AR_DATE"},
};
