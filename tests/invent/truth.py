"""Why each spawn ran, worked out from what was changed and from Bazel's log, without bzwhy.

A change is to blame for a spawn if its value differs from when that spawn last ran, and so does its
trace in the spawn's facts. A spawn that nothing accounts for is a fault of this test, and fails it.
"""

import re
from dataclasses import dataclass, field

from change import Catalogue, Change, Place, State, found
from spawns import Spawn


@dataclass(frozen=True)
class Past:
    """A spawn's run."""

    spawn: Spawn
    step: int


@dataclass
class Blame:
    """The names of the changes behind one spawn's run."""

    spawn: Spawn
    # The run that it is compared with, in this output directory or else in another.
    past: Past | None
    # Each alone would have made it run.
    costly: set[str] = field(default_factory=set)
    # True as well, but it would have run anyway, or they came by way of an earlier build.
    also: set[str] = field(default_factory=set)
    # They differ in logs, which cannot show that Bazel passed over them.
    apparent: set[str] = field(default_factory=set)
    # It reads a generated file that changed in this build, or in an earlier one.
    follows: bool = False
    inherits: bool = False


def traces(change: Change, spawn: Spawn) -> list[str]:
    return re.findall(change.trace, spawn.facts, re.MULTILINE) if change.trace else []


def is_for_tests(rc_line: str) -> bool:
    return rc_line.startswith("test --")


class Oracle:
    """Follows the builds of one output base."""

    def __init__(self, catalogue: Catalogue, prunes_headers: bool) -> None:
        self.catalogue = catalogue
        self.prunes_headers = prunes_headers
        self.states: list[State] = []
        self.blames: list[list[Blame]] = []
        # By each spawn's name, and by its loose names.
        self.last: dict[str, Past] = {}

    def changed_since(self, step: int) -> list[Change]:
        then, now = self.states[step], self.states[-1]
        return [self.catalogue[name] for name in now if then[name] != now[name]]

    def traced(self, past: Past, spawn: Spawn) -> list[Change]:
        changes = self.changed_since(past.step)
        # The command decides which lines of an rc file apply.
        if any(change.place is Place.COMMAND for change in changes):
            changes += [each for each in self.catalogue.values()
                        if is_for_tests(self.states[-1][each.name])]
            changes += [each for each in self.catalogue.values()
                        if each.place is Place.COMMAND and self.states[-1][each.name]]
        return [each for each in changes if traces(each, past.spawn) != traces(each, spawn)]

    def forcing(self, past: Past, spawn: Spawn) -> set[str]:
        now = self.states[-1]
        return {each.name for each in self.catalogue.values() if found(each.forces, spawn.name)
                and (now[each.name] != self.states[past.step][each.name]
                     if each.place is Place.EVENT else now[each.name])}

    def was_passed_over(self, change: Change, past: Past, spawn: Spawn) -> bool:
        """Whether it is in the spawn's facts, but no reason for Bazel to run that again."""
        if change.unkeyed:
            return True
        if self.prunes_headers and change.readers:
            return not found(change.readers, spawn.name)
        now = self.states[-1]
        layout = [name for name, each in self.catalogue.items()
                  if found("configuration|^dependency$", each.kinds)
                  or found(each.makes, spawn.name)]
        commands = now["command"], self.states[0]["command"]
        return any(then[change.name] == now[change.name] and then["command"] in commands
                   and all(then[name] == now[name] for name in layout)
                   for then in self.states[past.step + 1:-1]) and not is_for_tests(now[change.name])

    def blame_rerun(self, blame: Blame, past: Past, written: set[str]) -> None:
        spawn = blame.spawn
        for change in self.traced(past, spawn):
            passed_over = self.was_passed_over(change, past, spawn)
            (blame.apparent if passed_over else blame.costly).add(change.name)
        changed = {path for path, digest in spawn.inputs.items() if path.startswith("bazel-out/")
                   and past.spawn.inputs.get(path) != digest and not path.endswith(".params")
                   and not path.endswith("-status.txt")}
        blame.follows, blame.inherits = bool(changed & written), bool(changed - written)
        if changed:
            between = {name for blames in self.blames[past.step + 1:] for each in blames
                       for name in each.costly | each.also}
            blame.also |= between & {each.name for each in self.changed_since(past.step)}
        forcing = self.forcing(past, spawn)
        if forcing:
            # It would have run whatever else changed; and where something did, that will do.
            blame.also |= blame.costly | forcing
            blame.costly = set() if blame.costly or changed or len(forcing) > 1 else forcing

    def blame_first_run(self, blame: Blame) -> None:
        spawn, twin = blame.spawn, blame.past
        fresh = self.changed_since(-2)
        if twin:
            differing = self.traced(twin, spawn)
            blame.costly = {each.name for each in differing if each.makes and each in fresh}
            blame.also = {each.name for each in differing} | self.forcing(twin, spawn)
        else:
            makers = {each.name for each in self.catalogue.values()
                      if each.makes != "." and found(each.makes, spawn.name)}
            blame.costly = makers & {each.name for each in fresh}
            blame.also = makers | {"command"}

    def blame(self, spawn: Spawn, written: set[str]) -> Blame:
        past = self.last.get(spawn.name)
        twins = [self.last[name] for name in spawn.loose_names if name in self.last]
        blame = Blame(spawn, past or next(iter(twins), None))
        if past:
            self.blame_rerun(blame, past, written)
        else:
            self.blame_first_run(blame)
        for other in twins:
            # Going back to another directory is why what is stale there had to run.
            differing = self.traced(other, spawn)
            blame.also |= {each.name for each in differing if each.makes or not past}
            blame.apparent |= {each.name for each in differing}
        if spawn.name.endswith("/test.xml"):
            # A second spawn writes this whenever the test runs.
            blame.also, blame.costly, blame.follows = blame.also | blame.costly, set(), True
        return blame

    def observe(self, state: State, spawns: list[Spawn]) -> list[Blame]:
        """Takes in a build, and returns the blame for each spawn that ran in it."""
        self.states.append(state)
        written = {path for spawn in spawns for path in spawn.outputs}
        first = len(self.states) == 1
        blames = [] if first else [self.blame(each, written) for each in spawns if not each.cached]
        self.blames.append(blames)
        for spawn in spawns:
            for name in spawn.name, *spawn.loose_names:
                self.last[name] = Past(spawn, len(self.states) - 1)
        return blames


def unaccounted(blames: list[Blame]) -> list[Blame]:
    return [each for each in blames
            if not (each.costly or each.also or each.follows or each.inherits)]
