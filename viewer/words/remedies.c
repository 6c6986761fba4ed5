// The advice that the engine can choose in place of a reason's usual one. A text that ends in a
// colon is followed by rc lines.
#include "wording.h"

static const char *const texts[] = {
    [REMEDY_INTENDED] = "None needed if you meant this change.",
    [REMEDY_PAID_ONCE] = "None needed: this is paid once.",
    [REMEDY_PIN] = "If every build should have it, set it in .bazelrc, not on the command line:",
    [REMEDY_PIN_TYPED] = "Set it in .bazelrc, so that every command has it:",
    [REMEDY_PIN_AND_STOP_TYPING] =
        "Set it in .bazelrc and stop typing it, or it will arrive twice:",
    [REMEDY_ONE_OFF] = "None needed for a one-off. If it is to stay, set it in .bazelrc. To switch "
                       "often, make it a --config with its own --platform_suffix, or use a "
                       "--disk_cache.",
    [REMEDY_ONE_OFF_OVER] = "None needed: this is back to how it was before a one-off. A "
                            "--disk_cache would make coming back free.",
    [REMEDY_MAYBE_FORGOTTEN] = "None needed if it was a one-off. If it was left out by mistake, "
                               "give it to this command too, or set it in .bazelrc.",
    [REMEDY_NEW_VALUE] = "None needed if you meant the new value. If two commands disagree by "
                         "mistake, give it one value in .bazelrc.",
    [REMEDY_EVER_CHANGING] =
        "Each new value reruns them all. Give it only to the target that needs it; a build number "
        "or a date belongs in --workspace_status_command.",
    [REMEDY_OTHER_TARGET] = "None needed if you switched on purpose. Both write to the same files: "
                            "to use them in turn, give each a --config with its own "
                            "--platform_suffix, or use a --disk_cache.",
    [REMEDY_BOTH_KEPT] = "None needed if you switched on purpose: both directories are kept. "
                         "Otherwise give every command the same options, best in .bazelrc.",
    [REMEDY_MOVE_TO_BUILD_LINE] = "Only some commands read that line of the rc file. If all may "
                                  "have the option, move it to a `build` line. Otherwise a "
                                  "--disk_cache keeps both results.",
    [REMEDY_NAME_THE_CPU] =
        "Name the CPU, as in x86-64-v3, rather than pin `native`: that has one cache key on every "
        "machine, so a shared cache gives other CPUs code that they cannot run.",
    [REMEDY_NARROW_VARIABLE] =
        "Every new value reruns them all, so give it only to what reads it: --repo_env for a "
        "repository rule, --test_env for tests, --workspace_status_command for a build number.",
    [REMEDY_PIN_COMPILER] =
        "None needed if you switched on purpose. If shells disagree by mistake, name one compiler "
        "in .bazelrc with --repo_env=CC (--action_env before Bazel 4).",
    [REMEDY_STRICT_ENVIRONMENT] =
        "Give actions a fixed PATH of /bin, /usr/bin and /usr/local/bin, "
        "and remove any bare --action_env=PATH or --noincompatible_strict_action_env:",
    [REMEDY_KEEP_STRICT_ENVIRONMENT] =
        "Bazel would give actions a fixed PATH, but an option overrides that: remove any bare "
        "--action_env=PATH and --noincompatible_strict_action_env.",
    [REMEDY_STOP_PASSING_PATH] = "Remove that option, or give it a fixed value with the "
                                 "directories that the actions need.",
    [REMEDY_FIXED_PATH] = "Make such programs inputs of the actions. Until then, give --action_env "
                          "and --host_action_env one fixed value that has their directories.",
    [REMEDY_UNSTAMP_RULE] = "--stamp is off, so a rule asks for this itself. Change its stamp = 1, "
                            "or have --workspace_status_command print constants outside releases.",
    [REMEDY_STAMP_RELEASES] = "Every build gets --stamp from an rc file. Move it to a --config "
                              "that only releases use. A rule with stamp = 1 stamps regardless.",
    [REMEDY_STAMP_WAS_ASKED_FOR] = "None needed for a release. Leave --stamp out of other builds.",
    [REMEDY_CACHE_TURNED_OFF] = "An empty --disk_cache= turns the cache off. Leave that out.",
    [REMEDY_CACHE_BOTH] = "Make switching back cheap with a cache that keeps both:",
    [REMEDY_CACHE_BOTH_TOOLCHAINS] =
        "If you switch on purpose, make switching back cheap with a cache that keeps both:",
    [REMEDY_SEPARATE_DIRECTORIES] = "Your cache keeps both variants. To keep both outputs too, "
                                    "make one a --config with its own --platform_suffix.",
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
    [REMEDY_PIN_REPOSITORY_VARIABLE] =
        "None needed if you meant it. Otherwise give repository rules one value in .bazelrc, "
        "whatever the shell or the command:",
    [REMEDY_PIN_REPOSITORY_PATH] =
        "If repository rules need no tool from the other directories, give them the ones that "
        "both commands had. This costs one more fetch:",
    [REMEDY_SAME_REPOSITORY_VARIABLE] =
        "None needed if you meant it. Otherwise give it one value, with --repo_env on a `common` "
        "line of .bazelrc, and nowhere else.",
    [REMEDY_STABLE_DIRECTORY] = "Have the script that passes this option use the same directory "
                                "each time, or leave that directory out.",
    [REMEDY_REMAP_PATHS] =
        "The action writes its own directory into the file. Make it use relative paths; compilers "
        "take -ffile-prefix-map or --remap-path-prefix.",
    [REMEDY_FIX_ARCHIVE_TIMES] = "Archives record times. Fix them: `gzip -n`, `ar D`, or set the "
                                 "files' times before zipping.",
    [REMEDY_REMOVE_SHOWN_VALUE] =
        "Remove the time, path or random value shown above from what the action writes.",
};

static const char *const prices[] = {
    [PRICE_NONE] = "",
    [PRICE_REBUILD] = " (this costs one more rebuild)",
    [PRICE_FULL_BUILD] = " (this costs one more full build)",
    [PRICE_FULL_BUILD_FROM_9] = " (from Bazel 9, this costs one more full build)",
};

const char *remedy_text(RemedyKind kind) {
    return texts[kind];
}

void say_remedy(Wording *w) {
    const Remedy *remedy = &w->diagnosis->remedy;
    const char *text = remedy->kind == REMEDY_USUAL ? w->cause->fix.text : texts[remedy->kind];
    if (text && str_ends_one_of(str(text), ". :"))
        text = say(w, "%.*s%s%c", (int)strlen(text) - 1, text, prices[remedy->price],
                   remedy->bazelrc.count ? ':' : '.');
    w->cause->fix.text = text;
    w->cause->fix.bazelrc = remedy->bazelrc;
}
