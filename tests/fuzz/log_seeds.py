"""Real pairs of logs in each format, unpacked, and cut short where they are long."""

from pathlib import Path
from typing import Iterator

from history_seeds import unpack

LOGS = Path(__file__).resolve().parents[1] / "data/logs"
LONGEST = 24000


def seeds() -> Iterator[bytes]:
    for after in sorted(LOGS.glob("*/after.*")):
        before = after.with_name(after.name.replace("after", "before"))
        yield unpack(before)[:LONGEST] + b"--AFTER--" + unpack(after)[:LONGEST]
    yield (LOGS / "copt_march/after.compact.zst").read_bytes()
