"""An upstream that fails some requests, in the ways that S3 does."""

import itertools

import pytest
from harness import wait_until
from serving import noise, result, sha
from upstreams import KEYS, await_sent, await_working


def s3_error(status, code, header="", more=""):
    body = f"<Error><Code>{code}</Code>{more}</Error>"
    head = f"HTTP/1.1 {status} No\r\n{header}Connection: close\r\nContent-Length: {len(body)}"
    return f"{head}\r\n\r\n{body}".encode()


HICCUPS = {
    "throttled": s3_error(503, "SlowDown"),
    "idle": s3_error(400, "RequestTimeout"),
    "cut short": b"HTTP/1.1 200 OK\r\nContent-Length: 9000\r\n\r\n\x12\x00",
}


@pytest.fixture
def bucket(serve, mock):
    def start(store="store"):
        endpoint = f"--s3-endpoint=http://127.0.0.1:{mock.server_port}"
        return serve("--upstream=s3://b", endpoint, "--upstream-timeout=30s", store=store, env=KEYS)

    return start


def fill(mock, count):
    """Returns the results' paths."""
    blobs = [noise(100, seed) for seed in range(count)]
    for data in blobs:
        mock.objects.update({"/b/cas/" + sha(data): data, "/b/ac/" + sha(data): result(data)})
    return ["/ac/" + sha(data) for data in blobs]


@pytest.mark.parametrize("hiccup", HICCUPS)
def test_occasional_errors_cost_no_hit_and_no_upload(bucket, mock, hiccup):
    paths, requests = fill(mock, 60), itertools.count()
    mock.interfere = lambda *_: next(requests) % 20 == 0 and HICCUPS[hiccup]
    server = bucket()
    assert all(map(server.client.get, paths))
    uploaded = ["/b" + server.client.put_action(b"%d" % i) for i in range(60)]
    server.stop()
    assert set(uploaded) <= set(mock.objects) and server.status()["upstream_dropped"] == 0


def test_one_object_that_always_fails_costs_only_itself(bucket, mock):
    broken, *others = fill(mock, 20)
    mock.interfere = lambda _, path: path.endswith(broken) and s3_error(500, "InternalError")
    server = bucket()
    assert server.client.get(broken) is None and all(map(server.client.get, others))
    assert mock.requests.count(("GET", "/b" + broken)) == 4


def test_refused_uploads_hold_up_nothing_and_are_offered_after_a_restart(bucket, mock):
    mock.interfere = lambda method, path: "/denied/" in path and s3_error(403, "AccessDenied")
    server = bucket()
    denied = server.connect("/denied")
    for i in range(100):
        denied.put_action(b"%d" % i)
    path = server.client.put_action(b"allowed")
    wait_until(lambda: server.status()["upstream"]["queued"] == 0, seconds=20)
    assert "/b" + path in mock.objects and server.status()["upstream_dropped"] == 200
    assert "403: AccessDenied" in server.cache("status")
    server.stop()
    mock.interfere = lambda *_: None
    server.start()
    wait_until(lambda: len(mock.objects) == 202)
    await_sent(server)


def test_uploads_that_keep_failing_stay_queued_behind_new_ones(bucket, mock):
    mock.interfere = lambda method, path: "/broken/" in path and s3_error(500, "InternalError")
    server = bucket()
    broken = server.connect("/broken")
    for i in range(100):
        broken.put_blob(b"%d" % i)
    path = server.client.put_action(b"sound")
    wait_until(lambda: "/b" + path in mock.objects, seconds=30)
    wait_until(lambda: server.status()["upstream"]["queued"] == 100)
    assert server.status()["upstream_dropped"] == 0


@pytest.mark.parametrize("reply", [
    s3_error(301, "PermanentRedirect", header="x-amz-bucket-region: eu-west-3\r\n"),
    s3_error(400, "AuthorizationHeaderMalformed", more="<Region>eu-west-3</Region>"),
], ids=["301", "400"])
def test_the_right_region_is_named(bucket, mock, reply):
    mock.interfere = lambda *_: reply
    server = bucket()
    await_working(server, False)
    assert "set AWS_REGION=eu-west-3" in server.cache("status")
