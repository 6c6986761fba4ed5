"""TensorFlow-sized compact logs: Bazel's own where ../shared has them, or else made here.

Those made here have the same shape: 28 external repositories, a deep core of libraries whose input
sets are full of diamonds, columns of libraries on it, and compiles of some 290 arguments.
"""

import hashlib
import random
import subprocess
from collections.abc import Iterable
from pathlib import Path

from measure import ROOT, SHARED
from wire import field, number, record, varint

LIBRARIES, CORE, REPOSITORIES = 4800, 400, 28
BIN = "bazel-out/k8-opt/bin"
EDITED_HEADER = "big/core/strings/cord.h"
TOOLCHAIN_FLAGS = ["-O2", "-g0", "-DNDEBUG", *(f"-Wno-warning-{n}" for n in range(40))]


def pack(parts: Iterable[bytes], path: Path) -> Path:
    with subprocess.Popen(["zstd", "-qf", "-o", path], stdin=subprocess.PIPE) as zstd:
        assert zstd.stdin
        zstd.stdin.writelines(parts)
    return path


def unpack(path: Path) -> bytes:
    return subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout


def texts(tag: int, values: Iterable[str]) -> bytes:
    return b"".join(field(tag, value.encode()) for value in values)


def digest(contents: str) -> bytes:
    return texts(1, [hashlib.sha256(contents.encode()).hexdigest()]) + number(2, 1000)


class Log:
    def __init__(self, start: int) -> None:
        self.start = start
        self.records = [record(field(2, texts(1, ["SHA-256"]) + texts(2, ["big"])))]
        self.ids = 0

    def node(self, tag: int, body: bytes) -> int:
        self.ids += 1
        self.records.append(record(number(1, self.ids) + field(tag, body)))
        return self.ids

    def file(self, path: str, version: str = "") -> int:
        return self.node(3, texts(1, [path]) + field(2, digest(path + version)))

    def set(self, files: Iterable[int], sets: Iterable[int] = ()) -> int:
        members = field(4, b"".join(map(varint, sets))) + field(5, b"".join(map(varint, files)))
        return self.node(6, members)

    def spawn(self, label: str, mnemonic: str, args: bytes, inputs: int, outputs: list[int],
              key: str) -> None:
        start = field(20, number(1, self.start + self.ids // 100))
        metrics = field(1, number(1, 1 + self.ids % 7)) + start
        body = args + field(2, texts(1, ["PATH"]) + texts(2, ["/bin:/usr/bin"])) + number(4, inputs)
        body += b"".join(field(6, number(5, output)) for output in outputs)
        body += texts(7, [label]) + texts(8, [mnemonic]) + texts(11, ["local"])
        body += b"".join(number(may_be_cached, 1) for may_be_cached in (13, 14, 15))
        self.records.append(record(field(7, body + field(16, digest(key)) + field(18, metrics))))


def build(flag: str, edit: str) -> list[bytes]:
    """A clean build with `flag` on every compile, after `edit` to one deep header."""
    log, dice = Log(1_800_000_000 + 10_000 * bool(flag or edit)), random.Random(1)
    repositories = [f"external/repository_{n}" for n in range(REPOSITORIES)]
    paths = [word for root in repositories for kind in ("-iquote", "-isystem")
             for path in (root, f"{BIN}/{root}") for word in (kind, path)]
    common = texts(1, ["toolchain/cc", *TOOLCHAIN_FLAGS, *paths, *filter(None, [flag])])
    base = log.set(log.file(f"{root}/include/h{n}.h") for root in repositories for n in range(40))
    headers, edits, archives = [base], [""], []
    for n in range(LIBRARIES):
        package, name = f"big/area_{n // 300}/package_{n // 10}", f"library_{n}"
        near = range(max(n - 12, 0), n + 1)
        deps = dice.choices(near, k=3) + (dice.choices(range(CORE), k=3) if n > CORE else [])
        own = [log.file(f"{package}/{name}_{k}.h") for k in range(dice.randint(1, 4))]
        own += [log.file(EDITED_HEADER, edit)] if n == CORE // 2 else []
        headers.append(log.set(own, sorted({headers[dep] for dep in deps})))
        edits.append(edit if n == CORE // 2 else max(edits[dep] for dep in deps))
        label, version, objects = f"//{package}:{name}", flag + edits[-1], []
        for k in range(dice.randint(1, 5)):
            source, stem = f"{package}/{name}_{k}.cc", f"{BIN}/{package}/_objs/{name}/{k}"
            inputs = log.set([log.file(source)], headers[-1:])
            objects.append(log.file(f"{stem}.o", version))
            args = common + texts(1, ["-MF", f"{stem}.d", "-c", source, "-o", f"{stem}.o"])
            outputs = [objects[-1], log.file(f"{stem}.d")]
            log.spawn(label, "CppCompile", args, inputs, outputs, source + version)
        path = f"{BIN}/{package}/lib{name}.a"
        archives.append(log.file(path, version))
        log.spawn(label, "CppArchive", texts(1, ["toolchain/ar", path]), log.set(objects),
                  archives[-1:], path + version)
    log.spawn("//big:server", "CppLink", texts(1, ["toolchain/ld"]), log.set(archives),
              [log.file(f"{BIN}/big/server", flag + edit)], "server" + flag + edit)
    return log.records


def large_log(name: str) -> Path:
    """`name` is "base", "copt" or "header"."""
    real, made = (folder / f"bench/{name}.compact.zst" for folder in (SHARED, ROOT / "build"))
    if real.exists():
        return real
    if not made.exists():
        made.parent.mkdir(parents=True, exist_ok=True)
        flag = "-DBIG_ENABLE_TRACING=1" if name == "copt" else ""
        pack(build(flag, "edited" if name == "header" else ""), made)
    return made
