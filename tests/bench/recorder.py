"""Times no-op builds of real Bazel with and without the recorder, taking turns.

usage: BZWHY=build/bzwhy recorder.py [BAZEL_VERSION]
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import BZWHY, ROOT, Command

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
BAZEL_ROOT = Path(os.environ.get("BZWHY_BAZEL_ROOT", CACHE / "bzwhy-dev/bazel"))
ROUNDS = 30
TARGET_MILLIS = 30


def prepare(root: Path, version: str) -> str:
    """Makes the sample workspace, with 5,000 more targets. Returns an offline Bazel for it."""
    prefix = BAZEL_ROOT / version
    shutil.copytree(ROOT / "tests/data/workspace", root / "ws", symlinks=True)
    rc = f"rc/bazel{min(int(version.split('.')[0]), 8)}.rc"
    (root / "ws/.bazelrc").write_text(f"import %workspace%/{rc}\n")
    (root / "ws/many").mkdir()
    (root / "ws/many/BUILD").write_text(
        '[filegroup(name = "t%d" % i, srcs = ["BUILD"]) for i in range(5000)]\n'
    )
    launcher = root / "bazel"
    launcher.write_text(
        f"#!/bin/sh\nexec '{prefix}/bin/bazel-real' --install_base='{prefix}/install' "
        f"--server_javabase='{prefix}/lib/jvm' \"$@\"\n"
    )
    launcher.chmod(0o755)
    return str(launcher)


def millis(command: Command, root: Path) -> float:
    env = {"HOME": str(root), "USER": "dev", "PATH": f"{root}:/usr/bin:/bin"}
    start = time.perf_counter()
    subprocess.run(command, env=env, cwd=root / "ws", capture_output=True, check=True)
    return (time.perf_counter() - start) * 1000


def main() -> int:
    version = sys.argv[1] if sys.argv[1:] else "7.7.1"
    worst = 0.0
    with tempfile.TemporaryDirectory() as directory:
        root = Path(directory)
        bazel = prepare(root, version)
        try:
            for args in [["build", "//app"], ["run", "//app"], ["build", "//many:all"]]:
                pairs = [
                    (millis([BZWHY, "bazel", *args], root), millis([bazel, *args], root))
                    for _ in range(ROUNDS + 5)
                ][5:]
                plain = statistics.median(pair[1] for pair in pairs)
                added = statistics.median(pair[0] - pair[1] for pair in pairs)
                worst = max(worst, added)
                name = " ".join(args)
                print(f"Bazel {version} {name:18} {plain:4.0f} ms, {added:+.1f} ms recorded")
        finally:
            millis([bazel, "shutdown"], root)
    return int(worst > TARGET_MILLIS)


if __name__ == "__main__":
    sys.exit(main())
