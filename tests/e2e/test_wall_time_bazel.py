"""Time that real Bazel spends outside actions is explained, and each fix works."""

import http.server
import os
import signal
import threading
import time
from pathlib import Path

import pytest
from harness import is_running, wait_until
from recording import Recorded, words_of

pytestmark = pytest.mark.bazel

REPOSITORY = """
def _fetch(context):
    context.execute(["sleep", "1.2"])
    context.file("BUILD", "exports_files(['data'])")
    context.file("data", "same")

slow = repository_rule(_fetch, environ = ["SLOW"])
"""

# Free of toolchains, whose analysis is most of a cold build.
BUILD = """
load(":rules.bzl", "step")

step(name = "quick", srcs = ["@slow//:data"])
step(name = "first", script = "head -c 100000 /dev/zero", srcs = ["input"])
step(name = "second", srcs = [":first"])
step(name = "held", script = "touch $STARTED; sleep 2")
step(name = "a", script = "sleep 0.6")
step(name = "b", script = "sleep 0.6", srcs = [":a"])
[step(name = "side%d" % n, script = "sleep 0.4") for n in range(4)]
"""

RULES = """
def _step(context):
    out = context.actions.declare_file(context.label.name + ".out")
    context.actions.run_shell(
        inputs = context.files.srcs,
        outputs = [out],
        command = "(%s; echo '#!/bin/sh') >%s" % (context.attr.script, out.path),
        use_default_shell_env = True,
        execution_requirements = {"no-sandbox": "1"},
    )
    return DefaultInfo(files = depset([out]), executable = out)

step = rule(
    _step,
    attrs = {"srcs": attr.label_list(allow_files = True), "script": attr.string(default = ":")},
    executable = True,
)
"""


class User(Recorded):
    def __init__(self, bazel):
        super().__init__(bazel)
        package = self.workspace / "wall"
        package.mkdir()
        (package / "slow.bzl").write_text(REPOSITORY)
        (package / "rules.bzl").write_text(RULES)
        (package / "BUILD").write_text(BUILD.replace("$STARTED", str(package / "started")))
        (package / "input").write_text("1")
        if bazel.major >= 8:
            self.append("MODULE.bazel", 'slow = use_repo_rule("//wall:slow.bzl", "slow")')
        else:
            self.append("WORKSPACE", 'load("//wall:slow.bzl", "slow")')
        self.append("MODULE.bazel" if bazel.major >= 8 else "WORKSPACE", 'slow(name = "slow")')

    def explain(self, *args, **options):
        """Runs a command. Its report must agree with the stopwatch, and with the output base's."""
        start = time.monotonic()
        self(*args, **options)
        took = time.monotonic() - start
        recorded = self.json()
        bare = self.json(env={"XDG_STATE_HOME": str(self.state / "empty")})
        for report in recorded, bare:
            assert report["runs"][-1]["name"] == "@1"
            summary = report["summary"]
            assert summary["wall_seconds"] == pytest.approx(took, rel=0.1, abs=1)
            assert sum(summary["phase_seconds"].values()) == pytest.approx(summary["wall_seconds"])
            walls = [cause["wall_seconds"] for cause in report["causes"]]
            assert walls == sorted(walls, reverse=True)
        if not recorded["summary"]["reran"]:
            assert headlines(bare) == headlines(recorded)
        return recorded

    def only_cause(self, kind, *args, **options):
        causes = self.explain(*args, **options)["causes"]
        assert [cause["kind"] for cause in causes] == [kind]
        return causes[0]

    def loses_nothing(self, *args, **options):
        self(*args, **options)
        return self.json("@1")["causes"] == []

    def server_pid(self):
        base = Path(self.runs()[0]["facts"]["output_base"])
        return int((base / "server/server.pid.txt").read_text())


def headlines(report):
    return [(cause["kind"], cause["subject"]) for cause in report["causes"]]


@pytest.mark.parametrize("version", ["0.24.1", "6.5.0", "7.7.1", "9.0.0"])
def test_builds_that_run_nothing_and_lose_time(bazel, version):
    user = User(bazel(version))
    user("build", "//wall:quick")
    assert user.cause()["kind"] == "no_baseline"

    user.append(".bazelrc", "run --define=mode=run")
    cause = user.only_cause("analysis", "run", "//wall:quick")
    assert cause["subject"] == "--define=mode=run" and cause["spawns"] == 0
    assert "`run` line of .bazelrc" in words_of(cause)
    user.bazel.edit(".bazelrc", "run --define=mode=run", cause["fix"]["bazelrc"][0])
    assert user.loses_nothing("build", "//wall:quick")
    assert user.cause()["title"] == cause["title"]

    if version != "0.24.1":  # it writes no profile
        user.env["SLOW"] = "1"
        cause = user.only_cause("repository", "build", "//wall:quick")
        assert "slow" in cause["title"] and cause["wall_seconds"] >= 1

    report = user.explain("--host_jvm_args=-Xss4m", "build", "//wall:quick")
    cause = report["causes"][0]
    assert (cause["kind"], cause["subject"]) == ("server", "--host_jvm_args=-Xss4m")
    assert cause["wall_seconds"] > 0.8 * report["summary"]["wall_seconds"]
    user.append(".bazelrc", *cause["fix"]["bazelrc"])
    assert user.loses_nothing("build", "//wall:quick")


def test_why_there_was_no_server(bazel):
    user = User(bazel("7.7.1"))
    user("--max_idle_secs=3", "build", "//wall:first")
    pid = user.server_pid()
    wait_until(lambda: not is_running(pid))
    cause = user.only_cause("server", "build", "//wall:first")
    assert cause["subject"] == "--max_idle_secs" and "3.0s" in words_of(cause)

    pid = user.server_pid()
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not is_running(pid))
    assert user.only_cause("server", "build", "//wall:first")["subject"] == "crash"

    user.unrecorded("shutdown")
    assert user.only_cause("server", "build", "//wall:first")["subject"] == "bazel shutdown"


def test_the_lock_the_limit_and_one_cause_for_an_option(bazel):
    user = User(bazel("8.7.0"))
    user("build", "//wall:first")
    holder = user.start("build", "//wall:held")
    wait_until((user.workspace / "wall/started").exists)
    user("build", "//wall:first")
    holder.communicate()
    (waiter,) = [n for n, run in enumerate(user.runs()[:2]) if not run["reran"]]
    cause = user.cause(f"@{waiter + 1}")
    assert (cause["kind"], cause["subject"]) == ("server", "lock") and cause["wall_seconds"] > 0.8

    assert user.explain("build", "//wall:b")["summary"]["limit"] == "chain"
    sides = [f"//wall:side{n}" for n in range(4)]
    assert user.explain("build", "--jobs=1", *sides)["summary"]["limit"] == "cores"

    cause = user.only_cause("env", "build", "//wall:first", "--action_env=MODE=1")
    assert cause["phase_seconds"]["analysis"] > 0 and cause["phase_seconds"]["actions"] > 0
    assert "also dropped the analysis cache" in words_of(cause)


class SlowCache(http.server.BaseHTTPRequestHandler):
    """Takes its time over large files."""

    def do_PUT(self):
        self.server.objects[self.path] = self.rfile.read(int(self.headers["Content-Length"]))
        self.reply(200, b"")

    def do_GET(self):
        body = self.server.objects.get(self.path)
        time.sleep(2.2 if body and len(body) > 50000 else 0)
        self.reply(404 if body is None else 200, body or b"")

    def reply(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def slow_cache():
    handler = type("Handler", (SlowCache,), {"protocol_version": "HTTP/1.1"})
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.objects = {}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_slow_downloads(bazel, slow_cache):
    user = User(bazel("6.5.0"))
    user.append(".bazelrc", f"build --remote_cache={slow_cache}")
    user("build", "//wall:second")
    user("clean")
    causes = user.explain("build", "//wall:second")["causes"]
    (cause,) = [each for each in causes if each["kind"] == "download"]
    assert cause["wall_seconds"] > 2 and "first.out" in words_of(cause)

    user.append(".bazelrc", *cause["fix"]["bazelrc"])
    user("clean")
    user("build", "//wall:second")
    assert user.json("@1")["summary"]["phase_seconds"]["downloads"] < 2
    assert (user.workspace / "bazel-bin/wall/second.out").exists()


def test_results_that_outlive_their_ttl(bazel, slow_cache):
    user = User(bazel("7.7.1"))
    user.append(".bazelrc", f"build --remote_cache={slow_cache} --experimental_remote_cache_ttl=1s")
    user("build", "//wall:second")
    user("clean")
    user("build", "//wall:second")
    time.sleep(2)
    user("build", "//wall:second")
    cause = user.cause("@1")
    assert (cause["kind"], cause["subject"]) == ("download", "--experimental_remote_cache_ttl")

    user.append(".bazelrc", cause["fix"]["text"].split("`")[1])
    time.sleep(1)
    user("build", "//wall:second")
    time.sleep(2)
    user("build", "//wall:second")
    assert user.runs()[0]["cache_hits"] == 0
