"""Real server logs, with their noise taken out."""

from pathlib import Path
from typing import Iterator

SAMPLES = Path(__file__).resolve().parents[1] / "data/server_logs"


def seeds() -> Iterator[bytes]:
    for log in SAMPLES.glob("*.log"):
        yield log.read_bytes()
