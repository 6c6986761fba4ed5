"""Real build events and --explain files, alone and in pairs."""

from pathlib import Path
from typing import Iterator

SAMPLES = Path(__file__).resolve().parents[1] / "data/evidence"


def seeds() -> Iterator[bytes]:
    yield (SAMPLES / "copt/after/bep.json").read_bytes()[:20_000]
    for before in [*SAMPLES.glob("*/before/bep.bin"), *SAMPLES.glob("*/before/explain.txt")]:
        after = before.parents[1] / "after" / before.name
        yield before.read_bytes()[:16_000] + b"\n--\n" + after.read_bytes()[:16_000]
