"""What checking system files adds to a lookup, on this machine's own files: at a build's start, and
for each later hit. The floor is the same request from a client that is not guarded."""

import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
harness: Any = importlib.import_module("harness")
serving: Any = importlib.import_module("serving")
actions: Any = importlib.import_module("system_actions")

BUILDS = 9
HITS = 200


def headers_of(source: str) -> list[str]:
    listed = subprocess.run(["g++", "-M", "-xc++", "-"], input=source, text=True, check=True,
                            capture_output=True).stdout
    return [word for word in listed.split() if word.startswith("/")]


def lookups(server: Any, action: Any, headers: Any) -> tuple[float, float]:
    """Milliseconds for a build's first hit, and for each later one."""
    first, later = [], []
    for _ in range(BUILDS):
        client = actions.connect(server, headers)
        times = []
        for _ in range(HITS):
            start = time.perf_counter()
            assert client.get(action.path)
            times.append((time.perf_counter() - start) * 1000)
        client.http.close()
        first.append(times[0])
        later += times[1:]
    return statistics.median(first), statistics.median(later)


def main() -> None:
    headers = headers_of("#include <iostream>\n#include <map>\n#include <thread>\n")
    kinds = {
        f"compile, {len(headers)} headers": actions.Action("/usr/bin/gcc", reads=headers),
        "link": actions.Action("/usr/bin/gcc", "@a.params"),
        "genrule": actions.Action("/bin/bash", "-c", "true"),
    }
    with tempfile.TemporaryDirectory() as folder:
        server = serving.Server(harness.Bzwhy(Path(folder) / "home"), Path(folder) / "store", ())
        try:
            start = time.perf_counter()
            for action in kinds.values():
                action.upload(server, b"output")
            print(f"first uploads, which read every file: {time.perf_counter() - start:.1f} s")
            for name, action in kinds.items():
                first, later = lookups(server, action, None)
                _, floor = lookups(server, action, serving.basic(server.token))
                print(f"{name:24} first hit {first:5.1f} ms; later {later:.2f} ms, "
                      f"{later / floor:.1f} x unguarded", flush=True)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
