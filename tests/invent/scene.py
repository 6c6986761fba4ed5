"""A user's machine: a workspace, a shell and one Bazel server, which can be put in any state."""

import json
import os
import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from change import Place, Project, State
from harness import BZWHY, DATA, run

Json = dict[str, Any]

# The second line lets tests run here whatever --platforms says, as they did before Bazel 9.
FOR_MODULES = """common --registry=file://%workspace%/registry
build --no@bazel_tools//tools/test:incompatible_use_default_test_toolchain"""


@dataclass
class Built:
    """What one run of Bazel left, besides its log."""

    console: str
    green: bool
    # The lines that the program prints and the generated files hold, if this build made them.
    results: list[str] = field(default_factory=list)


def read_templates(name: str) -> dict[str, str]:
    parts = re.split(r"^-- (.*) --\n", (DATA / f"invented/{name}.txt").read_text(), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


class Scene:
    def __init__(self, root: Path, version: str, project: Project) -> None:
        remove(root)
        self.root, self.home, self.workspace = root, root / "home", root / "ws"
        self.project = project
        self.catalogue = {each.name: each for each in project.changes}
        self.templates = read_templates(project.name)
        self.bazel = project.open(version, self.home, self.workspace)
        self.log = root / "log"
        modules = self.bazel.major >= 9
        self.constants = {
            "for_modules": FOR_MODULES if modules else "",
            "host": "@platforms//host" if modules else "@local_config_platform//:host",
            "static": "" if modules else "linkstatic = True",
            **{path: (self.workspace / path).read_text() for path, text in self.templates.items()
               if "{{%s}}" % path in text},
        }
        self.written: set[Path] = set()

    def values(self, state: State, place: Place) -> list[str]:
        return [value for name, value in state.items()
                if value and self.catalogue[name].place is place]

    def fill(self, template: str, state: State) -> str:
        values = {**self.constants, **state}
        return re.sub(r"\{\{([\w./]+)\}\}", lambda slot: values[slot[1]], template)

    def files(self, state: State) -> dict[Path, str]:
        paths = {self.fill(path, state): text for path, text in self.templates.items()}
        return {self.home / path[2:] if path[:2] == "~/" else self.workspace / path:
                self.fill(text, state) for path, text in paths.items() if path[-1] != "/"}

    def files_of(self, name: str) -> list[str]:
        """The files that a change is written into."""
        return [path for path, text in self.templates.items() if "{{%s}}" % name in text]

    def write(self, state: State, fix: str = "") -> None:
        """Touches only the files that differ. A fix goes at the end of .bazelrc."""
        files = self.files(state)
        files[self.workspace / ".bazelrc"] += fix
        for path in self.written - set(files):
            path.unlink(missing_ok=True)
        for path, text in files.items():
            if not path.exists() or path.read_text() != text:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text)
                path.chmod(0o755 if text.startswith("#!") else 0o644)
        self.written = set(files)

    def shell(self, state: State, history: str = "history") -> dict[str, str]:
        env = {**self.bazel.env, "XDG_STATE_HOME": str(self.root / history),
               "BZWHY_WARN_AFTER": "0"}
        env["PATH"] = f"{self.bazel.launcher.parent}:{env['PATH']}"
        for setting in self.values(state, Place.SHELL):
            name, value = setting.replace("~", str(self.home)).split("=", 1)
            env[name] = f"{value}:{env[name]}" if name == "PATH" else value
        return env

    def arguments(self, state: State) -> list[str]:
        command, *targets = state["command"].split()
        if state.get("coverage") and command == "test":
            command = "coverage"
        return [command, *shlex.split(" ".join(self.values(state, Place.TYPED))), *targets]

    def bzwhy(self, state: State, *args: str | Path,
              history: str = "history") -> "subprocess.CompletedProcess[str]":
        return run([BZWHY, *args], self.shell(state, history), status=None, cwd=self.workspace)

    def ask(self, state: State, *args: str | Path, history: str = "history") -> Json:
        """bzwhy's answer as JSON, or {"error": what it said}."""
        done = self.bzwhy(state, *args, "--format=json", history=history)
        failure = {"error": f"exit {done.returncode}: {done.stderr}"}
        answer: Json = failure if done.returncode else json.loads(done.stdout)
        return answer

    def happen(self, state: State, event: str) -> None:
        """Bazel's commands go through the recorder, like every other."""
        command = re.sub("^bazel ", f"{shlex.quote(str(BZWHY))} bazel ", event)
        run(["sh", "-c", command], self.shell(state), cwd=self.workspace)
        self.settle(state)

    def settle(self, state: State) -> None:
        """Waits until the recorder has taken in all commands."""
        self.ask(state, "history")

    def build(self, state: State, recorded: bool = True) -> Built:
        command, *rest = self.arguments(state)
        self.log.unlink(missing_ok=True)
        program = [str(BZWHY), "bazel"] if recorded else [str(self.bazel.launcher)]
        done = run([*program, command, self.bazel.log_flag(self.log), *rest], self.shell(state),
                   status=None, cwd=self.workspace)
        built = Built(done.stderr, done.returncode == 0)
        if built.green and command == "run":
            built.results = done.stdout.splitlines()
        elif built.green and state["command"].split()[1] == "//...":
            built.results = self.results()
        return built

    def results(self) -> list[str]:
        outputs = self.workspace / "bazel-bin"
        # A program that was built for coverage writes its counts where GCOV_PREFIX says.
        env = {**self.bazel.env, "GCOV_PREFIX": str(self.root / "counts")}
        printed = run([outputs / self.project.program], env, cwd=self.root).stdout
        generated = [(outputs / path).read_text() for path in self.project.generated]
        return "".join([printed, *generated]).splitlines()

    def forget(self) -> None:
        """Leaves no record of earlier commands, but the server running: a restart takes long."""
        remove(self.root / "history")
        for link in self.home.glob(".cache/bazel/*/*/java.log"):
            current = link.resolve()
            for log in link.parent.glob("java.log.*"):
                text = log.read_bytes()
                start = text.rfind(b"\n", 0, text.find(b"executeCommand")) + 1
                if log.suffix == current.suffix and b"logVersionInfo" in text[:start]:
                    os.truncate(log, start)
                elif log == current:
                    os.truncate(log, 0)
                else:
                    log.unlink()

    def save(self, to: Path) -> None:
        """The POSIX format keeps modification times whole."""
        run(["tar", "--format=posix", "--exclude=sandbox", "-cf", to, "-C", self.root, "."],
            self.bazel.env)

    def restore(self, saved: Path, state: State) -> None:
        """Paths are part of the evidence, so it goes back to where it was made."""
        remove(self.root)
        self.root.mkdir()
        run(["tar", "-xf", saved, "-C", self.root], self.bazel.env)
        self.written = set(self.files(state))


def remove(directory: Path) -> None:
    """Bazel leaves directories that cannot be written to."""
    if directory.exists():
        subprocess.run(["chmod", "-R", "u+w", directory], check=True)
        shutil.rmtree(directory)
