"""The server when its store is deleted, its clock is put back, or its clients stall."""

import contextlib
import os
import socket
import ssl
import subprocess
from http.client import HTTPException, HTTPResponse

import pytest
from harness import wait_until
from serving import EMPTY, make_certificate, noise, read_reply, sha
from test_serve import anonymous_kib, zstd


def status_of(server, method, path, body=None):
    """None if the server is no longer there."""
    with contextlib.suppress(OSError, HTTPException):
        return server.connect().ask(method, path, body).status
    return None


@pytest.mark.parametrize("part", ["", "packs", "large", "index"])
def test_a_deleted_store_stops_its_server(serve, part):
    server, blobs = serve(), [b"small", noise(2_000_000)]
    path = server.client.put_action(*blobs)
    server.lose_store(part)
    assert status_of(server, "PUT", "/cas/" + sha(b"lost"), b"lost") in (503, None)
    assert status_of(server, "HEAD", "/cas/" + EMPTY) in (503, None)
    server.wait(2)
    assert "was deleted or moved" in server.log.read_text()
    server.start()
    assert bool(server.client.get(path)) == (part == "index")
    assert server.client.get(server.client.put_action(*blobs))


def test_deleted_packs_stop_the_server_and_are_no_longer_counted(serve):
    server = serve()
    empty = server.status()["size"]
    server.client.put_action(noise(900_000))
    for pack in server.store.glob("packs/*"):
        pack.unlink()
    server.wait(2)
    server.start()
    assert server.status()["size"] == empty


def test_a_server_that_lost_its_store_leaves_its_successor_alone(serve):
    first = serve()
    first.lose_store()
    second = serve()
    first.wait(2)
    assert "Nothing is damaged" in second.cache("verify")


def test_a_server_that_lost_its_store_writes_nothing_in_its_place(serve):
    server = serve()
    assert server.client.get(server.client.put_action(b"counted"))
    server.lose_store()
    server.store.mkdir()
    server.wait(2)
    assert not list(server.store.iterdir())


@pytest.mark.parametrize("files", ["index/*", "state", "tokens/generation"])
def test_a_truncated_file_is_reported_and_rebuilt(serve, files):
    server = serve()
    path = server.client.put_action(b"kept")
    for file in server.store.glob(files):
        os.truncate(file, 0)
    assert status_of(server, "GET", path) is None
    server.wait(2)
    assert "was truncated" in server.log.read_text()
    server.start()
    assert server.client.get(path) and server.client.has_blob(b"kept")


CLOCK = r"""
#define _GNU_SOURCE
#include <dlfcn.h>
#include <time.h>
#include <unistd.h>

int clock_gettime(clockid_t clock, struct timespec *now) {
    int (*real)(clockid_t, struct timespec *) = dlsym(RTLD_NEXT, "clock_gettime");
    int status = real(clock, now);
    if (clock == CLOCK_REALTIME && access(MARK, F_OK) == 0)
        now->tv_sec += 365 * 86400;
    return status;
}
"""


@pytest.mark.linux
@pytest.mark.parametrize("corrected", ["running", "stopped"])
def test_what_was_stored_while_the_clock_was_ahead_goes_first(serve, tmp_path, corrected):
    mark, library = tmp_path / "ahead", tmp_path / "clock.so"
    compiler = ["cc", "-shared", "-fPIC", f'-DMARK="{mark}"', "-xc", "-", "-o", library]
    subprocess.run(compiler, input=CLOCK, text=True, check=True)
    mark.touch()
    env = {"LD_PRELOAD": str(library), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    server, blobs = serve("--max-size=4M", env=env), [noise(100_000, i) for i in range(50)]
    oldest = server.connect("/oldest")
    oldest.put_blob(b"oldest")
    for data in blobs[:30]:
        server.client.put_blob(data)
    if corrected == "stopped":
        server.stop()
    mark.unlink()
    if corrected == "stopped":
        server.start()
    wait_until(lambda: "1 blob" in server.cache("purge", "--prefix=oldest", "--older-than=0"),
               seconds=10)
    for data in blobs[30:]:
        server.client.put_blob(data)
    held = server.held(blobs)
    assert held == sorted(held) and 25 < sum(held) < 45


def ask_and_stall(server, data, *lines, tls=None):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    connection.settimeout(60)
    connection.connect(("127.0.0.1", server.port))
    if tls:
        connection = tls.wrap_socket(connection, server_hostname="localhost")
    connection.sendall(server.head("GET", "/cas/" + sha(data), *lines))
    reply = HTTPResponse(connection)
    reply.begin()
    return reply


# A sanitizer would keep what is freed.
FREES = {"ASAN_OPTIONS": "quarantine_size_mb=1"}


def test_stalled_downloads_take_bounded_memory_and_keep_nobody_waiting(serve):
    server, data = serve("--compress", env=FREES), noise(100_000) * 80
    server.client.put_blob(data)
    before = anonymous_kib(server)
    stalled = [ask_and_stall(server, data) for _ in range(300)]
    assert all(reply.read(1) == data[:1] for reply in stalled)
    assert server.client.has_blob(data)
    assert anonymous_kib(server) - before < 200 << 10 or "TSAN_OPTIONS" in os.environ
    assert all(reply.read() == data[1:] for reply in stalled[::20])


@pytest.mark.parametrize("secure", [False, True])
@pytest.mark.parametrize("stored_plain", [False, True])
def test_stalled_downloads_go_on_where_they_were(serve, tmp_path, secure, stored_plain):
    certificate, key = make_certificate(tmp_path)
    options = ["--tls-cert", certificate, "--tls-key", key] * secure
    server, data = serve(*options, *["--compress"] * (not stored_plain)), noise(9_000_000)
    tls = ssl.create_default_context(cafile=certificate) if secure else None
    server.connect(tls=tls).put_blob(data)
    # There are more than can have a reader at once, so the last is answered after others stalled.
    wish = ["Accept-Encoding: zstd"] * stored_plain
    stalled = [ask_and_stall(server, data, *wish, tls=tls) for _ in range(55)]
    starts = [reply.read(100_000) for reply in stalled]
    for start, reply in list(zip(starts, stalled))[::6]:
        body = start + reply.read()
        assert (zstd(body, "-d") if stored_plain else body) == data


def test_stalled_uploads_take_bounded_memory(serve):
    server, data = serve("--compress", env=FREES), noise(1000) * 1500
    head = server.head("PUT", "/cas/" + sha(data), f"Content-Length: {len(data)}")
    before, uploads = anonymous_kib(server), [server.socket() for _ in range(300)]
    for upload in uploads:
        upload.sendall(head + data[:-1])
    wait_until(lambda: len(list((server.store / "tmp").iterdir())) == len(uploads))
    assert anonymous_kib(server) - before < 200 << 10 or "TSAN_OPTIONS" in os.environ
    uploads[-1].sendall(data[-1:])
    assert read_reply(uploads[-1].makefile("rb"))[0] == 200 and server.client.has_blob(data)
    for upload in uploads:
        upload.close()
