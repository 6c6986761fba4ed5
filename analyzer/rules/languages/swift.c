// Swift and Objective-C.
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/rule_set.h"

// Bazel's own --swiftcopt is gone from its later versions, so no option is suggested.
#define SWIFT_COMPILER                                                                             \
    .role = ROLE_COMPILE, .traits = ACTION_RUNS_TOOLCHAIN | ACTION_READS_INTERFACES,               \
    .value_options = "-Xcc -Xfrontend -Xlinker -target -sdk -module-name -swift-version "          \
                     "-emit-module-path -output-file-map -module-cache-path -num-threads",         \
    .input_options = "-I -F", .options = "swiftcopt", .attribute = "copts"

static const ActionType actions[] = {
    {.mnemonic = "ObjcCompile",
     .role = ROLE_COMPILE,
     .traits = ACTION_RUNS_TOOLCHAIN | ACTION_C_FAMILY,
     .source_options = "-c",
     C_ARGUMENTS,
     .options =
         "copt cxxopt conlyopt per_file_copt objccopt collect_code_coverage crosstool_top compiler",
     .flag_option = "copt",
     .attribute = "copts"},
    {.mnemonic = "ObjcLink",
     .role = ROLE_LINK,
     .traits = ACTION_RUNS_TOOLCHAIN,
     C_ARGUMENTS,
     .options = "linkopt strip collect_code_coverage crosstool_top compiler"},
    {.mnemonic = "SwiftCompile", SWIFT_COMPILER, .progress = "Compiling Swift module "},
    {.mnemonic = "SwiftDeriveFiles", SWIFT_COMPILER},
    {0},
};

const RuleSet swift_rules = {
    .actions = actions,
    .mnemonic_starts = "Objc Swift",
    .lists =
        {
            [TOOLCHAIN_REPOSITORIES] = "swift_local_config",
            [PROBED_REPOSITORIES] = "swift_local_config",
            [SIDE_OUTPUTS] = ".swiftdoc .swiftsourceinfo",
            [INTERFACE_ENDINGS] = ".swiftmodule",
            [TOOLCHAIN_VARIABLES] = "APPLE_SDK XCODE_VERSION ZERO_AR_DATE",
        },
};
