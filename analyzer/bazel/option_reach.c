#include "bzwhy/bazel/option_reach.h"

#include "bzwhy/base/memory.h"
#include "bzwhy/base/str.h"

static bool reaches_nothing(Str name) {
    static const char *const families[] = {"remote_",       "bes_",
                                           "build_event_",  "execution_log",
                                           "show_",         "ui_",
                                           "verbose_",      "local_",
                                           "progress_",     "disk_cache",
                                           "worker_",       "sandbox_",
                                           "tls_",          "repository_",
                                           "google_",       "convenience_sym",
                                           "profile_",      "credential_",
                                           "check_",        "slim_profile",
                                           "heap_dump",     "generate_json_",
                                           "build_metadata"};
    str_skip(&name, "experimental_");
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (str_starts(name, families[i]))
            return !str_starts(name, "remote_default_");
    return str_ends(name, "strategy") ||
           str_is_one_of(name, "config color curses jobs keep_going subcommands announce_rc "
                               "profile invocation_id tool_tag isatty terminal_columns explain "
                               "test_output test_summary test_keep_going script_path run_env "
                               "symlink_prefix output_groups aspects output_filter watchfs "
                               "lockfile_mode build_tag_filters test_tag_filters test_size_filters "
                               "build_tests_only materialize_param_files flaky_test_attempts "
                               "enable_platform_specific_config attempt_to_print_relative_paths");
}

OptionReach option_reach(const char *name) {
    static const struct {
        OptionReach reach;
        const char *names;
    } known[] = {
        {REACH_DIRECTORY, "compilation_mode cpu platform_suffix"},
        {REACH_ENV, "action_env test_env incompatible_strict_action_env "
                    "experimental_strict_action_env"},
        {REACH_COMPILE, "copt"},
        {REACH_COMPILE_C, "conlyopt"},
        {REACH_COMPILE_CXX, "cxxopt"},
        {REACH_COMPILE_MATCHING, "per_file_copt"},
        {REACH_LINK, "linkopt strip"},
        {REACH_COMPILE_AND_LINK, "compiler crosstool_top collect_code_coverage fdo_optimize "
                                 "fdo_instrument"},
        {REACH_JAVAC, "javacopt"},
        {REACH_TEST, "test_arg test_filter test_timeout run_under runs_per_test "
                     "cache_test_results test_sharding_strategy"},
    };
    Str plain = str(name);
    str_skip(&plain, "host_");
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (str_is_one_of(plain, known[i].names))
            return known[i].reach;
    return reaches_nothing(plain) ? REACH_NONE : REACH_UNKNOWN;
}

static const char *next_reaching(const Facts *facts, size_t *at) {
    while (*at < facts->options.count) {
        const Option *option = &facts->options.items[(*at)++];
        if (option_reach(option->name) != REACH_NONE)
            return option->text;
    }
    return NULL;
}

bool options_are_equivalent(const Facts *a, const Facts *b) {
    for (size_t in_a = 0, in_b = 0; a->has_options == b->has_options;) {
        const char *first = next_reaching(a, &in_a);
        const char *second = next_reaching(b, &in_b);
        if (!first || !second)
            return first == second;
        if (strcmp(first, second) != 0)
            break;
    }
    return false;
}
