"""A detached head, a loose branch and a packed one."""

from typing import Iterator

COMMIT = b"0123456789abcdef" * 2 + b"01234567"


def seeds() -> Iterator[bytes]:
    yield COMMIT + b"\n"
    yield b"ref: refs/heads/main\n--NEXT--" + COMMIT + b"\r\n"
    yield b"ref: refs/heads/a\n--NEXT----NEXT--# pack-refs\n" + COMMIT + b" refs/heads/a\n"
