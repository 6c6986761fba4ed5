"""Times bzwhy on a generated profile, beside gzip on the same file.

usage: BZWHY=build/bzwhy profiles.py [ACTIONS]
"""

import gzip
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterator

from measure import BZWHY, row

THREADS = 32
MICROS = 6_000_000
# What Bazel 7 writes for each sandboxed action of a large build, where quick events are merged.
PARTS = [("general information", "subprocess.run"), ("general information", "Action.execute")]


def event(category: str, name: str, start: int, micros: int, thread: int) -> dict[str, Any]:
    return {"cat": category, "name": name, "ph": "X", "ts": start, "dur": micros, "pid": 1,
            "tid": thread}


def events(count: int) -> Iterator[dict[str, Any]]:
    yield {"name": "thread_name", "ph": "M", "pid": 1, "tid": 0, "args": {"name": "Critical Path"}}
    yield event("build phase marker", "Launch Blaze", -20_000, 20_000, 1)
    for n in range(10_000):
        yield event("package creation", f"project/area{n % 40}/part{n}", n * 100, 90, 2)
    for n in range(count):
        start, thread = 1_000_000 + n // THREADS * MICROS + n % THREADS * 997, 10 + n % THREADS
        yield event("", "merged 14 events", start, 9_000, thread)
        for category, name in PARTS:
            yield event(category, name, start + 10_000, MICROS - 50_000, thread)
        name = f"Compiling project/area{n % 40}/part{n // 8}/operation_{n % 8}.cc"
        action = event("action processing", name, start, MICROS - 35_000, thread)
        yield {**action, "args": {"mnemonic": "CppCompile"}}
    for second in range(count // THREADS * MICROS // 1_000_000):
        for counter in "action count", "CPU usage (Bazel)", "CPU usage (total)", "Memory usage":
            yield {"name": counter, "pid": 1, "tid": 1, "ph": "C", "ts": second * 1_000_000,
                   "args": {"value": second * 7919 % 1000 / 31}}


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 20_000
    print("a profile of a TensorFlow-sized build, and of ten times that; target 3 x")
    for actions in count, count * 10:
        with tempfile.TemporaryDirectory() as root:
            path = Path(root) / "command.profile.gz"
            lines = ",\n".join(json.dumps(each, separators=(",", ":")) for each in events(actions))
            path.write_bytes(gzip.compress(f'{{"traceEvents":[\n{lines}\n]}}'.encode(), 6))
            report = json.loads(subprocess.check_output([BZWHY, path, "--format=json"]))
            assert report["summary"]["reran"] == actions, report["summary"]
            row(f"{actions:,} actions", [BZWHY, path], ["gzip", "--test", path], rounds=5)


if __name__ == "__main__":
    main()
