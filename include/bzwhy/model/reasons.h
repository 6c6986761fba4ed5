// The engine's vocabulary: why actions ran, what else it can observe, and what can be done.
// viewer/words/ has the sentences.
#ifndef BZWHY_MODEL_REASONS_H
#define BZWHY_MODEL_REASONS_H

// What a cause's fingerprint is made of, so that it is the same whenever the same thing changes.
typedef enum {
    IDENTITY_REASON,  // there is only one such thing
    IDENTITY_CHANGES, // the names of its changes
    IDENTITY_OWNER,   // the target, or else the mnemonic, that its actions share
} Identity;

// A row is the reason, its file in viewer/words/reasons/, and its usual kind, confidence and
// identity.
// clang-format off
#define REASONS(X) \
    X(FLAGS,              flags,              FLAG,             CERTAIN,  CHANGES) \
    X(FLAG_ORDER,         flag_order,         FLAG,             CERTAIN,  REASON)  \
    X(COMMAND,            command,            FLAG,             CERTAIN,  OWNER)   \
    X(RUN_SETTING,        run_setting,        FLAG,             CERTAIN,  CHANGES) \
    X(OPTIONS,            options,            FLAG,             LIKELY,   CHANGES) \
    X(REPEATED_OPTION,    repeated_option,    FLAG,             CERTAIN,  CHANGES) \
    X(CACHE_SWITCHED,     cache_switched,     FLAG,             LIKELY,   REASON)  \
    X(LANGUAGE_OPTION,    language_option,    FLAG,             LIKELY,   REASON)  \
    X(COVERAGE,           coverage,           FLAG,             CERTAIN,  REASON)  \
    X(PATH_MAPPING,       path_mapping,       FLAG,             CERTAIN,  REASON)  \
    X(VARIABLES,          variables,          ENV,              CERTAIN,  CHANGES) \
    X(WITHHELD_SECRET,    withheld_secret,    ENV,              LIKELY,   REASON)  \
    X(SOURCES,            sources,            SOURCE,           CERTAIN,  CHANGES) \
    X(REPOSITORY_CHANGED, repository_changed, REPOSITORY,       CERTAIN,  CHANGES) \
    X(REPOSITORY_RENAMED, repository_renamed, REPOSITORY,       CERTAIN,  CHANGES) \
    X(DEPENDENCIES,       dependencies,       DEPENDENCY,       LIKELY,   CHANGES) \
    X(RENAMED_TARGETS,    renamed_targets,    DEPENDENCY,       LIKELY,   CHANGES) \
    X(COMPILER,           compiler,           TOOLCHAIN,        CERTAIN,  REASON)  \
    X(COMPILER_REPLACED,  compiler_replaced,  TOOLCHAIN,        CERTAIN,  REASON)  \
    X(TOOLCHAIN_FILES,    toolchain_files,    TOOLCHAIN,        CERTAIN,  REASON)  \
    X(SYSTEM_FILES,       system_files,       TOOLCHAIN,        CERTAIN,  CHANGES) \
    X(BUILD_MODE,         build_mode,         CONFIGURATION,    CERTAIN,  REASON)  \
    X(OUTPUT_DIRECTORY,   output_directory,   CONFIGURATION,    CERTAIN,  REASON)  \
    X(TRANSITION,         transition,         CONFIGURATION,    CERTAIN,  REASON)  \
    X(PLATFORM,           platform,           PLATFORM,         CERTAIN,  CHANGES) \
    X(PARAM_FILE,         param_file,         PARAM_FILE,       CERTAIN,  OWNER)   \
    X(PARAM_ARGUMENTS,    param_arguments,    PARAM_FILE,       CERTAIN,  CHANGES) \
    X(STAMP,              stamp,              STAMP,            CERTAIN,  CHANGES) \
    X(GENERATED,          generated,          GENERATED,        LIKELY,   CHANGES) \
    X(LAUNCHERS,          launchers,          GENERATED,        LIKELY,   REASON)  \
    X(CARRIED_OVER,       carried_over,       GENERATED,        LIKELY,   REASON)  \
    X(NEW_TARGETS,        new_targets,        NEW_TARGET,       LIKELY,   CHANGES) \
    X(OTHER_VARIANT,      other_variant,      NEW_TARGET,       LIKELY,   REASON)  \
    X(NO_BASELINE,        no_baseline,        NO_BASELINE,      POSSIBLE, REASON)  \
    X(FIRST_RUN,          first_run,          NO_BASELINE,      POSSIBLE, REASON)  \
    X(INTERRUPTED,        interrupted,        SAME_KEY,         LIKELY,   REASON)  \
    X(NOT_CACHEABLE,      not_cacheable,      NOT_CACHEABLE,    CERTAIN,  OWNER)   \
    X(UNREPRODUCIBLE,     unreproducible,     NONDETERMINISTIC, CERTAIN,  CHANGES) \
    X(COMPILER_SUSPECTED, compiler_suspected, NONDETERMINISTIC, LIKELY,   REASON)  \
    X(FLAKY,              flaky,              NONDETERMINISTIC, LIKELY,   CHANGES) \
    X(UNCHANGED,          unchanged,          SAME_KEY,         LIKELY,   REASON)  \
    X(FAILED_BEFORE,      failed_before,      SAME_KEY,         CERTAIN,  OWNER)   \
    X(NOT_UPLOADED,       not_uploaded,       SAME_KEY,         LIKELY,   REASON)  \
    X(CACHE_FAULT,        cache_fault,        SAME_KEY,         LIKELY,   REASON)  \
    X(NOT_DOWNLOADED,     not_downloaded,     SAME_KEY,         LIKELY,   REASON)  \
    X(OVERWRITTEN,        overwritten,        SAME_KEY,         LIKELY,   REASON)  \
    X(EVICTED,            evicted,            EVICTED,          CERTAIN,  REASON)  \
    X(BAZEL_VERSION,      bazel_version,      BAZEL_VERSION,    LIKELY,   REASON)  \
    X(OTHER_OUTPUT_BASE,  other_output_base,  OUTPUT_BASE,      CERTAIN,  CHANGES) \
    X(CLEANED,            cleaned,            OUTPUT_BASE,      CERTAIN,  REASON)  \
    X(OUTPUT_BASE_LOST,   output_base_lost,   OUTPUT_BASE,      CERTAIN,  REASON)  \
    X(OTHER_IMAGE,        other_image,        OUTPUT_BASE,      CERTAIN,  REASON)  \
    X(CONTAINER_MOVED,    container_moved,    OUTPUT_BASE,      CERTAIN,  CHANGES) \
    X(FRESH_CONTAINER,    fresh_container,    OUTPUT_BASE,      CERTAIN,  REASON)  \
    X(LOCK_WAIT,          lock_wait,          SERVER,           CERTAIN,  REASON)  \
    X(SERVER_RESTARTED,   server_restarted,   SERVER,           CERTAIN,  CHANGES) \
    X(FETCHED,            fetched,            REPOSITORY,       CERTAIN,  REASON)  \
    X(ANALYSIS_DROPPED,   analysis_dropped,   ANALYSIS,         CERTAIN,  CHANGES) \
    X(SLOW_ANALYSIS,      slow_analysis,      ANALYSIS,         POSSIBLE, REASON)  \
    X(SLOW_DOWNLOADS,     slow_downloads,     DOWNLOAD,         CERTAIN,  REASON)  \
    X(TTL_EXPIRED,        ttl_expired,        DOWNLOAD,         LIKELY,   REASON)  \
    X(HASHED_CHANGE,      hashed_change,      UNKNOWN,          POSSIBLE, REASON)  \
    X(HIDDEN_KEY,         hidden_key,         UNKNOWN,          POSSIBLE, REASON)  \
    X(UNEXPLAINED,        unexplained,        UNKNOWN,          POSSIBLE, REASON)
// clang-format on

#define REASON_CONSTANT(name, ...) REASON_##name,
typedef enum { REASONS(REASON_CONSTANT) REASON_COUNT } Reason;

// The comments name the fields of a Note that each kind fills.
typedef enum {
    // Guesses at the setting behind a change, from which actions have it.
    NOTE_INFERRED_OPTION,
    NOTE_INFERRED_BUILD_EDIT,
    NOTE_INFERRED_SWITCH, // text: the instrumenting flag

    // Each of these belongs to a reason or two, whose files word it.
    NOTE_GIVEN_TWICE, // changes: the option, if it is known
    NOTE_ABSOLUTE_PATH,
    NOTE_SET_BY_BAZEL,
    NOTE_FROM_SHELL,
    NOTE_STRICT_PATH,
    NOTE_PASSED_BY_OPTION, // option
    NOTE_NEEDS_SHELL, // text: a program; count: actions with another result; names: directories
    NOTE_OLD_NAME,    // text: a file that had these contents
    NOTE_MAYBE_NOT_NEW,
    NOTE_EXTERNAL,
    NOTE_RUNTIME_LITTER,      // the files are external, and all such as .pyc
    NOTE_BRANCH,              // build
    NOTE_BRANCHES_TAKE_TURNS, // build; count: switches so far
    NOTE_MODE_FORGOTTEN,
    NOTE_MOVE,         // changes: the output directory
    NOTE_FLAGS_LOST,   // names
    NOTE_FLAGS_GAINED, // names
    NOTE_DETECTED_COMPILER,
    NOTE_REPOSITORY, // text
    NOTE_SHIPS_WITH_BAZEL,
    NOTE_PROBED_FROM_MACHINE, // text: the variable that says where, or NULL
    NOTE_ONLY_REORDERED,
    NOTE_SHARES_NEW_SETTING, // text; count: actions
    NOTE_READS_EDITED_FILE,  // text; count: actions
    NOTE_CACHE_WAS_OFF,
    NOTE_CACHE_MISSED,
    NOTE_FIRST_FETCH,
    NOTE_IDLE_LIMIT,    // option; count: seconds
    NOTE_DOWNLOADS_ALL, // option, if one says so
    NOTE_TTL,           // count: actions; total: seconds

    NOTE_RULES_OPTION,      // text; changes: its value, if it has one; else count: whether it is on
    NOTE_RULES_ATTRIBUTE,   // the same
    NOTE_SIGNS,             // changes: how the actions show it
    NOTE_UNACCOUNTED,       // changes
    NOTE_BUILT_TWICE,       // names
    NOTE_TRANSITION_RULE,   // text
    NOTE_DEPS_BROUGHT,      // names
    NOTE_FILES_MOVED,       // changes: the values are paths
    NOTE_LAUNCHER_SETTINGS, // names
    NOTE_INTERFACE_CHANGED, // text: the file; count: dependents that were compiled again
    NOTE_INTERFACE_SAME,    // the same
    NOTE_NO_INTERFACE,      // the same
    NOTE_OLD_REPOSITORY,    // text

    NOTE_WOULD_HAVE_RUN,
    NOTE_SAME_SETTINGS,
    NOTE_SUSPECT_HEADERS, // names; count of total compiles
    NOTE_SHELL_VALUES,
    NOTE_UPLOAD_BANNED, // option
    NOTE_OTHER_PREFIX,  // text: the earlier one
    NOTE_SAME_PREFIX,
    NOTE_READS_BANNED,       // option
    NOTE_CACHE_WARNING,      // build
    NOTE_OTHER_CACHE,        // option
    NOTE_TTL_PASSED,         // build
    NOTE_CACHE_IN_WORKSPACE, // option
    NOTE_LOCAL_LOSS,         // build
    NOTE_TEMPORARY_DIRECTORY,
    NOTE_OUTPUTS_DELETED,
    NOTE_FIRST_IN_LOG,

    // Any reason may have these.
    NOTE_HIDDEN_BY_EVIDENCE,
    NOTE_NOT_REACHED,      // count: actions that the options do not reach
    NOTE_PARAM_ARGUMENTS,  // changes
    NOTE_FROM_CONFIGURE,   // the rc file behind a repository's variable
    NOTE_TEMPORARY_VALUE,  // of that variable
    NOTE_NO_OPTION,        // text: a variable of the shell that could have done it too
    NOTE_CONFIG_ALSO_SETS, // changes
    NOTE_TAKING_TURNS,     // build; count: switches so far
    NOTE_STANDING_OPTION,  // option: it makes them run every time
    NOTE_FIX_REBUILDS,     // build
    NOTE_INPUTS_TOO,       // count: actions
    NOTE_RESUMED,          // build
    NOTE_CONTAINER_CHANGE, // changes: what lies behind the cause
    NOTE_IMAGE_TOO,        // changes
    NOTE_OTHER_HOST_NAME,
    NOTE_CONTAINER_UNCACHED,
    NOTE_CONTAINER_MISSED,
    NOTE_COMPARED_WITH,      // build
    NOTE_DEFINITIONS_EDITED, // names
} NoteKind;

typedef enum {
    REMEDY_USUAL, // what the reason's own file advises
    REMEDY_NONE,
    REMEDY_INTENDED, // nothing, if the change was meant
    REMEDY_PAID_ONCE,
    REMEDY_PIN,
    REMEDY_PIN_TYPED,
    REMEDY_PIN_AND_STOP_TYPING,
    REMEDY_ONE_OFF,
    REMEDY_ONE_OFF_OVER,
    REMEDY_MAYBE_FORGOTTEN,
    REMEDY_NEW_VALUE,
    REMEDY_EVER_CHANGING,
    REMEDY_OTHER_TARGET,
    REMEDY_BOTH_KEPT,
    REMEDY_MOVE_TO_BUILD_LINE,
    REMEDY_NAME_THE_CPU,
    REMEDY_NARROW_VARIABLE,
    REMEDY_PIN_COMPILER,
    REMEDY_STRICT_ENVIRONMENT,
    REMEDY_KEEP_STRICT_ENVIRONMENT,
    REMEDY_STOP_PASSING_PATH,
    REMEDY_FIXED_PATH,
    REMEDY_UNSTAMP_RULE,
    REMEDY_STAMP_RELEASES,
    REMEDY_STAMP_WAS_ASKED_FOR,
    REMEDY_CACHE_TURNED_OFF,
    REMEDY_CACHE_BOTH,
    REMEDY_CACHE_BOTH_TOOLCHAINS,
    REMEDY_SEPARATE_DIRECTORIES,
    REMEDY_DELETE_COPIES,
    REMEDY_RELATIVE_PATH,
    REMEDY_SAME_DEFINES,
    REMEDY_SAME_OPTIONS,
    REMEDY_TEST_OPTIONS,
    REMEDY_RC_EDITED,
    REMEDY_FIND_SETTING,
    REMEDY_RECORD_LOGS,
    REMEDY_CACHE_IN_RC,
    REMEDY_CACHED_NOW,
    REMEDY_SAME_CONTAINER_CACHE,
    REMEDY_PIN_REPOSITORY_VARIABLE,
    REMEDY_PIN_REPOSITORY_PATH,
    REMEDY_SAME_REPOSITORY_VARIABLE,
    REMEDY_STABLE_DIRECTORY,
    REMEDY_REMAP_PATHS,
    REMEDY_FIX_ARCHIVE_TIMES,
    REMEDY_REMOVE_SHOWN_VALUE,
} RemedyKind;

#endif
