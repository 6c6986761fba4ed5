"""Times what the other benchmarks leave: disk caches, build events and `bzwhy cache`, small and
large, each beside reading or hashing the same bytes."""

import hashlib
import os
import tempfile
import time
from pathlib import Path

from measure import BZWHY, ROOT, Command, row
from wire import field, varint


def put(cache: Path, kind: str, key: str, data: bytes) -> Path:
    path = cache / kind / key[:2] / key
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def put_blob(cache: Path, data: bytes) -> bytes:
    """Returns its Digest message."""
    key = hashlib.sha256(data).hexdigest()
    put(cache, "cas", key, data)
    return field(1, key.encode()) + b"\x10" + varint(len(data))


def add_build(cache: Path, actions: int, flag: bytes, began: float) -> None:
    includes = b"".join(field(1, b"-Ithird_party/library_%d" % each) for each in range(100))
    for number in range(actions):
        output = b"bazel-out/k8-opt/bin/p%d/_objs/lib/f%d.o" % (number // 10, number)
        words = flag, b"-c", b"p%d/f%d.cc" % (number // 10, number), b"-o", output
        command = field(1, b"gcc") + includes + b"".join(field(1, word) for word in words)
        command += field(7, output)
        action = field(1, put_blob(cache, command)) + field(2, put_blob(cache, b"inputs"))
        put_blob(cache, action)
        result = field(2, field(1, output) + field(2, put_blob(cache, (flag + output) * 100)))
        path = put(cache, "ac", hashlib.sha256(action).hexdigest(), result)
        # A stall in writing these would look like the start of a build, and leave less to explain.
        os.utime(path, (began + number / 1000, began + number / 1000))


def each_file(folder: Path, program: str) -> Command:
    return ["find", folder, "-type", "f", "-exec", program, "{}", "+"]


def caches(scratch: Path, actions: int) -> None:
    disk, store = scratch / f"disk-{actions}", scratch / f"store-{actions}"
    add_build(disk, actions, b"-O1", time.time() - 7200)
    add_build(disk, actions, b"-O2", time.time() - 3600)

    def timed(name: str, command: Command, floor: Command) -> None:
        row(f"{name}, {actions:,} x 2", command, floor, rounds=3)

    timed("disk cache", [BZWHY, disk], each_file(disk, "cat"))
    timed("show disk cache", [BZWHY, "show", disk], each_file(disk, "cat"))
    afresh = 'rm -rf "$2" && exec "$0" cache import "$1" --dir "$2"'
    timed("cache import", ["sh", "-c", afresh, BZWHY, disk, store], each_file(disk, "sha256sum"))
    for name, floor in ("status", "true"), ("misses", "cat"), ("verify", "sha256sum"):
        timed(f"cache {name}", [BZWHY, "cache", name, "--dir", store], each_file(store, floor))
    purge: Command = [BZWHY, "cache", "purge", "--older-than=30d", "--dir", store]
    timed("cache purge of nothing", purge, each_file(store, "cat"))


def events(scratch: Path) -> None:
    sample = ROOT / "tests/data/evidence/copt/after/bep.json"
    first, *middle, last = sample.read_bytes().splitlines(keepends=True)
    targets = b"".join(line for line in middle if b'"id":{"target' in line)
    large = scratch / "events"
    large.write_bytes(b"".join([first, *middle, targets * ((200 << 20) // len(targets)), last]))
    for name, path in ("small", sample), ("200 MiB", large):
        row(f"show build events, {name}", [BZWHY, "show", path], ["wc", "-l", path])


def main() -> None:
    row("--version", [BZWHY, "--version"], ["true"], rounds=21)
    with tempfile.TemporaryDirectory() as scratch:
        events(Path(scratch))
        for actions in (20, 20_000):
            caches(Path(scratch), actions)


if __name__ == "__main__":
    main()
