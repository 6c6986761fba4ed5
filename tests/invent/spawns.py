"""Reads Bazel's compact execution log without bzwhy, so that the two cannot share a mistake."""

import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

Message = dict[int, list[Any]]

# Fields of an entry.
FILE, DIRECTORY, LINK, INPUT_SET, SPAWN, RUNFILES = 3, 4, 5, 6, 7, 10


@dataclass(frozen=True)
class Spawn:
    # Its first output, which is what stays the same from build to build.
    name: str
    # One on each line: "arg A", "env NAME=VALUE", "property NAME=VALUE", "input PATH DIGEST" and
    # "output PATH".
    facts: str
    inputs: dict[str, str]
    outputs: dict[str, str]
    cached: bool

    @property
    def loose_names(self) -> list[str]:
        """What it is called in any output directory, and then with or without PIC too."""
        name = re.sub("^bazel-out/[^/]+", "tool" if "-exec" in self.name else "target", self.name)
        return [name, "any " + name.replace(".pic.", ".")]


def varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while data[at] & 0x80:
        value, shift, at = value | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def decode(data: bytes) -> Message:
    message: Message = defaultdict(list)
    at = 0
    while at < len(data):
        tag, at = varint(data, at)
        assert tag & 7 in (0, 2), "the log has only varints and bytes"
        value, at = varint(data, at)
        message[tag >> 3].append(data[at:at + value] if tag & 7 else value)
        at += value if tag & 7 else 0
    return message


def text(message: Message, field: int) -> str:
    return b"".join(message[field]).decode()


def numbers(message: Message, *fields: int) -> Iterator[int]:
    for packed in (each for field in fields for each in message[field]):
        at = 0
        while at < len(packed):
            value, at = varint(packed, at)
            yield value


def digest(file: Message) -> str:
    return text(decode(b"".join(file[2])), 1)[:16]


class Log:
    def __init__(self, path: Path) -> None:
        self.spawns: list[Spawn] = []
        self.files: dict[int, dict[str, str]] = defaultdict(dict)
        data = subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout
        at = 0
        while at < len(data):
            size, at = varint(data, at)
            self.add(decode(data[at:at + size]))
            at += size

    def add(self, entry: Message) -> None:
        kind = max(entry)
        body = decode(entry[kind][0])
        files = self.files[sum(entry[1])] if entry[1] else {}
        if kind == FILE:
            files[text(body, 1)] = digest(body)
        elif kind == DIRECTORY:
            for file in map(decode, body[2]):
                files[f"{text(body, 1)}/{text(file, 1)}"] = digest(file)
        elif kind == LINK:
            files[text(body, 1)] = text(body, 2)
        elif kind == INPUT_SET:
            for member in numbers(body, 1, 2, 3, 4, 5):
                files.update(self.files[member])
        elif kind == RUNFILES:
            files.update(self.files[sum(body[2])])
        elif kind == SPAWN:
            self.spawns.append(self.spawn(body))

    def spawn(self, body: Message) -> Spawn:
        inputs = self.files[sum(body[4])]
        outputs: dict[str, str] = {}
        for output in map(decode, body[6]):
            missing = {text(output, 4): ""} if output[4] else {}
            outputs.update(missing or self.files[sum(output[1] + output[2] + output[5])])
        properties = decode(b"".join(body[3]))[1]
        facts = ["arg " + each.decode().replace("\n", " ") for each in body[1]]
        facts += [f"env {text(each, 1)}={text(each, 2)}" for each in map(decode, body[2])]
        facts += [f"property {text(each, 1)}={text(each, 2)}" for each in map(decode, properties)]
        facts += [f"input {path} {inputs[path]}" for path in sorted(inputs)]
        facts += [f"output {path}" for path in sorted(outputs)]
        return Spawn(main_output(outputs), "\n".join(facts), inputs, outputs, bool(body[12]))


def main_output(outputs: dict[str, str]) -> str:
    """A test is named by its directory, and a compile by its object, whatever else they write."""
    for path in outputs:
        if path.endswith("/test.exited_prematurely"):
            return path.removesuffix("test.exited_prematurely")
    return min(outputs, key=lambda path: (not path.endswith(".o"), path))
