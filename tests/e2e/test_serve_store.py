"""The store's promises through the server: size, leases, crashes, damage and maintenance."""

import itertools
import json
import os
import re
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path

import pytest
from harness import require, wait_until
from serving import EMPTY, damage, data_files, digest, disk_use, field, noise, on_tmpfs, result, sha


def stored_bytes(server):
    return b"".join(path.read_bytes() for path in data_files(server))


@pytest.mark.parametrize("size", [40, 3000, 300_000])
def test_disk_use_stays_within_the_limit_and_the_least_recently_used_go(serve, size):
    limit = 1 << 20 if size < 100 else 4 << 20
    server = serve(f"--max-size={limit}")
    client, blobs = server.client, [noise(size, i) for i in range(3 * limit // (size + 400))]
    favourite, peak = noise(size, "favourite"), 0
    client.put_blob(favourite)
    for i, data in enumerate(blobs):
        client.put_blob(data)
        if i % (len(blobs) // 40) == 0:
            assert client.has_blob(favourite)
            peak = max(peak, disk_use(server.store))
    held = server.held(blobs)
    assert 0.7 * limit < peak <= limit
    assert held == sorted(held) and 0.15 < sum(held) / len(held) < 0.5


def test_scattered_survivors_do_not_keep_space_from_being_freed(serve):
    server = serve("--max-size=4M")
    hot = []
    for i in range(6000):
        server.client.put_blob(noise(2000, i))
        if i % 10 == 0:
            hot.append(noise(2000, i))
        if i % 300 == 0:
            assert all(map(server.client.has_blob, hot))
    assert disk_use(server.store) <= 4 << 20


def test_a_hit_leases_its_blobs_until_the_store_is_too_small(serve):
    server, leased = serve("--max-size=4M"), []
    for seed in range(100):
        data = noise(100_000, seed)
        reply = server.client.ask("PUT", "/cas/" + sha(data), data)
        if reply.status != 200:
            break
        path = "/ac/" + sha(data)
        if server.client.ask("PUT", path, result(data)).status == 200 and server.client.get(path):
            leased.append(data)
    assert reply.status == 507 and b"--max-size" in reply.body and len(leased) > 25
    assert "The store is too small" in server.cache("status")
    server.client.put_blob(leased[0])

    server.kill()
    server.start()
    server.client.put_blob(noise(1_000_000), status=507)
    assert all(map(server.client.has_blob, leased)) and disk_use(server.store) <= 4 << 20
    server.stop()
    server.start("--lease=0")
    server.client.put_blob(noise(1_000_000))
    assert not server.client.has_blob(leased[0]) and "too small" not in server.cache("status")


def test_a_result_keeps_its_action_and_command(serve):
    server, command = serve("--max-size=2M"), field(1, b"gcc")
    action, client = field(1, digest(command)), server.client
    for data in (command, action, b"object"):
        client.put_blob(data)
    client.put("/ac/" + sha(action), result(b"object"))
    unused = client.put_action(b"unused")
    for seed in range(100):
        client.put_blob(noise(50_000, seed))
        assert client.get("/ac/" + sha(action))
    assert client.has_blob(action) and client.has_blob(command)
    assert client.get(unused) is None and client.get("/ac/" + EMPTY) is None
    assert "1 never stored, 1 evicted" in server.cache("status")


def test_hits_never_dangle_while_many_clients_force_eviction(serve):
    server = serve("--max-size=64M", "--lease=0")
    sizes = [500, 20_000, 150_000, 900_000]

    def build(number):
        client = server.connect()
        for i in range(120):
            data = noise(sizes[i % 4], (number, i))
            assert client.get(client.put_action(data)) and client.has_blob(data)
            assert client.has_blob(data[:0]) and client.has_blob(noise(500, (number, i - i % 4)))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(build, range(6)))
    status = server.status()
    assert status["evicted_bytes"] > 100 << 20 and status["damaged_entries"] == 0
    server.stop()
    assert disk_use(server.store) <= status["size"] <= 64 << 20


@pytest.mark.linux
def test_no_event_loop_syncs_evicts_or_spools(serve, tmp_path):
    require(shutil.which("strace"), "strace")
    slow, trace = {"fdatasync", "fsync", "unlinkat", "pwrite64"}, tmp_path / "trace"
    launcher = ["strace", "-Df", "-o", trace, "-e", "trace=/^epoll_p?wait$," + ",".join(slow)]
    # LeakSanitizer cannot work under a tracer.
    server = serve("--max-size=8M", launcher=launcher, env={"ASAN_OPTIONS": "detect_leaks=0"})
    for seed in range(20):
        server.client.put_action(noise(20_000, seed), noise(1_000_000, seed))
    with server.socket() as upload:
        upload.sendall(server.head("PUT", "/cas/" + EMPTY, "Content-Length: 2000000") + noise(900))
        wait_until(lambda: list((server.store / "tmp").iterdir()))
    wait_until(lambda: not list((server.store / "tmp").iterdir()))
    wait_until(lambda: "fdatasync" in trace.read_text())
    calls = set(re.findall(r"^(\d+) +(\w+)\(", trace.read_text(), re.M))
    # The main thread opens the store, and then only accepts connections.
    loops = {thread for thread, call in calls if "epoll" in call} - {str(server.process.pid)}
    assert loops and slow <= {call for _, call in calls}
    assert not [call for thread, call in calls if thread in loops and call in slow]


def test_a_lower_limit_shrinks_the_store_and_is_remembered(serve):
    server = serve()
    for seed in range(100):
        server.client.put_blob(noise(100_000, seed))
    server.stop()
    server.start("--max-size=16M")
    wait_until(lambda: disk_use(server.store) <= 16 << 20)
    server.stop()
    server.start("--max-size=3M")
    wait_until(lambda: disk_use(server.store) <= 3 << 20)
    assert server.client.has_blob(noise(100_000, 99))
    server.client.put_blob(b"still takes uploads")
    server.stop()
    server.start()
    assert server.status()["max_size"] == 3 << 20


def test_acknowledged_uploads_survive_kill_9(serve):
    server, acknowledged, seeds = serve(), [], itertools.count()

    def upload():
        client = server.connect()
        try:
            for seed in seeds:
                data = noise([100, 5000, 1_100_000][seed % 3], seed)
                acknowledged.append((client.put_action(data), data))
        except (OSError, HTTPException):
            pass

    for round in range(1, 4):
        threads = [threading.Thread(target=upload) for _ in range(4)]
        for thread in threads:
            thread.start()
        wait_until(lambda: len(acknowledged) > 100 * round)
        server.kill()
        for thread in threads:
            thread.join()
        server.start()
        assert all(server.client.get(p) and server.client.has_blob(d) for p, d in acknowledged)
    assert disk_use(server.store) <= server.status()["size"]


def cut_files(server):
    for path in data_files(server):
        os.truncate(path, path.stat().st_size * 9 // 10)


def zero_blocks(server):
    for path in data_files(server):
        with path.open("r+b") as file:
            file.seek(8192)
            file.write(bytes(4096))


def scramble_index(server):
    for path in server.store.glob("index/*"):
        with path.open("r+b") as file:
            file.seek(40)
            file.write(noise(3000))


@pytest.mark.parametrize("harm", [cut_files, zero_blocks, scramble_index])
@pytest.mark.linux
def test_after_a_power_cut_nothing_wrong_or_dangling_is_served(serve, harm):
    """The state file is put back as it was before the uploads, and from another boot."""
    server = serve()
    state = (server.store / "state").read_bytes()
    blobs = [noise({0: 1_100_000, 7: 300_000}.get(i % 20, 2000), i) for i in range(100)]
    paths = [server.client.put_action(data) for data in blobs]
    server.kill()
    boot = Path("/proc/sys/kernel/random/boot_id").read_bytes()
    assert boot in state
    (server.store / "state").write_bytes(state.replace(boot, b"x" * len(boot)))
    harm(server)
    server.start()
    served = [data for path, data in zip(paths, blobs) if server.client.get(path)]
    assert all(map(server.client.has_blob, served))
    assert len(served) == 100 if harm is scramble_index else 70 < len(served) < 100
    assert all(server.client.get(server.client.put_action(data)) for data in blobs)


@pytest.mark.parametrize("lost", ["index", "index/7", "state"])
def test_the_index_is_rebuilt_from_the_records(serve, lost):
    server, path = serve(), "/ac/" + EMPTY
    client = server.connect("/p")
    paths = [client.put_action(noise(size, i)) for i in range(100) for size in (10, 3000)]
    client.put(path, result(stdout=b"", trees=()) + field(5, b"old"))
    client.put(path, result() + field(5, b"new"))
    client.put_blob(noise(1_500_000))
    server.stop()
    shutil.move(server.store / lost, server.store.with_name("lost"))
    server.start()
    client = server.connect("/p")
    assert all(map(client.get, paths)) and client.get(path).endswith(b"new")
    assert client.has_blob(noise(1_500_000)) and not server.client.has_blob(noise(1_500_000))


def test_a_full_disk_refuses_writes_and_serves_reads(serve, tmp_path):
    disk = tmp_path / "disk"
    launcher = on_tmpfs(disk, "size=40m")
    server = serve("--max-size=1G", store=disk / "store", launcher=launcher)
    inside, client = Path(f"/proc/{server.process.pid}/root{disk}"), server.client

    # A disk smaller than --max-size is used as far as its margin, and then recycled.
    for seed in range(150):
        client.put_blob(noise(500_000, seed))
    assert client.has_blob(noise(500_000, 140)) and shutil.disk_usage(inside).free > 1 << 20
    path = client.put_action(b"kept")

    with (inside / "filler").open("wb", buffering=0) as filler, pytest.raises(OSError):
        while True:
            filler.write(bytes(1 << 16))
    assert "disk is full" in client.put_blob(noise(1_400_000), status=507)
    assert "disk is full" in client.put_blob(noise(9000), status=507)
    assert client.get(path) and client.has_blob(noise(500_000, 140))
    assert json.loads(client.get("/status"))["disk_full"]
    (inside / "filler").unlink()
    wait_until(lambda: client.ask("PUT", "/cas/" + sha(b"again"), b"again").status == 200)


@pytest.fixture(params=["running", "stopped"])
def manage(request):
    """Runs `bzwhy cache ...` through the server, or between a stop and a start."""

    def run(server, *args, **options):
        if request.param == "stopped":
            server.stop()
        output = server.cache(*args, **options)
        if request.param == "stopped":
            server.start()
        return output

    return run


def test_verify_removes_damage(serve, manage):
    server, blobs = serve(), [noise(1000), noise(1_900_000), noise(2000)]
    paths = [server.client.put_action(data) for data in blobs]
    assert "Checked 3 results and 3 blobs" in manage(server, "verify")
    damage(server, blobs[0])
    damage(server, blobs[1])
    report = manage(server, "verify", status=1)
    assert "removed: 2" in report and "lack of a blob: 2 results" in report
    assert [bool(server.client.get(path)) for path in paths] == [False, False, True]
    assert "Nothing is damaged" in manage(server, "verify")


def test_uploading_again_mends_a_rotted_blob(serve):
    server, blobs = serve(), [noise(size) for size in (1000, 2000, 500_000, 1_900_000)]
    server.client.put_action(*blobs)
    for data in blobs:
        damage(server, data)
    assert not server.client.has_blob(blobs[0])
    server.client.put_action(*blobs)
    assert all(map(server.client.has_blob, blobs))


@pytest.mark.parametrize("size", [100, 500_000, 1_900_000])
def test_a_rotted_result_is_a_miss(serve, size):
    server, path = serve(), "/ac/" + EMPTY
    server.client.put(path, field(5, noise(size)))
    assert server.client.get(path)
    damage(server, noise(size))
    assert server.client.get(path) is None


def test_purge_by_prefix_erases_only_what_no_other_prefix_holds(serve, manage):
    server, private, shared = serve(), [noise(100), noise(1_400_000)], noise(200)
    gone = server.connect("/ci/arm").put_action(*private, shared)
    kept = server.connect("/circus").put_action(shared)
    assert server.connect("/ci/arm").get(gone)
    assert "Purged 1 result and 2 blobs" in manage(server, "purge", "--prefix=ci")
    assert not any(data in stored_bytes(server) for data in private)
    server.kill()
    shutil.rmtree(server.store / "index")
    server.start()
    purged = server.connect("/ci/arm")
    assert not purged.get(gone) and not purged.has_blob(shared)
    assert server.connect("/circus").get(kept) and server.connect("/circus").has_blob(shared)
    manage(server, "purge", "--all")
    assert stored_bytes(server) == b"" and server.status()["blobs"] == 0


def write_disk_cache(root, kind, name, data, days_old=0):
    path = root / kind / name[:2] / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    os.utime(path, (time.time() - days_old * 86400,) * 2)


def test_import_keeps_ages_and_purge_uses_them(serve, manage, tmp_path):
    server, cache = serve(), tmp_path / "disk cache"
    blobs = {"old": noise(10), "old but used": noise(20), "new": noise(600_000)}
    for name, data in blobs.items():
        write_disk_cache(cache, "cas", sha(data), data, 30 * ("old" in name))
        write_disk_cache(cache, "ac", sha(name.encode()), result(data), 30 * ("old" in name))
    write_disk_cache(cache, "cas", sha(b"torn"), b"to")
    report = manage(server, "import", cache, "--prefix=p")
    assert "Imported 3 results and 3 blobs" in report and "Passed over 1 file" in report
    assert server.connect("/p").get("/ac/" + sha(b"old but used"))
    assert "Purged 1 result and 1 blob" in manage(server, "purge", "--older-than=7d")
    hits = [name for name in blobs if server.connect("/p").get("/ac/" + sha(name.encode()))]
    assert hits == ["old but used", "new"]


def test_mistaken_commands_change_nothing(serve, bzwhy, tmp_path):
    assert "there is no cache in" in bzwhy.error("cache", "status")
    assert "there is no cache in" in bzwhy.error("cache", "purge", "--all")
    server = serve()
    path = server.client.put_action(b"precious")
    for args, reason in [
        (["purge"], "either --all"),
        (["purge", "--prefix="], "empty prefix"),
        (["purge", "--all", "--prefix=a"], "either --all"),
        (["purge", "--all", "--since=1h"], "takes no --since"),
        (["purge", "--all", "ci"], "too many operands"),
        (["purge", "--older-than=soon"], "not a time"),
        (["import", tmp_path], "not a Bazel disk cache"),
        (["import", tmp_path / "absent"], "No such file"),
        (["clear"], "unknown subcommand"),
    ]:
        assert reason in bzwhy.error("cache", *args, "--dir", server.store)
    assert server.client.get(path)
