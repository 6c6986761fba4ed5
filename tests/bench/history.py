"""Times plain `bzwhy` on a long history of large builds, beside `bzwhy` on two of their logs.

usage: BZWHY=build/bzwhy history.py [RUNS [DIRECTORY]]

Recording 500 runs takes some minutes. A DIRECTORY keeps them for the next time.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from large_logs import large_log
from measure import BZWHY, medians

TARGET_RATIO = 2
# Stands in for Bazel: it copies $LOG to where it is asked for a compact log.
LAUNCHER = """#!/bin/sh
[ "$1" != --version ] || exec echo bazel 7.7.1
for word; do
  case $word in *_compact_file=*) exec cp "$LOG" "${word##*=}" ;; esac
done
"""
BUILDS: list[tuple[str, list[str]]] = [
    ("header", []), ("base", []), ("copt", ["--copt=-DBIG_ENABLE_TRACING=1"])]


class Project:
    def __init__(self, root: Path) -> None:
        root.mkdir(exist_ok=True)
        (root / "MODULE.bazel").touch()
        (root / ".bazelrc").write_text(f"startup --output_base={root}/base\n")
        (root / "base/execroot/_main/bazel-out").mkdir(parents=True, exist_ok=True)
        launcher = root / "bazel"
        launcher.write_text(LAUNCHER)
        launcher.chmod(0o755)
        self.root = root
        self.env = {"HOME": str(root), "PATH": "/usr/bin:/bin", "BZWHY_BAZEL": str(launcher)}

    def run(self, *args: str, log: str = "") -> bytes:
        env = {**self.env, "LOG": str(log and large_log(log))}
        return subprocess.run([BZWHY, *args], env=env, cwd=self.root, capture_output=True).stdout

    def record_up_to(self, count: int) -> None:
        """Ends on base and copt. Listing the history waits for each run to be settled."""
        listing = self.run("history", "--format=json")
        for left in range(count - len(json.loads(listing)["runs"]) if listing else count, 0, -1):
            log, options = BUILDS[-left % len(BUILDS)]
            self.run("bazel", "build", *options, "//...", log=log)
            self.run("history")


def measure(runs: int, root: Path) -> int:
    project = Project(root)
    project.record_up_to(runs)
    assert b"BIG_ENABLE_TRACING" in project.run()
    os.chdir(root)
    os.environ.clear()
    os.environ.update(project.env)
    logs = [str(large_log("base")), str(large_log("copt"))]
    forms: list[list[str]] = [
        logs, [], ["@3"], ["@2", "@1"], ["history"], ["predict", "build", "//..."]]
    timings = medians([[BZWHY, *args] for args in forms])
    for args, timing in zip(forms, timings):
        name = "two logs" if args is logs else " ".join(["bzwhy", *args])
        print(
            f"{name:28} {timing.seconds * 1000:7.1f} ms {timing.mebibytes:5.0f} MiB"
            f" {timing.seconds / timings[0].seconds:5.2f} x"
        )
    size = sum(path.stat().st_size for path in (root / ".local").rglob("*") if path.is_file())
    print(f"{runs} runs take {size >> 20} MiB; the target for plain bzwhy is {TARGET_RATIO} x")
    return int(timings[1].seconds > TARGET_RATIO * timings[0].seconds)


def main() -> int:
    runs = int(sys.argv[1]) if sys.argv[1:] else 500
    if sys.argv[2:]:
        return measure(runs, Path(sys.argv[2]).resolve())
    with tempfile.TemporaryDirectory() as root:
        return measure(runs, Path(root))


if __name__ == "__main__":
    sys.exit(main())
