"""Times bzwhy on two generated action caches, beside sha256sum on the same files.

usage: BZWHY=build/bzwhy action_cache.py [ENTRIES]
"""

import hashlib
import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator

HEADERS = 20_000
TARGET_RATIO = 5


def varint(value: int) -> bytes:
    low = value & 0x7F
    return bytes([low]) if value == low else bytes([low | 0x80]) + varint(value >> 7)


def blob(data: bytes) -> bytes:
    return varint(len(data)) + data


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
        return blob(files) + (b"\1" + included if compiles else b"\0") + b"\0"
    command = digest("command" + path + (flags if compiles else "")).hex().encode()
    discovered = included if compiles else varint(2**32 - 1)
    return blob(command) + blob(files) + discovered + blob(digest("PATH")) + b"\0\0"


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


def best_time(command: list[str]) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def measure(root: Path, version: int, count: int, includes: int) -> float:
    folders = [root / "before", root / "after"]
    for folder in folders:
        write_cache(folder, version, count, includes, folder.name)
    command = [os.environ.get("BZWHY", "build/bzwhy"), *map(str, folders)]
    report = json.loads(subprocess.check_output([*command, "--format=json"]))
    assert report["summary"]["reran"] == count // 10 * 9, report["summary"]
    files = sorted(root.glob("*/*"))
    ours, floor = best_time(command), best_time(["sha256sum", *map(str, files)])
    size = sum(file.stat().st_size for file in files) / 1e6
    print(f"format {version}, {includes:3} headers each, {size:4.0f} MB: bzwhy {ours:.3f} s, "
          f"sha256sum {floor:.3f} s, {ours / floor:.1f} x (target {TARGET_RATIO} x)")
    return ours / floor


def main() -> int:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    print(f"two action caches of {count:,} entries, in which every compile changed")
    ratios = []
    for version, includes in (16, 0), (16, 300), (23, 0), (23, 300):
        with tempfile.TemporaryDirectory() as root:
            ratios.append(measure(Path(root), version, count, includes))
    return int(max(ratios) > TARGET_RATIO)


if __name__ == "__main__":
    sys.exit(main())
