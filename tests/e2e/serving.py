"""Starts `bzwhy serve` for a test, and speaks to it as Bazel does."""

import base64
import hashlib
import http.client
import json
import random
import re
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from harness import BZWHY
from sample_logs import field

EMPTY = hashlib.sha256().hexdigest()


def sha(data):
    return hashlib.sha256(data).hexdigest()


def noise(size, seed=0):
    return random.Random(f"{size} {seed}").randbytes(size)


def digest(data):
    return field(1, sha(data).encode()) + (field(2, len(data)) if data else b"")


def result(*files, trees=(), stdout=b""):
    outputs = [field(2, field(1, b"out/%d" % i) + field(2, digest(f))) for i, f in enumerate(files)]
    outputs += [field(3, field(1, b"out/tree") + field(3, digest(t))) for t in trees]
    return b"".join(outputs) + field(6, digest(stdout))


def tree(top, nested):
    """A Tree with one file in its root and one in a child."""
    return b"".join(
        field(number, field(1, field(1, b"name") + field(2, digest(data))))
        for number, data in ((1, top), (2, nested))
    )


def basic(password, user="bzwhy"):
    encoded = base64.urlsafe_b64encode(f"{user}:{password}".encode()).decode()
    return {"Authorization": "Basic " + encoded}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


def disk_use(directory):
    total = 0
    for path in [directory, *directory.rglob("*")]:
        try:
            total += path.lstat().st_blocks * 512
        except FileNotFoundError:
            pass
    return total


def on_tmpfs(directory, options):
    """A launcher that makes `directory` a file system of the server's own."""
    directory.mkdir()
    mount = f"mount -t tmpfs -o {options} none '{directory}'"
    if subprocess.run(["unshare", "-rm", "sh", "-c", mount], capture_output=True).returncode:
        pytest.skip("cannot mount a file system")
    return ["unshare", "-rm", "sh", "-c", mount + ' && exec "$@"', "-"]


def data_files(server):
    return [*server.store.glob("packs/*"), *server.store.glob("large/*")]


def damage(server, data):
    """Flips a bit in the middle of a stored blob."""
    for path in data_files(server):
        at = path.read_bytes().find(data)
        if at >= 0:
            with path.open("r+b") as file:
                file.seek(at + len(data) // 2)
                file.write(bytes([data[len(data) // 2] ^ 1]))


class Client:
    """One kept connection."""

    def __init__(self, port, headers, prefix="", tls=None):
        self.headers, self.prefix = headers, prefix
        if tls:
            self.http = http.client.HTTPSConnection("localhost", port, timeout=60, context=tls)
        else:
            self.http = http.client.HTTPConnection("127.0.0.1", port, timeout=60)

    def ask(self, method, path, body=None, headers=None):
        self.http.request(method, self.prefix + path, body, {**self.headers, **(headers or {})})
        reply = self.http.getresponse()
        reply.body = reply.read()
        return reply

    def get(self, path):
        """The body, or None for a miss."""
        reply = self.ask("GET", path)
        assert reply.status in (200, 404), (reply.status, reply.body)
        return reply.body if reply.status == 200 else None

    def put(self, path, body, status=200, headers=None):
        reply = self.ask("PUT", path, body, headers)
        assert reply.status == status, (reply.status, reply.body)
        return reply.body.decode()

    def put_blob(self, data, **options):
        return self.put("/cas/" + sha(data), data, **options)

    def has_blob(self, data):
        body = self.get("/cas/" + sha(data))
        assert body in (None, data), "wrong bytes"
        return body is not None

    def put_action(self, *files):
        """Uploads outputs and then their result. Returns the result's path."""
        for data in files:
            self.put_blob(data)
        path = "/ac/" + sha(b"key" + result(*files))
        self.put(path, result(*files))
        return path


class Server:
    def __init__(self, bzwhy, store, options, env=None, launcher=()):
        self.bzwhy, self.store, self.launcher = bzwhy, store, launcher
        self.env = {**bzwhy.env, **(env or {})}
        self.log = bzwhy.home.with_name(store.name + ".stderr")
        self.options, self.port = options, 0
        self.start()

    def start(self, *options):
        """Later options win, so a restart can change one. The port stays."""
        command = [BZWHY, "serve", "--dir", self.store, *self.options, *options]
        command += ["--listen", f"127.0.0.1:{self.port}"]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*self.launcher, *map(str, command)],
                env=self.env, stdout=subprocess.PIPE, stderr=log, text=True,
            )
        self.printed = self.process.stdout.readline()
        assert self.printed, self.log.read_text()
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)\n", self.log.read_text())[1])
        # A launcher may give the server mounts of its own.
        store = Path(f"/proc/{self.process.pid}/root{self.store}") if self.launcher else self.store
        self.bazelrc = (store / "bazelrc").read_text()
        self.token = None if "--no-auth" in command else (store / "token").read_text().strip()
        self.client = self.connect()
        self.await_accepting()

    def await_accepting(self):
        """GCC 12's TSan can lose a signal that arrives as a thread first waits."""
        with self.socket() as knock:
            knock.shutdown(socket.SHUT_WR)
            knock.recv(1024)

    def connect(self, prefix="", headers=None, tls=None):
        owner = basic(self.token) if self.token else {}
        return Client(self.port, owner if headers is None else headers, prefix, tls)

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def head(self, method, path, *lines):
        """A request's head, with the owner's token."""
        lines = [f"{method} {path} HTTP/1.1", f"Authorization: Bearer {self.token}", *lines]
        return "\r\n".join([*lines, "", ""]).encode()

    def url(self, token=None):
        return f"http://bzwhy:{token or self.token}@127.0.0.1:{self.port}"

    def cache(self, *args, **options):
        return self.bzwhy.text("cache", *args, "--dir", self.store, **options)

    def status(self):
        return json.loads(self.cache("status", "--format=json"))

    def misses(self, *options):
        return json.loads(self.cache("misses", "--format=json", *options))

    def create_token(self, *args):
        return self.cache("token", "create", *args).strip()

    def held(self, blobs):
        """Restarts first, since asking for a blob would save it from an eviction under way."""
        self.stop()
        self.start()
        return [self.client.has_blob(data) for data in blobs]

    def lose_store(self, part=""):
        """Moves it away first, since the server may add a file while it is being deleted."""
        aside = (self.store / part).rename(self.store.with_name("lost"))
        shutil.rmtree(aside)
        time.sleep(0.01)  # the server looks at most once in a millisecond

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.wait(0 if how == signal.SIGTERM else -how)

    def wait(self, status=0):
        self.process.stdout.close()
        assert self.process.wait(60) == status, self.log.read_text()

    def kill(self):
        self.stop(signal.SIGKILL)


def read_reply(stream):
    """The status and body of the next reply on a socket's file."""
    status = int(stream.readline().split()[1])
    return status, stream.read(int(http.client.parse_headers(stream).get("Content-Length", 0)))


@pytest.fixture
def serve(bzwhy, tmp_path):
    """Call it with options to get a running server. Each must end cleanly."""
    started = []

    def start(*options, store="store", **more):
        started.append(Server(bzwhy, tmp_path / store, options, **more))
        return started[-1]

    yield start
    running = [server for server in reversed(started) if not server.process.stdout.closed]
    for server in running:
        server.process.terminate()
    for server in running:
        server.wait()


def make_certificate(directory):
    """For localhost, signed by itself. Returns the certificate's path and the key's."""
    certificate, key = directory / "cert.pem", directory / "key.pem"
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
         "-nodes", "-days", "2", "-subj", "/CN=localhost", "-out", certificate, "-keyout", key,
         "-addext", "subjectAltName=DNS:localhost,IP:127.0.0.1"],
        check=True, capture_output=True,
    )
    return certificate, key
