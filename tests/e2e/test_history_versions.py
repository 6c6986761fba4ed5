"""Recording and explaining on each Bazel that writes its log in another way."""

import shutil

import pytest
from harness import BAZEL_ROOT, require, run
from recording import Recorded

pytestmark = pytest.mark.bazel


def steady(stderr):
    """What Bazel said, without what depends on timing."""
    starts = ("INFO", "WARNING", "ERROR", "Target", "bzwhy", "Starting")
    lines = [line for line in stderr.splitlines() if line.startswith(starts)]
    return [line for line in lines if "Elapsed" not in line]


@pytest.mark.parametrize("version", ["0.24.1", "6.5.0", "7.7.1", "9.0.0"])
def test_records_and_explains(bazel, version, tmp_path):
    user = Recorded(bazel(version))
    user("build", "//app")
    first = user.runs()[0]
    assert first["reran"] >= 13 and first["facts"]["bazel_version"] == version
    assert first["facts"]["output_base"] == user.unrecorded("info", "output_base").stdout.strip()

    plain = user.unrecorded("run", "//app")
    recorded = user("run", "//app")
    assert (recorded.stdout, steady(recorded.stderr)) == (plain.stdout, steady(plain.stderr))
    assert user.runs()[0]["reran"] == 0

    predicted = user.json("predict", "run", "--copt=-O1", "//app")["rerun"]
    assert user.reran("run", "--copt=-O1", "//app") == predicted
    cause = user.cause()
    assert cause["kind"] == "flag" and "-O1" in cause["subject"]

    own = tmp_path / "own.log"
    user("build", user.bazel.log_flag(own), "//app")
    assert user.json()["summary"]["reran"] == user.json("@4", own)["summary"]["reran"] == predicted

    assert user("build", "//missing", status=None).returncode == 1
    assert user.runs()[0]["gap"] is None
    assert user("query", "//app").stdout == "//app:app\n"
    assert [each["recorded"] for each in user.runs()] == [True] * 4 + [False, True]

    cached = ["build", f"--disk_cache={tmp_path}/cache", "//base:log"]
    user("build", "//base:log")
    assert user.json("predict", *cached)["rerun"] == user.reran(*cached)


def test_init_under_bazelisk_changes_no_action_key(bazel, tmp_path):
    bazelisk = BAZEL_ROOT / "bazelisk/bazelisk"
    require(bazelisk.exists(), "tests/install-bazel bazelisk")
    user = Recorded(bazel("7.7.1"))
    (tmp_path / "bin").mkdir()
    shutil.copy(bazelisk, tmp_path / "bin/bazel")
    # Given a path for a version, Bazelisk downloads nothing.
    user.env.update(PATH=f"{tmp_path}/bin:/usr/bin:/bin")
    user.env["USE_BAZEL_VERSION"] = str(user.bazel.launcher)

    def build(*options, env=None):
        command = ["bazel", "build", *options, "//base:log"]
        return run(command, {**user.env, **(env or {})}, cwd=user.workspace).stderr

    assert "sandbox" in build()
    assert "now recorded" in user.bzwhy("init").stdout
    assert "sandbox" not in build()
    assert "sandbox" not in build(env={"XDG_STATE_HOME": str(tmp_path / "a teammate's")})
    assert "sandbox" not in user("build", "//base:log").stderr
    own_log = user.bazel.log_flag(tmp_path / "own")
    assert "sandbox" not in user("build", own_log, "//base:log").stderr
    assert sum(each["recorded"] for each in user.runs()) == 3

    build("--copt=-O1")
    assert user.json("predict", "build", "--copt=-O1", "//base:log")["rerun"] == 0
    user.bzwhy("init", "--undo")
    assert "sandbox" not in build("--copt=-O1")
