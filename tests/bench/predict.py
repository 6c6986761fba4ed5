"""Times predict and hotspots on a generated project of TensorFlow's size, beside `git status`.

usage: BZWHY=build/bzwhy [EARLIER=PROGRAM] predict.py [SCALE [DIRECTORY]]

SCALE multiplies its 50,000 files, 19,500 actions and 10,000 commits. A DIRECTORY keeps the project
for the next time. EARLIER is bzwhy 0.1.0, whose predict looked at no file: the target is 1.5 times
its time, plus that of `git status`.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from history import LAUNCHER
from large_project import Project, contents_of, headers_of
from measure import BZWHY, Command, medians

LIBRARIES, COMMITS = 4500, 10_000
MOST_MEBIBYTES, REV_SECONDS, HOTSPOTS_SECONDS = 256, 1, 2
BUILD = ["build", "//..."]


def prepare(root: Path, scale: int, programs: list[Path]) -> list[list[str]]:
    """Returns each program as a command with a history of its own."""
    if not (root / "ws").exists():
        Project(LIBRARIES * scale).write(root, COMMITS * scale)
    (root / ".bazelrc").write_text(f"startup --output_base={root}/base\n")
    (root / "bazel").write_text(LAUNCHER)
    (root / "bazel").chmod(0o755)
    os.chdir(root / "ws")
    os.environ.clear()
    os.environ.update(HOME=str(root), PATH="/usr/bin:/bin", BZWHY_BAZEL=f"{root}/bazel",
                      LOG=f"{root}/log", BZWHY_WARN_AFTER="never")
    commands = [["env", f"XDG_STATE_HOME={root}/state{i}", str(each)]
                for i, each in enumerate(programs)]
    for i, command in enumerate(commands):
        if not (root / f"state{i}").exists():
            subprocess.run([*command, "bazel", *BUILD], check=True)
            subprocess.run([*command, "history"], check=True, stdout=subprocess.DEVNULL)
    return commands


def measure(root: Path, scale: int) -> int:
    earlier = [Path(os.environ["EARLIER"]).resolve()] if "EARLIER" in os.environ else []
    ours, *others = prepare(root, scale, [BZWHY, *earlier])
    predict = [*ours, "predict", *BUILD]
    forms: dict[str, Command] = {
        "git status": ["git", "status"], "predict, nothing edited": predict,
        "predict --rev, 100 commits": [*predict, "--rev=upstream"],
        "hotspots": [*ours, "hotspots"],
        "hotspots --format json": [*ours, "hotspots", "--format=json"],
        **{"predict of 0.1.0": [*other, "predict", *BUILD] for other in others}}
    rounds = 5 if scale == 1 else 1
    timings = dict(zip(forms, medians(list(forms.values()), rounds)))
    header = headers_of(0)[0]
    Path(header).write_text("edited")
    try:
        prediction = json.loads(subprocess.check_output([*predict, "--format=json"]))
        assert prediction["priced"] and 0 < prediction["certain"] < prediction["rerun"], prediction
        (timings["predict, a header edited"],) = medians([predict], rounds)
    finally:
        Path(header).write_bytes(contents_of(header))
    for name, timing in timings.items():
        print(f"{name:34} {timing.seconds * 1000:7.1f} ms {timing.mebibytes:5.0f} MiB"
              f" {timing.seconds / timings['git status'].seconds:5.1f} x git status")
    met = (max(timing.mebibytes for timing in timings.values()) <= MOST_MEBIBYTES
           and timings["predict --rev, 100 commits"].seconds < REV_SECONDS
           and timings["hotspots"].seconds < HOTSPOTS_SECONDS)
    if others:
        target = 1.5 * timings["predict of 0.1.0"].seconds + timings["git status"].seconds
        met &= timings["predict, a header edited"].seconds <= target
    return int(scale == 1 and not met)


def main() -> int:
    scale = int(sys.argv[1]) if sys.argv[1:] else 1
    if sys.argv[2:]:
        Path(sys.argv[2]).mkdir(exist_ok=True)
        return measure(Path(sys.argv[2]).resolve(), scale)
    with tempfile.TemporaryDirectory() as root:
        return measure(Path(root), scale)


if __name__ == "__main__":
    sys.exit(main())
