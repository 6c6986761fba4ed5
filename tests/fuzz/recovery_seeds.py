"""Each kind of harm, to the state, a pack, a large file and a table; see recovery_fuzz.c."""

import struct
from typing import Iterator


def seeds() -> Iterator[bytes]:
    for kind in range(5):
        for file in (0, 1, 3, 20):
            harm = struct.pack("=4B2H", kind, file, 32, 1, 60, 700)
            yield from (harm, harm + b"9")
