"""Shows that input past each limit is refused quickly and within 1 GiB of address space, and that
the large compact pair is explained within 256 MiB."""

import gzip
import subprocess
import sys
import tempfile
import time
from itertools import chain, repeat
from pathlib import Path
from typing import Callable, Iterable

from large_logs import large_log, pack
from measure import BZWHY, Command
from wire import field, record, varint

MIB = 1 << 20
JSON_START = b'{"commandArgs": ["a"], "x": '
SPAWN = record(field(1, b"cc") + field(10, b"Compile"))
INVOCATION = record(field(2, field(1, b"SHA-256")))
FILES = field(2, field(1, b"f")) * 100_000
DIRECTORY = record(b"\x08\x01" + field(4, field(1, b"d" * MIB) + FILES))

REFUSED: dict[str, Callable[[], Iterable[bytes]]] = {
    "2 GiB of spaces": lambda: chain([JSON_START], repeat(b" " * MIB, 2 << 10)),
    "a bomb in three layers": lambda: [
        gzip.compress(gzip.compress(JSON_START) + gzip.compress(b" " * (16 * MIB)) * 1000)
    ],
    "a record that claims 1 TiB": lambda: [SPAWN, varint(1 << 40), bytes(100)],
    "three million spawns": lambda: [SPAWN * 3_000_000],
    "ten million open brackets": lambda: [JSON_START, b"[" * 10_000_000, b"}{}"],
    "a directory that spells out 100 GB": lambda: [INVOCATION, DIRECTORY],
}


def capped(name: str, mebibytes: int, arguments: Command, status: int) -> bool:
    cap = ["prlimit", f"--as={mebibytes * MIB}"]
    command: Command = ["/usr/bin/time", "-qf", "%M", *cap, BZWHY, *arguments]
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    seconds = time.perf_counter() - start
    *lines, peak = done.stderr.splitlines()
    said = lines[0].split(": ", 2)[-1] if lines else done.stdout.partition("\n")[0]
    print(f"{name:36} {seconds * 1000:6.0f} ms {int(peak) / 1024:5.0f} MiB  {said}", flush=True)
    return done.returncode == status and "out of memory" not in done.stderr


def main() -> None:
    passed = []
    with tempfile.TemporaryDirectory() as scratch:
        for name, make in REFUSED.items():
            log = pack(make(), Path(scratch) / "log")
            passed.append(capped(name, 1024, ["show", log], 2))
    pair = [large_log("base"), large_log("copt")]
    passed.append(capped("base, copt within 256 MiB", 256, pair, 0))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
