"""Conversations with the cache server, each from several kinds of client."""

import base64
import hashlib
from typing import Iterator

from entries_seeds import field

TOKEN = "0123456789abcdef" * 4


def sha(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def digest(data: bytes) -> bytes:
    return field(1, sha(data).encode()) + bytes([16, len(data)])


def head(method: str, path: str, *lines: str) -> bytes:
    return "\r\n".join([f"{method} {path} HTTP/1.1", *lines, "", ""]).encode()


def put(path: str, body: bytes, *lines: str) -> bytes:
    return head("PUT", path, f"Content-Length: {len(body)}", *lines) + body


def zstd_run(byte: bytes, count: int) -> bytes:
    """A frame of one block, which repeats one byte."""
    return b"\x28\xb5\x2f\xfd\x00\x38" + (count << 3 | 3).to_bytes(3, "little") + byte


def build() -> bytes:
    tree = field(1, field(1, field(1, b"name") + field(2, digest(b"blob"))))
    command = field(1, b"gcc") + field(7, b"out")
    action = field(1, digest(command))
    result = field(2, field(1, b"out") + field(2, digest(b"blob")))
    result += field(3, field(1, b"tree") + field(3, digest(tree)))
    blobs = [put(f"/ci/cas/{sha(data)}", data) for data in (b"blob", tree, command, action)]
    key = f"/ci/ac/{sha(action)}"
    return b"".join(blobs) + put(key, result) + head("GET", key) + head("HEAD", key)


def conversations() -> Iterator[bytes]:
    blob, run = f"/cas/{sha(b'blob')}", f"/cas/{sha(b'a' * 100_000)}"
    basic = "Authorization: Basic " + base64.b64encode(f"me:{TOKEN}".encode()).decode()
    yield build()
    yield put(blob, b"blob", basic, "Expect: 100-continue") + head("GET", blob + "?query", basic)
    yield head("PUT", blob, "Transfer-Encoding: chunked") + b"4;x=1\r\nblob\r\n0\r\nA: b\r\n\r\n"
    yield put(run, zstd_run(b"a", 100_000), "Content-Encoding: zstd", "X-Digest-SizeBytes: 100000")
    yield head("GET", run) + head("GET", run, "Accept-Encoding: gzip;q=0.0, zstd")
    yield head("GET", "http://localhost" + blob, "Accept-Encoding: zstd", "Connection: close")
    yield put(blob, b"blob", "Origin: null") + head("DELETE", blob, "Upgrade: h2c")
    for page in ("/", "/status", "/metrics", "/t/builds?name=ci&newest=3", "/usage", "/overview",
                 "/misses?until=9", "/builds/" + "0" * 64):
        yield head("GET", page, f"Authorization: Bearer {TOKEN}", "Host: localhost")


def seeds() -> Iterator[bytes]:
    for conversation in conversations():
        for client in (0, 4, 8, 9, 10):
            yield bytes([client]) + conversation
