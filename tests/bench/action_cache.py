"""Times bzwhy on two generated action caches, beside sha256sum on the same files.

usage: BZWHY=build/bzwhy action_cache.py [ENTRIES]
"""

import hashlib
import json
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Iterator

from measure import BZWHY, row
from wire import record, varint

HEADERS = 20_000


def digest(text: str) -> bytes:
    return hashlib.sha256(text.encode()).digest()


def outputs(count: int) -> Iterator[str]:
    """Libraries of eight objects, an archive and its param file."""
    for library in range(count // 10):
        package = f"bazel-out/k8-opt/bin/project/area{library % 40}/part{library}"
        for source in range(8):
            yield f"{package}/_objs/kernels/operation_{source}.o"
        yield f"{package}/libkernels.a"
        yield f"{package}/libkernels.a-2.params"


def pack(version: int, path: str, flags: str, included: bytes) -> bytes:
    compiles = path.endswith(".o")
    files = digest(path + ("" if path.endswith(".params") else flags))
    if version == 23:
        return record(files) + (b"\1" + included if compiles else b"\0") + b"\0"
    command = digest("command" + path + (flags if compiles else "")).hex().encode()
    discovered = included if compiles else varint(2**32 - 1)
    return record(command) + record(files) + discovered + record(digest("PATH")) + b"\0\0"


def write_cache(folder: Path, version: int, count: int, includes: int, flags: str) -> None:
    suffix = "" if version == 23 else f"_v{version}"
    paths = list(outputs(count))
    headers = [f"project/area{n % 40}/include/header_{n}.h" for n in range(HEADERS)]
    folder.mkdir()
    with open(folder / f"filename_index{suffix}.blaze", "wb") as file:
        file.write(struct.pack(">qq", 0x20071105, 1))
        for index, name in enumerate(headers + paths):
            file.write(struct.pack(f">Bi{len(name)}sBi", 0xFE, len(name), name.encode(), 1, index))
    ids = [varint(n * 7919 % HEADERS) for n in range(HEADERS + includes)]
    with open(folder / f"action_cache{suffix}.blaze", "wb") as file:
        file.write(struct.pack(">qq", 0x20071105, version))
        for index, path in enumerate(paths):
            included = varint(includes) + b"".join(ids[index % HEADERS:index % HEADERS + includes])
            entry = pack(version, path, flags, included)
            file.write(struct.pack(">BiBi", 0xFE, HEADERS + index, 1, len(entry)) + entry)


def compare(root: Path, version: int, count: int, includes: int) -> None:
    folders = [root / "before", root / "after"]
    for folder in folders:
        write_cache(folder, version, count, includes, folder.name)
    report = json.loads(subprocess.check_output([BZWHY, *folders, "--format=json"]))
    assert report["summary"]["reran"] == count // 10 * 9, report["summary"]
    row(f"format {version}, {includes} headers a compile", [BZWHY, *folders],
        ["sha256sum", *sorted(root.glob("*/*"))], rounds=5)


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    print(f"two action caches of {count:,} entries, in which every compile changed; target 5 x")
    for version, includes in (16, 0), (16, 300), (23, 0), (23, 300):
        with tempfile.TemporaryDirectory() as root:
            compare(Path(root), version, count, includes)


if __name__ == "__main__":
    main()
