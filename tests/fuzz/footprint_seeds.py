"""A compile and a script, each with a footprint, and the answers that measuring them takes."""

import struct
from typing import Iterator

from entries_seeds import field


def message(body: bytes) -> bytes:
    return struct.pack("<Q", len(body)) + body


def listing(*parts: bytes) -> bytes:
    """An answer with one file in each part, and then the answer with their hashes."""
    files = b"".join(struct.pack("<QQ", 0, 1) + path + b"\0" + bytes(17) for path in parts)
    return message(files) + message(struct.pack("<Q", 7) * len(parts))


def seeds() -> Iterator[bytes]:
    footprint = field(2, field(1, b"P")) + field(3, field(2, b"/sdk"), field(4, b"ab"))
    result = field(2, field(1, b"a.d"), field(2, field(1, b"0")))
    result += b"\xfa\x7f" + bytes([len(footprint)]) + footprint
    header = b"/usr/include/x-linux-gnu/c++/1/a b.h"
    answers = message(b"") + listing(b"/bin/cc") + listing(header) + listing(b"/a", b"/b", b"/c")
    for words in (b"gcc -MD -MF a.d -I/sdk", b"/opt/bin/sh -L /lib/x;/etc/y"):
        command = b"".join(field(1, word) for word in words.split())
        command += field(2, field(1, b"CPATH"), field(2, b"/a:/b"))
        rule = b"a.o: \\\n " + header.replace(b" ", b"\\ ")
        yield b"\n--\n".join([command, result, rule, answers + listing(b"/bin/gcc")])
