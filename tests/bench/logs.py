"""Explains small and large execution logs, beside the time it takes just to read them."""

import re
import subprocess
import tempfile
from pathlib import Path
from typing import Iterator

from large_logs import large_log, pack, unpack
from measure import BZWHY, ROOT, SHARED, row


def tenfold(log: bytes) -> Iterator[bytes]:
    """Ten copies of the build, each with paths, labels and digests of its own.

    Every replacement keeps its length, so the records stay well-formed.
    """
    invocation = log[0] + 1
    yield log[:invocation]
    for copy in range(10):
        renamed = log[invocation:].replace(b"big/", b"bg%d/" % copy)
        renamed = renamed.replace(b"//big:", b"//bg%d:" % copy)
        renamed = renamed.replace(b"external/", b"extern%dl/" % copy)
        yield re.sub(rb"\n@[0-9a-f](?=[0-9a-f]{63})", b"\n@%d" % copy, renamed)


def compact(name: str, before: Path, after: Path, *options: str, rounds: int = 21) -> None:
    row(name, [BZWHY, *options, before, after], ["zstd", "-qt", before, after], rounds)


def large(scratch: Path) -> None:
    base, copt = large_log("base"), large_log("copt")
    compact("base, copt", base, copt)
    compact("base, header", base, large_log("header"))
    renamed = unpack(large_log("header")).replace(b"strings/cord.h", b"strings/rope.h")
    compact("base, header renamed", base, pack([renamed], scratch / "renamed"))
    moved = pack([unpack(copt).replace(b"/k8-opt/", b"/k8-dbg/")], scratch / "moved")
    compact("base, configuration moved", base, moved)
    for options in (["--all"], ["--target=//big:server"], ["--format=json", "--all"]):
        compact("base, copt " + " ".join(options), base, copt, *options)
    for form in ("json", "markdown", "trace", "html"):
        compact(f"base, copt --format={form}", base, copt, f"--format={form}")
    row("show base", [BZWHY, "show", base], ["zstd", "-qt", base])

    before, after = (pack(tenfold(unpack(log)), scratch / log.name) for log in (base, copt))
    compact("base, copt, ten times the size", before, after, rounds=3)


def flat_formats(scratch: Path) -> None:
    for form in ("bin", "json"):
        flat = [scratch / "before", scratch / "after"]
        for name, path in zip(("base", "header"), flat):
            packed = SHARED / f"bench/mid-{name}.{form}.zst"
            subprocess.run(["zstd", "-qdf", packed, "-o", path], check=True)
        row(f"mid pair, {form}", [BZWHY, *flat], ["wc", "-l", *flat], rounds=5)


def main() -> None:
    small = ROOT / "tests/data/logs/copt_march"
    for form in ("text", "json", "markdown", "trace", "html"):
        logs = small / "before.compact.zst", small / "after.compact.zst"
        compact(f"small pair --format={form}", *logs, f"--format={form}")
    with tempfile.TemporaryDirectory() as scratch:
        large(Path(scratch))
        if SHARED.exists():
            flat_formats(Path(scratch))


if __name__ == "__main__":
    main()
