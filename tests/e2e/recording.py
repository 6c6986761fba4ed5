"""A user whose builds go through the recorder."""

import json
import subprocess
from pathlib import Path

from harness import BZWHY, Bazel, append, git, run, wait_until


class Recorded:
    """`bazel` is a harness.Bazel, or anything with its `launcher`, `workspace` and `env`."""

    def __init__(self, bazel):
        self.bazel = bazel
        self.workspace = bazel.workspace
        self.env = {**bazel.env, "PATH": f"{bazel.launcher.parent}:{BZWHY.parent}:/usr/bin:/bin"}
        self.state = bazel.workspace.parent / f"{bazel.workspace.name}-state"
        self.histories = 0
        self.start_history()

    def start_history(self):
        self.histories += 1
        self.env["XDG_STATE_HOME"] = str(self.state / str(self.histories))

    def forget(self):
        """Starts an empty history, and leaves Bazel's server and outputs as they are."""
        self.delete_server_logs()
        self.start_history()

    def delete_server_logs(self):
        """The server goes on writing to the deleted file, so no build is filled in from it."""
        for log in Path(self.env["HOME"]).glob(".cache/bazel/*/*/java.log*"):
            log.unlink()

    @property
    def directory(self):
        (only,) = (self.state / str(self.histories) / "bzwhy/history").iterdir()
        return only

    def bzwhy(self, *args, env=None, cwd=None, **options):
        env = {**self.env, **(env or {})}
        return run([BZWHY, *args], env, cwd=cwd or self.workspace, **options)

    def queued(self):
        return set(self.state.glob(f"{self.histories}/bzwhy/history/*/queue/*.job"))

    def __call__(self, *args, **options):
        earlier = self.queued()
        done = self.bzwhy("bazel", *args, **options)
        # Taking a build in looks at files that a test, unlike a person, can have edited by then.
        if isinstance(self.bazel, Bazel):
            wait_until(lambda: self.queued() <= earlier, "the build is taken in")
        return done

    def unrecorded(self, *args, **options):
        return run([self.bazel.launcher, *args], self.env, cwd=self.workspace, **options)

    def git(self, *args, env=None):
        return git(self.workspace, {**self.env, **(env or {})}, *args)

    def append(self, name, *lines):
        append(self.workspace / name, *lines)

    def start(self, *args, env=None):
        """Starts a recorded command in a process group of its own."""
        return subprocess.Popen(
            [BZWHY, "bazel", *args], env={**self.env, **(env or {})}, cwd=self.workspace,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            encoding="utf-8", start_new_session=True,
        )

    def json(self, *args, **options):
        return json.loads(self.bzwhy(*args, "--format=json", **options).stdout)

    def runs(self):
        """The latest first."""
        return self.json("history")["runs"]

    def reran(self, *args, **options):
        self(*args, **options)
        return self.runs()[0]["reran"]

    def cause(self, *operands, **options):
        """The only cause of the last build. A slow machine adds causes that ran no action."""
        causes = self.json(*operands, **options)["causes"]
        causes = [cause for cause in causes if cause["spawns"]] or causes
        assert len(causes) == 1, causes
        return causes[0]


def words_of(cause):
    """All that a cause says, for looking in."""
    return json.dumps(cause, ensure_ascii=False)
