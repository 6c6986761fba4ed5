"""Commands that pass with plain Bazel pass under the recorder, and leak nothing."""

import os
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import Bazel, require, wait_until
from hazards import add_package, upload_options, uploaded_log_bytes
from recording import Recorded

pytestmark = pytest.mark.bazel
MODERN = ["7.7.1", "9.0.0"]


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    started = {}

    def get(version):
        if version not in started:
            root = tmp_path_factory.mktemp("harmless")
            bazel = started[version] = Bazel(version, root / "home", root / "ws")
            bazel.lock = add_package(bazel.workspace)
            bazel.script = bazel.launcher.read_text()
        return started[version]

    yield get
    for each in started.values():
        each.launcher.write_text(each.script)
        each.close()


@pytest.fixture
def user(servers, version, tmp_path):
    user = Recorded(servers(version))
    user.state = tmp_path / "state"
    user.forget()
    user.bazel.launcher.write_text(user.bazel.script)
    user.bazel.lock.unlink(missing_ok=True)
    for output in user.workspace.glob("bazel-bin/hazard/*.sh"):
        output.unlink()
    return user


def add_rc_to_launcher(user, path, lines):
    path.write_text(lines)
    user.bazel.launcher.write_text(user.bazel.script.replace('"$@"', f'--bazelrc={path} "$@"'))


def check_repeated_once(user, target, why):
    """The first command is repeated, and the next one goes without a log from the start."""
    first = user("run", "--color=yes", target, "--", "36", status=36)
    assert first.stdout == "started\n"
    (note,) = [line for line in first.stderr.splitlines() if "bzwhy: " in line]
    assert why in note
    second = user("build", target).stderr
    assert "bzwhy:" not in second and "ERROR" not in second
    assert [why in each["gap"] for each in user.runs()[:2]] == [True, True]


@pytest.mark.parametrize("version", MODERN)
def test_a_dangling_link_in_a_source_folder(user):
    user.bazel.lock.symlink_to("dev@host.1234")
    assert "again, unrecorded" in user("build", "-k", "//hazard:all").stderr
    user.forget()
    (user.workspace / "bazel-bin/hazard/reads_folder.sh").unlink()
    check_repeated_once(user, "//hazard:reads_folder", f"dangling link {user.bazel.lock}")
    user.bazel.lock.unlink()
    assert user.reran("build", "--action_env=NEW=1", "//hazard:reads_folder") == 1


@pytest.mark.parametrize("version", MODERN)
def test_a_launcher_that_asks_for_a_log_of_another_format(user, tmp_path):
    add_rc_to_launcher(user, tmp_path / "rc", f"build --execution_log_json_file={tmp_path}/own")
    check_repeated_once(user, "//hazard:plain", "log of its own")
    user.bazel.launcher.write_text(user.bazel.script)
    assert user.reran("build", "//hazard:reads_folder") == 1


@pytest.mark.parametrize("version", ["6.5.0", *MODERN])
def test_a_launcher_that_asks_for_the_same_log_gets_it(user, tmp_path):
    own = tmp_path / "own"
    user.bazel.close()  # the next server has a log, which shows that the 2 is the program's
    add_rc_to_launcher(user, tmp_path / "rc", f"common {user.bazel.log_flag(own)}")
    done = user("run", "//hazard:plain", "--", "2", status=2)
    assert done.stdout == "started\n" and "bzwhy:" not in done.stderr
    assert user.json(own, own)["summary"]["spawns"] == 1


@pytest.mark.linux
@pytest.mark.parametrize("version, base", [("0.24.1", "seen"), ("6.5.0", "seen"), ("7.7.1", "seen"),
                                           ("9.0.0", "seen"), ("7.7.1", "unseen")])
def test_a_launcher_that_hides_the_state_folder(user, tmp_path, base):
    require(not subprocess.run(["unshare", "-rm", "true"]).returncode, "mount namespaces")
    user.bazel.close()
    hide = f'mount -t tmpfs none {user.state} && exec "$0" "$@"'
    script = user.bazel.script.replace("exec ", f"exec unshare -rm sh -c '{hide}' ")
    if base == "unseen":
        script = script.replace('300 "$@"', f'300 --output_base={user.state}/base "$@"')
        script = script.replace("--max_idle", "--batch --max_idle")
    user.bazel.launcher.write_text(script)
    try:
        check_repeated_once(user, "//hazard:plain", "cannot reach bzwhy's folder")
    finally:
        user.bazel.close()


@pytest.mark.parametrize("version", ["6.5.0", *MODERN])
def test_other_failures_are_not_repeated(user):
    for status in [2, 36, 37]:
        done = user("run", "//hazard:plain", "--", status, status=status)
        assert done.stdout == "started\n" and "bzwhy:" not in done.stderr
    assert "bzwhy: " not in user("build", "--announce_rc", "--no_such_option", status=2).stderr
    assert user.reran("build", "//hazard:reads_folder") == 1


def drain_of(build):
    children = Path(f"/proc/{build.pid}/task/{build.pid}/children").read_text().split()
    (drain,) = [pid for pid in map(int, children) if os.getsid(pid) == pid]
    return drain


@pytest.mark.linux
@pytest.mark.parametrize("version", ["6.5.0", "7.7.1"])
def test_the_death_of_the_drain(user, version, tmp_path):
    (user.workspace / "waits").mkdir()
    (user.workspace / "waits/BUILD").write_text(
        f'genrule(name = "waits", outs = ["o"], local = True, cmd = "touch {tmp_path}/began $@; '
        f'until [ -e {tmp_path}/go ]; do sleep 0.05; done")')
    build = user.start("build", "//waits")
    try:
        wait_until((tmp_path / "began").exists)
        os.kill(drain_of(build), signal.SIGKILL)
    finally:
        (tmp_path / "go").touch()
    said = build.communicate()[1]
    assert build.returncode == 0 and "ERROR" not in said
    last = user.runs()[0]
    assert "was killed" in last["gap"] if version == "6.5.0" else last["reran"] == 1
    assert user.reran("build", "//hazard:plain") == 1
    shutil.rmtree(user.workspace / "waits")


@pytest.mark.linux
@pytest.mark.parametrize("version", MODERN)
def test_the_log_is_never_uploaded(user, tmp_path):
    events = tmp_path / "events.json"
    with upload_options(events) as options:
        user("build", *options, user.bazel.log_flag(tmp_path / "own"), "//hazard:plain")
        assert uploaded_log_bytes(events) > 0
        add_rc_to_launcher(user, tmp_path / "rc", "build " + " ".join(options))
        for command, value in [("build", 1), ("run", 2)]:
            assert user.reran(command, f"--action_env=NEW={value}", "//hazard:reads_folder") == 1
            assert uploaded_log_bytes(events) == 0


@pytest.mark.parametrize("version", ["6.5.0", *MODERN])
def test_a_users_log_path_is_read_as_bazel_reads_it(user):
    for value, path in enumerate(["own.log", "~/own.log"]):
        assert user.reran("build", user.bazel.log_flag(path), f"--action_env=NEW={value}", ":plain",
                          cwd=user.workspace / "hazard") == 1
