"""What Bazel cannot have written, and what has changed since it did, is never served."""

import os

import pytest
from harness import wait_until
from serving import damage, data_files, field, noise, result, sha, tree
from test_serve_store import write_disk_cache
from upstreams import await_sent

KEY = "/ac/" + sha(b"key")
IMPOSSIBLE = {
    "empty": b"",
    "only the worker, which bazel-remote fills in": field(9, field(1, b"10.0.0.1")),
    "only an unknown field": field(15, b"<html>"),
    "failed": result() + field(4, 1),
}


@pytest.mark.parametrize("name", IMPOSSIBLE)
def test_an_impossible_result_is_a_miss_however_it_arrives(serve, mock, tmp_path, name):
    server, body = serve(*mock.options), IMPOSSIBLE[name]
    assert "ActionResult" in server.client.put(KEY, body, 400)
    write_disk_cache(tmp_path / "disk", "ac", KEY[4:], body)
    assert "Passed over 1 file" in server.cache("import", tmp_path / "disk")
    mock.objects[KEY] = body
    assert server.client.get(KEY) is None and ("GET", KEY) in mock.requests
    assert server.status()["results"] == 0


def test_a_result_of_only_a_symlink_is_possible(serve):
    client, body = serve().client, field(12, field(1, b"out/link") + field(2, b"target"))
    client.put(KEY, body)
    assert client.get(KEY) == body


@pytest.mark.parametrize("options", [[], ["--compress"]])
@pytest.mark.parametrize("size", [1000, 300_000, 3_000_000])
def test_a_damaged_blob_is_found_when_it_is_served(serve, size, options):
    server, data = serve(*options), noise(size)
    path = server.client.put_action(data)
    assert server.client.get(path) and server.client.has_blob(data)
    damage(server, data[size // 2:][:100])
    assert not server.client.has_blob(data) and server.client.get(path) is None
    assert server.status()["damaged_entries"] == 1
    assert server.client.get(server.client.put_action(data)) and server.client.has_blob(data)


def test_damage_is_found_although_the_file_keeps_its_times(serve):
    server, data = serve(), noise(3_000_000)
    server.client.put_blob(data)
    (file,) = server.store.glob("large/*")
    before = file.stat()
    damage(server, data)

    def restore_times():
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
        return file.stat().st_ctime - before.st_ctime > 0.1

    wait_until(restore_times)
    assert not server.client.has_blob(data) and file not in data_files(server)


def test_a_damaged_tree_makes_its_result_a_miss(serve):
    server, padding = serve(), noise(2_000_000)
    large = tree(b"top", b"nested") + field(15, padding)
    for data in (b"top", b"nested", large):
        server.client.put_blob(data)
    server.client.put(KEY, result(trees=[large]))
    assert server.client.get(KEY)
    damage(server, padding)
    assert server.client.get(KEY) is None


def test_a_damaged_blob_is_not_sent_upstream(serve, mock):
    mock.failure = 503
    server, data = serve(*mock.options), noise(3_000_000)
    path, sound = server.client.put_action(data), server.client.put_action(b"sound")
    server.stop()
    damage(server, data)
    mock.failure = None
    server.start()
    wait_until(lambda: sound in mock.objects)
    await_sent(server)
    assert set(mock.objects) == {sound, "/cas/" + sha(b"sound")}
    assert server.client.get(path) is None
