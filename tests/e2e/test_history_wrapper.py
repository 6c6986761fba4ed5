"""The recorder around a stand-in for Bazel: processes, signals, failures and the stored files."""

import os
import shutil
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from harness import BZWHY, DATA, clean_env, run
from recording import Recorded, wait_until

BEFORE = {"LOG": str(DATA / "logs/copt_march/before.compact.zst")}
AFTER = {"LOG": str(DATA / "logs/copt_march/after.compact.zst")}
FLAT = {"LOG": str(DATA / "logs/copt_march/before.bin.zst")}


def write_script(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


class StandIn:
    def __init__(self, root):
        self.env = clean_env(root / "home")
        self.workspace = root / "ws"
        self.workspace.mkdir()
        (self.workspace / "MODULE.bazel").touch()
        self.launcher = root / "bin/bazel"
        self.version = root / "version"
        self.version.write_text("7.7.1")
        program = Path(__file__).with_name("stand_in_bazel.py")
        write_script(self.launcher, f'exec {sys.executable} {program} "$(cat {self.version})" "$@"')


@pytest.fixture
def user(tmp_path):
    return Recorded(StandIn(tmp_path))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


def stored_bytes(user):
    files = [path for path in user.directory.rglob("*") if path.is_file()]
    return b"".join(
        subprocess.run(["zstd", "-dcf", path], capture_output=True).stdout for path in files
    )


def test_with_no_history_it_says_how_to_start(user):
    for args in [[], ["history"], ["@1"], ["predict", "build", "//app"]]:
        assert "bzwhy init" in user.bzwhy(*args, status=2).stderr
    assert not user.state.exists()


@pytest.mark.parametrize("command", ["build", "run"])
def test_streams_status_and_environment_pass_through(user, command):
    script = "cat; echo to stderr >&2; env | sort; ls /proc/$$/fd; "
    script += "grep ^Sig[BI] /proc/self/status; exit 37"
    env = {**BEFORE, "THEN": script}
    recorded = user(command, "//app", env=env, input="typed\n", status=37)
    plain = run([user.bazel.launcher, command, "//app"], {**user.env, **env}, cwd=user.workspace,
                input="typed\n", status=37)
    assert recorded.stdout.splitlines()[1:] == plain.stdout.splitlines()[1:]
    assert recorded.stderr == plain.stderr
    assert user.runs()[0]["reran"] > 0


@pytest.mark.parametrize("version, log", [("7.7.1", BEFORE), ("6.5.0", FLAT)])
@pytest.mark.linux
def test_the_program_of_run_has_our_process_and_is_explained_while_it_runs(user, version, log):
    user.bazel.version.write_text(version)
    program = user.start("run", "//app", "--", "--password", "hunter2hunter2",
                         env={**log, "THEN": "echo $$; cat /proc/$$/task/$$/children; cat"})
    program.stdout.readline()
    assert int(program.stdout.readline()) == program.pid
    wait_until(lambda: user.bzwhy(status=None).returncode == 0)
    assert user.runs()[0]["command"] == "run //app"
    assert len(program.communicate()[0].split()) <= 1


@pytest.mark.parametrize("command", ["build", "run"])
def test_bazel_has_the_terminal(user, command):
    check = "[ -t 0 ] && [ -t 1 ] && [ -t 2 ] && read -r line </dev/tty && echo got $line"
    done = run(["script", "-qec", f"bzwhy bazel {command} //app", "/dev/null"],
               {**user.env, **BEFORE, "THEN": check}, cwd=user.workspace, input="typed\n")
    assert "got typed" in done.stdout and user.runs()[0]["reran"] > 0


def test_each_interrupt_arrives_once(user):
    build = user.start("build", "//app", env={**BEFORE, "COUNT": "1"})
    build.stdout.readline()
    assert build.stdout.readline() == "ready\n"
    for send in [os.killpg, os.kill, os.killpg]:
        send(build.pid, signal.SIGINT)
        assert build.stdout.readline() == "interrupt\n"
        wait_until(lambda: "ShdPnd:\t" + "0" * 16 in Path(f"/proc/{build.pid}/status").read_text())
    build.terminate()
    assert build.communicate()[0] == "" and build.returncode == 8
    assert user.runs()[0]["facts"]["exit_code"] == "8"


@pytest.mark.linux
def test_death_by_signal_goes_both_ways(user):
    assert user("build", env={"THEN": "kill -USR1 $$"}, status=None).returncode == -signal.SIGUSR1
    for kill in [os.kill, os.killpg]:
        build = user.start("build", env={**BEFORE, "THEN": "echo $$; exec cat"})
        build.stdout.readline()
        bazel = int(build.stdout.readline())
        jobs = f"queue/{build.pid}-*.job"
        wait_until(lambda: any(job.stat().st_size for job in user.directory.glob(jobs)))
        kill(build.pid, signal.SIGKILL)
        wait_until(lambda: not is_running(bazel))
        build.communicate()
    assert [each["reran"] > 0 for each in user.runs()] == [True, True, False]


def test_the_users_own_log_is_copied_and_never_doubled(user, tmp_path):
    log = tmp_path / "own.json"
    (user.workspace / "more.rc").write_text(f"build:logged --execution_log_json_file '{log}'\n")
    rc = "try-import %workspace%/more.rc\r\nrun --config=logged"
    (user.workspace / ".bazelrc").write_text(rc)
    then = f"zstd -qdf {DATA}/logs/copt_march/before.json.zst -o {log}; touch {log}"
    assert user("run", "//app", env={"THEN": then}).stdout == "run //app\n"
    assert user.runs()[0]["reran"] > 0
    user("build", "--config", "logged", "//app")
    assert user.runs()[0]["gap"] == "Bazel wrote no log"
    assert "@1 was not captured" in user.bzwhy("@1", status=2).stderr
    assert "a later build was not captured" in user.bzwhy().stderr


def test_a_build_that_cannot_be_recorded_still_runs(user, tmp_path):
    (tmp_path / "file").touch()
    done = user("build", "//app", env={"XDG_STATE_HOME": str(tmp_path / "file")})
    assert (done.stdout, done.stderr) == ("build //app\n", "")
    (user.workspace / ".bazelrc").write_text("import %workspace%/.bazelrc\n")
    assert user("build", "//app").stdout == "build //app\n"
    said = user("build", env={"PATH": "/nowhere"}, status=2).stderr
    assert "no bazel or bazelisk on PATH" in said


def test_a_full_disk_does_not_fail_the_build(user, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", disk]).returncode:
        pytest.skip("needs to mount a small file system")
    user.bazel.version.write_text("6.5.0")
    (tmp_path / "large").write_bytes(os.urandom(80 << 20))

    def on_disk(size, script):
        script = f"mount -t tmpfs -o size={size} none {disk} && {script}"
        env = {**user.env, "XDG_STATE_HOME": str(disk), "LOG": str(tmp_path / "large")}
        return run(["unshare", "-rm", "sh", "-c", script], env, cwd=user.workspace).stdout

    assert on_disk("1m", "bzwhy bazel build //app") == "build //app\n"
    assert "no room for its log" in on_disk("70m", "bzwhy bazel build //app && bzwhy history")


def test_a_bazel_that_changed_unnoticed_costs_one_retry(user):
    user("build", env=BEFORE)
    user.bazel.version.write_text("6.5.0")
    assert user("build", "//app", env=FLAT).stdout.splitlines()[-1] == "build //app"
    assert "--experimental_execution_log_file" in user("build", env=FLAT).stdout


def test_concurrent_builds_are_all_kept(user):
    builds = [user.start("build", f"//target{i}", env=[BEFORE, AFTER][i % 2]) for i in range(8)]
    for build in builds:
        build.communicate()
    runs = user.runs()
    assert sorted(each["command"] for each in runs) == [f"build //target{i}" for i in range(8)]
    assert all(each["reran"] and each["causes"] for each in runs)


def test_history_is_private_and_holds_no_unused_value(user):
    env = {**BEFORE, "UNRELATED": "value-one", "PASSED": "value-two"}
    user("build", "--test_env=PASSED", "--remote_header=Authorization=Bearer value-three-abcdefgh",
         "--repo_env=API_TOKEN=value-four", "--bes_header", "x-api-key=value-five",
         "--remote_cache=https://dev:value-six@cache.invalid", "--test_arg=--password",
         "--test_arg=value-seven", env=env)
    assert "<secret " in user.runs()[0]["command"]
    stored = stored_bytes(user)
    assert b"--test_env=PASSED" in stored and b"value-" not in stored
    for path in [user.directory, *user.directory.rglob("*")]:
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="needs root")
def test_a_build_under_sudo_belongs_to_the_user(user):
    user.state.mkdir()
    os.chown(user.state, 1234, -1)
    sudo = {"SUDO_UID": "1234", "USER": "root"}
    user("build", env={**BEFORE, **sudo})
    user.bzwhy(env=sudo)
    assert {path.stat().st_uid for path in user.state.rglob("*")} == {1234}


def test_pruning_keeps_every_baseline(user):
    small = {"BZWHY_HISTORY_SIZE": "1"}
    user.env.update(small)
    user("build", env=BEFORE)
    other = {"LOG": str(DATA / "logs/v7.3.1_runfiles_data/after.compact.zst")}
    for _ in range(3):
        user("build", "--output_groups=other", env={"LOG": "/dev/null"}, status=None)
    user("build", env=AFTER)
    assert "-march" in user.cause()["title"]
    assert "@5 was pruned" in user.bzwhy("@5", status=2).stderr
    user("build", env=other)
    assert "pruned" not in user.bzwhy().stderr
    assert len(user.runs()) == 6
    names = sorted(path.name.split("-")[0] for path in user.directory.glob("*-*"))
    assert names == ["baseline", "baseline", "run", "version"]


def test_an_older_build_reads_only_its_baselines_and_says_when_they_are_gone(user):
    for log in [BEFORE, BEFORE, BEFORE, AFTER, AFTER]:
        user("build", env=log)
        user.runs()
    (user.directory / "run-1").write_text("never read")
    assert "-march" in user.cause("@2")["title"]

    kept = ["run-4", "run-5", "run-5", "baseline-5", "baseline-5"]
    room = sum((user.directory / name).stat().st_size for name in kept) + 2000
    user.env["BZWHY_HISTORY_SIZE"] = str(room)
    user("build", env=AFTER)
    assert "earlier builds were pruned" in user.bzwhy("@3").stderr


def test_damage_is_reported_and_recording_goes_on(user):
    user("build", env=BEFORE)
    user("build", env=AFTER)
    user.runs()
    for baseline in user.directory.glob("baseline-*"):
        baseline.write_bytes(baseline.read_bytes()[:-9])
    assert "is damaged" in user.bzwhy(status=2).stderr
    user("build", env={"LOG": __file__})
    assert "unreadable" in user.runs()[0]["gap"]
    user("build", env=BEFORE)
    user("build", env=AFTER)
    assert "-march" in user.cause()["title"]
    assert "there is no @9" in user.bzwhy("@9", status=2).stderr


def test_elsewhere_it_takes_the_latest_project(user, tmp_path):
    user("build", env=BEFORE)
    (user.workspace / "sub").mkdir()
    assert "no build is recorded here" not in user.bzwhy(cwd=user.workspace / "sub").stderr
    assert f"using those of {user.workspace}" in user.bzwhy(cwd=tmp_path).stderr
    (user.workspace / "sub/MODULE.bazel").touch()
    assert "bzwhy init" in user.bzwhy(cwd=user.workspace / "sub", status=2).stderr


@pytest.mark.parametrize("sample", sorted((DATA / "history").iterdir()), ids=lambda path: path.name)
def test_every_stored_format_opens_whole(bzwhy, sample):
    """Each sample has two builds in its index and a third in its queue. None may ever change."""
    shutil.copytree(sample, bzwhy.home / ".local/state/bzwhy/history/sample")
    runs = bzwhy.json("history", cwd=bzwhy.home)["runs"]
    assert [(each["command"], each["reran"]) for each in runs] == [
        ("test //...", 29), ("build --copt=-march=ivybridge //...", 13), ("build //...", 29)]
    assert runs[1]["facts"]["bazel_version"] == "7.7.1"
    assert runs[1]["causes"][0]["title"] == "Compiler flag added: -march=ivybridge"

    logs = bzwhy.json(BEFORE["LOG"], AFTER["LOG"])
    for operands in [["@2"], ["@3", "@2"]]:
        report = bzwhy.json(*operands, cwd=bzwhy.home)
        assert report["summary"] == logs["summary"]
        assert report["causes"][0]["changes"] == logs["causes"][0]["changes"]
        assert report["causes"][0]["fix"]["bazelrc"] == ["build --copt=-march=ivybridge"]
    assert "Compiler flag removed: -march=ivybridge" in bzwhy.text(cwd=bzwhy.home)


def test_hostile_text_stays_text(user):
    user("build", "//a\x1b[2J\udcff", env=BEFORE)
    assert "\x1b" not in user.bzwhy("history").stdout + user.bzwhy().stderr
    assert user.runs()[0]["command"] == "build '//a\x1b[2J\ufffd'"


def test_init_keeps_an_existing_wrapper_and_can_be_undone(user):
    hook = user.workspace / "tools/bazel"
    write_script(hook, 'echo "own wrapper in ${0%/*}"; exec "$BAZEL_REAL" "$@"')
    original = hook.read_text()
    said = user.bzwhy("init").stdout
    assert "bazel.wrapped" in said and f"{user.bazel.launcher} does not run tools/bazel" in said
    assert "already in place" in user.bzwhy("init").stdout
    assert str(BZWHY.parent) not in hook.read_text()

    def through_hook(**env):
        env = {**user.env, **BEFORE, "BAZEL_REAL": str(user.bazel.launcher), **env}
        return run([hook, "build", "a b"], env, cwd=user.workspace).stdout

    recorded = through_hook(PATH="/usr/bin:/bin")
    assert f"own wrapper in {hook.parent}\nbuild --execution_log" in recorded
    assert len(user.runs()) == 1
    teammate = through_hook(PATH="/usr/bin:/bin", XDG_STATE_HOME="/nowhere")
    assert teammate == f"own wrapper in {hook.parent}\nbuild a b\n"

    user.bzwhy("init", "--undo")
    assert [path.read_text() for path in hook.parent.iterdir()] == [original]
    assert "Nothing to undo" in user.bzwhy("init", "--undo").stdout and hook.exists()


def test_init_leaves_nothing_behind_and_overwrites_nothing(user, tmp_path):
    user.bzwhy("init")
    user.bzwhy("init", "--undo")
    assert [path.name for path in user.workspace.iterdir()] == ["MODULE.bazel"]
    (user.workspace / "tools/bazel").mkdir(parents=True)
    assert "cannot be wrapped" in user.bzwhy("init", status=2).stderr
    assert "not a Bazel workspace" in user.bzwhy("init", cwd=tmp_path, status=2).stderr


def test_the_hook_hides_no_bazel_when_tools_is_on_path(user):
    user.bzwhy("init")
    env = {**user.env, "PATH": f"{user.workspace}/tools:{user.env['PATH']}"}
    assert run(["bazel", "info"], env, cwd=user.workspace).stdout == "info\n"
    assert "--execution_log" in user("build", env=env).stdout
