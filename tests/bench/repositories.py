"""Times the recorder with no repository, and with a thousand markers in the output base.

A script stands in for Bazel.

usage: BZWHY=build/bzwhy repositories.py
"""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import BZWHY

ROUNDS = 30
REPOSITORIES = 1000
MOST_ADDED_MILLIS = 5


def prepare(root: Path, repositories: int) -> Path:
    (root / "ws").mkdir(parents=True)
    (root / "ws/MODULE.bazel").write_text(
        "".join(f'bazel_dep(name = "m{i}", version = "1.0")\n' for i in range(repositories // 5)))
    (root / "bazel").write_text('#!/bin/sh\n[ "$1" != --version ] || echo bazel 7.7.1\n')
    (root / "bazel").chmod(0o755)
    for i in range(repositories):
        (root / f"base/external/m{i}~").mkdir(parents=True)
        (root / f"base/external/@m{i}~.marker").write_text(
            f"{i:064x}\nENV:PATH /usr/bin\nFILE:@@//m{i}.lock {i:064x}\n")
    return root


def measure(root: Path) -> float:
    """The milliseconds that the user waits. `history` then lets the recorder finish."""
    env = {"HOME": str(root), "USER": "dev", "PATH": f"{root}:/usr/bin:/bin"}
    start = time.perf_counter()
    subprocess.run([BZWHY, "bazel", f"--output_base={root}/base", "build"], env=env,
                   cwd=root / "ws", capture_output=True, check=True)
    waited = time.perf_counter() - start
    subprocess.run([BZWHY, "history"], env=env, cwd=root / "ws", capture_output=True, check=True)
    return waited * 1000


def main() -> int:
    with tempfile.TemporaryDirectory() as directory:
        roots = [prepare(Path(directory, str(count)), count) for count in [0, REPOSITORIES]]
        rounds = [[measure(root) for root in roots] for _ in range(ROUNDS)]
    plain = statistics.median(none for none, _ in rounds)
    added = statistics.median(many - none for none, many in rounds)
    print(f"a recorded command takes {plain:.1f} ms, and {added:+.1f} ms with {REPOSITORIES} "
          "repositories")
    return int(added > MOST_ADDED_MILLIS)


if __name__ == "__main__":
    sys.exit(main())
