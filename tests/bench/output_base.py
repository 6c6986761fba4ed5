"""Times plain `bzwhy` on a generated output base of TensorFlow's size, and on ten times that.

usage: BZWHY=build/bzwhy output_base.py [SCALE...]

The last build started a new server, dropped a --copt and followed an edit, so every source of
evidence is read: 20 MB of logs, a profile and an action cache of 20,000 entries, and the times of
those outputs and of 50,000 sources. The floor is `find`, reading the same times.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Iterator

from action_cache import outputs, write_cache
from measure import BZWHY, row

ENTRIES, SOURCES, LOG_BYTES, FILE_BYTES = 20_000, 50_000, 20_000_000, 1_000_000
START, SPACING, LAST_SECONDS = 1_700_000_000, 60, 7200
EDITED = "project/area0/part0/operation_0.cc"


def record(seconds: float, method: str, message: str) -> str:
    stamp = time.strftime("%y%m%d %H:%M:%S", time.gmtime(seconds))
    return f"{stamp}.000:I 30 [com.google.devtools.build.lib.Class.{method}] {message}\n"


def server(seconds: float, root: Path) -> str:
    options = f"--output_base={root}/base, --workspace_directory={root}/ws"
    return (record(seconds, "logVersionInfo", "Bazel version info: Build label: 7.7.1")
            + record(seconds, "main", f"Starting Bazel server with pid 1, args [{options}]"))


def command(number: int, typed: str, seconds: float, root: Path) -> str:
    """With an rc file of 400 words, of which 50 apply, and a shell of 60 variables."""
    at = START + number * SPACING
    words = ["build", "--startup_time=20", f"--rc_source={root}/ws/.bazelrc"]
    words += [f"--default_override=0:build{'' if n < 50 else f':c{n // 5}'}=--define=key{n}=true"
              for n in range(400)]
    words += [f"--client_env=VARIABLE_{n}=/some/value/of/usual/length/{n}" for n in range(60)]
    words += ["--client_env=PATH=/usr/bin", f"--client_cwd={root}/ws", "-c, opt", typed]
    slowest = "".join(f"\n  {30 - n}.00s action 'Compiling project/area{n}/part{n}/operation_0.cc'"
                      for n in range(30))
    return "".join([
        record(at, "executeCommand", f"[{', '.join(words)}]"),
        record(at, "logDiffInfo", "DiffAwareness found 1 modified source files and directory "
               f"listings for {root}/ws: [{root}/ws]/[{EDITED}]"),
        record(at, "buildTargets", f"Build identifier: {number}"),
        record(at, "detectModifiedOutputFiles", "Found 0 modified files from last build"),
        record(at, "logActionContexts", "IdentifyingTypeToContext: " + "x" * 150) * 40,
        record(at + seconds, "buildComplete", "Slowest actions:" + slowest),
        record(at + seconds, "close", "Finished command 1 on thread grpc-command-0")])


def write_logs(root: Path, scale: int) -> int:
    """Returns the number of the last command."""
    number = 0
    for file in range(LOG_BYTES * scale // FILE_BYTES):
        text = server(START + number * SPACING, root)
        while len(text) < FILE_BYTES:
            text += command(number, "--copt=-march=ivybridge, //...", 30, root)
            number += 1
        (root / f"base/java.log.host.{file}").write_text(text)
    last = server(START + number * SPACING, root) + command(number, "//...", LAST_SECONDS, root)
    (root / "base/java.log.host.last").write_text(last)
    return number


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def touch(path: Path, seconds: float) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.utime(path, (seconds, seconds))


def events(paths: list[str]) -> Iterator[dict[str, object]]:
    yield {"cat": "build phase marker", "name": "Build artifacts", "ph": "i", "ts": 0, "tid": 0}
    step = (LAST_SECONDS - 10) * 1_000_000 // len(paths)
    for index, path in enumerate(paths):
        short = path.split("/bin/")[1]
        compiles = path.endswith(".o")
        name = (f"Compiling {short.replace('_objs/kernels/', '')[:-1]}cc" if compiles
                else f"Linking {short}")
        span = {"ph": "X", "ts": 1_000_000 + index * step, "dur": step, "pid": 1, "tid": index % 64}
        for part in "sandbox.createFileSystem", "subprocess.run", "sandbox.delete":
            yield {"cat": "general information", "name": part, **span}
        yield {"cat": "action processing", "name": name, **span,
               "args": {"mnemonic": "CppCompile" if compiles else "CppArchive"}}


def generate(root: Path, scale: int) -> int:
    """Returns how many actions ran."""
    base = root / "base"
    base.mkdir()
    (base / "DO_NOT_BUILD_HERE").write_text(f"{root}/ws")
    number = write_logs(root, scale)
    began = START + number * SPACING
    write_cache(base / "action_cache", 16, ENTRIES * scale, 300, "")
    paths = [path for path in outputs(ENTRIES * scale) if not path.endswith(".params")]
    for index, path in enumerate(paths):
        touch(base / "execroot/_main" / path,
              began + 1.001 + (index + 0.5) * (LAST_SECONDS - 10) / len(paths))
    touch(base / "execroot/_main/bazel-out/stable-status.txt", START)
    with gzip.open(base / "command.profile.gz", "wt", compresslevel=1) as file:
        date = time.strftime("%Y-%m-%dT%H:%M:%S.000Z", time.gmtime(began))
        header = {"bazel_version": "release 7.7.1", "build_id": str(number),
                  "output_base": str(base), "date": date}
        lines = ",\n".join(map(compact, events(paths)))
        file.write(f'{{"otherData":{compact(header)},"traceEvents":[\n{lines}\n]}}\n')
    for n in range(SOURCES * scale):
        part = n // 25
        touch(root / f"ws/project/area{part % 40}/part{part}/operation_{n % 25}.cc", START - 1)
    touch(root / "ws" / EDITED, began - 1)
    (root / "ws/MODULE.bazel").touch()
    (root / "ws/bazel-out").symlink_to(base / "execroot/_main/bazel-out")
    return len(paths)


def measure(root: Path, scale: int) -> None:
    actions = generate(root, scale)
    os.chdir(root / "ws")
    answer = subprocess.check_output([BZWHY, "--format=json"], stderr=subprocess.DEVNULL)
    report = json.loads(answer)
    assert report["summary"]["reran"] == actions, report["summary"]
    assert report["causes"][0]["subject"] == "--copt=-march=ivybridge", report["causes"][0]
    floor: list[str | Path] = ["find", root, "-mtime", "0"]
    row(f"bzwhy, {scale} x", [BZWHY], floor, rounds=5)
    row(f"bzwhy history, {scale} x", [BZWHY, "history"], floor, rounds=3)


def main() -> None:
    print("target for bzwhy at 1 x: 500 ms and 128 MiB")
    for scale in map(int, sys.argv[1:] or ["1", "10"]):
        with tempfile.TemporaryDirectory() as root:
            os.environ["XDG_STATE_HOME"] = root
            measure(Path(root).resolve(), scale)


if __name__ == "__main__":
    main()
