#include "flag_effects.h"

#include "bzwhy/base/memory.h"

enum {
    OF_LANGUAGE = FLAG_SOME_ACTIONS | FLAG_SPARES_TOOLS,
    OF_TESTS = OF_LANGUAGE | FLAG_FOR_TESTS,
    OF_VARIABLE = FLAG_KEYED | FLAG_TAKES_VARIABLE,
    OF_DIRECTORY = FLAG_MOVES_OUTPUTS | FLAG_SPARES_TOOLS,
};

// A row stands for the flag's host_ form too.
static const struct Row {
    const char *name;
    FlagEffect effect;
    unsigned traits;
    const char *marks, *default_value;
} rows[] = {
    {.name = "copt", EFFECT_ARGUMENT, OF_LANGUAGE},
    {.name = "cxxopt", EFFECT_ARGUMENT, OF_LANGUAGE},
    {.name = "conlyopt", EFFECT_ARGUMENT, OF_LANGUAGE},
    {.name = "per_file_copt", EFFECT_ARGUMENT, OF_LANGUAGE | FLAG_FILTERED},
    {.name = "objccopt", EFFECT_ARGUMENT, OF_LANGUAGE},
    {.name = "linkopt", EFFECT_ARGUMENT, OF_LANGUAGE},
    {.name = "javacopt", EFFECT_ARGUMENT, OF_LANGUAGE},
    {.name = "protocopt", EFFECT_ARGUMENT, OF_LANGUAGE},
    {.name = "swiftcopt", EFFECT_ARGUMENT, OF_LANGUAGE},
    {.name = "strip", EFFECT_COMMAND, OF_LANGUAGE, .default_value = "sometimes"},
    {.name = "dynamic_mode", EFFECT_COMMAND, OF_LANGUAGE | FLAG_CONDITIONAL},
    {.name = "force_pic", EFFECT_COMMAND, OF_LANGUAGE | FLAG_CONDITIONAL, "-fPIC"},
    {.name = "fission", EFFECT_COMMAND, OF_LANGUAGE | FLAG_CONDITIONAL, "-gsplit-dwarf"},
    {.name = "collect_code_coverage", EFFECT_COMMAND, OF_LANGUAGE},
    {.name = "fdo_optimize", EFFECT_COMMAND, OF_LANGUAGE},
    {.name = "fdo_instrument", EFFECT_COMMAND, OF_LANGUAGE},

    {.name = "test_arg", EFFECT_ARGUMENT, OF_TESTS},
    {.name = "run_under", EFFECT_COMMAND, OF_TESTS},
    {.name = "test_timeout", EFFECT_COMMAND, OF_TESTS | FLAG_RUNS_NOTHING, "TEST_TIMEOUT timeout"},
    {.name = "test_filter", EFFECT_VARIABLE, OF_TESTS, "TESTBRIDGE_TEST_ONLY"},
    {.name = "runs_per_test", EFFECT_TEST_RUNS, OF_TESTS, "runs cacheable"},
    {.name = "test_sharding_strategy", EFFECT_TEST_RUNS, OF_TESTS, "shards"},
    {.name = "cache_test_results", EFFECT_TEST_RUNS, OF_TESTS, "cacheable"},

    {.name = "test_env", EFFECT_VARIABLE, OF_LANGUAGE | OF_VARIABLE | FLAG_ENVIRONMENT},
    {.name = "action_env", EFFECT_VARIABLE, OF_VARIABLE | FLAG_ENVIRONMENT},
    {.name = "incompatible_strict_action_env",
     EFFECT_VARIABLE,
     FLAG_ENVIRONMENT,
     "PATH LD_LIBRARY_PATH"},
    {.name = "remote_default_exec_properties", EFFECT_PROPERTY, FLAG_KEYED},

    {.name = "compilation_mode", EFFECT_MODE, OF_DIRECTORY, .default_value = "fastbuild"},
    {.name = "platform_suffix", EFFECT_MODE, OF_DIRECTORY},
    {.name = "experimental_output_directory_naming_scheme", EFFECT_MODE, FLAG_CONDITIONAL},
    {.name = "experimental_exec_configuration_distinguisher", EFFECT_MODE, FLAG_CONDITIONAL},
    {.name = "experimental_platform_in_output_dir", EFFECT_MODE, FLAG_CONDITIONAL},
    {.name = "cpu", EFFECT_PLATFORM, OF_DIRECTORY},
    {.name = "platforms", EFFECT_PLATFORM, FLAG_CONDITIONAL},
    {.name = "platform", EFFECT_PLATFORM, FLAG_CONDITIONAL},
    {.name = "extra_execution_platforms", EFFECT_PLATFORM, FLAG_CONDITIONAL},

    {.name = "crosstool_top", EFFECT_TOOLCHAIN, OF_LANGUAGE},
    {.name = "compiler", EFFECT_TOOLCHAIN, OF_LANGUAGE},
    {.name = "extra_toolchains", EFFECT_TOOLCHAIN, FLAG_CONDITIONAL},
    {.name = "xcode_version", EFFECT_TOOLCHAIN, FLAG_CONDITIONAL},
    {.name = "repo_env", EFFECT_TOOLCHAIN, OF_VARIABLE | FLAG_CONDITIONAL},
    {.name = "java_runtime_version", EFFECT_TOOLCHAIN, FLAG_SOME_ACTIONS | FLAG_CONDITIONAL},
    {.name = "java_language_version", EFFECT_TOOLCHAIN, FLAG_SOME_ACTIONS | FLAG_CONDITIONAL},
    {.name = "tool_java_runtime_version", EFFECT_TOOLCHAIN, FLAG_SOME_ACTIONS | FLAG_CONDITIONAL},
    {.name = "tool_java_language_version", EFFECT_TOOLCHAIN, FLAG_SOME_ACTIONS | FLAG_CONDITIONAL},

    {.name = "stamp", EFFECT_STAMP, FLAG_CONDITIONAL},
    {.name = "embed_label", EFFECT_STAMP, FLAG_CONDITIONAL},
    {.name = "workspace_status_command", EFFECT_STAMP, FLAG_CONDITIONAL},

    {.name = "define", EFFECT_ANY, FLAG_KEYED | FLAG_CONDITIONAL},
    {.name = "features", EFFECT_ANY, FLAG_CONDITIONAL},
    {.name = "override_repository", EFFECT_UNKNOWN, FLAG_KEYED | FLAG_CONDITIONAL},
    {.name = "override_module", EFFECT_UNKNOWN, FLAG_KEYED | FLAG_CONDITIONAL},
    {.name = "inject_repository", EFFECT_UNKNOWN, FLAG_KEYED | FLAG_CONDITIONAL},
    // These two change every key, whatever Bazel files them under.
    {.name = "remote_default_platform_properties", EFFECT_UNKNOWN, FLAG_CONDITIONAL},
    {.name = "modify_execution_info", EFFECT_UNKNOWN, FLAG_CONDITIONAL, "remotable cacheable"},

    {.name = "disk_cache", EFFECT_CACHE, FLAG_BARE_FROM_10},
    {.name = "remote_cache", EFFECT_CACHE},
    {.name = "remote_executor", EFFECT_CACHE},
    {.name = "run_env", EFFECT_NONE, OF_VARIABLE},
};

// These decide which actions are asked for, and leave each as it is.
static bool selects_work(Str name) {
    return str_is_one_of(name, "build analyze fetch run build_manual_tests compile_one_dependency "
                               "run_validations test_lang_filters test_timeout_filters "
                               "expand_test_suites target_pattern_file build_runfile_links "
                               "skip_incompatible_explicit_targets combined_report");
}

static bool manages_bazel(Str name) {
    return str_starts_one_of(name, "http_ grpc_ repo_contents_cache dynamic_local_ "
                                   "dynamic_remote_ allow_analysis_cache_discard") ||
           str_is_one_of(name, "discard_analysis_cache keep_state_after_build distdir "
                               "track_incremental_state loading_phase_threads strategy_regexp "
                               "reuse_sandbox_directories guard_against_concurrent_changes "
                               "heuristically_drop_nodes max_test_output_bytes downloader_config "
                               "test_verbose_timeout_warnings print_relative_test_log_paths");
}

bool flag_name_is_harmless(Str name) {
    str_skip(&name, "experimental_");
    return str_starts_one_of(name, "remote_ bes_ build_event_ execution_log show_ ui_ verbose_ "
                                   "local_ progress_ disk_cache worker_ sandbox_ tls_ repository_ "
                                   "google_ convenience_sym profile_ credential_ check_ "
                                   "slim_profile heap_dump generate_json_ build_metadata") ||
           str_ends(name, "strategy") ||
           str_is_one_of(name, "config color curses jobs keep_going subcommands announce_rc "
                               "profile invocation_id tool_tag isatty terminal_columns explain "
                               "test_output test_summary test_keep_going script_path "
                               "symlink_prefix output_groups aspects output_filter watchfs "
                               "lockfile_mode build_tag_filters test_tag_filters test_size_filters "
                               "build_tests_only materialize_param_files flaky_test_attempts "
                               "enable_platform_specific_config attempt_to_print_relative_paths") ||
           selects_work(name) || manages_bazel(name);
}

void flag_fill_effect(Flag *flag) {
    Str family = str(flag->name);
    bool for_tools = str_skip(&family, "host_");
    flag->family = family.data;
    for (const struct Row *row = rows; row < rows + COUNT_OF(rows); row++) {
        if (strcmp(row->name, flag->family) != 0)
            continue;
        flag->effect = row->effect;
        flag->traits =
            for_tools ? (row->traits & ~FLAG_SPARES_TOOLS) | FLAG_FOR_TOOLS : row->traits;
        flag->marks = row->marks;
        flag->default_value = for_tools ? NULL : row->default_value;
        return;
    }
    bool harmless = (flag->syntax & SYNTAX_QUIET) || flag_name_is_harmless(family);
    flag->effect = harmless ? EFFECT_NONE : EFFECT_UNKNOWN;
    flag->traits = FLAG_CONDITIONAL;
}
