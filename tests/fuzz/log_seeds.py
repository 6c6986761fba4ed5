"""Real pairs of logs in each format, unpacked, and cut short where they are long."""

import subprocess
from pathlib import Path
from typing import Iterator

LOGS = Path(__file__).resolve().parents[1] / "data/logs"
LONGEST = 24000


def unpack(path: Path) -> bytes:
    return subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout[:LONGEST]


def seeds() -> Iterator[bytes]:
    for after in sorted(LOGS.glob("*/after.*")):
        before = after.with_name(after.name.replace("after", "before"))
        yield unpack(before) + b"--AFTER--" + unpack(after)
    yield (LOGS / "copt_march/after.compact.zst").read_bytes()
