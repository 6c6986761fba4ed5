"""How long attaching takes, and a warm build through the relay beside one that reaches the cache
directly, with and without the execution log that recording takes. Needs what the end-to-end tests
need, since it uses their engine and Bazel.

usage: docker.py [WORKLOAD...]
"""

import importlib
import signal
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
engines: Any = importlib.import_module("engine")
harness: Any = importlib.import_module("harness")

ROUNDS = 7
# Actions, and the bytes that each writes. The sample workspace needs no generated package.
WORKLOADS = {"sample": (0, 0), "many": (500, 20_000), "large": (4, 10_000_000)}
GENRULES = """[genrule(name = "g%d" % i, outs = ["g%d.bin" % i],
         cmd = "head -c {size} /dev/urandom > $@") for i in range({count})]"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure_starts(host: Any) -> None:
    host.start("idle")
    attach = []
    for _ in range(ROUNDS):
        attach.append(seconds(lambda: host.bzwhy("docker", "attach", "idle")))
        host.bzwhy("docker", "detach", "idle")
    print(f"attach: {statistics.median(attach):.2f} s; {attach[0]:.2f} s with the cache to start")
    words = ["run", "--rm", "--network=none", *engines.BORROWED, "skeleton", "true"]
    plain, wrapped = [], []
    for _ in range(ROUNDS):
        plain.append(seconds(lambda: host.docker(*words)))
        wrapped.append(seconds(lambda: host.bzwhy("docker", *words)))
    print(f"docker run: {statistics.median(plain):.2f} s; "
          f"bzwhy docker run: {statistics.median(wrapped):.2f} s")


def measure_build(host: Any, bazel: Any, name: str) -> None:
    count, size = WORKLOADS[name]
    (bazel.workspace / name).mkdir()
    (bazel.workspace / name / "BUILD").write_text(GENRULES.format(count=count, size=size))
    target = f"//{name}:all" if count else "//app"
    secret = host.bzwhy("docker", "args", "--build", "--prefix=bench").stdout.split("src=")[1]
    direct = Path(secret.strip()).read_text().split()[1::2]
    ways = {"direct": ["--nosystem_rc", "build", *direct], "relay": ["build"]}
    ways["logged"] = [*ways["direct"], "--execution_log_compact_file=/tmp/log"]

    def build(way: str) -> float:
        host.docker("exec", "box", "bazel", "clean")
        return seconds(lambda: host.docker("exec", "box", "bazel", *ways[way],
                                           "--spawn_strategy=local", target))

    for way in ways:
        build(way)
    rounds = []
    for turn in range(ROUNDS):
        rounds.append({way: build(way) for way in sorted(ways, reverse=turn % 2 == 0)})

    def ratio(way: str) -> float:
        return statistics.median(times["relay"] / times[way] for times in rounds)

    print(f"{name}: {statistics.median(times['relay'] for times in rounds):.2f} s through the "
          f"relay and recorded; {ratio('direct'):.2f} x direct, "
          f"{ratio('logged'):.2f} x direct with a log", flush=True)


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    names = sys.argv[1:] or ["starts", *WORKLOADS]
    with tempfile.TemporaryDirectory() as folder:
        engine = engines.Engine()
        host = engines.Host(engine, Path(folder) / "home")
        try:
            if "starts" in names:
                measure_starts(host)
            bazel = harness.Bazel("7.7.1", host.home, Path(folder) / "ws")
            host.start("box", *engines.bazel_mounts(bazel), network="host")
            host.bzwhy("docker", "attach", "--prefix=bench", "box")
            for name in WORKLOADS:
                if name in names:
                    measure_build(host, bazel, name)
        finally:
            host.close()
            engine.close()


if __name__ == "__main__":
    main()
