"""Invents a sequence of builds, runs or replays it, and judges each step."""

import json
import random
from dataclasses import asdict
from pathlib import Path

from change import Catalogue, Change, Place, State
from judge import Case, Evidence, Verdict, judge_prediction
from scene import Built, Json, Scene, remove
from spawns import Log
from trial import Trial, act_out, pins_a_one_off
from truth import Oracle, unaccounted

# How often a step takes up something that was changed earlier, so that history matters.
RETURNS = 0.3


def invent(seed: int, steps: int, catalogue: Catalogue, major: int) -> list[State]:
    """The first state is that of a full build, which is not judged."""
    dice = random.Random(seed)
    usable = [each for each in catalogue.values() if not each.majors or major in each.majors]
    states = [{name: "0" if each.place is Place.EVENT else each.values[0]
               for name, each in catalogue.items()}]
    earlier: list[Change] = []
    for _ in range(steps):
        state = dict(states[-1])
        for _ in range(dice.choice([1, 1, 2, 3])):
            pool = earlier if earlier and dice.random() < RETURNS else usable
            (change,) = dice.choices(pool, [each.weight for each in pool])
            earlier.append(change)
            old = states[-1][change.name]
            state[change.name] = str(int(old) + 1) if change.place is Place.EVENT else dice.choice(
                [value for value in change.values if value != old])
        states.append(state)
    return states


def describe(before: State, after: State) -> str:
    return ", ".join(f"{name}: {before[name]!r} -> {after[name]!r}"
                     for name in after if before[name] != after[name])


class Sequence:
    """`keep` saves all evidence in `folder`. With `saved`, that takes the place of Bazel."""

    def __init__(self, scene: Scene, states: list[State], folder: Path, keep: bool,
                 saved: bool) -> None:
        self.scene, self.states, self.folder = scene, states, folder
        self.keep, self.saved = keep, saved
        self.oracle = Oracle(scene.catalogue, scene.bazel.major < 8)
        self.builds: list[Built] = []
        self.logs: list[Path] = []
        self.trials: list[tuple[int, Evidence, Trial]] = []

    def prepare(self, step: int) -> None:
        state, before = self.states[step], self.states[step - 1]
        if self.saved:
            self.scene.restore(self.folder / f"{step}/before.tar", state)
            return
        (self.folder / str(step)).mkdir(parents=True)
        self.scene.write(state)
        if step == 0:
            self.scene.forget()
            self.scene.happen(state, "bazel clean")
        for name, change in self.scene.catalogue.items():
            if step and change.place is Place.EVENT and state[name] != before[name]:
                self.scene.happen(state, change.values[0])
        if self.keep:
            self.scene.save(self.folder / f"{step}/before.tar")

    def build(self, step: int) -> Built:
        state, kept = self.states[step], self.folder / str(step)
        if self.saved:
            self.scene.restore(kept / "after.tar", state)
            return Built(**json.loads((kept / "built.json").read_text()))
        built = self.scene.build(state)
        assert built.green, f"step {step} does not build:\n{built.console}"
        # Once the recorder has the log, it must not lie where the output base says that it is.
        self.scene.settle(state)
        self.scene.log.rename(kept / "log")
        if self.keep:
            self.scene.save(kept / "after.tar")
        (kept / "built.json").write_text(json.dumps(asdict(built)))
        return built

    def answer(self, evidence: Evidence, state: State) -> Json:
        if evidence is Evidence.OUTPUT_BASE:
            remove(self.scene.root / "no-history")
            return self.scene.ask(state, history="no-history")
        operands = {Evidence.TWO_LOGS: self.logs[-2:], Evidence.ALL_LOGS: self.logs}
        return self.scene.ask(state, *operands.get(evidence, ["@1"]))

    def collect_trials(self, step: int, case: Case, answer: Json) -> None:
        for cause in answer.get("causes", []):
            if not (cause["fix"] and cause["fix"]["bazelrc"]):
                continue
            # A BUILD file that is only mentioned beside the cause is not what its fix is for.
            own = [each for each in cause["details"] if "edited too" not in each]
            names = [each.name for each in case.true
                     if case.describes({**cause, "details": own}, each)]
            # One that holds in both builds, as --nocache_test_results may, is not what it is for.
            names = [name for name in names if not self.scene.catalogue[name].forces
                     or self.scene.catalogue[name].place is Place.EVENT] or names
            start = max((each.past.step for each in case.blames
                         if each.past and each.costly & set(names)), default=step - 1)
            back_to_usual = case.evidence is not Evidence.TWO_LOGS and any(
                self.was_one_off(name, step) for name in names)
            self.trials.append((step, case.evidence, Trial(
                cause["fix"]["bazelrc"], names, self.states[start], self.states[step],
                self.builds[start].results, self.builds[step].results, back_to_usual)))

    def was_one_off(self, name: str, step: int) -> bool:
        """Whether a single earlier build had it, after at least two that did not."""
        had = [at for at in range(step + 1) if self.states[at][name]]
        return len(had) == 1 and 2 <= had[0] < step

    def play(self, step: int) -> Verdict:
        state, verdict = self.states[step], Verdict()
        self.prepare(step)
        prediction = self.scene.ask(state, "predict", *self.scene.arguments(state))
        self.builds.append(self.build(step))
        log = self.folder / f"{step}/log"
        spawns = Log(log).spawns
        before = int(self.logs[-1].parent.name) if self.logs else 0
        self.logs += [log] * bool(spawns)
        blames = self.oracle.observe(state, spawns)
        if step == 0:
            return verdict
        for blame in unaccounted(blames):
            verdict.fail("oracle", "unaccounted", blame.spawn.name)
        judge_prediction(prediction, self.builds[-1].console, blames, verdict)
        answers = {"predict": prediction}
        # With nothing run, only the recorder can be asked about this very build.
        for evidence in list(Evidence) if blames else [Evidence.RECORDER]:
            answers[evidence.value] = answer = self.answer(evidence, state)
            case = Case(self.scene, self.oracle, evidence, before)
            case.judge(answer, verdict)
            self.collect_trials(step, case, answer)
        (self.folder / f"{step}/answers.json").write_text(json.dumps(answers, indent=1))
        return verdict

    def try_fixes(self, outcomes: dict[str, str], verdicts: list[Verdict]) -> None:
        """They come last, since their builds would be part of the later steps' evidence."""
        for step, evidence, trial in self.trials:
            verdict, row = verdicts[step], evidence.value
            verdict.count(row, "fixes")
            if pins_a_one_off(trial, self.scene.catalogue, evidence.is_logs):
                outcome = "harmful: it pins a one-off"
            elif trial.situation in outcomes or self.saved:
                outcome = outcomes.get(trial.situation, "untried: only Bazel can tell")
            else:
                outcome = outcomes[trial.situation] = act_out(trial, self.scene)
            if outcome:
                column, why = outcome.split(": ", 1)
                verdict.fail(row, column, f"{trial.situation}: {why}")
