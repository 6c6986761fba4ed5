"""Applies a printed fix, and acts the rebuild out again."""

import re
import shlex
from dataclasses import dataclass

from change import Catalogue, Place, State, found
from scene import Scene
from spawns import Log
from truth import Oracle

# Lines that keep both results, and so help only once each has been built with them.
KEEPS_BOTH = re.compile("disk_cache|platform_suffix|output_dir")


@dataclass
class Trial:
    lines: list[str]
    # The changes that the fix is for.
    changes: list[str]
    # The states that the rebuild went from and to, and the results of each without the fix.
    before: State
    after: State
    results_before: list[str]
    results_after: list[str]
    # Whether the evidence shows that the earlier state was the exception.
    back_to_usual: bool

    @property
    def situation(self) -> str:
        """Trials that agree in this need not be repeated."""
        moves = [f"{name}: {self.before[name]!r} to {self.after[name]!r}" for name in self.changes]
        has_tool = self.before.get("virtualenv") or self.after.get("virtualenv")
        tool = ["with a tool on PATH"] if has_tool else []
        return "; ".join([" + ".join(self.lines), *moves, *tool])


def options_of(line: str) -> str:
    return " ".join(shlex.split(line)[1:]).replace("--compilation_mode=", "-c ")


def follow(lines: list[str], state: State, catalogue: Catalogue) -> State:
    """The user stops typing what the rc file now gives, or asks for the config that gives it."""
    state = dict(state)
    for line in lines:
        config = line.split()[0].partition(":")[2]
        for name, value in state.items():
            if catalogue[name].place is Place.TYPED and value and value in options_of(line):
                state[name] = f"--config={config}" if config else ""
    return state


def pinned(trial: Trial, state: State, catalogue: Catalogue) -> list[str]:
    """The options that were typed in this state, and that every build is now to have."""
    return [name for name, value in follow(trial.lines, state, catalogue).items()
            if state[name] and not value]


def brought_back(trial: Trial, catalogue: Catalogue) -> bool:
    """Whether the lines set a variable that the shell had, and has no more."""
    return any(catalogue[name].place is Place.SHELL and not trial.after[name]
               and trial.before[name] and trial.before[name] in " ".join(trial.lines)
               for name in trial.changes)


def pins_a_one_off(trial: Trial, catalogue: Catalogue, from_logs: bool) -> bool:
    """Only an option that was dropped by accident may be turned on for good.

    Logs do not show which command lacked a flag. From them, the known cases require that a flag
    which only tunes the code is pinned when it comes, too.
    """
    harmless = "strict_action_env|-mtune" if from_logs else "strict_action_env"
    added = [name for name in pinned(trial, trial.after, catalogue)
             if trial.before[name] != trial.after[name] and not found(harmless, trial.after[name])]
    dropped = pinned(trial, trial.before, catalogue) or brought_back(trial, catalogue)
    return bool(added or trial.back_to_usual and dropped)


def results_regained(trial: Trial, scene: Scene) -> list[str]:
    """What the later build gives without the fix, if the option that it lacked is typed again."""
    dropped = pinned(trial, trial.before, scene.catalogue)
    if brought_back(trial, scene.catalogue):
        dropped += [name for name in trial.changes if scene.catalogue[name].place is Place.SHELL]
    state = {**trial.after, **{name: trial.before[name] for name in dropped}}
    if state == trial.after:
        return trial.results_after
    scene.write(state)
    return scene.build(state, recorded=False).results


def act_out(trial: Trial, scene: Scene) -> str:
    """Returns "" for a good fix, or else "harmful: WHY" or "useless: WHY"."""
    oracle = Oracle(scene.catalogue, scene.bazel.major < 8)
    builds = [(trial.before, trial.results_before), (trial.after, results_regained(trial, scene))]
    if KEEPS_BOTH.search(" ".join(trial.lines)):
        builds.insert(0, builds[1])
    fix = "".join(line + "\n" for line in trial.lines)
    scene.bazel.run("clean", env=scene.shell(trial.after))
    for state, wanted in builds:
        followed = follow(trial.lines, state, scene.catalogue)
        scene.write(followed, fix)
        built = scene.build(followed, recorded=False)
        if not built.green:
            return "harmful: the build fails: " + built.console.strip().splitlines()[-1]
        if wrong := set(built.results) ^ set(wanted):
            return f"harmful: the results differ in {sorted(wrong)}"
        blames = oracle.observe(state, Log(scene.log).spawns)
    again = [each.spawn.name for each in blames if each.costly & set(trial.changes)]
    return f"useless: {len(again)} ran again, such as {again[0]}" if again else ""
