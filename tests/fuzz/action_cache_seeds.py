"""Real action caches, with the earlier one's entries as the journal."""

from pathlib import Path
from typing import Iterator

SAMPLES = Path(__file__).resolve().parents[1] / "data/evidence"


def seeds() -> Iterator[bytes]:
    for case in SAMPLES.iterdir():
        patterns = "after/*/action_cache*", "after/*/filename_index*", "before/*/action_cache*"
        yield b"".join(file.read_bytes() for pattern in patterns for file in case.glob(pattern))
