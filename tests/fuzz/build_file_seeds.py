"""The sample workspace's own."""

from pathlib import Path
from typing import Iterator

WORKSPACE = Path(__file__).resolve().parents[1] / "data/workspace"


def seeds() -> Iterator[bytes]:
    for path in [*sorted(WORKSPACE.glob("*/BUILD")), WORKSPACE / "rules/defs.bzl"]:
        yield path.read_bytes()
    yield b'filegroup(name = "a", srcs = glob(["**/*.c", "d/*"]))  # """\n'
