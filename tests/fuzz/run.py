"""Runs fuzzers, one for each core. NAME_fuzz.c starts from the inputs that NAME_seeds.py yields.

usage: run.py BUILD_FOLDER SECONDS [NAME...]
"""

import importlib
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent


def fuzz(build: Path, seconds: str, name: str) -> bool:
    corpus = build / "corpus" / name
    corpus.mkdir(parents=True, exist_ok=True)
    if (HERE / f"{name}_seeds.py").exists():
        for number, seed in enumerate(importlib.import_module(f"{name}_seeds").seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
    options = [f"-max_total_time={seconds}", "-timeout=20", f"-artifact_prefix={build}/{name}-"]
    done = subprocess.run(
        [str(build / f"tests/{name}_fuzz"), *options, str(corpus)],
        capture_output=True, text=True, errors="replace",
    )
    outcome = re.findall(r"^Done .*", done.stderr, re.M)
    print(f"{name}: {outcome[0] if outcome and not done.returncode else done.stderr[-6000:]}")
    return done.returncode == 0


def main() -> None:
    build, seconds, *names = sys.argv[1:]
    names = names or sorted(path.stem.removesuffix("_fuzz") for path in HERE.glob("*_fuzz.c"))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda name: fuzz(Path(build), seconds, name), names))
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
