"""Prints analyzer/bazel/flag_syntax.inc from the flags that real Bazel releases list.

usage: flag_syntax.py VERSION...     oldest first, each installed by tests/install-bazel
"""

import base64
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

sys.path.insert(0, str(Path(__file__).parents[1] / "e2e"))
from harness import Bazel  # noqa: E402

# Fields of the message for one flag.
NAME, NEGATABLE, LETTER, REPEATS, TAGS, NEEDS_VALUE, OLD_NAME = 1, 2, 5, 6, 7, 10, 11
QUIET_TAGS = {
    b"TERMINAL_OUTPUT", b"BAZEL_MONITORING", b"HOST_MACHINE_RESOURCE_OPTIMIZATIONS",
    b"EAGERNESS_TO_EXIT",
}


@dataclass
class Flag:
    old_name: str = ""
    letter: str = ""
    valued: bool = False
    repeats: bool = False
    quiet: bool = False


def fields(message: bytes) -> Iterator[tuple[int, bytes]]:
    """Every number here fits a byte, so a varint field is given as that byte."""
    at = 0
    while at < len(message):
        tag = size = 0
        for part in range(2):
            value = shift = 0
            while True:
                value |= (message[at] & 127) << shift
                shift, at = shift + 7, at + 1
                if message[at - 1] < 128:
                    break
            tag, size = (tag, value) if part else (value, 0)
        yield tag >> 3, message[at:at + size] if tag & 7 else bytes([size])
        at += size if tag & 7 else 0


def ask(version: str) -> tuple[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        bazel = Bazel(version, Path(folder, "home"), Path(folder, "ws"))
        answers = bazel.run("help", "flags-as-proto").stdout, bazel.run("help", "completion").stdout
        bazel.close()
    return answers


def add_release(flags: dict[str, Flag], version: str) -> None:
    """A newer release has the last word."""
    listed, completions = ask(version)
    bare = set(completions.split())
    for _, message in fields(base64.b64decode(listed)):
        row: dict[int, list[bytes]] = defaultdict(list)
        for number, value in fields(message):
            row[number].append(value)
        name = row[NAME][0].decode()
        flag = flags.setdefault(name, Flag())
        # Before Bazel 7, only completion tells a flag that expands to others from one with a value.
        guessed = row[NEGATABLE] != [b"\1"] and f"--{name}" not in bare
        flag.valued = row[NEEDS_VALUE] == [b"\1"] if row[NEEDS_VALUE] else guessed
        flag.repeats = row[REPEATS] == [b"\1"]
        flag.letter = b"".join(row[LETTER]).decode()
        flag.old_name = b"".join(row[OLD_NAME]).decode() or flag.old_name
        if row[TAGS] != [b"NO_OP"]:
            flag.quiet = bool(row[TAGS]) and set(row[TAGS]) <= QUIET_TAGS


def main(versions: list[str]) -> None:
    # Renamed before Bazel began to list old names.
    flags = {"remote_cache": Flag("remote_http_cache"), "remote_proxy": Flag("remote_cache_proxy")}
    for version in versions:
        add_release(flags, version)
    renamed = {flag.old_name for flag in flags.values()}
    print(f"// Written by `./dev flags`, from Bazel {', '.join(versions)}.")
    for name, flag in sorted(flags.items()):
        if name in renamed:
            continue
        bits = {"VALUE": flag.valued, "REPEATS": flag.repeats, "QUIET": flag.quiet}
        syntax = " | ".join(f"SYNTAX_{bit}" for bit, is_set in bits.items() if is_set)
        old = f'"{flag.old_name}"' if flag.old_name else "NULL"
        print(f'{{"{name}", {old}, {repr(flag.letter) if flag.letter else 0}, {syntax or 0}}},')


if __name__ == "__main__":
    main(sys.argv[1:])
