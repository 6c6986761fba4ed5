"""Short fixed runs of the test that invents rebuilds. `./dev invent` makes long ones."""

import json
import os
import sys

import pytest
from harness import BAZEL_ROOT, ROOT, require, run

pytestmark = pytest.mark.bazel

TRANSITION = 'variant(name = "quiet", of = "//base:units")'
# Changes that come together, or in an order, that chance seldom finds.
HARD_STEPS = [
    {"mode": "-c opt"},
    {"mode": "", "suffix": "--platform_suffix=ci"},
    {"mode": "-c dbg", "suffix": "", "virtualenv": "PATH=~/venv/bin"},
    {"strip": "--strip=never"},
    {"virtualenv": ""},
    {"warning": "--copt=-Wall", "repository_variable": "GPU_ARCH=sm_80",
     "label": "--embed_label=rc1"},
    {"repository_variable": ""},
    {"cxxopt": "--cxxopt=-DONLY_CXX", "copt": "--copt=-DLEVEL=1",
     "starlark_flag": "--//rules:tone=loud"},
    {"configured_variable": "python3.11", "library_path": "LD_LIBRARY_PATH=/opt/cuda/lib"},
    {"deleted_output": "1", "touched": "1"},
    {"test_timeout": "--test_timeout=77"},
    {"renamed_target": "averages", "host_action_env": "--host_action_env=TOOL_MODE=1"},
    {"uncached_tests": "--nocache_test_results"},
    {"revision": "r2"},
    {"uncached_tests": ""},
    {"test_data": "slots", "transition": TRANSITION},
    {"transition": "", "command": "run //app", "globbed_file": "extra.c"},
    {"command": "test //..."},
    {"build_number": "BUILD_NUMBER=42"},
    {"clean": "1"},
    {"command": "build //...", "rc_for_tests": "test --copt=-DONLY_IN_TESTS"},
    {"command": "test //...", "coverage": "coverage", "copt": "--copt=-DLEVEL=2"},
    {"param_file": "Handbook"},
    {"coverage": "", "test_data_list": ', "fixture.txt"'},
    {"coverage": "coverage"},
    {"coverage": "", "suffix": "--platform_suffix=ci", "test_filter": "--test_filter=Quick"},
]
# What one build shows of a tool or a value does not hold for the next.
MISLEADING_STEPS = [
    {"virtualenv": "PATH=~/venv/bin", "mode": "-c opt"},
    {"virtualenv": "", "mode": ""},
    {"uncached_tests": "--nocache_test_results"},
    {"platforms": "--platforms=//rules:large_board"},
    {"platforms": "--platforms=//rules:small_board"},
    {"header_of_one": "200"},
    {"warning": "--copt=-Wall"},
    {"uncached_tests": "", "define": "--define=math=fast"},
    {"define": ""},
    {"renamed_target": "averages"},
    {"define": "--define=math=fast"},
]
# What Bazel passed over, or what was undone before anything ran, is not to blame later.
BYGONE_STEPS = [
    {"action_env": "--action_env=FLAVOR=mint", "suffix": "--platform_suffix=ci"},
    {"action_env": ""},
    {"test_env": "--test_env=SHARD=2", "path": "PATH=/opt/editor/bin"},
    {"host_action_env": "--host_action_env=TOOL_MODE=1"},
    {"command": "build //base:log //gen:banner", "path": ""},
    {"command": "test //..."},
    {"command": "build --nobuild //...", "compiler": "CC=~/compilers/other-gcc"},
    {"compiler": ""},
    {"command": "test //...", "coverage": "coverage", "test_data": "slots"},
    {"coverage": ""},
    {"globbed_file": "extra.c"},
    {"globbed_file": ""},
    {"renamed_target": "averages"},
    {"globbed_file": "extra.c"},
    {"per_file_copt": "--per_file_copt=base/units@-DONE_FILE"},
    {"dep": ', "//base:units"'},
]
# A small cause stands beside a larger one, or after a command that built nothing or other targets.
OVERSHADOWED_STEPS = [
    {"deleted_output": "1", "header_of_one": "200"},
    {"command": "build --nobuild //...", "starlark_flag": "--//rules:tone=loud"},
    {"command": "build //..."},
    {"command": "test //..."},
    {"command": "run //app", "config": "--config=checked"},
    {"command": "test //..."},
]
# A pin needs a habit, whatever else renamed the directory, and brings back only what it names.
PINNING_STEPS = [
    {"source": "3"},
    {"mode": "-c opt", "suffix": "--platform_suffix=ci"},
    {"mode": "", "command": "build //..."},
    {"define": "--define=math=fast"},
    {"header": "65"},
    {"header": "66"},
    {"define": "", "source": "2"},
]
# What Bazel passed over stays so after builds in another mode, and beside a source that went.
DETOUR_STEPS = [
    {"header_of_one": "200"},
    {"globbed_file": "extra.c"},
    {"mode": "-c dbg"},
    {"configured_variable": "python3.12"},
    {"mode": ""},
    {"globbed_file": ""},
]
# Builds that share a directory, although their platforms or commands differ.
SHARING_STEPS = [
    {"platforms": "--platforms=//rules:large_board"},
    {"header_of_one": "200"},
    {"platforms": "--platforms=//rules:small_board"},
    {"coverage": "coverage"},
    {"command": "build //base:log //gen:banner"},
    {"command": "build //..."},
]
# What ran after an edit to a rule is no precedent for the option that changed with it.
PRECEDENT_STEPS = [
    {"unused_define": "--define=unused=1", "bzl_command": "; true"},
    {"unused_define": ""},
]


def invent(folder, steps, seed, version, *options):
    require((BAZEL_ROOT / version / "installed").exists(), f"tests/install-bazel {version}")
    run([sys.executable, "-B", ROOT / "tests/invent/invent.py", steps, seed, version,
         "--folder", folder, *options], dict(os.environ))


def play(folder, steps, *options):
    (folder / "steps.json").write_text(json.dumps(steps))
    invent(folder, 1, 0, "7.7.1", "--play", folder / "steps.json", *options)


def last_answers(folder, steps):
    play(folder, steps, "--keep")
    return json.loads((folder / f"c-7.7.1/0/{len(steps)}/answers.json").read_text())


@pytest.mark.parametrize("steps, seed, version, workspace", [
    (6, 41, "7.7.1", "c"), (10, 541, "9.0.0", "c"), (8, 500, "7.7.1", "polyglot")])
def test_invented_rebuilds(tmp_path, steps, seed, version, workspace):
    invent(tmp_path, steps, seed, version, "--strict", "--workspace", workspace)


@pytest.mark.parametrize("steps", [
    HARD_STEPS, MISLEADING_STEPS, BYGONE_STEPS, OVERSHADOWED_STEPS, PINNING_STEPS, DETOUR_STEPS,
    SHARING_STEPS, PRECEDENT_STEPS,
], ids="hard misleading bygone overshadowed pinning detour sharing precedent".split())
def test_hard_steps(tmp_path, steps):
    play(tmp_path, steps, "--strict")


def test_an_archive_that_was_up_to_date_is_not_new(tmp_path):
    answers = last_answers(tmp_path, [
        {"command": "build //base:log //gen:banner", "path": "PATH=/opt/editor/bin"},
        {"command": "build //...", "action_env": "--action_env=FLAVOR=mint"},
        {"compiler": "CC=~/compilers/other-gcc"}])
    assert {cause["kind"] for cause in answers["two logs"]["causes"]} <= {
        "toolchain", "no_baseline"}


def test_a_transitions_copy_is_compared_with_its_own_mode(tmp_path):
    answers = last_answers(tmp_path, [
        {"mode": "-c dbg"}, {"mode": "", "header": "65"}, {"header": "64"},
        {"mode": "-c dbg", "transition": 'variant(name = "quiet", of = "//base:units")'}])
    for evidence in "all logs", "recorder":
        assert [cause["title"] for cause in answers[evidence]["causes"] if cause["spawns"]] == [
            "A transition builds 1 target a second time"]


def test_a_transition_that_comes_back_is_no_change_of_mode(tmp_path):
    transition = {"transition": 'variant(name = "quiet", of = "//base:units")'}
    answers = last_answers(tmp_path, [
        transition, {"transition": ""}, {"mode": "-c dbg"}, transition])
    for evidence in "all logs", "recorder":
        assert [cause["title"] for cause in answers[evidence]["causes"] if cause["spawns"]] == [
            "A transition builds 1 target a second time"]


def test_a_transitions_copy_follows_its_mode(tmp_path):
    answers = last_answers(tmp_path, [
        {"mode": "-c opt"}, {"transition": 'variant(name = "quiet", of = "//base:units")'},
        {"mode": ""}])
    for evidence in "all logs", "recorder", "output base":
        assert [cause["title"] for cause in answers[evidence]["causes"] if cause["spawns"]] == [
            "Build mode changed: -c opt → -c fastbuild"]


def test_a_value_that_differs_from_another_may_be_the_default(tmp_path):
    answers = last_answers(tmp_path, [
        {"platforms": "--platforms=//rules:small_board"},
        {"platforms": "--platforms=//rules:large_board"}, {"platforms": ""}])
    assert not answers["predict"]["priced"] and not answers["predict"]["likely"]


def test_an_option_that_a_build_dropped_was_not_forgotten_by_run(tmp_path):
    answers = last_answers(tmp_path, [
        {"command": "build //...", "copt": "--copt=-DLEVEL=1"},
        {"command": "build --nobuild //...", "copt": ""}, {"command": "run //app"}])
    for evidence in "recorder", "output base":
        fixes = [cause["fix"]["bazelrc"] for cause in answers[evidence]["causes"]]
        assert fixes and not any(fixes)


def test_an_object_in_its_other_form_is_no_new_source(tmp_path):
    answers = last_answers(tmp_path, [
        {"mode": "-c opt"}, {"module": "1.1"}, {"coverage": "coverage"}])
    assert {cause["kind"] for cause in answers["two logs"]["causes"]} == {"flag", "no_baseline"}


def test_coverage_lists_no_option_that_reached_nothing(tmp_path):
    answers = last_answers(tmp_path, [
        {"platforms": "--platforms=//rules:large_board"},
        {"coverage": "coverage", "per_file_copt": "--per_file_copt=base/units@-DONE_FILE"}])
    names = {each["name"] for cause in answers["recorder"]["causes"] for each in cause["changes"]}
    assert "collect_code_coverage" in names and "--platforms" not in names


def test_what_coverage_adds_is_no_sign_of_another_bazel(tmp_path):
    answers = last_answers(tmp_path, [
        {"strict_env": "--incompatible_strict_action_env"},
        {"strict_env": "", "coverage": "coverage"}])
    assert {cause["kind"] for cause in answers["two logs"]["causes"]} == {"flag", "env"}


def test_a_test_does_not_show_that_the_build_needs_no_tool_from_path(tmp_path):
    answers = last_answers(tmp_path, [
        {"command": "build //...", "virtualenv": "PATH=~/venv/bin"}, {"command": "test //..."}])
    for evidence in "all logs", "recorder", "output base":
        fixes = [cause["fix"] for cause in answers[evidence]["causes"] if cause["kind"] == "env"]
        assert fixes and not any(fix["bazelrc"] for fix in fixes)


def test_an_option_is_not_pinned_where_a_fetch_may_be_the_reason(tmp_path):
    answers = last_answers(tmp_path, [
        {"unused_define": "--define=unused=1"}, {"source": "2"}, {"source": "3"},
        {"unused_define": "", "repository_attribute": "pro"}])
    causes = answers["output base"]["causes"]
    assert "repository" in [cause["kind"] for cause in causes]
    assert not any(cause["fix"]["bazelrc"] for cause in causes)
