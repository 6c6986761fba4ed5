"""What TLS, compression and an upstream cost, under the loads of cache.py.

usage: BZWHY=build/bzwhy team_cache.py [tls] [compress] [upstream] [s3]
"""

import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cache import (
    Starter, build_load, compare, disk_use, empty, free_port, load, new_store, nginx, running,
    seeds, serve,
)
from measure import BZWHY, Command

SHAPES = ("small", "mixed", "large")
MINIO = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "bzwhy-dev/minio/bin/minio"


def show(name: str, ours: float, other: str, theirs: float) -> None:
    print(f"{name:32} {ours:7,.0f} actions/s, {other} {theirs:7,.0f}: {ours / theirs:4.2f} x",
          flush=True)


def show_phases(name: str, other: str, rates: list[list[float]]) -> None:
    for phase, ours, theirs in zip(("cold", "warm"), *rates):
        show(f"{name} {phase}", ours, other, theirs)


def tls(scratch: Path) -> None:
    program = build_load(scratch, "tls", "-include", Path(__file__).with_name("over_tls.h"))
    pem = scratch / "server.pem"
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-subj", "/CN=localhost", "-out", pem, "-keyout", pem],
        check=True, capture_output=True,
    )

    def ours(port: int, store: Path) -> Command:
        return serve(port, store, "--tls-cert", pem, "--tls-key", pem)

    def theirs(port: int, store: Path) -> Command:
        _, script, *arguments = nginx(port, store)
        secure = f":$1 ssl; ssl_protocols TLSv1.3; ssl_certificate {pem}; ssl_certificate_key {pem}"
        return ["sh", "-c", Path(script).read_text().replace(":$1", secure), "-", *arguments]

    for shape in SHAPES:
        show_phases(f"TLS, {shape}", "nginx with TLS", compare(program, shape, [ours, theirs], 3))


def compress(scratch: Path) -> None:
    """The generator does not accept zstd, so this is the dearer case, that of Bazel 7 and 8."""
    program = build_load(scratch)

    def compressing(port: int, store: Path) -> Command:
        return serve(port, store, "--compress")

    servers: list[Starter] = [compressing, serve]
    for shape in SHAPES:
        show_phases(f"--compress, {shape}", "plain", compare(program, shape, servers, 3))
    sizes = []
    for server in servers:
        port, store = free_port(), new_store(program)
        with running(server(port, store), port):
            load(program, port, "mixed", seed=1)
        sizes.append(disk_use(store))
    print(f"--compress, mixed: {sizes[0] / sizes[1]:.0%} of the plain store's size")


def await_sent(store: Path) -> None:
    status: Command = [BZWHY, "cache", "status", "--format=json", "--dir", store]
    while json.loads(subprocess.check_output(status))["upstream"]["queued"]:
        time.sleep(0.1)


def through(program: Path, shape: str, options: list[str], env: dict[str, str]) -> list[float]:
    """Hits per second on a plain server, one that has sent them up, and one that fetches them."""
    seed, rates = next(seeds), []
    for has_upstream, uploads in ((False, True), (True, True), (True, False)):
        extra = options if has_upstream else []
        port, store = free_port(), new_store(program)
        with running(serve(port, store, *extra), port, env):
            if uploads:
                load(program, port, shape, seed)
            if uploads and has_upstream:
                await_sent(store)
            os.sync()
            runs = range(3 if uploads else 1)
            rates.append(statistics.median(load(program, port, shape, seed, True)[0] for _ in runs))
        empty(store)
    return rates


def show_tiers(name: str, rates: list[float]) -> None:
    show(f"{name}, local hits", rates[1], "plain", rates[0])
    show(f"{name}, upstream hits", rates[2], "plain", rates[0])


def upstream(scratch: Path) -> None:
    program = build_load(scratch)
    for shape in SHAPES:
        port, hub = free_port(), new_store(program)
        options = [f"--upstream=http://127.0.0.1:{port}", "--upstream-timeout=30s"]
        with running(serve(port, hub), port):
            show_tiers(f"bzwhy behind, {shape}", through(program, shape, options, {}))
        empty(hub)


def minio_own_rate(scratch: Path, port: int, account: str) -> float:
    """Hits per second for a client that asks MinIO itself, and signs nothing."""
    statement = {"Effect": "Allow", "Principal": "*", "Action": "s3:*",
                 "Resource": ["arn:aws:s3:::bucket", "arn:aws:s3:::bucket/*"]}
    policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    subprocess.run(["curl", "-sSf", "--noproxy", "*", "-X", "PUT", "--data-binary", policy,
                    "--aws-sigv4", "aws:amz:us-east-1:s3", "--user", account,
                    "-H", f"x-amz-content-sha256: {hashlib.sha256(policy.encode()).hexdigest()}",
                    f"http://127.0.0.1:{port}/bucket?policy="], check=True)
    program, seed = build_load(scratch, "direct", '-DPREFIX="/bucket/direct"'), next(seeds)
    load(program, port, "mixed", seed)
    os.sync()
    return load(program, port, "mixed", seed, True)[0]


def s3(scratch: Path) -> None:
    if not MINIO.exists():
        print("skipped: needs tests/install-from-conda")
        return
    program, port, data = build_load(scratch), free_port(), scratch / "s3"
    (data / "bucket").mkdir(parents=True)
    user, password = "bench", "only-on-loopback"
    settings = {"MINIO_ROOT_USER": user, "MINIO_ROOT_PASSWORD": password, "MINIO_UPDATE": "off",
                "MINIO_BROWSER": "off", "HOME": str(scratch), "PATH": os.defpath}
    keys = {"AWS_ACCESS_KEY_ID": user, "AWS_SECRET_ACCESS_KEY": password}
    options = ["--upstream=s3://bucket", f"--s3-endpoint=http://127.0.0.1:{port}"]
    with running([MINIO, "server", f"--address=127.0.0.1:{port}", data], port, settings):
        rates = through(program, "mixed", [*options, "--upstream-timeout=30s"], keys)
        own = minio_own_rate(scratch, port, f"{user}:{password}")
    show_tiers("MinIO behind, mixed", rates)
    show("MinIO behind, mixed, upstream hits", rates[2], "MinIO alone", own)


def main() -> None:
    os.environ["PATH"] += ":/usr/sbin"
    parts = {part.__name__: part for part in (tls, compress, upstream, s3)}
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))


if __name__ == "__main__":
    main()
