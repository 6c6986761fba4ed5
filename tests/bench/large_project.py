"""Makes a C++ project with its git history, the log of its build, and Bazel's action cache."""

import hashlib
import random
import struct
import subprocess
from pathlib import Path
from typing import IO, Iterator

from wire import field, number, record, varint

HEADERS, SOURCES, INCLUDED_LIBRARIES = 7, 3, 40
BIN = "bazel-out/k8-opt/bin"
FLAGS = b"".join(field(1, b"-isystem/third_party/library_%d/include" % n) for n in range(280))


def package_of(library: int) -> str:
    return f"project/area{library // 500}/group{library // 25}/part{library}"


def headers_of(library: int) -> list[str]:
    return [f"{package_of(library)}/interface_{n}.h" for n in range(HEADERS)]


def sources_of(library: int) -> list[str]:
    return [f"{package_of(library)}/operation_{n}.cc" for n in range(SOURCES)]


def contents_of(path: str) -> bytes:
    return f"// {path}\n".encode() * 8


class Project:
    """The first twelfth of the libraries is a deep core, on which the rest depend."""

    def __init__(self, libraries: int) -> None:
        self.dice = random.Random(1)
        self.count = libraries
        core = libraries // 12
        self.deps = [
            self.dice.sample(range(max(0, n - 12), n), min(n, 3)) if n < core
            else self.dice.sample(range(core), 3) for n in range(libraries)]
        self.ids = 0
        self.outputs: list[str] = []
        self.reads: dict[str, list[int]] = {}

    def build_file(self, library: int) -> bytes:
        deps = [f"//{package_of(dep)}" for dep in self.deps[library]]
        return f'cc_library(\n    name = "part{library}",\n    deps = {deps},\n)\n'.encode()

    def entry(self, log: IO[bytes], tag: int, body: bytes) -> int:
        self.ids += 1
        log.write(record(number(1, self.ids) + field(tag, body)))
        return self.ids

    def file(self, log: IO[bytes], path: str) -> int:
        contents = contents_of(path)
        digest = field(1, hashlib.sha256(contents).hexdigest().encode()) + number(2, len(contents))
        return self.entry(log, 3, field(1, path.encode()) + field(2, digest))

    def input_set(self, log: IO[bytes], files: list[int], sets: list[int]) -> int:
        return self.entry(log, 6, b"".join([*(number(5, each) for each in files),
                                            *(number(4, each) for each in sets)]))

    def spawn(self, log: IO[bytes], library: int, mnemonic: str, args: bytes, inputs: int,
              paths: list[str]) -> int:
        outputs = [self.file(log, path) for path in paths]
        self.outputs.append(paths[0])
        label = f"//{package_of(library)}:part{library}"
        log.write(record(field(7, b"".join([
            args, number(4, inputs), *(field(6, number(5, each)) for each in outputs),
            field(7, label.encode()), field(8, mnemonic.encode()), number(14, 1),
            field(18, field(1, number(1, self.dice.randint(1, 20))))]))))
        return outputs[0]

    def included(self, library: int) -> list[int]:
        found = [library]
        for each in found:
            found += [dep for dep in self.deps[each]
                      if dep not in found and len(found) < INCLUDED_LIBRARIES]
        return found

    def write_log(self, log: IO[bytes]) -> None:
        log.write(record(field(2, field(1, b"SHA-256") + field(2, b"_main"))))
        declared: list[int] = []
        linked: list[int] = []
        for n, deps in enumerate(self.deps):
            headers = [self.file(log, path) for path in headers_of(n)]
            declared.append(self.input_set(log, headers, [declared[dep] for dep in deps]))
            objects, included = [], self.included(n)
            for path in sources_of(n):
                inputs = self.input_set(log, [self.file(log, path)], [declared[n]])
                args = FLAGS + field(1, b"-c") + field(1, path.encode())
                outputs = [f"{BIN}/{path}.o", f"{BIN}/{path}.d"]
                objects.append(self.spawn(log, n, "CppCompile", args, inputs, outputs))
                self.reads[outputs[0]] = included
            out = f"{BIN}/{package_of(n)}"
            archive = self.spawn(log, n, "CppArchive", field(1, b"ar"),
                                 self.input_set(log, objects, []), [f"{out}/libpart.a"])
            linked.append(self.input_set(log, [archive], [linked[dep] for dep in deps]))
            if n % 3 == 0:
                self.spawn(log, n, "CppLink", field(1, b"ld"), linked[n], [f"{out}/main"])

    def write_action_cache(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        headers = [path for n in range(self.count) for path in headers_of(n)]
        with open(folder / "filename_index_v16.blaze", "wb") as file:
            file.write(struct.pack(">qq", 0x20071105, 1))
            for index, name in enumerate([*headers, *self.reads]):
                file.write(b"\xfe" + struct.pack(">i", len(name)) + name.encode()
                           + struct.pack(">Bi", 1, index))
        ids = [b"".join(varint(n * HEADERS + i) for i in range(HEADERS)) for n in range(self.count)]
        with open(folder / "action_cache_v16.blaze", "wb") as file:
            file.write(struct.pack(">qq", 0x20071105, 16))
            for index, libraries in enumerate(self.reads.values(), len(headers)):
                entry = (record(b"a" * 64) + record(b"f" * 32) + varint(len(libraries) * HEADERS)
                         + b"".join(ids[n] for n in libraries) + record(b"") + b"\0\0")
                file.write(struct.pack(">BiBi", 0xFE, index, 1, len(entry)) + entry)

    def commits(self, count: int) -> Iterator[bytes]:
        """For git fast-import. The last on main has the files as built; upstream is 100 ahead."""
        def put(path: str, data: bytes) -> bytes:
            return b"M 644 inline %s\ndata %d\n%s\n" % (path.encode(), len(data), data)

        def commit(branch: bytes, time: int) -> bytes:
            return b"commit refs/heads/%s\ncommitter Dev <dev@example.com> %d +0000\n" \
                   b"data 4\nEdit\n" % (branch, 1_700_000_000 + time)

        paths = [path for n in range(self.count) for path in headers_of(n) + sources_of(n)]
        yield commit(b"main", 0) + put("MODULE.bazel", b"")
        yield from (put(f"{package_of(n)}/BUILD", self.build_file(n)) for n in range(self.count))
        yield from (put(path, contents_of(path)) for path in paths)
        for time in range(1, count, 2):
            edited = self.dice.sample(paths, 3)
            yield commit(b"main", time) + b"".join(put(path, b"edited") for path in edited)
            yield commit(b"main", time + 1)
            yield from (put(path, contents_of(path)) for path in edited)
        yield b"reset refs/heads/upstream\nfrom refs/heads/main\n\n"
        for time in range(count, count + 100):
            yield commit(b"upstream", time)
            yield from (put(path, b"pulled") for path in self.dice.sample(paths, 3))

    def write(self, root: Path, commits: int) -> None:
        """Into ws, base and log."""
        with open(root / "plain", "wb") as log:
            self.write_log(log)
        subprocess.run(["zstd", "-q", "--rm", root / "plain", "-o", root / "log"], check=True)
        self.write_action_cache(root / "base/action_cache")
        (root / "base/execroot/_main/bazel-out").mkdir(parents=True)
        (root / "base/execroot/_main/bazel-out/stable-status.txt").touch()
        for path in self.outputs:
            output = root / "base/execroot/_main" / path
            output.parent.mkdir(parents=True, exist_ok=True)
            output.touch()
        git = ["git", "-C", str(root / "ws")]
        subprocess.run(["git", "init", "-q", "-b", "main", root / "ws"], check=True)
        subprocess.run([*git, "fast-import", "--quiet"], input=b"".join(self.commits(commits)),
                       check=True)
        subprocess.run([*git, "reset", "-q", "--hard"], check=True)
