"""Explaining from the output base: while it is in use, from copies, and beside the recorder."""

import json
import shlex
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from harness import Bazel, Bzwhy, run, wait_until
from recording import Recorded, words_of

pytestmark = pytest.mark.bazel

SECRET = "hunter2-hunter2-hunter2"


class Rebuilt:
    """A workspace whose last build dropped a flag, with nothing recorded."""

    def __init__(self, place):
        self.bazel = Bazel("7.7.1", place / "home", place / "ws")
        self.bzwhy = Bzwhy(place / "home")
        self.bazel.run("build", "--copt=-O1", f"--action_env=API_TOKEN={SECRET}", "//base:log",
                       env={"MYKEY": "private-to-the-shell"})
        self.bazel.run("build", f"--action_env=API_TOKEN={SECRET}", "//base:log")
        self.base = Path(self.bazel.run("info", "output_base").stdout.strip())

    def ask(self, *args, **options):
        return self.bzwhy.run(*args, cwd=self.bazel.workspace / "base", **options)

    def json(self, *args):
        return json.loads(self.ask(*args, "--format=json").stdout)


@pytest.fixture(scope="module")
def rebuilt(tmp_path_factory):
    each = Rebuilt(tmp_path_factory.mktemp("rebuilt"))
    each.copy = each.bazel.workspace.with_name("copy")
    run(["cp", "-a", each.base, each.copy], each.bazel.env)
    yield each
    each.bazel.close()


def subjects(report):
    return [cause["subject"] for cause in report["causes"] if cause["spawns"]]


def test_it_writes_nothing(rebuilt):
    def state():
        return {path: path.lstat().st_ctime_ns for path in [rebuilt.copy, *rebuilt.copy.rglob("*")]}

    before = state()
    assert subjects(rebuilt.json(rebuilt.copy)) == subjects(rebuilt.json()) == ["--copt=-O1"]
    rebuilt.ask("history", rebuilt.copy)
    assert state() == before
    assert not (rebuilt.bzwhy.home / ".local").exists()


def test_secrets_and_the_rest_of_the_shell_are_not_shown(rebuilt):
    forms = [[f"--format={name}"] for name in ("text", "json", "markdown", "html")]
    for args in [*forms, ["@2", "--all"], ["history", "--all"], ["history", "--format=json"]]:
        done = rebuilt.ask(*args)
        assert "hunter2" not in done.stdout + done.stderr and "private-to" not in done.stdout
    assert SECRET in rebuilt.ask("--show-secrets").stderr


def test_history_on_first_use(rebuilt):
    history = rebuilt.json("history")
    assert [each["recorded"] for each in history["runs"]] == [False, False]
    assert "--copt=-O1" in history["runs"][0]["causes"][0]["title"]
    assert history["runs"][1]["causes"][0]["kind"] in ("no_baseline", "repository")
    assert all(total["runs"] for total in history["totals"])


@pytest.mark.parametrize("patterns", [["java.log.*"], ["java.log", "command.profile.gz"]])
def test_a_copy_of_a_few_files(rebuilt, tmp_path, patterns):
    for pattern in patterns:
        for path in rebuilt.copy.glob(pattern):
            shutil.copy(path, tmp_path)
    assert [cause["subject"] for cause in rebuilt.json(tmp_path)["causes"]] == ["--copt=-O1"]


def test_a_copy_without_file_times(rebuilt, tmp_path):
    run(["cp", "-R", rebuilt.copy, tmp_path / "base"], rebuilt.bazel.env)
    assert subjects(rebuilt.json(tmp_path / "base")) == ["--copt=-O1"]


def test_a_log_without_builds_is_refused(bzwhy, tmp_path):
    (tmp_path / "java.log.host").write_text("not a log\n")
    assert "no server log" in bzwhy.error(tmp_path)


def test_a_copied_workspace_does_not_get_the_originals_builds(rebuilt, tmp_path):
    shutil.copytree(rebuilt.bazel.workspace, tmp_path / "ws", symlinks=True)
    assert "has logged none here" in rebuilt.bzwhy.error(cwd=tmp_path / "ws")


def test_the_first_recorded_build_is_compared_with_one_before_it(rebuilt):
    user = Recorded(rebuilt.bazel)
    user.env["PATH"] = rebuilt.bazel.env["PATH"]
    user.env["BZWHY_BAZEL"] = str(rebuilt.bazel.launcher)
    user("build", "--copt=-O2", f"--action_env=API_TOKEN={SECRET}", "//base:log")
    assert subjects(user.json()) == ["--copt=-O2"]
    # The recorder's last sight of log.c is with -O2, which is not what the edit replaces.
    user.unrecorded("build", "//base:log")
    rebuilt.bazel.edit("base/log.c", "#include", "int edited;\n#include")
    user("build", "//base:log")
    assert subjects(user.json()) == ["base/log.c"]
    assert [each["recorded"] for each in user.runs()] == [True, False, True, False, False]


def test_during_the_rebuild(rebuilt):
    bazel, gate = rebuilt.bazel, rebuilt.bazel.workspace.with_name("gate")
    reached = gate.with_name("reached")
    (bazel.workspace / "slow").mkdir()
    (bazel.workspace / "slow/BUILD").write_text(
        f'genrule(name = "slow", srcs = ["//base:log"], outs = ["out"], tags = ["local"],\n'
        f'        cmd = "touch {reached}; until [ -e {gate} ]; do sleep 0.1; done; touch $@")\n')
    gate.touch()
    bazel.run("build", "--copt=-O3", "//slow")
    gate.unlink()
    reached.unlink()
    with subprocess.Popen([bazel.launcher, "build", "--keep_going", "//slow"], env=bazel.env,
                          cwd=bazel.workspace, stderr=subprocess.DEVNULL):
        try:
            wait_until(lambda: time.sleep(0.3) or "running now" in rebuilt.ask().stderr)
            report = rebuilt.json()
            # As when the action cache has lost the compile's old entry, and lacks the new one yet.
            objects = bazel.workspace / "bazel-bin/base/_objs"
            wait_until(reached.exists)
            objects.rename(objects.with_name("hidden"))
            without_compile = rebuilt.json()
            objects.with_name("hidden").rename(objects)
        finally:
            gate.touch()
    assert report["causes"][0]["subject"] == without_compile["causes"][0]["subject"] == "--copt=-O3"
    (warning,) = [each for each in report["warnings"] if each["kind"] == "running"]
    command = shlex.split(warning["text"].split("run: ")[1])
    assert command == ["bazel", "build", "--copt=-O3", "--keep_going", "//slow"]
    assert "running" not in rebuilt.ask().stderr


def test_another_bazel_in_batch_mode(bzwhy, tmp_path):
    older = Bazel("0.24.1", bzwhy.home, tmp_path / "ws")
    newer = Bazel("6.5.0", bzwhy.home, tmp_path / "newer")
    older.run("--batch", "build", "//gen:banner")
    shutil.copy(newer.workspace / ".bazelrc", older.workspace)
    newer.workspace = older.workspace
    newer.run("--batch", "build", "//gen:banner")
    (cause,) = [each for each in bzwhy.json(cwd=older.workspace)["causes"] if each["spawns"]]
    assert cause["kind"] == "bazel_version" and "6.5.0" in words_of(cause)
