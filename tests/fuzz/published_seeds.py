"""The stored sample of each format, unpacked: its abstracts, and then its parts."""

import json
from pathlib import Path
from typing import Iterator

from history_seeds import unpack

SAMPLES = Path(__file__).resolve().parents[1] / "data/published"


def seeds() -> Iterator[bytes]:
    for sample in sorted(SAMPLES.iterdir()):
        lines = (sample / "builds.jsonl").read_bytes()
        for line in lines.splitlines():
            parts = [unpack(sample / name) for name in json.loads(line)["parts"]]
            yield b"--NEXT--".join([lines, *parts])
