// Python, with rules_python. Libraries have no actions: their files are the runfiles of tests and
// tools, which start from a script that names the interpreter.
#include "bzwhy/rules/rule_set.h"

static const ActionType actions[] = {
    {.mnemonic = "PyCompile", .traits = ACTION_RUNS_TOOLCHAIN, .progress = "Python precompiling "},
    {.mnemonic = "PythonZipper", .progress = "Building Python zip"},
    {.mnemonic = "PyWheel", .progress = "Building wheel "},
    {0},
};

const RuleSet python_rules = {
    .actions = actions,
    .launcher_settings = "interpreter_path python_version imports main",
    .lists =
        {
            [TOOLCHAIN_FILES] = "bin/python3 lib/python3 lib/libpython3 python.exe",
            [LAUNCHED_ENDINGS] = ".py",
            [LAUNCHER_ENDINGS] = "_stage2_bootstrap.py /_bazel_site_init.py",
            [RUNTIME_LITTER] = ".pyc",
        },
};
