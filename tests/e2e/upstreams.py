"""Upstreams for tests: real S3 and nginx servers, and an HTTP cache that misbehaves on request."""

import os
import re
import shutil
import signal
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from harness import CACHE, clean_env, require, run, wait_until
from serving import free_port

MINIO = CACHE / "bzwhy-dev/minio/bin/minio"
KEYS = {"AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "a/secret+for:tests"}


class S3:
    def __init__(self, directory):
        require(MINIO.exists(), "tests/install-from-conda")
        self.directory, self.port = directory, free_port()
        self.endpoint = f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        env = {
            **clean_env(self.directory), "MINIO_UPDATE": "off", "MINIO_BROWSER": "off",
            "MINIO_ROOT_USER": KEYS["AWS_ACCESS_KEY_ID"], "MINIO_CI_CD": "on",
            "MINIO_ROOT_PASSWORD": KEYS["AWS_SECRET_ACCESS_KEY"],
        }
        address = f"--address=127.0.0.1:{self.port}"
        self.process = subprocess.Popen(
            [MINIO, "server", "--quiet", address, self.directory / "data"],
            env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )
        wait_until(lambda: self.ask("GET", "/", status=None).returncode == 0)

    def stop(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()

    def ask(self, method, path, *options, status=0):
        command = ["curl", "-sSf", "-X", method, "--aws-sigv4", "aws:amz:us-east-1:s3"]
        command += ["-u", ":".join(KEYS.values()), "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]
        return run([*command, *options, self.endpoint + path], {"PATH": os.defpath}, status)

    def bucket(self, name):
        """Makes one. Returns what `serve` needs to use it."""
        self.ask("PUT", "/" + name)
        options = [f"--upstream=s3://{name}/team", "--upstream-timeout=30s"]
        return options, {**KEYS, "AWS_ENDPOINT_URL": self.endpoint}

    def keys(self, bucket):
        return re.findall("<Key>(.*?)</Key>", self.ask("GET", "/" + bucket).stdout)


@pytest.fixture(scope="session")
def s3(tmp_path_factory):
    server = S3(tmp_path_factory.mktemp("s3"))
    yield server
    server.stop()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        mock = self.server
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        mock.requests.append((self.command, self.path))
        mock.awake.wait()
        if reply := mock.interfere(self.command, self.path):
            self.wfile.write(reply)
            self.close_connection = True
            return
        if self.command == "PUT" and not mock.failure:
            mock.objects[self.path] = body
        content = mock.objects.get(self.path)
        self.send_response(mock.failure or (404 if content is None else 200))
        content = content if content and self.command == "GET" else b""
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_HEAD = do_PUT = answer

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    """Checks nothing, like nginx. It hangs while `awake` is clear, and answers `failure` if set.

    Whatever bytes `interfere` returns for a method and path are sent instead, before hanging up.
    """

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.objects, self.requests, self.failure = {}, [], None
        self.interfere = lambda method, path: None
        self.awake = threading.Event()
        self.awake.set()
        self.options = [f"--upstream=http://127.0.0.1:{self.server_port}", "--upstream-timeout=30s"]

    def handle_error(self, *_):
        """Servers under test hang up when they are killed."""


@pytest.fixture
def mock():
    with Mock() as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.awake.set()
        server.shutdown()


@pytest.fixture
def nginx(tmp_path):
    """The URL of a WebDAV cache."""
    program = shutil.which("nginx", path=os.defpath + ":/usr/sbin")
    require(program, "nginx")
    root, port = tmp_path / "nginx", free_port()
    root.mkdir()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (root / "conf").write_text(
        "daemon off; master_process off; pid pid; events {} http { access_log off;"
        + "".join(f"{kind}_temp_path tmp;" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port}; root .; client_max_body_size 0;"
        "dav_methods PUT; create_full_put_path on; } }"
        + "user root;" * (os.geteuid() == 0)
    )
    with subprocess.Popen([program, "-p", root, "-c", "conf", "-e", "log"]) as server:
        wait_until((root / "pid").exists)
        yield f"http://127.0.0.1:{port}/cache"
        server.terminate()


def await_sent(server):
    wait_until(lambda: server.status()["upstream"]["queued"] == 0)


def await_working(server, working=True):
    wait_until(lambda: server.status()["upstream"]["working"] == working)
