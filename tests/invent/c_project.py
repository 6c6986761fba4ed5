"""The changes that can be made to the C workspace, tests/data/invented/c.txt."""

import shutil
from pathlib import Path

from change import Change, Place, Project
from harness import Bazel
from rows import FLAG, GRAPH, MODE, edit, free, rc_flag, refetch, typed, variable

COMMANDS = [
    Change("command", Place.COMMAND,
           ("test //...", "build //...", "run //app", "build //base:log //gen:banner",
            "build --nobuild //..."),
           kinds="new_target no_baseline", words=".", weight=4),
    Change("coverage", Place.COMMAND, ("", "coverage"),
           "^env COVERAGE.*|^arg (?:--coverage|.*-fprofile-arcs)", MODE, "coverage",
           makes=r"\.gcno|coverage", majors=(7,), weight=0.7),
    Change("clean", Place.EVENT, ("bazel clean",), kinds="output_base", words="clean",
           symptom="^same_key", forces=".", weight=0.7),
    Change("deleted_output", Place.EVENT, ("rm -f bazel-out/*/bin/gen/version.txt",),
           kinds="same_key output_base", words=".", forces="gen/version.txt"),
    Change("restart", Place.EVENT, ("bazel shutdown",), kinds="server", words=".", weight=0.2),
    free("touched", Place.EVENT, "touch base/log.h base/units.c gen/BUILD"),
]

OPTIONS = [
    typed("copt", "--copt=-DLEVEL=1", "--copt=-DLEVEL=2", trace="^arg -DLEVEL.*", words="-DLEVEL",
          weight=2),
    typed("warning", "--copt=-Wall", trace="^arg -Wall$", words="-Wall"),
    typed("tuning", "--copt=-mtune=core2", "--copt=-mtune=k8", trace="^arg -mtune.*",
          words="-mtune"),
    typed("host_copt", "--host_copt=-DFOR_TOOLS", trace="^arg -DFOR_TOOLS", words="FOR_TOOLS"),
    # The stand-ins for the C rules on Bazel 9 ignore these two.
    typed("conlyopt", "--conlyopt=-std=gnu11", trace="^arg -std=gnu11", words="gnu11", majors=(7,)),
    typed("per_file_copt", "--per_file_copt=base/units@-DONE_FILE", trace="^arg -DONE_FILE",
          words="ONE_FILE", majors=(7,)),
    typed("linkopt", "--linkopt=-Wl,-O1", trace=r"^arg -Wl,-O1|^input .*/app-\d.params .*",
          words="-Wl,-O1", symptom="^param_file.*(app|CppLink)"),
    Change("strip", Place.TYPED, ("", "--strip=never"),
           r"^input bazel-out/k8-fastbuild.*/app-\d.params .*", FLAG, "--strip",
           "^param_file.*(app|CppLink)", majors=(7,)),
    typed("config", "--config=checked", trace="^arg -DCHECKED|^arg -Wl,-z,defs",
          words="--config=checked", symptom="-DCHECKED|-z,defs|^param_file.*(app|CppLink)"),
    typed("mode", "-c opt", "-c dbg", trace="^output bazel-out/k8-(?!opt-exec)[a-z]+", kinds=MODE,
          words=r"-c (opt|dbg|fastbuild)|compilation_mode", symptom="k8-(opt|dbg)", makes=".",
          weight=2),
    typed("suffix", "--platform_suffix=ci", trace=r"^output bazel-out/k8-\w+-ci", kinds=MODE,
          words="platform_suffix", symptom=r"k8-\w+-ci", makes="-ci", weight=0.5),
    typed("define", "--define=math=fast", trace="^arg -DVEC_FAST.*", words="math=fast",
          symptom="VEC_FAST"),
    typed("starlark_flag", "--//rules:tone=loud", "--//rules:tone=soft",
          trace="^arg voice_(?!hushed).*", words="rules:tone", symptom="voice_|Greet|greeting"),
    typed("platforms", "--platforms=//rules:small_board", "--platforms=//rules:large_board",
          trace="^arg -DSLOTS.*", kinds=f"{MODE} platform", words="--platforms", symptom="SLOTS"),
    variable("action_env", Place.TYPED, "", "--action_env=FLAVOR=mint", "--action_env=FLAVOR=plum",
             called="FLAVOR"),
    variable("host_action_env", Place.TYPED, "", "--host_action_env=TOOL_MODE=1",
             called="TOOL_MODE"),
    variable("test_env", Place.TYPED, "", "--test_env=SHARD=1", "--test_env=SHARD=2",
             called="SHARD"),
    typed("test_arg", "--test_arg=--chatty", trace="^arg --chatty", words="chatty"),
    typed("test_filter", "--test_filter=Quick", trace="^env TESTBRIDGE_TEST_ONLY.*",
          kinds="flag env", words="test_filter", symptom="TESTBRIDGE_TEST_ONLY"),
    Change("test_timeout", Place.TYPED, ("", "--test_timeout=77"), "^env TEST_TIMEOUT.*",
           words="test_timeout", symptom="TEST_TIMEOUT|Timeout changed", unkeyed=True, weight=0.5),
    Change("uncached_tests", Place.TYPED, ("", "--nocache_test_results"),
           kinds="not_cacheable flag", words="cache_test_results",
           symptom="^not_cacheable|^same_key|Caching of test", forces="/testlogs/", weight=0.5),
    typed("label", "--embed_label=rc1", trace="^input bazel-out/stable-status.txt .*",
          kinds="stamp", words="embed_label", symptom="^stamp"),
    Change("strict_env", Place.TYPED, ("", "--incompatible_strict_action_env"),
           "^env PATH=.*/usr/local/bin", "env flag", "strict_action_env", r"PATH\b", majors=(7,)),
    Change("loose_env", Place.TYPED, ("", "--noincompatible_strict_action_env"),
           "^env PATH=.*/usr/local/bin", "env flag", "strict_action_env", r"PATH\b", majors=(9,)),
    free("unused_define", Place.TYPED, "", "--define=unused=1", words="unused=1"),
    free("cxxopt", Place.TYPED, "", "--cxxopt=-DONLY_CXX", words="ONLY_CXX"),
    free("javacopt", Place.TYPED, "", "--javacopt=-g", words="javacopt"),
    free("keep_going", Place.TYPED, "", "--keep_going", words="keep_going"),
    free("jobs", Place.TYPED, "", "--jobs=3", words="--jobs"),
    free("test_output", Place.TYPED, "", "--test_output=errors", words="test_output"),
]

RC_FILES = [
    rc_flag("rc_copt", "build --copt=-DFROM_RC=1", "build --copt=-DFROM_RC=2", flag="FROM_RC"),
    rc_flag("rc_for_tests", "test --copt=-DONLY_IN_TESTS", flag="ONLY_IN_TESTS"),
    rc_flag("user_rc", "build --copt=-fno-common", flag="-fno-common"),
    rc_flag("home_rc", "build --copt=-DFROM_HOME", flag="FROM_HOME"),
    variable("configured_variable", Place.RC, "python3.10", "python3.11", "python3.12",
             called="PYTHON_BIN"),
    free("rc_comment", Place.RC, "", "# Keep this sorted."),
]

VARIABLES = [
    Change("path", Place.SHELL, ("", "PATH=/opt/editor/bin", "PATH=/opt/plugin/bin"),
           r"^env PATH=.*/opt/\w+/bin", "env", r"\bPATH\b", weight=2),
    Change("virtualenv", Place.SHELL, ("", "PATH=~/venv/bin"), "^env PATH=.*/venv/bin", "env",
           r"\bPATH\b"),
    variable("build_number", Place.SHELL, "BUILD_NUMBER=41", "BUILD_NUMBER=42", "BUILD_NUMBER=43",
             called="BUILD_NUMBER"),
    variable("library_path", Place.SHELL, "", "LD_LIBRARY_PATH=/opt/cuda/lib",
             called="LD_LIBRARY_PATH"),
    Change("compiler", Place.SHELL, ("", "CC=~/compilers/other-gcc"),
           "^arg .*/other-gcc$|^input external/local_config_cc/.*", "toolchain",
           r"other-gcc|\bCC\b", "^toolchain", majors=(7,), weight=0.5),
    free("editor", Place.SHELL, "", "EDITOR=vi", words="EDITOR"),
]

SOURCES = [
    edit("source", "math/mean.c", "1", "2", "3"),
    edit("source_comment", "base/log.c", "", "// Prints one value."),
    edit("header", "base/log.h", "64", "65", "66"),
    edit("header_of_one", "math/limits.h", "100", "200", readers="/mean"),
    edit("tool_source", "tools/mktable.c", "10", "20", "5 + 5"),
    edit("tool_script", "tools/join.sh", "", 'echo end >> "$1"'),
    edit("test_script", "app/app_test.sh", "", "set -u"),
    edit("test_data", "app/expected.txt", "mean", "slots"),
    Change("globbed_file", Place.FILE, ("", "extra.c"), r"^input .*/extra\.", "source",
           "math/extra.c", makes=r"/extra\."),
    Change("moved_file", Place.FILE, ("banner.in", "text/headline.in"),
           r"^input gen/\S*\.in", "source", r"banner\.in|headline\.in"),
    Change("revision", Place.FILE, ("r1", "r2", "r3"), "^input bazel-out/stable-status.txt .*",
           "stamp", "."),
    free("readme", Place.FILE, "Read me.", "Read me first.", words="README"),
]

BUILD_FILES = [
    Change("copts", Place.FILE, ("", '"-DLOG_QUIET"'), "^arg -DLOG_QUIET", FLAG, "LOG_QUIET"),
    Change("genrule_command", Place.FILE, ("", "| tr a-z A-Z", "| sort"),
           r"\| (?:tr a-z|sort)", FLAG, "gen:banner"),
    Change("bzl_command", Place.FILE, ("", "; true"), "^arg .*; true", FLAG, "Greet|gen:greeting"),
    Change("param_file", Place.FILE, ("Manual", "Handbook"),
           r"^input .*/manual.txt-0.params .*", FLAG, "gen:manual|Handbook|Bundle"),
    variable("test_attribute", Place.FILE, "", '"LOCALE": "fr"', called="LOCALE"),
    Change("exec_property", Place.FILE, ("", '"pool": "large"'), "^property pool.*", "platform",
           "pool"),
    Change("test_data_list", Place.FILE, ("", ', "fixture.txt"'), "^input app/fixture.txt",
           GRAPH, "fixture.txt"),
    Change("dep", Place.FILE, ("", ', "//base:units"'),
           r"^input (?:base/units.h|.*/libunits\.a|.*/_objs/units/)", "dependency", "base:units",
           effect="[Ii]nput (added|removed).*units"),
    Change("renamed_target", Place.FILE, ("stats", "averages"),
           r"^(?:input|output) \S*/(?:lib|_objs/)(?:stats|averages)\b", "dependency",
           "math:(stats|averages)", makes="stats|averages"),
    Change("new_target", Place.FILE,
           ("", 'genrule(name = "notes", outs = ["notes.txt"], cmd = "echo notes > $@")'),
           kinds="new_target", words="gen:notes", symptom="^no_baseline.*gen:notes",
           makes="gen/notes.txt"),
    Change("transition", Place.FILE, ("", 'variant(name = "quiet", of = "//base:units")'),
           "^output bazel-out/k8-(?!opt-exec).*-ST-", "configuration",
           "transition|built twice|gen:quiet", makes="k8-(?!opt-exec).*-ST-"),
    free("build_comment", Place.FILE, "", "# Keep these small."),
    free("bzl_comment", Place.FILE, "", '"""Small rules."""'),
    free("visibility", Place.FILE, "", ', "//gen:__pkg__"'),
    free("module_comment", Place.FILE, "", "# Pinned on purpose."),
]

REPOSITORIES = [
    refetch("module", Place.FILE, "1.0", "1.1", file="core.c", words=r"\bcore\b", symptom=""),
    refetch("pulled_module", Place.FILE, "2.0", "2.1", file="codec.txt", words=r"\blint\b",
            symptom="codec", majors=(9,)),
    refetch("lock_file", Place.FILE, "left-pad 1", "left-pad 2", file="pinned.txt",
            words=r"deps\.lock", symptom="pinned"),
    refetch("repository_attribute", Place.FILE, "home", "pro", file="sdk.txt", words="sdk",
            symptom=""),
    refetch("repo_env", Place.TYPED, "", "--repo_env=SDK_LEVEL=30", "--repo_env=SDK_LEVEL=31",
            file="sdk.txt", words="SDK_LEVEL", symptom="sdk"),
    refetch("configured_repo_env", Place.RC, "11.8", "12.1", file="sdk.txt", words="CUDA_VERSION",
            symptom="sdk"),
    refetch("repository_variable", Place.SHELL, "", "GPU_ARCH=sm_80", "GPU_ARCH=sm_90",
            file="sdk.txt", words="GPU_ARCH", symptom="sdk"),
]


def open_workspace(version: str, home: Path, workspace: Path) -> Bazel:
    """Of the sample workspace, only what keeps Bazel offline stays."""
    bazel = Bazel(version, home, workspace)
    for package in "app base gen math rules tests text tools".split():
        shutil.rmtree(workspace / package)
    return bazel


PROJECT = Project(
    "c", [*COMMANDS, *OPTIONS, *RC_FILES, *VARIABLES, *SOURCES, *BUILD_FILES, *REPOSITORIES],
    open_workspace, "app/app",
    ["gen/version.txt", "gen/settings.txt", "gen/styled.txt", "gen/manual.txt"])
