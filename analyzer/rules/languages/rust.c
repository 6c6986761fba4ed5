// Rust, with rules_rust. A wrapper's options come first, then `--`, rustc and the crate's root.
#include "bzwhy/rules/rule_set.h"

#define RUSTC                                                                                      \
    .role = ROLE_COMPILE, .traits = ACTION_RUNS_TOOLCHAIN | ACTION_READS_INTERFACES,               \
    .source_options = "rustc rustc.exe clippy-driver clippy-driver.exe",                           \
    .value_options = "--subst --env-file --arg-file --output-file --stable-status-file "           \
                     "--volatile-status-file --rustc-output-format --rustc-quit-on-rmeta "         \
                     "--cfg --extern --cap-lints -L -C -Z -A -W -D -F",                            \
    .input_options = "-Ldependency= -Lnative= -lstatic= -ldylib= --codegen=metadata= "             \
                     "--codegen=extra-filename="

#define FLAGS                                                                                      \
    .flag_option = "@rules_rust//:extra_rustc_flag",                                               \
    .tool_flag_option = "@rules_rust//:extra_exec_rustc_flag", .attribute = "rustc_flags"

static const ActionType actions[] = {
    {.mnemonic = "Rustc", RUSTC, FLAGS, .progress = "Compiling Rust "},
    {.mnemonic = "RustcMetadata", RUSTC, FLAGS, .progress = "Compiling Rust metadata "},
    {.mnemonic = "Clippy", RUSTC, .flag_option = "@rules_rust//:clippy_flag"},
    {.mnemonic = "CargoBuildScriptRun", .progress = "Running Cargo build script "},
    {0},
};

static const LanguageOption options[] = {
    {.name = "@rules_rust//rust/settings:pipelined_compilation",
     .signs = SETTING_LIBRARY " --emit=dep-info,link,metadata --emit=link,metadata",
     .companions = "--emit --json --error-format --color --rustc-output-format",
     .on_value = ".rmeta",
     .off_value = ".rlib"},
    {.attribute = "crate_features", .signs = "feature", .traits = OPTION_HAS_VALUE},
    {.attribute = "edition",
     .signs = "--edition",
     .traits = OPTION_HAS_VALUE | OPTION_ALWAYS_SHOWS},
    {.attribute = "version",
     .signs = "CARGO_PKG_VERSION",
     .companions = "CARGO_PKG_VERSION_MAJOR CARGO_PKG_VERSION_MINOR CARGO_PKG_VERSION_PATCH "
                   "CARGO_PKG_VERSION_PRE",
     .traits = OPTION_HAS_VALUE | OPTION_ALWAYS_SHOWS},
    {0},
};

const RuleSet rust_rules = {
    .actions = actions,
    .mnemonic_starts = "Rust",
    .options = options,
    .lists =
        {
            [TOOLCHAIN_REPOSITORIES] =
                "rust_linux_ rust_darwin_ rust_macos_ rust_windows_ rust_freebsd_ rust_host_tools",
            [TOOLCHAIN_FILES] = "bin/rustc lib/rustlib/ lib/librustc_driver",
            [LIBRARY_NAMES] = "lib*.rlib lib*.rmeta",
            [INTERFACE_ENDINGS] = ".rmeta",
            [WHOLE_ENDINGS] = ".rlib",
            [TOOLCHAIN_VARIABLES] = "CARGO_CFG_TARGET_",
        },
};
