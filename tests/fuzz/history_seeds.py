"""The files of each stored sample, unpacked: together, and each alone."""

import subprocess
from pathlib import Path
from typing import Iterator

SAMPLES = Path(__file__).resolve().parents[1] / "data/history"


def unpack(path: Path) -> bytes:
    return subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout


def seeds() -> Iterator[bytes]:
    for sample in sorted(SAMPLES.iterdir()):
        names = ["index", "baseline-1", "run-2", "queue/*.job"]
        parts = [unpack(next(sample.glob(name))) for name in names]
        yield b"--NEXT--".join(parts)
        for place, part in enumerate(parts):
            yield b"--NEXT--" * place + part
