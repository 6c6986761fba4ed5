"""`bzwhy init` and `--undo`, with the wrappers that workspaces already have."""

import platform
import shutil

import pytest
from harness import BAZEL_ROOT, BZWHY, DATA, require, run
from recording import Recorded
from stand_in import BEFORE, StandIn, write_script

CPU = {"aarch64": "arm64"}.get(platform.machine(), platform.machine())
OWN = """# It's ours.
set -eu
echo "$(basename "$0") $# $2 $(cat "$0.impl")"
if [ "$1" = build ]; then
  exec "${BAZEL_REAL}" "$@" \\
    --copt=-own
fi
exec $BAZEL_REAL "$@\""""


@pytest.fixture
def user(tmp_path):
    return Recorded(StandIn(tmp_path))


def through(user, hook, **env):
    """As an IDE runs it, with no bzwhy on PATH."""
    env = {**user.env, **BEFORE, "BAZEL_REAL": str(user.bazel.launcher), "PATH": "/usr/bin:/bin",
           **env}
    return run([hook, "build", "a b"], env, cwd=user.workspace).stdout


def test_an_existing_wrapper_keeps_its_name_and_arguments(user):
    hook = user.workspace / "tools/bazel"
    write_script(hook, OWN)
    hook.chmod(0o750)
    hook.with_name("bazel.impl").write_text("impl")
    original, plain = hook.read_text(), through(user, hook)
    said = user.bzwhy("init").stdout
    assert "Edited" in said and f"{user.bazel.launcher} does not run tools/bazel" in said
    assert "already in place" in user.bzwhy("init").stdout
    assert sorted(path.name for path in hook.parent.iterdir()) == ["bazel", "bazel.impl"]
    assert str(BZWHY.parent) not in hook.read_text()

    assert plain == "bazel 2 a b impl\nbuild a b --copt=-own\n"
    assert through(user, hook).startswith(plain.rstrip())
    assert [each["command"] for each in user.runs()] == ["build 'a b' --copt=-own"]
    assert through(user, hook, XDG_STATE_HOME="/nowhere") == plain

    hook.write_text(hook.read_text().replace("-own", "-edited"))
    user.bzwhy("init", "--undo")
    assert hook.read_text() == original.replace("-own", "-edited")
    assert hook.stat().st_mode & 0o777 == 0o750
    assert "Nothing to undo" in user.bzwhy("init", "--undo").stdout and hook.exists()


@pytest.mark.parametrize("script, why", [
    ("#!/usr/bin/env python3\nimport os\n", "no shell script"),
    ('#!/bin/sh\nexec "$0.impl" "$@"\n', "none of its lines"),
    ('#!/bin/sh\n"$BAZEL_REAL" "$@"\necho done\n', "none of its lines"),
    ("#!/bin/sh\nsh -c '\nexec \"$BAZEL_REAL\" \"$@\"' - \"$@\"\n", "another shell"),
    ('#!/bin/sh\nsh -s "$@" <<\\END\nexec "$BAZEL_REAL" "$@"\nEND\n', "another shell"),
])
def test_a_wrapper_that_cannot_be_edited_safely_is_left_alone(user, script, why):
    hook = user.workspace / "tools/bazel"
    write_script(hook, "")
    hook.write_text(script)
    said = user.bzwhy("init", status=2).stderr
    assert why in said and "alias bazel=" in said
    assert [path.read_text() for path in hook.parent.iterdir()] == [script]


def test_init_leaves_nothing_behind_and_overwrites_nothing(user, tmp_path):
    user.bzwhy("init")
    user.bzwhy("init", "--undo")
    assert [path.name for path in user.workspace.iterdir()] == ["MODULE.bazel"]
    hook = user.workspace / "tools/bazel"
    hook.mkdir(parents=True)
    assert "no program" in user.bzwhy("init", status=2).stderr
    hook.rmdir()
    write_script(tmp_path / "shared", OWN)
    hook.symlink_to(tmp_path / "shared")
    assert "a link" in user.bzwhy("init", status=2).stderr
    assert "not a Bazel workspace" in user.bzwhy("init", cwd=tmp_path, status=2).stderr


def test_undo_keeps_edits_to_the_hook(user):
    hook = user.workspace / "tools/bazel"
    user.bzwhy("init")
    written = hook.read_text()
    hook.write_text(written.replace("bazel \"$@\"\nfi", "bazel --batch \"$@\"\nfi"))
    assert "by hand" in user.bzwhy("init", "--undo", status=2).stderr
    assert "--batch" in hook.read_text()

    hook.write_text(written.replace("bzwhy_next=$BAZEL", "echo mine\nbzwhy_next=$BAZEL"))
    user.bzwhy("init", "--undo")
    assert through(user, hook) == "mine\nbuild a b\n"


@pytest.mark.parametrize("name", ["plain", "wrapping"])
def test_the_hooks_of_the_first_release_still_work(user, name):
    hook = user.workspace / "tools/bazel"
    write_script(hook, "")
    hook.write_text((DATA / "hooks" / name).read_text())
    own = hook.with_name("bazel.wrapped")
    write_script(own, 'echo "own $2"; exec "$BAZEL_REAL" "$@"')
    original = own.read_text()
    assert "already in place" in user.bzwhy("init").stdout
    assert ("own a b\n" in through(user, hook)) == (name == "wrapping")
    assert user.runs()[0]["reran"] > 0
    user.bzwhy("init", "--undo")
    left = {path.name: path.read_text() for path in hook.parent.iterdir()}
    assert left == {"bazel" if name == "wrapping" else "bazel.wrapped": original}


def test_the_hook_hides_no_bazel_when_tools_is_on_path(user):
    user.bzwhy("init")
    env = {**user.env, "PATH": f"{user.workspace}/tools:{user.env['PATH']}"}
    assert run(["bazel", "info"], env, cwd=user.workspace).stdout == "info\n"
    assert "--execution_log" in user("build", env=env).stdout


@pytest.mark.linux
@pytest.mark.parametrize("wrapper, rc", [
    (f"tools/bazel.linux-{CPU}", ""),
    (f"tools/bazel.{CPU}", ""),
    ("ci/bazel", "BAZELISK_WRAPPER_DIRECTORY = ./ci\r\n"),
    (None, "BAZELISK_WRAPPER_DIRECTORY=ci"),
    (None, "BAZELISK_SKIP_WRAPPER=1"),
])
def test_init_follows_bazelisks_choice_of_wrapper(user, tmp_path, wrapper, rc):
    bazelisk = BAZEL_ROOT / "bazelisk/bazelisk"
    require(bazelisk.exists(), "tests/install-bazel bazelisk")
    (tmp_path / "first").mkdir()
    shutil.copy(bazelisk, tmp_path / "first/bazel")
    # Given a path for a version, Bazelisk downloads nothing.
    user.env.update(PATH=f"{tmp_path}/first:/usr/bin:/bin", **BEFORE)
    user.env["USE_BAZEL_VERSION"] = str(user.bazel.launcher)
    (user.workspace / ".bazeliskrc").write_text(rc)
    if wrapper:
        write_script(user.workspace / wrapper, 'exec "$BAZEL_REAL" "$@"')

    def is_recorded():
        return "execution_log" in run(["bazel", "build"], user.env, cwd=user.workspace).stdout

    promised = "now recorded" in user.bzwhy("init").stdout
    assert promised == is_recorded() == ("SKIP" not in rc)
    user.bzwhy("init", "--undo")
    assert not is_recorded()
