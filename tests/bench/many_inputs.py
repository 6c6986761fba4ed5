"""One action with a million inputs, beside decompressing its logs."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from large_logs import digest, pack, texts
from measure import BZWHY, row
from wire import field, number, record, varint

INPUTS = 1_000_000


def log(inputs: int, edited: range) -> Iterator[bytes]:
    def file(index: int, path: str, version: str) -> bytes:
        body = texts(1, [path]) + field(2, digest(path + version))
        return record(number(1, index) + field(3, body))

    yield record(field(2, texts(1, ["SHA-256"]) + texts(2, ["_main"])))
    for index in range(1, inputs + 1):
        yield file(index, f"data/d{index // 100}/file_{index}.txt", "edited" * (index in edited))
    members = b"".join(map(varint, range(1, inputs + 1)))
    yield record(number(1, inputs + 1) + field(6, field(5, members)))
    yield file(inputs + 2, "bazel-out/k8-opt/bin/data/all.tar", f"{inputs} {edited}")
    spawn = texts(1, ["tar"]) + number(4, inputs + 1) + field(6, number(5, inputs + 2))
    yield record(field(7, spawn + texts(7, ["//data:all"]) + texts(8, ["PackageTar"])))


def main() -> None:
    changes = {"one edited": (INPUTS, range(7, 8)), "one added": (INPUTS + 1, range(0)),
               "all edited": (INPUTS, range(INPUTS + 1))}
    with tempfile.TemporaryDirectory() as scratch:
        base = pack(log(INPUTS, range(0)), Path(scratch, "base"))
        for name, change in changes.items():
            other = pack(log(*change), Path(scratch, "other"))
            row(name, [BZWHY, base, other], ["zstd", "-tq", base, other], rounds=3)


if __name__ == "__main__":
    main()
