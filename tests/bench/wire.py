"""Just enough of protobuf's encoding to make inputs."""

from collections.abc import Iterator


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def record(body: bytes) -> bytes:
    return varint(len(body)) + body


def field(tag: int, body: bytes) -> bytes:
    return varint(tag << 3 | 2) + record(body)


def number(tag: int, value: int) -> bytes:
    return varint(tag << 3) + varint(value)


def take_varint(data: bytes, at: int) -> tuple[int, int]:
    """The value, and where it ends."""
    value = shift = 0
    while data[at] & 0x80:
        value, shift, at = value | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def records(data: bytes) -> Iterator[bytes]:
    at = 0
    while at < len(data):
        size, at = take_varint(data, at)
        yield data[at:at + size]
        at += size


def fields(data: bytes) -> Iterator[tuple[int, bytes, bytes]]:
    """Each one's number, its contents unless it is a varint, and all of its bytes."""
    at = 0
    while at < len(data):
        start = at
        tag, at = take_varint(data, at)
        size, at = take_varint(data, at)
        size = size if tag & 7 else 0
        yield tag >> 3, data[at:at + size], data[start:at + size]
        at += size
