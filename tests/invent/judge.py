"""Holds bzwhy's answers against the truth."""

import re
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum

from change import Change, Place, found
from scene import Json, Scene
from truth import Blame, Oracle


class Evidence(Enum):
    TWO_LOGS = "two logs"
    ALL_LOGS = "all logs"
    RECORDER = "recorder"
    OUTPUT_BASE = "output base"

    @property
    def is_logs(self) -> bool:
        return self in (Evidence.TWO_LOGS, Evidence.ALL_LOGS)


@dataclass
class Verdict:
    """Counts by (row, column) of the final table, and a line for each failure."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)
    failures: list[str] = field(default_factory=list)

    def count(self, row: str, column: str) -> None:
        self.counts[row, column] += 1

    def fail(self, row: str, column: str, what: str) -> None:
        self.count(row, column)
        self.failures.append(f"{row}: {column}: {what}")


def pieces(cause: Json) -> list[str]:
    return [" ".join(filter(None, each.values())) for each in cause["changes"]]


def headline(cause: Json) -> str:
    return " | ".join([cause["kind"], cause["subject"], cause["title"], *pieces(cause)])


def whole(cause: Json) -> str:
    """An option that is only part of a quoted command is not named."""
    return re.sub(r"`bazel \w+ [^`]+`", "", " | ".join([headline(cause), *cause["details"]]))


class Case:
    """One build, as one kind of evidence shows it. `before` is the step of the earlier log."""

    def __init__(self, scene: Scene, oracle: Oracle, evidence: Evidence, before: int) -> None:
        self.scene, self.oracle, self.evidence = scene, oracle, evidence
        self.blames = oracle.blames[-1]
        self.before = before
        self.fresh = oracle.changed_since(-2)
        true = {name for each in self.blames for name in each.costly | each.also}
        if evidence.is_logs:
            true |= {name for each in self.blames for name in each.apparent}
        self.true = [oracle.catalogue[name] for name in sorted(true)]

    def has_baseline(self, blame: Blame) -> bool:
        if self.evidence is Evidence.TWO_LOGS:
            return blame.past is not None and blame.past.step == self.before
        return blame.past is not None

    def is_hidden(self, name: str, blame: Blame) -> bool:
        change = self.oracle.catalogue[name]
        # A compile shows a new header, but not whose it is.
        if self.evidence is Evidence.TWO_LOGS and change.effect and blame.spawn.name.endswith(".o"):
            return True
        # A log has only the digest of a param file, so there one change hides another.
        return (self.evidence.is_logs and ".params" in change.trace
                and ".params" in blame.spawn.facts and len(blame.costly) > 1)

    def to_name(self) -> list[Change]:
        """The changes that cost something, as far as this evidence can show it."""
        shown = [each for each in self.blames
                 if self.evidence is not Evidence.TWO_LOGS or self.has_baseline(each)]
        names = sorted({name for each in shown for name in each.costly
                        if not self.is_hidden(name, each)})
        return [self.oracle.catalogue[name] for name in names]

    def is_overlaid(self, change: Change, named: set[str]) -> bool:
        """An output base has one hash of each action, so one reason to run hides any other."""
        return self.evidence is Evidence.OUTPUT_BASE and all(
            each.costly & named or each.follows
            for each in self.blames if change.name in each.costly)

    def describes(self, cause: Json, change: Change) -> bool:
        """Whether the cause is true of the change, if only as its symptom."""
        if self.names(cause, change):
            return True
        patterns = [change.symptom, change.effect] + [change.words] * (change.words != ".")
        return any(found(pattern, headline(cause)) for pattern in patterns)

    def names(self, cause: Json, change: Change) -> bool:
        kinds = change.kinds.split()
        if self.evidence is Evidence.OUTPUT_BASE and change.place in (Place.TYPED, Place.RC):
            # It has the option, but not what that did to an action.
            kinds.append("flag")
        if self.evidence is Evidence.OUTPUT_BASE and change.place is Place.FILE:
            # It holds no commands, so the file that was edited is all that it can tell.
            if any(path in whole(cause) for path in self.scene.files_of(change.name)):
                return True
        if self.evidence.is_logs and found(change.symptom, whole(cause)):
            return cause["kind"] in kinds or change.symptom.startswith("^")
        return cause["kind"] in kinds and found(change.words, whole(cause))

    def admits_a_real_gap(self, cause: Json) -> bool:
        """Whether it blames nothing, and is right that the evidence ends here."""
        if cause["kind"] in ("no_baseline", "unknown", "inputs"):
            return self.evidence is Evidence.OUTPUT_BASE or not all(
                map(self.has_baseline, self.blames))
        return cause["kind"] == "generated" and any(each.inherits for each in self.blames)

    def is_true_of_the_wait(self, cause: Json) -> bool:
        """For time outside actions, which any change to what Bazel loads can cost."""
        if cause["kind"] == "server":
            return any(each.name == "restart" for each in self.fresh)
        return cause["kind"] in ("analysis", "repository") and bool(self.fresh)

    def innocent(self, cause: Json, true: list[Change]) -> list[str]:
        """The changes that it lists beside the true ones."""
        others = [each for each in self.oracle.catalogue.values() if each.words != "."]
        return [each.name for piece in pieces(cause) for each in others if found(each.words, piece)
                and not any(found(t.words, piece) or found(t.symptom, piece) for t in true)]

    def fault(self, cause: Json) -> str:
        if cause["kind"] == "no_baseline" and self.admits_a_real_gap(cause):
            return ""
        # A change that ran nothing can still have cost time outside actions.
        true = self.true if cause["spawns"] else self.fresh + self.true
        right = any(self.describes(cause, each) for each in true) or (
            not cause["spawns"] and self.is_true_of_the_wait(cause))
        if not right and not self.admits_a_real_gap(cause):
            return f"{cause['kind']}: {cause['title']}"
        innocent = self.innocent(cause, true)
        return f"{cause['title']}: lists {', '.join(innocent)}" if innocent else ""

    def judge(self, answer: Json, verdict: Verdict) -> None:
        row = self.evidence.value
        if "error" in answer:
            verdict.fail(row, "no answer", answer["error"].strip())
        causes = answer.get("causes", [])
        for title, count in Counter(cause["title"] for cause in causes).items():
            if count > 1:
                verdict.fail(row, "said twice", title)
        wanted = self.to_name()
        named = {each.name for each in wanted if any(self.names(cause, each) for cause in causes)}
        for change in wanted:
            verdict.count(row, "to name")
            if change.name in named:
                verdict.count(row, "named")
            elif self.is_overlaid(change, named):
                verdict.count(row, "overlaid")
            else:
                said = "; ".join(f"{each['kind']}: {each['title']}" for each in causes)
                verdict.fail(row, "missed", f"{change.name}, in [{said}]")
        for cause in causes:
            verdict.count(row, "causes")
            if fault := self.fault(cause):
                certain = cause["confidence"] == "certain"
                verdict.fail(row, "wrong certain" if certain else "wrong hedged", fault)


def judge_prediction(prediction: Json, console: str, blames: list[Blame], verdict: Verdict) -> None:
    row, ran = "predict", len(blames)
    if not ran:
        verdict.count(row, "idle builds")
        if "bzwhy: this will re-run" in console:
            verdict.fail(row, "false warnings", "a warning, and nothing ran")
    if "error" in prediction:
        verdict.fail(row, "no answer", prediction["error"].strip())
    if "certain" not in prediction or prediction.get("unpriced"):
        return
    said = f"{prediction['certain']} to {prediction['rerun']}, and {ran} ran"
    verdict.count(row, "priced")
    if not prediction["certain"] <= ran <= prediction["rerun"]:
        verdict.fail(row, "out of bounds", said)
    # Where an output comes out as it was, the spread stops, which no one can know beforehand.
    if ran and not any(each.past and each.past.spawn.outputs == each.spawn.outputs
                       and "/testlogs/" not in each.spawn.name for each in blames):
        verdict.count(row, "all changed")
        if ran == prediction["rerun"]:
            verdict.count(row, "exact")
        else:
            verdict.fail(row, "inexact", said)
