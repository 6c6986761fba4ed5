// Java and Kotlin, with rules_java and rules_kotlin. Compilers that run as workers take their
// arguments from param files, so only Turbine's command shows the flags.
#include "bzwhy/rules/rule_set.h"

enum { COMPILER = ACTION_RUNS_TOOLCHAIN | ACTION_READS_INTERFACES };

#define JAVAC                                                                                      \
    .role = ROLE_COMPILE,                                                                          \
    .value_options = "-jar -source -target --release -encoding -Xmaxerrs -Xmaxwarns --system "     \
                     "--output --output_deps --target_label --injecting_rule_kind "                \
                     "--reduce_classpath_mode",                                                    \
    .input_options = "--sources --source_jars --classpath --direct_dependencies --deps_artifacts", \
    .options = "javacopt java_runtime_version java_language_version tool_java_runtime_version "    \
               "tool_java_language_version",                                                       \
    .flag_option = "javacopt", .attribute = "javacopts"

#define KOTLINC .role = ROLE_COMPILE, .traits = COMPILER, .attribute = "kotlinc_opts"

// Each of its options is followed by any number of files.
#define SINGLEJAR                                                                                  \
    .traits = ACTION_RUNS_TOOLCHAIN, .value_options = "--output --main_class --build_info_file",   \
    .input_options = "--sources --resources --classpath_resources"

static const ActionType actions[] = {
    {.mnemonic = "Javac",
     .traits = COMPILER | ACTION_PRUNES_INTERFACES,
     JAVAC,
     .output_endings = ".jar"},
    {.mnemonic = "Turbine", .traits = COMPILER, JAVAC, .progress = "Compiling Java headers "},
    {.mnemonic = "JavacTurbine", .traits = COMPILER, JAVAC},
    {.mnemonic = "JavaIjar", .traits = ACTION_RUNS_TOOLCHAIN, .progress = "Extracting interface"},
    {.mnemonic = "JavaResourceJar", SINGLEJAR},
    {.mnemonic = "JavaSourceJar", SINGLEJAR, .progress = "Building source jar "},
    {.mnemonic = "JavaSingleJar", SINGLEJAR},
    {.mnemonic = "JavaDeployJar", SINGLEJAR, .progress = "Building deploy jar "},
    {.mnemonic = "KotlinCompile", KOTLINC},
    {.mnemonic = "KotlinKapt", KOTLINC},
    {0},
};

static const LanguageOption options[] = {
    {.name = "java_language_version",
     .tool_name = "tool_java_language_version",
     .attribute = "javacopts",
     .signs = "-source -target --release",
     .traits = OPTION_HAS_VALUE | OPTION_ALWAYS_SHOWS},
    {.name = "java_header_compilation",
     .signs = SETTING_LIBRARY,
     .on_value = "-hjar.jar",
     .off_value = "-ijar.jar"},
    {0},
};

const RuleSet java_rules = {
    .actions = actions,
    .mnemonic_starts = "Java Kotlin",
    .options = options,
    .home_variable = "JAVA_HOME",
    .launcher_settings = "--jvmopt --java_runtime_version jvm_flags main_class test_class",
    .lists =
        {
            [TOOLCHAIN_REPOSITORIES] =
                "local_jdk remotejdk remote_java_tools com_github_jetbrains_kotlin",
            [TOOLCHAIN_FILES] = "bin/javac lib/modules bin/kotlinc",
            [PROBED_REPOSITORIES] = "local_jdk",
            [STABLE_STAMPS] = "build-info-nonvolatile.properties non_volatile_file.properties",
            [VOLATILE_STAMPS] = "build-info-volatile.properties volatile_file.properties",
            [REDACTED_STAMPS] = "build-info-redacted.properties redacted_file.properties",
            [SIDE_OUTPUTS] = ".jdeps _proto -native-header.jar -gensrc.jar",
            [LIBRARY_NAMES] =
                "lib*-hjar.jdeps lib*-hjar.jar lib*-ijar.jar *.abi.jar lib*.jdeps lib*.jar",
            [INTERFACE_ENDINGS] = "-hjar.jar -ijar.jar .abi.jar",
            [LAUNCHED_ENDINGS] = ".jar",
            [HIDDEN_TARGETS] = "_deployjars_internal_rule",
            [COMPILER_VARIABLES] = "JAVA_HOME",
        },
};
