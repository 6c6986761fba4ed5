"""What published builds cost: room, time to publish and to answer, and the cache's speed.

usage: BZWHY=build/bzwhy team_builds.py [BUILDS]

The logs are TensorFlow-sized clean builds. Each is published as a later build than the last, with
every action's time changed, and the cache keys of one in fifty. One build in ten edits a header
that two thirds of the compiles read, or adds a flag to them all, and has all its keys changed.
1,000 builds take a quarter of an hour.
"""

import itertools
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from pathlib import Path

from cache import build_load, disk_use, free_port, load, running, seeds, serve
from large_logs import digest, large_log, pack, unpack
from measure import BZWHY, medians
from wire import field, fields, number, record, records

MEBIBYTE = 1 << 20
SPAWN, KEY, METRICS = 7, 16, 18


def split_log(name: str) -> list[tuple[bytes, bytes]]:
    """For each spawn, the records before it, and its fields other than key and metrics."""
    parts, others = [], []
    for entry in records(unpack(large_log(name))):
        tag, body, _ = list(fields(entry))[-1]
        if tag != SPAWN:
            others.append(record(entry))
            continue
        kept = b"".join(whole for tag, _, whole in fields(body) if tag not in (KEY, METRICS))
        parts.append((b"".join(others), kept))
        others = []
    return parts


class Publisher:
    def __init__(self, scratch: Path) -> None:
        self.scratch, self.numbers, self.dice = scratch, itertools.count(), random.Random(1)
        self.logs = {name: split_log(name) for name in ("base", "header", "copt")}

    def timing(self, start: int) -> bytes:
        took = number(1, self.dice.randrange(8)) + number(2, self.dice.randrange(10**9))
        began = number(1, start) + number(2, self.dice.randrange(10**9))
        return field(METRICS, field(1, took) + field(20, began))

    def write_log(self) -> Path:
        build = next(self.numbers)
        start = int(time.time()) - 86400 + build * 60
        pieces = []
        for index, (others, spawn) in enumerate(
                self.logs[("base", "header", "base", "copt")[build // 10 % 4]]):
            key = field(KEY, digest(f"{index} {build // 10} {(build + index // 400) // 50}"))
            timing = self.timing(start + index // 400)
            pieces += [others, record(field(SPAWN, spawn + key + timing))]
        return pack([b"".join(pieces)], self.scratch / f"{build % 16}.log")

    def publish(self, log: Path) -> tuple[float, float]:
        """Returns the wall time and the CPU time."""
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run([BZWHY, "publish", "--as=ci", log], check=True, stdout=subprocess.DEVNULL)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return time.perf_counter() - start, used


def fetch_seconds(url: str) -> float:
    start = time.perf_counter()
    urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url).read()
    return time.perf_counter() - start


def speed_while_publishing(publisher: Publisher, port: int) -> float:
    """A build arrives every five seconds, from a process that yields the cores as if elsewhere."""
    program = build_load(publisher.scratch)
    logs = [publisher.write_log() for _ in range(12)]
    done = threading.Event()

    def arrive() -> None:
        while logs and not done.is_set():
            subprocess.run(["chrt", "--idle", "0", BZWHY, "publish", "--as=ci", logs.pop(0)],
                           check=True, stdout=subprocess.DEVNULL)
            done.wait(5)

    def rate() -> float:
        return statistics.median(load(program, port, "small", next(seeds))[1] for _ in range(5))

    alone = rate()
    thread = threading.Thread(target=arrive)
    thread.start()
    busy = rate()
    done.set()
    thread.join()
    return busy / alone


def measure(count: int, scratch: Path) -> int:
    publisher, port, store = Publisher(scratch), free_port(), scratch / "store"
    url = os.environ["BZWHY_SERVER"] = f"http://127.0.0.1:{port}"
    os.chdir(scratch)
    with running(serve(port, store), port):
        empty = disk_use(store)
        times = [publisher.publish(publisher.write_log()) for _ in range(count)]
        room = (disk_use(store) - empty) / count / MEBIBYTE
        wall, cpu = (statistics.median(each) for each in zip(*times[-20:]))
        listing = subprocess.check_output(["curl", "-s", "--noproxy", "*", url + "/builds"])
        sizes = sorted(json.loads(line)["bytes"] / MEBIBYTE for line in listing.splitlines())
        print(f"{len(sizes)} builds take {room:.2f} MiB each; median part {sizes[count // 2]:.2f},"
              f" largest {sizes[-1]:.2f}\npublishing one {wall:.2f} s, {cpu:.2f} s of CPU")
        base, copt = large_log("base"), large_log("copt")
        other = base if (count - 1) // 10 % 4 == 3 else copt
        pair, against, fleet = medians(
            [[BZWHY, base, copt], [BZWHY, "--against=ci", other], [BZWHY, "fleet"]], 3)
        page = statistics.median(fetch_seconds(url + "/") + fetch_seconds(url + "/overview")
                                 for _ in range(5))
        print(f"--against {against.seconds / pair.seconds:.2f} x two logs ({against.seconds:.2f} s,"
              f" {against.mebibytes:.0f} MiB)\nfleet {fleet.seconds:.3f} s, the page {page:.3f} s",
              flush=True)
        speed = speed_while_publishing(publisher, port)
        print(f"the cache keeps {speed:.0%} of its speed while builds arrive")
    return int(room >= 1 or wall >= 2 or max(fleet.seconds, page) > 0.3
               or against.seconds > 2 * pair.seconds or speed < 0.9)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        return measure(int(sys.argv[1]) if sys.argv[1:] else 1000, Path(scratch))


if __name__ == "__main__":
    sys.exit(main())
