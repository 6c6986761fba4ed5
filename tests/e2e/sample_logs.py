"""Real logs from tests/data, and made-up ones for what no real log shows."""

import base64
import hashlib
import re
import zlib

from harness import DATA

LOGS = DATA / "logs"
BIN = "bazel-out/k8-fastbuild/bin/"
EPOCH_MILLIS = 1_700_000_000_000

# Would be markup, a mention, a table cell, a terminal command or a decoding error somewhere.
AWKWARD = (
    b"</script><img src=x onerror=alert(1)> `a``b` ``` x|y *c* [d](e) @team #12 &amp; "
    b"\x1b[31m \xe2\x80\xae \xff\n# end"
)
AWKWARD_START = AWKWARD[:AWKWARD.index(b"\x1b")].decode()


def real_pair(case):
    return [min((LOGS / case).glob(f"{run}.*"), key=lambda log: "compact" not in log.name)
            for run in ("before", "after")]


def every_pair():
    """The operands of every real case: logs, and directories of other evidence."""
    others = [[case / "before", case / "after"] for case in sorted((DATA / "evidence").iterdir())]
    return [real_pair(case.name) for case in sorted(LOGS.iterdir())] + others


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def spawn(label, output, args=("cc",), env=(), inputs=(), contents="", start=0, millis=10):
    """One record of a binary log. `env` and `inputs` are pairs of a name and its contents."""
    def file(path, text):
        digest = field(1, hashlib.sha256(text.encode()).hexdigest()) + field(2, 1)
        return field(1, path) + field(2, digest)

    def time(value):
        return field(1, value // 1000) + field(2, value % 1000 * 1_000_000)

    record = b"".join([
        *(field(1, arg) for arg in args),
        *(field(2, field(1, name) + field(2, value)) for name, value in env),
        *(field(4, file(*each)) for each in inputs),
        field(5, output), field(6, 1), field(7, 1), field(10, "Compile"),
        field(11, file(output, contents)), field(12, "local"), field(16, 1), field(18, label),
        field(20, field(1, time(millis)) + field(20, time(EPOCH_MILLIS + start))),
    ])
    return varint(len(record)) + record


def write_pair(folder, build):
    """`build(side)` gives the spawns of "before" or "after"."""
    paths = [folder / "before.log", folder / "after.log"]
    for path in paths:
        path.write_bytes(b"".join(build(path.stem)))
    return paths


def long_compact_log(count, edited):
    """A test of `count` files, and of a directory that is logged before them and placed after."""
    def file(path):
        contents = hashlib.sha256(f"{path} {path in edited}".encode()).hexdigest()
        return field(1, path) + field(2, field(1, contents) + field(2, 1))

    files = range(2, count + 2)
    placements, tree, inputs = range(files.stop, files.stop + 3)
    entries = [
        field(2, field(1, "SHA-256") + field(2, "_main")),
        field(1, 1) + field(4, field(1, "site") + field(2, file("index.html"))),
        *(field(1, each) + field(3, file(f"data/{each}.txt")) for each in files),
        field(1, placements) + field(9, field(1, field(1, "www") + field(2, 1))),
        field(1, tree) + field(10, field(1, BIN + "all.runfiles") + field(3, placements)),
        field(1, inputs) + field(6, field(5, b"".join(map(varint, [*files, tree])))),
        field(7, field(1, "check") + field(4, inputs) + field(6, field(4, BIN + "all.log"))
              + field(7, "//:all") + field(8, "Check") + field(14, 1)),
    ]
    return b"".join(varint(len(entry)) + entry for entry in entries)


def awkward_pair(folder):
    def build(side):
        extra = [b"-D" + AWKWARD] * (side == "after")
        yield spawn(b"//a:" + AWKWARD, BIN + "a.o", ["cc", *extra])
        yield spawn("//b:b", BIN.encode() + AWKWARD, inputs=[(b"src/" + AWKWARD, side)])
        yield spawn("//c:c", BIN + "c.o", env=[(f"NOTE_{side}", AWKWARD)])
    return write_pair(folder, build)


def page_data(page):
    """Everything in a page's bundles, with the strings spelled out. See viewer/bundle.h."""
    parts = []
    for encoded in re.findall(r'"application/octet-stream" id="\w+">([^<]*)<', page):
        data = zlib.decompress(base64.b64decode(encoded))
        stream = iter(data)

        def number():
            byte = next(stream)
            return byte if byte < 128 else byte - 128 + 128 * number()

        strings = []
        for back, shared, size in [(number(), number(), number()) for _ in range(number())]:
            start = strings[-back][:shared] if back else b""
            strings.append(start + bytes(next(stream) for _ in range(size)))
        parts += [data, *strings]
    return b"\n".join(parts)
