"""Measures `bzwhy serve` with cache_load.c, beside nginx.

usage: BZWHY=build/bzwhy cache.py [small] [mixed] [large] [sustained] [million]
"""

import contextlib
import itertools
import os
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import Callable, Iterator, NamedTuple

from measure import BZWHY, Command

# Cold and warm throughput, as multiples of nginx's.
TARGETS = {"small": (2.0, 1.3), "mixed": (1.0, 1.1), "large": (0.5, 0.95)}
HERE = Path(__file__).parent
SUSTAINED_SECONDS = 30
ENTRIES_PER_SMALL_RUN = 40_000
seeds = itertools.count(1)

Starter = Callable[[int, Path], Command]


class Phase(NamedTuple):
    rate: float  # actions per second
    slow_millis: float  # one action in a hundred takes longer


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return int(taken.getsockname()[1])


def answers(port: int) -> bool:
    try:
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(b"GET /ac/%064d HTTP/1.1\r\nHost: localhost\r\n\r\n" % 0)
            connection.recv(1)
    except ConnectionRefusedError:
        return False
    except ConnectionResetError:  # it speaks TLS
        pass
    return True


@contextlib.contextmanager
def running(command: Command, port: int, env: dict[str, str] | None = None) -> Iterator[int]:
    """Yields the server's process id once it answers."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet, env=env) as server:
        try:
            while not answers(port):
                if server.poll() is not None:
                    sys.exit(f"{command} failed")
                time.sleep(0.001)
            yield server.pid
        finally:
            server.terminate()


def serve(port: int, store: Path, *options: str | Path) -> Command:
    return [BZWHY, "serve", "--no-auth", f"--listen=127.0.0.1:{port}", "--dir", store, *options]


def new_store(program: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=program.parent))


def build_load(scratch: Path, name: str = "load", *options: str | Path) -> Path:
    flags = ["-O2", "-D_GNU_SOURCE", "-pthread", "-lssl", "-lcrypto", "-lm"]
    source = HERE / "cache_load.c"
    subprocess.run(["cc", *options, source, *flags, "-o", scratch / name], check=True)
    return scratch / name


def phases(program: Path, port: int, shape: str, seed: int, only: str = "") -> list[Phase]:
    """Cold and then warm, or `only` one of them."""
    printed = subprocess.check_output([program, str(port), shape, str(seed), *only.split()])
    return [Phase(*map(float, line.split()[1:])) for line in printed.splitlines()]


def load(program: Path, port: int, shape: str, seed: int = 0, warm: bool = False) -> list[float]:
    """Actions per second, cold and then warm."""
    only = "warm" if warm else ""
    return [phase.rate for phase in phases(program, port, shape, seed or next(seeds), only)]


def empty(store: Path) -> None:
    """Keeps the inodes: ext4 is slow to create files where many were just removed."""
    for folder, _, names in os.walk(store):
        for name in names:
            with contextlib.suppress(OSError):  # a socket
                os.truncate(f"{folder}/{name}", 0)
    os.sync()


def compare(program: Path, shape: str, servers: list[Starter], rounds: int) -> list[list[float]]:
    """Median cold and warm rates of each server. They take turns, each time on a new store."""
    rates: list[list[list[float]]] = [[] for _ in servers]
    for _ in range(rounds + 1):
        for server, runs in zip(servers, rates):
            port, store = free_port(), new_store(program)
            with running(server(port, store), port):
                runs.append(load(program, port, shape))
            empty(store)
    return [[statistics.median(phase) for phase in zip(*runs[1:])] for runs in rates]


def nginx(port: int, store: Path) -> Command:
    return ["sh", HERE / "nginx_cache.sh", str(port), store]


def against_nginx(program: Path, shape: str) -> None:
    ours, theirs = compare(program, shape, [serve, nginx], 5)
    for phase, we, they, target in zip(("cold", "warm"), ours, theirs, TARGETS[shape]):
        print(
            f"{shape} {phase}: {we:7,.0f} actions/s, nginx {they:7,.0f}:"
            f" {we / they:4.2f} x (target {target})",
            flush=True,
        )


def sustained(program: Path) -> None:
    """Mixed loads, one after another, until the disk is really written; then all of them warm.

    The first turn only settles their number: in a virtual machine, the first to touch memory waits
    for the host to supply it.
    """
    used: list[int] = []
    results: list[list[Phase]] = []
    for server in (nginx, lambda port, store: serve(port, store, "--max-size=100G"), nginx):
        port, store = free_port(), new_store(program)
        with running(server(port, store), port):
            cold = [phases(program, port, "mixed", seed, "cold")[0] for seed in used]
            end = time.monotonic() + SUSTAINED_SECONDS
            while not results and time.monotonic() < end:
                used.append(next(seeds))
                cold += phases(program, port, "mixed", used[-1], "cold")
            warm = [phases(program, port, "mixed", seed, "warm")[0] for seed in used]
        empty(store)
        results.append([Phase(statistics.harmonic_mean([phase.rate for phase in runs]),
                              statistics.median(phase.slow_millis for phase in runs))
                        for runs in (cold, warm)])
    for name, we, they in zip(("cold", "warm"), *results[1:]):
        print(f"{len(used)} mixed loads, {name}: {we.rate:7,.0f} actions/s,"
              f" nginx {they.rate:7,.0f}: {we.rate / they.rate:4.2f} x;"
              f" 99th percentile {we.slow_millis:.1f} ms, nginx {they.slow_millis:.1f}")


@contextlib.contextmanager
def watching_memory(pid: int, samples: list[int]) -> Iterator[None]:
    """Appends the process's anonymous memory, in KiB, every 20 ms."""
    done = threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            status = Path(f"/proc/{pid}/status").read_text()
            samples.append(int(status.split("RssAnon:")[1].split()[0]))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def disk_use(store: Path) -> int:
    return sum(path.lstat().st_blocks * 512 for path in store.rglob("*"))


def million(program: Path) -> None:
    """The warm phase leases all it reads, so leases are off: else nothing could be evicted."""
    port, store = free_port(), new_store(program)
    memory: list[int] = []
    with running(serve(port, store, "--max-size=10G", "--lease=0"), port) as pid:
        with watching_memory(pid, memory):
            runs = 10**6 // ENTRIES_PER_SMALL_RUN
            filling = [load(program, port, "small")[0] for _ in range(runs)]
    size = disk_use(store)
    start = time.perf_counter()
    with running(serve(port, store, f"--max-size={size * 110 // 100}"), port) as pid:
        print(f"a million entries, {size >> 20} MiB: first answer in"
              f" {(time.perf_counter() - start) * 1000:.0f} ms (target 100)", flush=True)
        with watching_memory(pid, memory):
            evicting = [load(program, port, "small")[0] for _ in range(14)][2:]
            for shape in ("mixed", "large"):
                load(program, port, shape)
    before, after = statistics.harmonic_mean(filling), statistics.harmonic_mean(evicting)
    print(f"uploads: {before:,.0f} actions/s while filling, {after:,.0f} while evicting:"
          f" {after / before:.0%} (target 70%)")
    print(f"anonymous memory: at most {max(memory) >> 10} MiB (target 64)")
    shutil.rmtree(store)


def main() -> None:
    os.environ["PATH"] += ":/usr/sbin"
    with tempfile.TemporaryDirectory() as scratch:
        program = build_load(Path(scratch))
        for name in sys.argv[1:] or [*TARGETS, "sustained", "million"]:
            if name == "million":
                million(program)
            elif name == "sustained":
                sustained(program)
            else:
                against_nginx(program, name)


if __name__ == "__main__":
    main()
