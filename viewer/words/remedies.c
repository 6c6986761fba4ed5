// The advice that the engine can choose in place of a reason's usual one. A text that ends in a
// colon is followed by rc lines.
#include "wording.h"

static const char *const texts[] = {
    [REMEDY_INTENDED] = "None needed if you meant this change.",
    [REMEDY_PIN] = "Give it one value in .bazelrc, so that build, run and test agree.",
    [REMEDY_PIN_TYPED] = "Set it in .bazelrc, so that every command has it:",
    [REMEDY_PIN_AND_STOP_TYPING] =
        "Set it in .bazelrc and stop typing it, or it will arrive twice:",
    [REMEDY_PIN_VARIABLE] = "If the actions need it, give it one value in .bazelrc:",
    [REMEDY_PIN_COMPILER] = "Name the compiler in .bazelrc, so that every shell gets the same:",
    [REMEDY_STRICT_ENVIRONMENT] = "Give actions a fixed PATH, and remove any bare "
                                  "--action_env=PATH. This costs one more full build:",
    [REMEDY_KEEP_STRICT_ENVIRONMENT] =
        "This Bazel fixes PATH unless told otherwise: remove any bare --action_env=PATH and "
        "--noincompatible_strict_action_env.",
    [REMEDY_CACHE_BOTH] = "Make switching back cheap with a cache that keeps both:",
    [REMEDY_CACHE_BOTH_TOOLCHAINS] =
        "If you switch on purpose, make switching back cheap with a cache that keeps both:",
    [REMEDY_SEPARATE_DIRECTORIES] = "Your cache keeps both variants. To keep both outputs too, "
                                    "give one of them a --platform_suffix.",
    [REMEDY_DELETE_COPIES] =
        "Keep it on one `build` line of .bazelrc, and delete every other copy.",
    [REMEDY_RELATIVE_PATH] =
        "Use a path relative to the workspace, or build at the same path everywhere.",
    [REMEDY_SAME_DEFINES] = "If no BUILD file changed, give build, run and test the same --define "
                            "and --config options, best in .bazelrc.",
    [REMEDY_SAME_OPTIONS] =
        "If no BUILD file changed, give build, run and test the same options, best in .bazelrc.",
    [REMEDY_TEST_OPTIONS] =
        "None needed if you meant it: a test's result counts only for the same options.",
    [REMEDY_RC_EDITED] = "None needed if the rc file was edited on purpose: this is paid once. "
                         "Otherwise give every machine and shell the same rc files.",
    [REMEDY_FIND_SETTING] =
        "Look for it in the options of the two builds, and in the target's BUILD file.",
    [REMEDY_RECORD_LOGS] =
        "Only execution logs show what changed. `bzwhy init` records them from now on.",
    [REMEDY_CACHE_IN_RC] = "Set the cache in .bazelrc, so that every command uses it.",
    [REMEDY_CACHED_NOW] = "None needed: the results are in the cache now.",
    [REMEDY_SAME_CONTAINER_CACHE] = "Give every container the same cache and --prefix.",
    [REMEDY_REMAP_PATHS] =
        "The action writes its own directory into the file. Make it use relative paths; compilers "
        "take -ffile-prefix-map or --remap-path-prefix.",
    [REMEDY_FIX_ARCHIVE_TIMES] = "Archives record times. Fix them: `gzip -n`, `ar D`, or set the "
                                 "files' times before zipping.",
    [REMEDY_REMOVE_SHOWN_VALUE] =
        "Remove the time, path or random value shown above from what the action writes.",
};

const char *say_remedy(const Remedy *remedy) {
    if (remedy->kind != REMEDY_PIN || !remedy->bazelrc.count)
        return texts[remedy->kind];
    return remedy->bazelrc.count == 1
               ? "Set it in .bazelrc, not on the command line, so that build, run and test agree:"
               : "Set them in .bazelrc, not on the command line, so that build, run and test "
                 "agree:";
}
