"""Times commands beside their floor, in one run, so that the ratio survives a noisy machine."""

import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Sequence

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
BZWHY = Path(os.environ.get("BZWHY", ROOT / "build/bzwhy")).resolve()

Command = Sequence[str | Path]


@dataclass
class Timing:
    seconds: float
    mebibytes: float


def once(command: Command) -> Timing:
    # GNU time forks from a small process, so the peak is not Python's own.
    wrapped = ["/usr/bin/time", "--format=%M", *map(str, command)]
    start = time.perf_counter()
    done = subprocess.run(wrapped, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    seconds = time.perf_counter() - start
    if done.returncode:
        sys.exit(f"{command} failed: {done.stderr}")
    return Timing(seconds, int(done.stderr.split()[-1]) / 1024)


def medians(commands: Sequence[Command], rounds: int = 7) -> list[Timing]:
    """Runs the commands in turn, after one round to warm the page cache."""
    timings = [[once(command) for command in commands] for _ in range(rounds + 1)][1:]
    return [
        Timing(statistics.median(t.seconds for t in column), max(t.mebibytes for t in column))
        for column in zip(*timings)
    ]


def row(name: str, command: Command, floor: Command, rounds: int = 7) -> None:
    ours, theirs = medians([command, floor], rounds)
    print(
        f"{name:34} {ours.seconds * 1000:7.1f} ms {ours.mebibytes:5.0f} MiB"
        f" {ours.seconds / theirs.seconds:5.1f} x {Path(floor[0]).name}"
        f" ({theirs.seconds * 1000:.1f} ms)",
        flush=True,
    )
