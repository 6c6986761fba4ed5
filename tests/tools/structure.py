"""Checks the order of the layers, and that files neither call in a circle nor reuse a name."""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ("base model bazel system rules store read graph diff cause predict reconstruct viewer "
          "history team record serve docker cli").split()
# The parts of an event loop call each other back.
MAY_CALL_IN_CIRCLES = {"serve", "docker"}

PUBLIC_INCLUDE = re.compile(r'^#include "bzwhy/(\w+)/', re.MULTILINE)
PRIVATE_INCLUDE = re.compile(r'^#include "(?!bzwhy/)(.*)"', re.MULTILINE)
DEFINITION = re.compile(r"^(?!static|typedef)\w[\w *]*?\b([a-z_0-9]+)\([^;{]*\) \{", re.MULTILINE)
COMMENT_OR_STRING = re.compile(r"""//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
NAME = re.compile(r"(?<![.>\w])[a-z_0-9]+")


def layer_of(path: Path) -> str:
    return next(part for part in path.parts if part in LAYERS)


def misplaced_includes(path: Path) -> Iterator[str]:
    text = path.read_text()
    own = layer_of(path)
    for layer in PUBLIC_INCLUDE.findall(text):
        if LAYERS.index(layer) > LAYERS.index(own):
            yield f"{path}: {own} comes before {layer}, and may not use it"
    for header in PRIVATE_INCLUDE.findall(text):
        if layer_of((path.parent / header).resolve().relative_to(Path.cwd())) != own:
            yield f"{path}: {header} is private to its folder"


def circles(paths: list[Path]) -> Iterator[str]:
    code = {path: COMMENT_OR_STRING.sub("", path.read_text()) for path in paths}
    homes = {name: path for path in paths for name in DEFINITION.findall(code[path])}
    calls = {path: {homes[name] for name in NAME.findall(code[path]) if name in homes} - {path}
             for path in paths}
    try:
        graphlib.TopologicalSorter(calls).prepare()
    except graphlib.CycleError as error:
        yield "calls in a circle: " + " -> ".join(map(str, reversed(error.args[1])))


def clashes(paths: list[Path]) -> Iterator[str]:
    """From a static library, the linker takes either of two functions of one name in silence."""
    homes: dict[str, Path] = {}
    for path in paths:
        for name in DEFINITION.findall(COMMENT_OR_STRING.sub("", path.read_text())):
            if homes.setdefault(name, path) != path:
                yield f"{path}: {name} is also defined in {homes[name]}"


def main() -> int:
    paths = sorted(path for root in ("analyzer", "include", "viewer")
                   for path in Path(root).rglob("*") if path.suffix in (".c", ".cc", ".h"))
    faults = [fault for path in paths for fault in misplaced_includes(path)]
    faults += clashes([path for path in paths if path.suffix != ".h"
                       and "relay" not in path.parts and path.name != "os_posix.c"])
    for layer in LAYERS:
        if layer not in MAY_CALL_IN_CIRCLES:
            faults += circles([p for p in paths if p.suffix != ".h" and layer_of(p) == layer])
    for fault in faults:
        print(fault, file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
