"""The server's protocol, and how it treats clients that misbehave."""

import json
import os
import resource
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import BZWHY, wait_until
from serving import EMPTY, digest, field, noise, read_reply, result, sha, tree

# Around the limits of a read, of a packed entry and of a turn.
SIZES = [1, 300, 65_000, 200_000, 300_000, 1 << 20, (1 << 20) + 1, 9_000_000]


def zstd(data, *options):
    return subprocess.run(["zstd", "-c", *options], input=data, capture_output=True).stdout


def anonymous_kib(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0])


@pytest.mark.parametrize("options", [[], ["--compress"]])
def test_blobs_come_back(serve, options):
    client = serve(*options).client
    for data in [*map(noise, SIZES), *(b"ab" * size for size in SIZES)]:
        path = "/cas/" + sha(data)
        assert client.ask("HEAD", path).status == 404
        client.put_blob(data)
        client.put_blob(data)
        assert client.get(path + "?ignored") == data
        head = client.ask("HEAD", path)
        assert (head.status, head.headers["Content-Length"]) == (200, str(len(data)))


def test_the_empty_blob_is_always_there(serve):
    client = serve().client
    assert client.ask("HEAD", "/any/prefix/cas/" + EMPTY).status == 200
    assert client.get("/cas/" + EMPTY) == b""
    client.put_blob(b"")


@pytest.mark.parametrize("size", [10, 2_000_000])
def test_a_wrong_hash_is_refused(serve, size):
    server = serve()
    message = server.client.put("/cas/" + sha(b"other"), noise(size), 400)
    assert sha(noise(size)) in message and "--digest-function blake3" in message
    assert server.client.get("/cas/" + sha(b"other")) is None
    assert not server.client.has_blob(noise(size))
    assert not list((server.store / "tmp").iterdir())


def test_blake3_entries_are_unchecked_and_kept_apart(serve):
    server = serve("--digest-function=blake3")
    path = "/cas/" + sha(b"real")
    server.client.put("/a" + path, b"wrong")
    server.client.put("/b" + path, b"other")
    server.client.put("/a" + path, b"mended")
    assert [server.client.get(p + path) for p in ("/a", "/b", "")] == [b"mended", b"other", None]
    server.stop()
    server.start("--digest-function=sha256")
    assert server.client.get("/a" + path) is None


def test_a_result_needs_every_blob_that_it_names(serve):
    server = serve()
    parts = [b"file", b"stdout", tree(b"top", b"nested"), b"top", b"nested"]
    body, path = result(parts[0], stdout=parts[1], trees=[parts[2]]), "/ac/" + sha(b"key")
    for withheld in range(len(parts)):
        client = server.connect(f"/{withheld}")
        for data in parts[:withheld] + parts[withheld + 1:]:
            client.put_blob(data)
        client.put(path, body)
        assert client.get(path) is None and client.ask("HEAD", path).status == 404
        client.put_blob(parts[withheld])
        assert client.get(path) == body


def test_a_result_with_thousands_of_outputs(serve):
    client = serve().client
    client.put_blob(b"same")
    client.put("/ac/" + EMPTY, result(*[b"same"] * 5000))
    assert client.get("/ac/" + EMPTY) == result(*[b"same"] * 5000)
    client.put("/ac/" + EMPTY, result(*[b"same"] * 5000, b"absent"))
    assert client.get("/ac/" + EMPTY) is None


def test_invalid_results_are_refused(serve):
    client = serve().client
    for body, reason in [
        (b"\xff\xff\xff", "not an ActionResult"),
        (field(2, field(1, b"/etc/passwd")), "absolute"),
        (field(2, field(1, b"out") + field(2, field(1, b"abc"))), "digest"),
    ]:
        assert reason in client.put("/ac/" + EMPTY, body, 400)
    assert client.get("/ac/" + EMPTY) is None


def test_prefixes_are_apart_but_share_bytes(serve):
    server, data = serve(), noise(3_000_000)
    path = server.connect("/team/a").put_action(data, b"small")
    for prefix in ("", "/team", "/team/b", "/team/a/ac"):
        other = server.connect(prefix)
        assert other.get(path) is None and not other.has_blob(data) and not other.has_blob(b"small")
    before = server.status()
    server.connect("/team/b").put_action(data, b"small")
    after = server.status()
    assert server.connect("/team/b").has_blob(data) and server.connect("//team/a/").has_blob(data)
    assert after["blobs"] == before["blobs"] == 2 and after["size"] - before["size"] < 20_000


def test_pipelining_chunks_and_expect(serve):
    server, small, large = serve(), b"chunked body", noise(1_700_000)
    connection = server.socket()
    replies = connection.makefile("rb")
    connection.sendall(
        server.head("PUT", "/cas/" + sha(small), "Transfer-Encoding: chunked")
        + b"7;ext=1\r\nchunked\r\n5\r\n body\r\n0\r\nTrailer: x\r\n\r\n"
        + server.head("PUT", "/cas/" + sha(large), f"Content-Length: {len(large)}") + large
        + server.head("GET", "/cas/" + sha(large))
        + server.head("GET", "/cas/" + sha(small), "Connection: Upgrade", "Upgrade: h2c") * 300
        + server.head("PUT", "/cas/" + sha(b"late"), "Content-Length: 4", "Expect: 100-continue")
    )
    expected = [(200, b""), (200, b""), (200, large), *[(200, small)] * 300, (100, b"")]
    assert [read_reply(replies) for _ in expected] == expected
    for byte in b"late" + server.head("GET", "/cas/" + sha(b"late")):
        connection.sendall(bytes([byte]))
    connection.shutdown(socket.SHUT_WR)
    assert [read_reply(replies), read_reply(replies)] == [(200, b""), (200, b"late")]


@pytest.mark.parametrize("options", [[], ["--compress"]])
def test_zstd_uploads_and_downloads(serve, options):
    client = serve(*options).client
    for data in (b"text " * 100, noise(100_000), noise(1000) * 3000, noise(2_000_000)):
        path, coding = "/cas/" + sha(data), {"Content-Encoding": "zstd"}
        client.put(path, zstd(data)[:-5], 400, coding)
        client.put(path, zstd(data), 400, {**coding, "X-Digest-SizeBytes": str(len(data) - 1)})
        client.put(path, zstd(data), 200, {**coding, "X-Digest-SizeBytes": str(len(data))})
        assert client.get(path) == data
        packed = client.ask("GET", path, headers={"Accept-Encoding": "zstd"})
        assert packed.headers["Content-Encoding"] == "zstd" and zstd(packed.body, "-d") == data
        assert client.ask("GET", path, headers={"Accept-Encoding": "zstd;q=0"}).body == data
    client.put(path, b"x", 415, {"Content-Encoding": "gzip"})


def test_a_store_holds_compressed_and_plain_blobs_and_sends_each_as_stored(serve):
    server, plain, packed = serve(), b"plain " * 200_000, b"packed " * 200_000
    server.client.put_blob(plain)
    server.stop()
    server.start("--compress")
    size = server.status()["size"]
    server.client.put_blob(packed)
    assert server.status()["size"] - size < 20_000
    bazel9 = {"Accept-Encoding": "gzip,deflate,snappy,zstd"}
    assert server.client.ask("GET", "/cas/" + sha(plain), headers=bazel9).body == plain
    sent = server.client.ask("GET", "/cas/" + sha(packed), headers=bazel9).body
    assert zstd(sent, "-d") == packed
    assert server.client.has_blob(packed) and "Nothing is damaged" in server.cache("verify")


def test_a_blob_over_4_gb_takes_constant_memory(serve):
    server, size = serve("--compress", "--max-size=8G"), 2**32 + 5
    # head -c 4294967301 /dev/zero | sha256sum
    path = "/cas/709fc0b74f7c916cedccb212d681c035f36ffbb31ebfe806eb40c31592744eb5"
    zeros, peak = bytes(1 << 20), anonymous_kib(server) + 100_000
    pieces = (zeros[: size - at] for at in range(0, size, len(zeros)))
    server.client.put(path, pieces, headers={"Content-Length": str(size)})
    server.client.http.request("GET", path, headers=server.client.headers)
    reply, received = server.client.http.getresponse(), 0
    while piece := reply.read(len(zeros)):
        assert piece == zeros[: len(piece)]
        received += len(piece)
    assert received == size and anonymous_kib(server) < peak


def test_status_and_metrics(serve):
    client = serve("--max-size=1G").client
    path = client.put_action(b"output")
    assert [client.get(p) is not None for p in (path, path, path, "/ac/" + EMPTY)] == [1, 1, 1, 0]
    status = json.loads(client.get("/status"))
    assert (status["MaxSize"], status["NumFiles"], status["hit_rate"]) == (2**30, 2, 0.75)
    lines = client.get("/metrics").decode().splitlines()
    metrics = dict(line.split() for line in lines if not line.startswith("#"))
    assert (metrics["bzwhy_hit_rate"], metrics["bzwhy_result_hits_total"]) == ("0.75", "3")
    assert metrics["bazel_remote_disk_cache_size_bytes"] == str(status["CurrSize"])


def upload_build(client, flag):
    secret = field(2, field(1, b"API_KEY") + field(2, flag * 3))
    command = field(1, b"gcc") + field(1, flag) + secret + field(7, b"out/0")
    action = field(1, digest(command)) + field(2, digest(b"inputs"))
    for data in (command, action, flag):
        client.put_blob(data)
    client.put("/ac/" + sha(action), result(flag))


def test_the_page_explains_misses_only_to_those_who_may_see_commands(serve):
    server = serve("--anonymous-read")
    assert b"0 hits, 0 misses" in server.client.get("/")
    upload_build(server.client, b"-DBEFORE")
    upload_build(server.client, b"-DAFTER")
    misses = "/" + server.client.ask("GET", "/misses").headers["Location"]
    with ThreadPoolExecutor(4) as pool:
        for page in pool.map(lambda _: server.connect().get(misses), range(4)):
            assert b"-DAFTER" in page and b"-DAFTER" * 3 not in page
    assert server.connect(headers={}).ask("GET", misses).status == 401
    server.stop()
    server.options = ["--no-auth"]
    server.start()
    assert b"-DAFTER" in server.client.get(misses)
    assert server.connect(headers={"Host": "rebound.example"}).ask("GET", misses).status == 401


def test_entries_that_left_the_page_cache_are_served(serve):
    server, blobs = serve(), [noise(size) for size in SIZES]
    path = server.client.put_action(*blobs)
    for data in blobs:
        for name in [*server.store.glob("packs/*"), *server.store.glob("large/*")]:
            with name.open("rb") as file:
                os.fsync(file)
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        assert server.client.has_blob(data) and server.client.get(path)
    assert server.status()["damaged_entries"] == 0


def test_a_client_that_hangs_up_leaves_no_file(serve):
    server = serve()
    with server.socket() as upload:
        upload.sendall(server.head("PUT", "/cas/" + EMPTY, "Content-Length: 9000000") + noise(9000))
        wait_until(lambda: list((server.store / "tmp").iterdir()))
    wait_until(lambda: not list((server.store / "tmp").iterdir()))


def test_quiet_prints_no_line_but_writes_the_file(serve, bzwhy):
    server = serve()
    server.stop()
    (server.store / "bazelrc").unlink()
    listen = f"--listen=127.0.0.1:{server.port}"
    command = [BZWHY, "serve", "--quiet", listen, "--dir", server.store]
    with subprocess.Popen(
        command, env=bzwhy.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as quiet:
        output = quiet.stdout.readline()
        server.await_accepting()
        quiet.terminate()
        output += quiet.stdout.read()
    assert output.startswith("bzwhy: serving") and "bazelrc" not in output
    assert (server.store / "bazelrc").read_text() == server.bazelrc


def test_bad_requests_get_a_clear_status(serve):
    server, blob = serve("--max-size=10M"), "/cas/" + EMPTY
    for request, status in [
        (b"\x16\x03\x01 not HTTP\r\n\r\n", 400),
        (server.head("GET", "/cas/ABC"), 400),
        (server.head("GET", "/a/.." + blob), 400),
        (server.head("GET", "/a/%2e%2e" + blob), 400),
        (server.head("GET", "/" + "a" * 256 + blob), 400),
        (server.head("GET", "/elsewhere"), 404),
        (server.head("DELETE", blob), 405),
        (server.head("PUT", "/status"), 405),
        (server.head("GET", blob, "Padding: " + "x" * 100_000), 431),
        (server.head("PUT", blob, "Content-Length: 1", "Transfer-Encoding: chunked"), 400),
        (server.head("PUT", blob, "Content-Length: -1"), 400),
        (server.head("PUT", blob, f"Content-Length: {2**64 - 1}"), 413),
        (server.head("PUT", blob, "Transfer-Encoding: chunked") + b"zz\r\n", 400),
        (server.head("PUT", blob, f"Content-Length: {2**40}"), 413),
        (server.head("PUT", blob, "Content-Length: 20000000", "Expect: 100-continue"), 413),
    ]:
        with server.socket() as connection:
            connection.sendall(request)
            got, body = read_reply(connection.makefile("rb"))
        assert got == status and body.startswith(b"bzwhy: "), request[:200]
    bomb = zstd(bytes(50_000_000))
    assert "--max-size" in server.client.put(blob, bomb, 413, {"Content-Encoding": "zstd"})
    assert server.client.get(blob) == b""


def test_stalled_clients_time_out_and_displace_nothing(serve):
    server, large = serve("--timeout=1s", "--max-size=40M"), noise(30_000_000)
    server.client.put_blob(large)
    reader, silent, head, body = (server.socket() for _ in range(4))
    reader.sendall(server.head("GET", "/cas/" + sha(large)))
    head.sendall(b"GET /status HT")
    body.sendall(server.head("PUT", "/cas/" + EMPTY, "Content-Length: 35000000") + bytes(1000))
    assert server.client.has_blob(large)
    assert [read_reply(each.makefile("rb"))[0] for each in (head, body)] == [408, 408]
    assert silent.recv(1) == b""
    wait_until(lambda: not list((server.store / "tmp").iterdir()))
    # The client's own connection has now been idle for longer than the timeout.
    assert server.client.has_blob(large)
    reader.close()


@pytest.mark.parametrize("options", [[], ["--compress"]])
def test_a_slow_reader_gets_the_right_bytes_while_others_are_served(serve, options):
    server, blobs = serve(*options), [noise(50_000, seed) * 5 for seed in range(40)]
    for data in blobs:
        server.client.put_blob(data)
    slow = server.socket()
    slow.sendall(b"".join(server.head("GET", "/cas/" + sha(data)) for data in blobs))
    replies = slow.makefile("rb")
    for data in blobs:
        assert server.connect().has_blob(blobs[0])
        assert read_reply(replies) == (200, data)


def test_a_thousand_connections_hold(serve):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 4096), most))
    server, padding = serve(), noise(50_000)
    connections = [(server.socket(), b"%d" % i + padding) for i in range(1000)]
    for connection, data in connections:
        length = f"Content-Length: {len(data)}"
        connection.sendall(server.head("PUT", "/cas/" + sha(data), length) + data[:-1])
    for connection, data in connections:
        connection.sendall(data[-1:] + server.head("GET", "/cas/" + sha(data)))
    for connection, data in connections:
        with connection, connection.makefile("rb") as replies:
            assert [read_reply(replies), read_reply(replies)] == [(200, b""), (200, data)]


def test_clients_may_race_to_upload_one_blob(serve):
    server, data = serve(), noise(1_100_000)

    def upload_and_read(_):
        client = server.connect()
        client.put_blob(data)
        return client.has_blob(data)

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(upload_and_read, range(60)))
    assert len(list((server.store / "large").iterdir())) == 1


def test_sigterm_finishes_the_upload_in_progress(serve):
    server, data = serve(), noise(2_000_000)
    server.client.get("/status")
    upload = server.socket()
    length = f"Content-Length: {len(data)}"
    upload.sendall(server.head("PUT", "/cas/" + sha(data), length) + data[:1000])
    wait_until(lambda: list((server.store / "tmp").iterdir()))
    server.process.terminate()
    assert server.client.http.sock.recv(1) == b""
    upload.sendall(data[1000:])
    assert read_reply(upload.makefile("rb"))[0] == 200
    upload.close()
    server.wait()
    server.start()
    assert server.client.has_blob(data)


def test_what_stops_a_start_is_explained(serve, bzwhy, tmp_path):
    server, any_port = serve(), "--listen=127.0.0.1:0"
    message = bzwhy.error("serve", "--dir", server.store, any_port)
    assert f"in use by another bzwhy, process {server.process.pid}" in message
    assert "is in use" in bzwhy.error("serve", f"--listen=127.0.0.1:{server.port}")
    (tmp_path / "mine/tmp").mkdir(parents=True)
    assert "holds other files" in bzwhy.error("serve", "--dir", tmp_path / "mine", any_port)
    assert [path.name for path in (tmp_path / "mine").iterdir()] == ["tmp"]
    assert "at least 1M" in bzwhy.error("serve", "--max-size=50", any_port)
    assert "HOST:PORT" in bzwhy.error("serve", "--listen=8080")
    server.stop()
    (server.store / "format").write_text("bzwhy store 2\n")
    assert "newer bzwhy" in bzwhy.error("serve", "--dir", server.store, any_port)


@pytest.mark.linux
def test_unix_sockets_at_long_paths(serve, tmp_path):
    deep = tmp_path / ("d" * 120)
    deep.mkdir()
    server = serve(f"--listen=unix:{tmp_path}/a b", store=deep / "store")
    assert f" --remote_proxy=unix:'{tmp_path}/a b' " in server.bazelrc
    server.client.put_blob(b"shared")
    server.kill()
    server.start()
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(f"{tmp_path}/a b")
        connection.sendall(server.head("GET", "/cas/" + sha(b"shared")))
        assert read_reply(connection.makefile("rb")) == (200, b"shared")
    assert "1 blob" in server.cache("verify")


def test_the_access_log_names_the_token_but_not_its_secret(serve, tmp_path):
    server = serve("--access-log", tmp_path / "log")
    server.client.put_blob(b"12345")
    server.connect(headers={}).ask("GET", '/"quoted"?token=hidden')
    server.stop()
    put, refused = sorted((tmp_path / "log").read_text().splitlines(), reverse=True)
    assert put.startswith("127.0.0.1 - owner [")
    assert put.endswith(f'"PUT /cas/{sha(b"12345")} HTTP/1.1" 200 5')
    assert '"GET /\\x22quoted\\x22 HTTP/1.1" 401' in refused and server.token not in put
