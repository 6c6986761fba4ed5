"""Conversations as a relay holds them; analyzer/docker/tunnel.h describes the frames."""

import struct
from typing import Iterator


def frame(kind: bytes, channel: int, payload: bytes = b"") -> bytes:
    return struct.pack(">cII", kind, channel, len(payload)) + payload


def words(*items: str) -> bytes:
    return "".join(f"{item}\0" for item in items).encode()


def message(*items: str) -> bytes:
    return frame(b"M", 0, words(*items))


def seeds() -> Iterator[bytes]:
    began = message("began", "1", "user", "dev", "option", "--copt=-O2", "/.bazelrc", "run")
    yield message("note", "text") + message("ready", "3") + message("failed", "why")
    yield began + message("learned", "1", "output_base", "/base") + message("gap", "1", "why")
    yield began + message("dropped", "1")
    yield began + frame(b"O", 1, words("log", "1", "3")) + frame(b"D", 1, b"log") + frame(b"E", 1)
    opened = frame(b"O", 1, words("cache", "0123456789abcdef"))
    yield opened + frame(b"D", 1, b"GET") + frame(b"C", 1) + frame(b"E", 1)
