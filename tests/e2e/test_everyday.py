"""Everyday changes to a recorded project, and what its maintainer should be told about each."""

import pytest
from harness import Bazel
from recording import Recorded, words_of

pytestmark = pytest.mark.bazel

FILES = {
    "flags.bzl": 'COPTS = ["-Wall"]\n',
    "one.h": "int one(void);\n",
    "two.h": "int two(void);\n",
    "one.c": '#include "one.h"\nint one(void) { return 1; }\n',
    "two.c": '#include "two.h"\nint two(void) { return 2; }\n',
    "check.c": '#include <stdio.h>\n#include <stdlib.h>\nint main(void) {\n'
               '    const char *mark = getenv("TEST_SHARD_STATUS_FILE");\n'
               '    return mark && !fopen(mark, "w");\n}\n',
    "BUILD": """load(":flags.bzl", "COPTS")
cc_library(name = "lib", srcs = ["one.c", "two.c"], hdrs = ["one.h", "two.h"], copts = COPTS)
cc_test(name = "check", srcs = ["check.c"], deps = [":lib"], copts = COPTS, shard_count = 1)
""",
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    root = tmp_path_factory.mktemp("everyday")
    bazel = Bazel("7.7.1", root / "home", root / "ws")
    (bazel.workspace / "day").mkdir()
    yield Recorded(bazel)
    bazel.close()


@pytest.fixture
def user(shared):
    """Has recorded one full build."""
    for name, text in FILES.items():
        (shared.workspace / "day" / name).write_text(text)
    shared.unrecorded("clean")
    shared.forget()
    shared("test", "//day:all")
    return shared


def cause_after(user, *options, **settings):
    user("test", "//day:all", *options, **settings)
    return user.cause()


def test_a_shared_list_of_flags_is_not_taken_for_an_option(user):
    assert " actions ran, " in user.bzwhy().stdout
    user.bazel.edit("day/flags.bzl", '"-Wall"', '"-Wall", "-Wshadow"')
    cause = cause_after(user)
    assert "a BUILD or .bzl file was edited" in words_of(cause) and "--copt" not in words_of(cause)


def test_an_option_is_the_fix_even_where_one_target_was_built(user):
    user("build", "//day:lib", "--conlyopt=-O1", "--conlyopt=-mtune=generic")
    assert not user.cause()["fix"]["bazelrc"]
    cause = cause_after(user)
    assert cause["fix"]["bazelrc"] == ["build --conlyopt=-O1", "build --conlyopt=-mtune=generic"]
    assert "had --conlyopt=-O1 and --conlyopt=-mtune=generic on the command line" in words_of(cause)


def test_a_variable_from_the_shell_is_not_put_down_to_a_build_file(user):
    for value in "1", "2":
        cause = cause_after(user, "--action_env=LEVEL", env={"LEVEL": value})
    assert cause["subject"] == "LEVEL" and "BUILD" not in words_of(cause)


def test_an_edit_that_bazel_passed_over_is_not_blamed_later(user):
    user.bazel.edit("day/two.h", "int", "/* Two. */ int")
    assert cause_after(user)["spawns"] == 1
    user.bazel.edit("day/flags.bzl", "-Wall", "-Wextra")
    assert cause_after(user)["kind"] == "flag"

    user.bazel.edit("day/one.h", "int", "/* One. */ int")
    assert cause_after(user)["subject"] == "day/one.h"
    user.bazel.edit("day/one.h", "/* One. */ ", "")
    assert cause_after(user)["subject"] == "day/one.h"
    user.bazel.edit("day/two.h", "Two", "Three")
    cause_after(user)
    user("clean")
    assert cause_after(user)["subject"] == "bazel clean"


@pytest.mark.parametrize("option", [
    "--test_filter=a", "--test_arg=-v", "--nocache_test_results", "--runs_per_test=2",
    "--run_under=/usr/bin/env",
])
def test_a_test_option_is_named_as_typed_and_stays_out_of_the_rc_file(user, option):
    cause = cause_after(user, option)
    assert cause["title"] == f"Option added: {option}" and not cause["fix"]["bazelrc"]


def test_shards_are_compared_with_the_whole_test(user):
    for old, new in ("1", "2"), ("2", "3"):
        user.bazel.edit("day/BUILD", f"shard_count = {old}", f"shard_count = {new}")
        assert cause_after(user)["changes"] == [{"name": "shards", "before": old, "after": new}]


def test_a_renamed_source(user):
    (user.workspace / "day/two.c").rename(user.workspace / "day/second.c")
    user.bazel.edit("day/BUILD", "two.c", "second.c")
    assert cause_after(user)["title"] == "File moved: day/two.c → day/second.c"


def test_an_object_that_goes_is_named_by_its_source(user):
    user.bazel.edit("day/BUILD", ', "two.c"', "")
    assert cause_after(user)["title"] == "Input removed: day/two.c"


def test_a_new_size_is_one_cause(user):
    user.bazel.edit("day/BUILD", "shard_count = 1", 'size = "large"')
    assert cause_after(user)["subject"] == "timeout"


def test_one_config_is_one_cause(user):
    with open(user.workspace / ".bazelrc", "a") as rc:
        rc.write("build:ci --copt=-O1 --linkopt=-s --test_env=CI=1\n")
    cause = cause_after(user, "--config=ci")
    assert cause["subject"] == "--config=ci" and not cause["fix"]["bazelrc"]
    assert all(word in words_of(cause) for word in ["-O1", "--linkopt=-s", "CI=1"])


def test_options_that_work_through_a_variable_are_named(user):
    flags, strict = "--repo_env=BAZEL_CONLYOPTS=-DA:-DB", "--incompatible_strict_action_env"
    assert cause_after(user, flags)["subject"] == flags
    assert "repository" not in [cause["kind"] for cause in user.json()["causes"]]
    assert cause_after(user, flags, strict)["title"] == f"Option added: {strict}"
