// Go, with rules_go. Its actions run a builder, which takes each file and each dep as an option.
#include "bzwhy/rules/rule_set.h"

#define BUILDER                                                                                    \
    .value_options = "-sdk -goroot -installsuffix -tags -src -embedsrc -embedroot "                \
                     "-embedlookupdir -cover -cover_mode -cover_format -arc -facts -importpath "   \
                     "-p -package -package_list -lo -o -out -output -main -testfilter -import "    \
                     "-pkgname -go_version -pack -nogo -pgoprofile -gcflags -asmflags -cppflags "  \
                     "-cflags -cxxflags -objcflags -objcxxflags -ldflags -stamp -X -buildmode "    \
                     "-linkmode -extar -extld -extldflags -recompile_internal_deps",               \
    .input_options = "-embedroot -embedlookupdir -recompile_internal_deps"

#define COMPILER                                                                                   \
    .role = ROLE_COMPILE, .traits = ACTION_RUNS_TOOLCHAIN | ACTION_READS_INTERFACES, BUILDER

static const ActionType actions[] = {
    {.mnemonic = "GoCompilePkg", COMPILER},
    {.mnemonic = "GoCompilePkgExternal", COMPILER},
    {.mnemonic = "GoLink",
     .role = ROLE_LINK,
     .traits = ACTION_RUNS_TOOLCHAIN,
     BUILDER,
     .attribute = "gc_linkopts"},
    {.mnemonic = "GoStdlib", .traits = ACTION_RUNS_TOOLCHAIN, BUILDER},
    {.mnemonic = "GoStdlibList", .traits = ACTION_RUNS_TOOLCHAIN, BUILDER},
    {.mnemonic = "GoTestGenTest", .traits = ACTION_RUNS_TOOLCHAIN, BUILDER},
    {.mnemonic = "RunNogo", .traits = ACTION_RUNS_TOOLCHAIN, BUILDER, .progress = "Running nogo "},
    {0},
};

#define CONFIG "@rules_go//go/config:"
#define CGO                                                                                        \
    "CC PATH ZERO_AR_DATE CGO_CFLAGS CGO_LDFLAGS -package -extar -extld -extldflags -linkmode "
#define MODE CGO "-installsuffix -tags -gcflags -asmflags "

static const LanguageOption options[] = {
    {.name = "platforms",
     .attribute = "goos/goarch",
     .signs = "GOOS GOARCH",
     .companions = MODE "CGO_ENABLED",
     .traits = OPTION_HAS_VALUE},
    {.name = CONFIG "race", .attribute = "race", .signs = "-race", .companions = MODE},
    {.name = CONFIG "msan", .attribute = "msan", .signs = "-msan", .companions = MODE},
    {.name = CONFIG "pure",
     .attribute = "pure",
     .signs = "CGO_ENABLED",
     .companions = CGO,
     .on_value = "0",
     .off_value = "1"},
    {.name = CONFIG "static", .attribute = "static", .signs = "-static", .companions = CGO},
    {.name = CONFIG "linkmode",
     .attribute = "linkmode",
     .signs = "-buildmode",
     .companions = MODE "-shared -dynlink",
     .traits = OPTION_HAS_VALUE},
    {.name = CONFIG "tags", .attribute = "gotags", .signs = "-tags", .traits = OPTION_HAS_VALUE},
    {.name = CONFIG "gc_goopts",
     .attribute = "gc_goopts",
     .signs = "-gcflags",
     .traits = OPTION_HAS_VALUE},
    {.attribute = "x_defs", .signs = "-X", .traits = OPTION_HAS_VALUE},
    {0},
};

const RuleSet go_rules = {
    .actions = actions,
    .mnemonic_starts = "Go",
    .options = options,
    .workspace_name = "io_bazel_rules_go",
    .lists =
        {
            [TOOLCHAIN_REPOSITORIES] = "go_sdk",
            [TOOLCHAIN_FILES] = "pkg/tool/",
            [LIBRARY_NAMES] = "*.x",
            [INTERFACE_ENDINGS] = ".x",
            [TOOLCHAIN_VARIABLES] = "GOOS GOARCH GOEXPERIMENT GOROOT CGO_",
        },
};
