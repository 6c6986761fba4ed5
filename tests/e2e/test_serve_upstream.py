"""A store in front of a bucket, another bzwhy, or any HTTP cache."""

import contextlib
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from harness import wait_until
from serving import EMPTY, make_certificate, noise, result, sha, tree
from test_serve import upload_build
from upstreams import KEYS, await_sent, await_working

KEY = "/ac/" + sha(b"key")
PARTS = [noise(2_000_000), b"stdout", tree(b"top", b"nested"), b"top", b"nested"]
RESULT = result(PARTS[0], stdout=PARTS[1], trees=[PARTS[2]])


def upload(client):
    for data in PARTS:
        client.put_blob(data)
    client.put(KEY, RESULT)


def fill(mock):
    mock.objects.update({KEY: RESULT, **{"/cas/" + sha(data): data for data in PARTS}})


def test_two_servers_share_a_bucket(serve, s3):
    options, env = s3.bucket("shared")
    first = serve(*options, "--compress", store="first", env=env)
    second = serve(*options, store="second", env=env)
    prefix = "/ci/a+b=c@d%20"
    upload(first.connect(prefix))
    await_sent(first)
    assert f"team{prefix}{KEY}" in s3.keys("shared")
    assert second.client.get(KEY) is None and not second.client.has_blob(b"top")
    assert second.connect(prefix).get(KEY) == RESULT

    # The hit was a promise, which the bucket's expiry cannot break.
    for key in s3.keys("shared"):
        if "/cas/" in key:
            s3.ask("DELETE", "/shared/team/ci/a%2Bb%3Dc%40d%2520/cas/" + key[-64:])
    assert all(map(second.connect(prefix).has_blob, PARTS))
    third = serve(*options, store="third", env=env)
    assert third.connect(prefix).get(KEY) is None
    status = second.status()
    assert [status["upstream_" + name] for name in ("hits", "sent", "errors")] == [1, 0, 0]


def test_two_servers_share_nginx(serve, nginx):
    first, second = (serve("--upstream", nginx, "--upstream-timeout=30s", store=n) for n in "ab")
    upload(first.connect("/p"))
    await_sent(first)
    assert second.connect("/q").get(KEY) is None and second.connect("/p").get(KEY) == RESULT
    assert all(map(second.connect("/p").has_blob, PARTS))
    assert first.status()["upstream_errors"] == second.status()["upstream_errors"] == 0


def test_wrong_s3_settings_show_in_the_status(serve, s3, bzwhy):
    options, env = s3.bucket("guarded")
    wrong_key = serve(*options, store="a", env={**env, "AWS_SECRET_ACCESS_KEY": "mistyped"})
    no_bucket = serve("--upstream=s3://absent", "--s3-endpoint", s3.endpoint, store="b", env=KEYS)
    for server, reason in ((wrong_key, "SignatureDoesNotMatch"), (no_bucket, "NoSuchBucket")):
        await_working(server, False)
        assert reason in server.cache("status") and "mistyped" not in server.cache("status")
        assert server.client.get(server.client.put_action(b"works")) and not server.client.get(KEY)
    local = ["--s3-endpoint", s3.endpoint, "--listen=127.0.0.1:0"]
    assert "AWS_ACCESS_KEY_ID" in bzwhy.error("serve", "--upstream=s3://guarded", *local)
    ftp = s3.endpoint.replace("http://", "ftp://me:hunter2@")
    assert "hunter2" not in bzwhy.error("serve", "--upstream", ftp, local[-1])
    assert "need --upstream" in bzwhy.error("serve", "--upstream-read-only", local[-1])


def test_another_bzwhy_over_tls_read_only(serve, tmp_path):
    certificate, key = make_certificate(tmp_path)
    hub = serve("--tls-cert", certificate, "--tls-key", key, "--compress", store="hub")
    trust = ["--upstream-ca", certificate, "--upstream-timeout=30s"]
    url = hub.url().replace("http:", "https:")
    ci = serve("--upstream", url, *trust, store="ci")
    assert hub.token not in Path(f"/proc/{ci.process.pid}/cmdline").read_text()
    upload(ci.connect("/p"))
    ci.stop()
    assert hub.status()["results"] == 1

    env = {"BZWHY_UPSTREAM_TOKEN": hub.create_token("me", "--read-only")}
    options = [f"--upstream=https://localhost:{hub.port}", "--upstream-read-only"]
    laptop = serve(*options, *trust, store="laptop", env=env)
    assert laptop.connect("/p").get(KEY) == RESULT and laptop.connect("/p").has_blob(PARTS[0])
    laptop.client.put_action(b"mine")
    laptop.stop()
    assert hub.status()["results"] == 1 and laptop.status()["upstream_errors"] == 0

    doubtful = serve(*options, store="doubtful", env=env)
    await_working(doubtful, False)
    assert "certificate" in doubtful.cache("status")


@pytest.mark.parametrize("part", range(len(PARTS)))
def test_a_result_with_a_missing_or_damaged_blob_is_a_miss(serve, mock, part):
    fill(mock)
    server, path = serve(*mock.options), "/cas/" + sha(PARTS[part])
    del mock.objects[path]
    assert server.client.get(KEY) is None
    mock.objects[path] = b"x" + PARTS[part][1:]
    assert server.client.get(KEY) is None and server.client.get(path) is None
    assert "is damaged" in server.cache("status")
    upload(server.client)
    await_sent(server)
    assert mock.objects[path] == PARTS[part]


def test_concurrent_misses_share_one_fetch(serve, mock, tmp_path):
    fill(mock)
    server = serve(*mock.options)
    server.client.put_blob(b"local")
    await_sent(server)
    mock.awake.clear()
    clients = [server.connect() for _ in range(30)]
    for client in clients:
        client.http.request("GET", KEY, headers=client.headers)
    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(lambda _: server.connect().has_blob(b"local"), range(64)))
    mock.awake.set()
    assert [client.http.getresponse().read() for client in clients] == [RESULT] * 30
    assert [mock.requests.count(("GET", "/cas/" + sha(data))) for data in PARTS] == [1] * 5
    assert mock.requests.count(("GET", KEY)) == 1


def test_blobs_go_up_before_their_result_even_if_they_came_earlier(serve, mock):
    server = serve()
    for data in PARTS[1:]:
        server.client.put_blob(data)
    server.stop()
    server.start(*mock.options)
    server.client.put_blob(PARTS[0])
    server.client.put(KEY, RESULT)
    server.client.put("/ac/" + EMPTY, result(b"never uploaded"))
    await_sent(server)
    assert list(mock.objects)[-1] == KEY and len(mock.objects) == 6
    assert server.status()["upstream_dropped"] == 1


@pytest.mark.parametrize("trouble", ["hangs", "fails"])
def test_a_troubled_upstream_costs_only_misses(serve, mock, trouble):
    fill(mock)
    server = serve(*mock.options, "--upstream-timeout=500ms")
    if trouble == "hangs":
        mock.awake.clear()
    else:
        mock.failure = 503
    paths = [server.client.put_action(b"%d" % i) for i in range(50)]
    assert all(server.client.get(f"/ac/{i:064}") is None for i in range(200))
    assert sum(path.startswith("/ac/0000") for _, path in mock.requests) < 20
    assert all(map(server.client.get, paths))
    assert "Upstream  failing" in server.cache("status")
    assert b"\nbzwhy_upstream_up 0\n" in server.client.get("/metrics")
    mock.failure = None
    mock.awake.set()
    wait_until(lambda: server.client.get(KEY))
    await_sent(server)
    assert set(paths) <= set(mock.objects)


def test_an_absent_upstream_and_sigterm(serve):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        server = serve(f"--upstream=http://127.0.0.1:{deaf.getsockname()[1]}")
        assert server.client.get(KEY) is None
        upload(server.client)
        server.stop()
    assert server.status()["upstream"]["queued"] == 6


def test_the_queue_survives_kill_9(serve, mock):
    mock.failure = 500
    server = serve(*mock.options)
    paths = [server.client.put_action(noise(size, i)) for i in range(10) for size in (50, 2**21)]
    server.kill()
    mock.failure = None
    server.start()
    wait_until(lambda: len(mock.objects) == 2 * len(paths))
    await_sent(server)
    server.kill()
    mock.requests.clear()
    server.start()
    server.client.put_blob(b"only this")
    server.stop()
    sent = [path for method, path in mock.requests if method == "PUT"]
    assert sent == ["/cas/" + sha(b"only this")]


def test_prefixes_stay_apart_in_front_of_bazel_remote(serve, mock):
    """It ignores the prefix in a URL, and is known by its status page."""
    mock.objects["/status"] = b'{"CurrSize": 0, "NumGoroutines": 9}'
    first, second = (serve(*mock.options, store=name) for name in "ab")
    upload(first.connect("/p"))
    await_sent(first)
    assert mock.objects["/ac/" + sha(sha(b"key").encode() + b"p")] == RESULT
    assert second.connect("/q").get(KEY) is None and not second.connect("/q").has_blob(b"top")
    assert second.connect("/p").get(KEY) == RESULT

    thief = second.connect("/q")
    mock.objects["/cas/" + sha(b"foreign")] = b"foreign"
    thief.put(KEY, result(b"foreign"))
    await_sent(second)
    assert thief.get(KEY) is None and not thief.has_blob(b"foreign")


def test_what_bazel_remote_took_without_mangling_is_found_under_the_named_prefixes(serve, mock):
    mock.objects["/status"] = b'{"CurrSize": 0, "NumGoroutines": 9}'
    old = serve(*mock.options, store="old")
    upload(old.client)
    await_sent(old)
    moved = serve(*mock.options, "--upstream-old-prefixes=o,p", store="moved")
    assert moved.connect("/p").get(KEY) == RESULT and moved.connect("/p").has_blob(b"top")
    assert moved.connect("/q").get(KEY) is None


def test_a_miss_is_explained_against_what_the_upstream_had(serve, mock, bzwhy):
    ci = serve(*mock.options, store="ci")
    upload_build(ci.client, b"-DCI")
    await_sent(ci)
    laptop = serve(*mock.options, "--upstream-read-only", store="laptop")
    (key,) = (path for path in mock.objects if path.startswith("/ac/"))
    with contextlib.closing((earlier := laptop.connect()).http):
        assert earlier.get(key)
    wait_until(lambda: laptop.status()["blobs"] == 3)
    assert "no miss to explain" in bzwhy.error("cache", "misses", "--dir", laptop.store)
    time.sleep(0.5)  # a pause tells one build from the next
    upload_build(laptop.client, b"-DLAPTOP")
    report = laptop.cache("misses")
    assert "-DCI" in report and "-DLAPTOP" in report


def test_a_hit_does_not_wait_for_its_command_and_later_keeps_it(serve, mock):
    ci = serve(*mock.options, store="ci")
    upload_build(ci.client, b"-DCI")
    await_sent(ci)
    (key,) = (path for path in mock.objects if path.startswith("/ac/"))
    action, released = key.replace("/ac/", "/cas/"), threading.Event()
    mock.interfere = lambda _, path: path == action and released.wait() and None
    laptop = serve(*mock.options, "--upstream-read-only", "--max-size=4M", "--lease=0")
    assert laptop.client.get(key)
    released.set()
    wait_until(lambda: laptop.status()["blobs"] == 3)
    laptop.stop()
    assert laptop.status()["results_stored"] == 1
    laptop.start()
    mock.objects.clear()
    for seed in range(200):
        laptop.client.put_blob(noise(50_000, seed))
        assert laptop.client.get(key)
    assert laptop.status()["evicted_bytes"] > 4 << 20
    assert "-DCI" in laptop.bzwhy.text("show", key[4:], "--cache", laptop.store)
