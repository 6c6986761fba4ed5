"""Real Bazel against the server."""

import re
import threading

import pytest
from harness import Bazel, wait_until
from serving import disk_use, make_certificate, noise, sha
from upstreams import await_sent, await_working

pytestmark = pytest.mark.bazel


class Builder(Bazel):
    def build(self, *flags, clean=True):
        """Returns how many actions hit the cache, and how many that could have did not."""
        if clean:
            self.run("clean")
        self.output = self.run("build", "//...", *flags).stderr
        summary = re.search(r"INFO: \d+ process(?:es)?: (.*)\.", self.output)[1]
        counts = {runner: int(count) for count, runner in re.findall(r"(\d+) ([^,]+)", summary)}
        hits = counts.pop("remote cache hit", 0)
        return hits, sum(count for runner, count in counts.items() if "internal" not in runner)

    def build_while(self, server, disturb, *flags):
        """Calls `disturb` once the build has stored its first results."""
        before = server.status()["results_stored"]

        def watch():
            wait_until(lambda: server.status()["results_stored"] > before, seconds=300)
            disturb()

        watcher = threading.Thread(target=watch)
        watcher.start()
        self.build(*flags)
        watcher.join()


@pytest.fixture(scope="module", params=["7.7.1", "9.0.0"])
def builder(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("bazel")
    bazel = Builder(request.param, root / "home", root / "ws")
    yield bazel
    bazel.close()


def cache(server):
    return f"--remote_cache={server.url()}"


def causes(server, *args):
    return [(cause["kind"], cause["subject"]) for cause in server.misses(*args)["causes"]]


def test_a_rebuild_hits_over_tcp_and_a_unix_socket_and_misses_are_explained(
    builder, serve, tmp_path_factory, tmp_path
):
    socket = tmp_path_factory.mktemp("s") / "socket"
    server = serve(f"--listen=unix:{socket}")
    printed = server.bazelrc.split()[1:]
    hits, actions = builder.build(*printed)
    assert hits == 0 and actions > 10 and "WARNING: Remote Cache" not in builder.output
    assert builder.build(*printed) == builder.build(cache(server)) == (actions, 0)

    builder.build(cache(server), "--copt=-DFASTER", clean=False)
    assert causes(server) == [("flag", "-DFASTER")]
    builder.build(cache(server), "--copt=-DFASTER", "--action_env=API_TOKEN=hunter2hunter2")
    assert ("env", "API_TOKEN") in causes(server)
    assert "hunter2" not in server.cache("misses", "--all")


def test_an_imported_disk_cache_hits_compressed(builder, serve, tmp_path):
    _, actions = builder.build(f"--disk_cache={tmp_path}/disk")
    server = serve("--compress")
    server.cache("import", tmp_path / "disk")
    assert builder.build(cache(server), "--remote_download_outputs=all") == (actions, 0)


def test_builds_stay_green_while_the_store_evicts(builder, serve):
    server, done = serve("--max-size=1M"), threading.Event()

    def crowd():
        client = server.connect("/others")
        while not done.wait(0.05):
            data = noise(30_000, len(sent))
            sent.append(client.ask("PUT", "/cas/" + sha(data), data).status)

    sent, thread = [], threading.Thread(target=crowd)
    thread.start()
    try:
        # A hit whose blob is not downloaded, and then a local action that needs it.
        builder.build(cache(server))
        builder.build(cache(server), "--remote_download_outputs=minimal")
        wait_until(lambda count=len(sent): len(sent) > count + 40)
        builder.build(cache(server), "--linkopt=-s", clean=False)
        assert "retrying the build" not in builder.output
    finally:
        done.set()
        thread.join()
    assert server.status()["evicted_bytes"] > 1 << 20 and disk_use(server.store) <= 1 << 20


def test_eviction_is_told_from_never_stored(builder, serve):
    server = serve("--max-size=4M")
    builder.build(cache(server))
    for seed in range(100):
        server.connect("/others").put_blob(noise(50_000, seed))
    assert builder.build(cache(server))[0] == 0
    assert [kind for kind, _ in causes(server)] == ["evicted"]


def test_builds_stay_green_across_kill_9(builder, serve):
    server = serve()
    builder.build_while(server, lambda: (server.kill(), server.start()), cache(server))
    assert builder.build(cache(server))[0] > 0
    server.kill()
    server.start()
    assert builder.build(cache(server))[1] == 0


def test_a_team_shares_a_bucket_over_tls(builder, serve, s3, tmp_path):
    bucket = f"team{builder.major}"
    options, env = s3.bucket(bucket)
    certificate, key = make_certificate(tmp_path)
    first = serve(*options, store="first", env=env)
    second = serve(*options, "--tls-cert", certificate, "--tls-key", key, store="second", env=env)

    builder.build_while(first, s3.stop, cache(first))
    await_working(first, False)
    assert first.status()["upstream"]["queued"] > 0
    first.kill()
    s3.start()
    first.start()
    await_sent(first)
    secure = [cache(second).replace("http:", "https:"), f"--tls_certificate={certificate}"]
    assert builder.build(*secure) == (first.status()["results"], 0)

    for name in [name for name in s3.keys(bucket) if "/cas/" in name][::2]:
        s3.ask("DELETE", f"/{bucket}/{name}")
    third = serve(*options, store="third", env=env)
    assert builder.build(cache(third))[1] > 0 and "retrying the build" not in builder.output


def test_blake3(bazel, serve):
    builder = bazel("7.7.1")
    with (builder.workspace / ".bazelrc").open("a") as rc:
        rc.write("startup --digest_function=blake3\n")
    server = serve()
    assert "--digest-function blake3" in builder.run("build", "//gen:manual", cache(server)).stderr
    server.stop()
    server.start("--digest-function=blake3")
    for _ in range(2):
        builder.run("clean")
        output = builder.run("build", "//gen:manual", cache(server)).stderr
    assert re.search(r"processes: \d+ remote cache hit, \d+ internal\.", output), output
