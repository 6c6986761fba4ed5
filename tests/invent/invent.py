"""Invents rebuilds on real Bazel, and judges what bzwhy says of them. See docs/accuracy.md."""

import argparse
import json
import random
import sys
from collections import Counter
from itertools import accumulate
from operator import or_
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))

import c_project  # noqa: E402
import polyglot_project  # noqa: E402
from harness import ROOT  # noqa: E402
from judge import Evidence, Verdict  # noqa: E402
from scene import Scene, remove  # noqa: E402
from sequence import Sequence, describe, invent  # noqa: E402

WORKSPACES = {each.name: each for each in (c_project.PROJECT, polyglot_project.PROJECT)}
SEQUENCE_STEPS = 15
ROWS = [each.value for each in Evidence]
CAUSE_COLUMNS = ["to name", "named", "overlaid", "causes", "wrong certain", "wrong hedged", "fixes",
                 "harmful", "useless", "untried", "no answer"]
PREDICT_COLUMNS = ["priced", "out of bounds", "all changed", "exact", "idle builds",
                   "false warnings"]
Counts = Counter[tuple[str, str]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev invent", description=__doc__)
    parser.add_argument("steps", nargs="?", type=int, default=60)
    parser.add_argument("seed", nargs="?", type=int, default=random.randrange(10**6),
                        help=f"of the first {SEQUENCE_STEPS} steps; the next have the next")
    parser.add_argument("version", nargs="?", default="7.7.1", help="of Bazel")
    parser.add_argument("--workspace", choices=WORKSPACES, default="c")
    parser.add_argument("--folder", type=Path, default=ROOT / "build/invent",
                        help="where to work, and leave the logs and answers of what fails")
    parser.add_argument("--keep", action="store_true",
                        help="keep every step's workspace, output base and history too")
    parser.add_argument("--again", action="store_true",
                        help="judge this bzwhy by the evidence that --keep kept")
    parser.add_argument("--play", type=Path,
                        help="a JSON list of each step's new values, in place of random ones")
    parser.add_argument("--strict", action="store_true", help="fail for any fault")
    return parser.parse_args()


def print_failures(sequence: Sequence, verdicts: list[Verdict], replay: str) -> None:
    failed = [step for step, verdict in enumerate(verdicts) if verdict.failures]
    if not failed:
        return
    print(f"./dev invent {failed[-1]} {replay}    (answers in {sequence.folder})")
    for step in range(1, failed[-1] + 1):
        print(f"{step:4}. {describe(sequence.states[step - 1], sequence.states[step])}")
        for failure in verdicts[step].failures:
            print(f"        FAIL {failure}")
    sys.stdout.flush()


def print_table(counts: Counts, rows: list[str], columns: list[str]) -> None:
    print(f"\n{'':12}" + "".join(f"  {column}" for column in columns))
    for row in rows:
        print(f"{row:12}" + "".join(f"  {counts[row, each]:{len(each)}}" for each in columns))


def share_named(counts: Counts, row: str) -> float:
    visible = counts[row, "to name"] - counts[row, "overlaid"]
    return counts[row, "named"] / visible if visible else 1


def meets_the_bar(counts: Counts) -> bool:
    never = {"wrong certain", "harmful", "no answer", "out of bounds", "false warnings",
             "unaccounted"}
    return (not any(count for (_, column), count in counts.items() if column in never)
            and all(share_named(counts, row) >= 0.95 for row in ROWS)
            and counts["predict", "exact"] >= 0.9 * counts["predict", "all changed"])


def play_all(options: argparse.Namespace, scene: Scene, folder: Path) -> list[Verdict]:
    outcomes: dict[str, str] = {}
    all_verdicts = []
    for seed, done in enumerate(range(0, options.steps, SEQUENCE_STEPS), options.seed):
        steps = min(SEQUENCE_STEPS, options.steps - done)
        states = invent(seed, steps, scene.catalogue, scene.bazel.major)
        if options.play:
            states = list(accumulate(json.loads(options.play.read_text()), or_, initial=states[0]))
        if not options.again:
            remove(folder / str(seed))
        sequence = Sequence(scene, states, folder / str(seed), options.keep, options.again)
        verdicts = [sequence.play(step) for step in range(len(states))]
        kept = sequence.folder / "fixes.json"
        outcomes.update(json.loads(kept.read_text()) if options.again else {})
        sequence.try_fixes(outcomes, verdicts)
        kept.write_text(json.dumps(outcomes, indent=1))
        replay = f"{seed} {options.version} --workspace {options.workspace}"
        print_failures(sequence, verdicts, replay)
        if not (options.keep or options.again or any(each.failures for each in verdicts)):
            remove(sequence.folder)
        all_verdicts += verdicts
    return all_verdicts


def main() -> int:
    options = parse_arguments()
    folder = options.folder.resolve() / f"{options.workspace}-{options.version}"
    print(f"{options.steps} steps from seed {options.seed} on Bazel {options.version}", flush=True)
    scene = Scene(folder / "machine", options.version, WORKSPACES[options.workspace])
    try:
        verdicts = play_all(options, scene, folder)
    finally:
        if not options.again:
            scene.bazel.close()
    counts = sum((each.counts for each in verdicts), Counts())
    print_table(counts, ROWS, CAUSE_COLUMNS)
    print_table(counts, ["predict"], PREDICT_COLUMNS)
    faultless = not any(each.failures for each in verdicts)
    return 0 if (faultless if options.strict else meets_the_bar(counts)) else 1


if __name__ == "__main__":
    sys.exit(main())
