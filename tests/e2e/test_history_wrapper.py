"""The recorder around a stand-in for Bazel: processes, signals, failures and the stored files."""

import fcntl
import os
import shutil
import signal
import stat
import subprocess
import termios
from pathlib import Path

import pytest
from harness import DATA, is_running, run, wait_until
from recording import Recorded
from stand_in import AFTER, BEFORE, FLAT, StandIn


@pytest.fixture
def user(tmp_path):
    return Recorded(StandIn(tmp_path))


def interrupt_each_way(build):
    for send in [os.killpg, os.kill, os.killpg]:
        send(build.pid, signal.SIGINT)
        assert build.stdout.readline() == "interrupt\n"
        wait_until(lambda: "ShdPnd:\t" + "0" * 16 in Path(f"/proc/{build.pid}/status").read_text())
    build.terminate()
    assert build.communicate()[0] == "" and build.returncode == 8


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
def test_the_program_of_run_gets_our_signals_and_is_explained_while_it_runs(user, version, log):
    user.bazel.version.write_text(version)
    program = user.start("run", "//app", "--", "--password", "hunter2hunter2",
                         env={**log, "COUNT": "1"})
    program.stdout.readline()
    assert program.stdout.readline() == "ready\n"
    wait_until(lambda: user.bzwhy(status=None).returncode == 0)
    assert user.runs()[0]["command"] == "run //app"
    interrupt_each_way(program)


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
    interrupt_each_way(build)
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


def test_our_option_moves_no_argument_and_splits_no_option(user):
    for before, after in [("build //a", ""), ("run //a", "-- x"), ("test //a", "--test_arg -- //b"),
                          ("build --copt=-a", "-k -- -//b")]:
        words = user(*before.split(), *after.split(), env=BEFORE).stdout.split()
        assert "execution_log" in words.pop(len(before.split()))
        assert words == before.split() + after.split()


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
    assert [each for each in runs if not (each["reran"] and each["causes"])] == []


def test_a_short_build_does_not_cut_off_the_reading_of_an_earlier_log(user):
    user("build", env=BEFORE)
    name = user.directory.name
    user.start_history()
    shutil.copytree(DATA / "history/3", Path(user.env["XDG_STATE_HOME"], "bzwhy/history", name))
    (queued,) = user.directory.glob("queue/*.log")
    log = queued.read_bytes()
    queued.unlink()
    os.mkfifo(queued)

    short = user.start("build", env={**AFTER, "THEN": "cat"})
    with short, queued.open("wb", buffering=0) as pipe:
        pipe.write(log[:100])
        wait_until(lambda: fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)) == bytes(4))
        short.stdin.close()
        short.wait()
        pipe.write(log[100:])
    assert [each["reran"] for each in user.runs()] == [13, 29, 13, 29]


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
    assert names == ["baseline", "baseline", "repositories", "run", "version"]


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
        assert {**report["summary"], "wall_seconds": None} == logs["summary"]
        assert report["causes"][0]["changes"] == logs["causes"][0]["changes"]
        assert "one-off" in report["causes"][0]["fix"]["text"]
    assert "Compiler flag removed: -march=ivybridge" in bzwhy.text(cwd=bzwhy.home)


def test_hostile_text_stays_text(user):
    user("build", "//a\x1b[2J\udcff", env=BEFORE)
    assert "\x1b" not in user.bzwhy("history").stdout + user.bzwhy().stderr
    assert user.runs()[0]["command"] == "build '//a\x1b[2J\ufffd'"
