"""Measures `bzwhy serve` with the load generator in ../shared/bench, beside nginx.

usage: BZWHY=build/bzwhy cache.py [small] [mixed] [large] [million]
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
from typing import Callable, Iterator

from measure import BZWHY, SHARED, Command

# Cold and warm throughput, as multiples of nginx's.
TARGETS = {"small": (2.0, 1.3), "mixed": (1.0, 1.1), "large": (0.5, 0.95)}
ENTRIES_PER_SMALL_RUN = 40_000
seeds = itertools.count(1)

Starter = Callable[[int, Path], Command]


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
    """With WARM in its environment, the program skips the uploads."""
    source = SHARED / "bench/cache_load.c"
    if not source.exists():
        print(f"skipped: needs {source}")
        sys.exit()
    text = source.read_text().replace("for (warm = 0;", 'for (warm = !!getenv("WARM");')
    libraries = ["-lssl", "-lcrypto", "-lm"]
    command: Command = ["cc", "-O2", "-pthread", *options, "-xc", "-", *libraries]
    subprocess.run([*command, "-o", scratch / name], input=text, text=True, check=True)
    return scratch / name


def load(program: Path, port: int, shape: str, seed: int = 0, warm: bool = False) -> list[float]:
    """Actions per second, cold and then warm."""
    command: Command = [program, str(port), shape, str(seed or next(seeds))]
    env: dict[str, str] = {"WARM": "1"} if warm else {}
    words = subprocess.check_output(command, env=env).split()
    return [float(word) for word in words[1::3]]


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
    return ["sh", SHARED / "bench/nginx_cache.sh", str(port), store]


def against_nginx(program: Path, shape: str) -> None:
    ours, theirs = compare(program, shape, [serve, nginx], 5)
    for phase, we, they, target in zip(("cold", "warm"), ours, theirs, TARGETS[shape]):
        print(
            f"{shape} {phase}: {we:7,.0f} actions/s, nginx {they:7,.0f}:"
            f" {we / they:4.2f} x (target {target})",
            flush=True,
        )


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
        for name in sys.argv[1:] or [*TARGETS, "million"]:
            if name == "million":
                million(program)
            else:
                against_nginx(program, name)


if __name__ == "__main__":
    main()
