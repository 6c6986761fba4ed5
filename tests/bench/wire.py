"""Just enough of protobuf's encoding to make inputs."""


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def record(body: bytes) -> bytes:
    return varint(len(body)) + body


def field(number: int, body: bytes) -> bytes:
    return varint(number << 3 | 2) + record(body)
