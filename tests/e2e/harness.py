"""Runs bzwhy and real Bazel as a user would, in a home directory of their own."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any, Callable, Iterable

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT / "tests/data"
SHARED = ROOT.parent / "shared"
BZWHY = Path(os.environ.get("BZWHY", ROOT / "build/bzwhy")).resolve()
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
BAZEL_ROOT = Path(os.environ.get("BZWHY_BAZEL_ROOT", CACHE / "bzwhy-dev/bazel"))

Env = dict[str, str]
Done = subprocess.CompletedProcess[str]


def wait_until(condition: Callable[[], Any], what: str = "it happens", seconds: int = 120) -> Any:
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting until {what}"
        time.sleep(0.01)
    return value


def require(present: object, what: str) -> None:
    """Skips a test that lacks a program, except in CI, which installs them all."""
    if not present and os.environ.get("CI"):
        pytest.fail(f"needs {what}")
    if not present:
        pytest.skip(f"needs {what}")


def clean_env(home: Path) -> Env:
    home.mkdir(parents=True, exist_ok=True)
    sanitizers = {name: value for name, value in os.environ.items() if "SAN_OPTIONS" in name}
    return {"HOME": str(home), "USER": "dev", "PATH": "/usr/bin:/bin", **sanitizers}


def run(command: Iterable[object], env: Env, status: int | None = 0, timeout: float = 600,
        **options: Any) -> Done:
    """Returns the finished process. `status` is the exit status to insist on, or None."""
    done = subprocess.run(
        list(map(str, command)), env=env, capture_output=True, timeout=timeout,
        encoding="utf-8", errors="surrogateescape", **options,
    )
    assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}{done.stderr}"
    return done


def git(folder: Path, env: Env, *args: object) -> str:
    identity = ["-c", "user.name=dev", "-c", "user.email=dev@localhost"]
    return run(["git", *identity, *args], env, cwd=folder).stdout.strip()


def append(path: Path, *lines: str) -> None:
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        file.writelines(line + "\n" for line in lines)


def is_running(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Bzwhy:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.env = clean_env(home)

    def run(self, *args: object, env: Env | None = None, **options: Any) -> Done:
        return run([BZWHY, *args], {**self.env, **(env or {})}, **options)

    def text(self, *args: object, **options: Any) -> str:
        return self.run(*args, **options).stdout

    def json(self, *args: object, **options: Any) -> Any:
        return json.loads(self.text(*args, "--format=json", **options))

    def error(self, *args: object, **options: Any) -> str:
        """The one line that a refused command prints."""
        done = self.run(*args, status=2, **options)
        assert done.stdout == "" and len(done.stderr.splitlines()) == 1, done
        return done.stderr


class Bazel:
    """One Bazel release, offline. `launcher` is a script that starts it, as `bazel` on a PATH."""

    def __init__(self, version: str, home: Path, workspace: Path) -> None:
        self.version = version
        self.prefix = BAZEL_ROOT / version
        require((self.prefix / "installed").exists(), f"tests/install-bazel {version}")
        self.env = clean_env(home)
        self.workspace = workspace
        shutil.copytree(DATA / "workspace", workspace, symlinks=True)
        self.major = int(version.split(".")[0])
        self.rc = workspace / f"rc/bazel{min(self.major, 8)}.rc"
        if self.major == 0:
            self.rc.write_text(run(["sh", "rc/bazel0-stubs.sh"], self.env, cwd=workspace).stdout)
        (workspace / ".bazelrc").write_text(f"import %workspace%/rc/{self.rc.name}\n")

        # Unpacking Bazel takes seconds, so all tests share one unpacked copy. A JVM that stops at
        # its first compiler tier starts sooner, and leaves the cores to the build.
        startup = f"--install_base='{self.prefix}/install' --host_jvm_args=-XX:TieredStopAtLevel=1"
        # Bazel takes the ~ in an option from the JVM, which ignores HOME.
        startup += f" --host_jvm_args=-Duser.home='{home}'"
        if self.major > 0:
            startup += f" --server_javabase='{self.prefix}/lib/jvm'"
        self.launcher = workspace.with_name(workspace.name + "-bin") / "bazel"
        self.launcher.parent.mkdir()
        self.launcher.write_text(
            f"#!/bin/sh\nexec '{self.prefix}/bin/bazel-real' {startup} --max_idle_secs=300 \"$@\"\n"
        )
        self.launcher.chmod(0o755)

    def run(self, *args: object, env: Env | None = None, **options: Any) -> Done:
        env = {**self.env, **(env or {})}
        return run([self.launcher, *args], env, cwd=self.workspace, **options)

    def log_flag(self, path: Path) -> str:
        """Asks for the best execution log that this release writes."""
        if self.major >= 7:
            return f"--execution_log_compact_file={path}"
        return f"--experimental_execution_log_file={path}"

    def edit(self, name: str, old: str, new: str) -> None:
        path = self.workspace / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def close(self) -> None:
        self.run("shutdown", status=None)
