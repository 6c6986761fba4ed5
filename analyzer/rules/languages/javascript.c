// JavaScript and TypeScript, with rules_js and rules_ts. Each action runs a js_binary.
#include "bzwhy/rules/rule_set.h"

#define TSC                                                                                        \
    .role = ROLE_COMPILE, .traits = ACTION_READS_INTERFACES,                                       \
    .value_options = "--project --rootDir --outDir --declarationDir --tsBuildInfoFile "            \
                     "--generateTrace",                                                            \
    .attribute = "args"

static const ActionType actions[] = {
    {.mnemonic = "TsProject", TSC},
    {.mnemonic = "TsProjectEmit", TSC},
    {.mnemonic = "TsProjectCheck", TSC},
    {.mnemonic = "JsRunBinary", .traits = ACTION_ANY_COMMAND, .attribute = "args"},
    {.mnemonic = "NpmPackageExtract", .progress = "Extracting npm package "},
    {.mnemonic = "NpmLifecycleHook", .progress = "Running lifecycle hooks "},
    {0},
};

const RuleSet javascript_rules = {
    .actions = actions,
    .launcher_settings = "entry_point env node_options fixed_args chdir",
    .lists =
        {
            [TOOLCHAIN_REPOSITORIES] = "nodejs_linux_ nodejs_darwin_ nodejs_windows_",
            [TOOLCHAIN_FILES] = "bin/nodejs/",
            [SIDE_OUTPUTS] = ".map .tsbuildinfo",
            [INTERFACE_ENDINGS] = ".d.ts .d.mts .d.cts",
            [LAUNCHED_ENDINGS] = ".js .mjs .cjs",
            [TOOLCHAIN_VARIABLES] = "BAZEL_COMPILATION_MODE BAZEL_TARGET_CPU",
        },
};
