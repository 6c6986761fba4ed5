"""A workspace whose `bazel` is stand_in_bazel.py, and logs for that to write."""

import sys
from pathlib import Path

from harness import DATA, clean_env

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
