"""Real profiles, without the events that mean nothing to the reader."""

import gzip
from pathlib import Path
from typing import Iterator

SAMPLES = Path(__file__).resolve().parents[1] / "data/profiles"
DULL = (b"Module.", b"thread_sort", b'"ph":"C"', b"Starlark user", b"Starlark builtin")


def seeds() -> Iterator[bytes]:
    for sample in sorted(SAMPLES.iterdir()):
        lines = gzip.decompress(sample.read_bytes()).splitlines(keepends=True)
        kept = [line for line in lines if not any(word in line for word in DULL)]
        yield b"".join(kept[:3] + kept[3:][-120:])
