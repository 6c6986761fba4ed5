// C and C++.
#include "bzwhy/rules/c_flags.h"
#include "bzwhy/rules/rule_set.h"

#define FOR_BOTH                                                                                   \
    "force_pic fission collect_code_coverage fdo_optimize fdo_instrument crosstool_top compiler "

enum { C_TOOL = ACTION_RUNS_TOOLCHAIN | ACTION_C_FAMILY };

static const ActionType actions[] = {
    {.mnemonic = "CppCompile",
     .role = ROLE_COMPILE,
     .traits = C_TOOL,
     .source_options = "-c /c",
     C_ARGUMENTS,
     .options = FOR_BOTH "copt cxxopt conlyopt per_file_copt",
     .flag_option = "copt",
     .attribute = "copts",
     .progress = "Compiling "},
    {.mnemonic = "CppLink",
     .role = ROLE_LINK,
     .traits = C_TOOL | ACTION_IGNORES_FIXED_ENV,
     C_ARGUMENTS,
     .options = FOR_BOTH "linkopt strip dynamic_mode",
     .flag_option = "linkopt",
     .attribute = "linkopts",
     .progress = "Linking "},
    {.mnemonic = "CppArchive", .role = ROLE_ARCHIVE, .traits = C_TOOL | ACTION_IGNORES_FIXED_ENV},
    {.mnemonic = "CppLinkstampCompile",
     .role = ROLE_COMPILE,
     .traits = C_TOOL,
     .source_options = "-c /c",
     C_ARGUMENTS,
     .options = FOR_BOTH "copt cxxopt"},
    {0},
};

const RuleSet cc_rules = {
    .actions = actions,
    .mnemonic_starts = "Cpp CcStrip CcGenerate",
    .lists =
        {
            [TOOLCHAIN_FILES] = "bin/clang lib/clang/ lib/gcc/",
            [STABLE_STAMPS] = "build-info-nonvolatile.h non_volatile_file.h",
            [VOLATILE_STAMPS] = "build-info-volatile.h volatile_file.h",
            [REDACTED_STAMPS] = "build-info-redacted.h redacted_file.h",
            [BOOKKEEPING_ENDINGS] = ".cppmap",
            [BOOKKEEPING_FOLDERS] = "/_solib_",
            [SIDE_OUTPUTS] = ".d .dwo .gcno",
            [OBJECT_ENDINGS] = ".o .obj",
            [LIBRARY_NAMES] = "lib*.pic.a lib*.pic.lo lib*.a lib*.lo lib*.so lib*.dylib *.cppmap",
            [COMPILER_VARIABLES] = "CC CXX BAZEL_COMPILER",
            [FLAG_VARIABLES] = "BAZEL_CONLYOPTS BAZEL_CXXOPTS BAZEL_LINKOPTS BAZEL_LINKLIBS",
        },
};
