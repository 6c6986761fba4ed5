"""What the catalogue says of each change, and a state of them all."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Callable

from harness import Bazel


class Place(Enum):
    """Where a change's value goes."""

    COMMAND = auto()  # Bazel's command and targets
    TYPED = auto()  # on the command line
    RC = auto()  # into its slot in an rc file
    SHELL = auto()  # NAME=VALUE in the shell; a PATH is put before the usual one
    FILE = auto()  # into its slot in the workspace
    EVENT = auto()  # a shell command, run once before the build; its value counts the times


@dataclass(frozen=True)
class Change:
    """One thing that a user can change. The patterns are regular expressions."""

    name: str
    place: Place
    # The first is where each sequence starts.
    values: tuple[str, ...]
    # Matches the facts of a spawn (see spawns.py) that it sets.
    trace: str = ""
    # A cause names it by having one of these kinds, and these words.
    kinds: str = ""
    words: str = ""
    # What will do in place of the words where the evidence is logs, which hold no options.
    symptom: str = ""
    # Matches what is true of it, but does not name it.
    effect: str = ""
    # Matches the outputs that it brings into being, or moves.
    makes: str = ""
    # Matches the outputs of the only compiles that include it, if more declare it.
    readers: str = ""
    # It shows in spawns, but Bazel leaves it out of the key by which it decides to run them.
    unkeyed: bool = False
    # Matches the outputs that it makes run again although none of their facts changed.
    forces: str = ""
    # Bazel's major versions that it applies to, if not all.
    majors: tuple[int, ...] = ()
    weight: float = 1


@dataclass(frozen=True)
class Project:
    """A workspace, with all that can be changed in it."""

    # Its files are in tests/data/invented/NAME.txt.
    name: str
    changes: list[Change]
    # Takes Bazel's version, the home and the workspace.
    open: Callable[[str, Path, Path], Bazel]
    # Under bazel-bin. What the first prints and the others hold shows whether a fix did harm.
    program: str
    generated: list[str]


State = dict[str, str]
Catalogue = dict[str, Change]


def found(pattern: str, text: str) -> bool:
    """An empty pattern matches nothing."""
    return bool(pattern and re.search(pattern, text, re.MULTILINE))
