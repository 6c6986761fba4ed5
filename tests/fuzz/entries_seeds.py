"""A cache with two versions of a compile and of its link, and a Tree."""

from typing import Iterator

OBJECT = b"bazel-out/k8-opt/bin/a/_objs/a/a.o"
PROGRAM = b"bazel-out/k8-opt/bin/a/a"


def field(number: int, *parts: bytes) -> bytes:
    data = b"".join(parts)
    size = [len(data)] if len(data) < 128 else [len(data) & 127 | 128, len(data) >> 7]
    return bytes([number << 3 | 2, *size]) + data


def digest(number: int, index: int) -> bytes:
    return field(number, field(1, b"%x" % index + b"0" * 31), b"\x10\x05")


def entry(index: int, output: bytes, *arguments: bytes) -> list[bytes]:
    """The result, Action and Command that take three places from `index` on."""
    times = field(9, field(3, bytes([8, index + 1])), field(4, bytes([8, index + 2])))
    variable = field(2, field(1, b"PATH"), field(2, b"/bin"))
    return [
        field(2, field(1, output), digest(2, index)) + times,
        digest(1, index + 1) + digest(2, index) + field(9, b"\x08\x01", field(2, b"salt")),
        b"".join(field(1, argument) for argument in arguments) + variable + field(7, output),
    ]


def seeds() -> Iterator[bytes]:
    directory = field(1, field(1, b"file"), digest(2, 1)) + field(2, field(1, b"in"), digest(2, 2))
    yield b"\n--\n".join([
        *entry(0, OBJECT, b"cc", b"-c", b"a.c"), *entry(3, PROGRAM, b"cc", OBJECT),
        *entry(6, OBJECT, b"cc", b"-O2", b"-c", b"a.c"), *entry(9, PROGRAM, b"cc", OBJECT),
        field(1, directory) + field(2, directory),
    ])
