"""A store that release 0.1.0 wrote opens whole.

tests/data/store-1.tar.gz holds one, stopped cleanly. To make such an archive with another release,
run `BZWHY=PROGRAM python3 test_serve_released.py ARCHIVE`.
"""

import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

import pytest
from harness import DATA, Bzwhy
from serving import Server, basic, result, sha, tree

PLAIN = [b"small", b"stdout", b"packed " * 50_000, b"large " * 200_000]
COMPRESSED = [b"squeezed " * 100, b"spooled " * 200_000]
MEMBERS = [b"top", b"nested", tree(b"top", b"nested")]
RESULTS = {
    "/ac/" + sha(b"plain"): result(*PLAIN, stdout=b"stdout"),
    "/ac/" + sha(b"tree"): result(trees=MEMBERS[2:]),
    "/ci/arm/ac/" + sha(b"compressed"): result(*COMPRESSED, b"small"),
}
BLOBS = {"": PLAIN + MEMBERS, "/ci/arm": [*COMPRESSED, b"small"]}
BLAKE3 = "/cas/" + "b3" * 32
BLANK = "/ac/" + sha(b"blank")


def write_archive(root, archive):
    server = Server(Bzwhy(root / "home"), root / "store", ["--max-size=32M", "--lease=5h"])
    for prefix, options in (("", ["--compress"]), ("/ci/arm", ["--digest-function=blake3"])):
        for data in BLOBS[prefix]:
            server.connect(prefix).put_blob(data)
        for path in RESULTS:
            if path.startswith(prefix + "/ac/"):
                server.client.put(path, RESULTS[path])
        server.client.ask("PUT", BLANK, b"")
        server.stop()
        server.start(*options)
    server.client.put(BLAKE3, b"unchecked")
    (root / "reader").write_text(server.create_token("reader", "--read-only"))
    server.stop()
    for name in ("bazelrc", "address", "credential-helper"):
        (root / "store" / name).unlink(missing_ok=True)
    with tarfile.open(archive, "w:gz") as tar:
        for name in ("store", "reader"):
            tar.add(root / name, name)


@pytest.fixture
def released(tmp_path):
    shutil.unpack_archive(DATA / "store-1.tar.gz", tmp_path)
    return tmp_path / "store"


@pytest.mark.parametrize("index", ["kept", "rebuilt"])
def test_everything_is_served(serve, released, tmp_path, index):
    token = (released / "token").read_text().strip()
    if index == "rebuilt":
        shutil.rmtree(released / "index")
    server = serve()
    assert server.token == token
    headers = basic((tmp_path / "reader").read_text())
    assert {path: server.connect("", headers).get(path) for path in RESULTS} == RESULTS
    for prefix, blobs in BLOBS.items():
        assert all(map(server.connect(prefix, headers).has_blob, blobs))
    assert not server.client.has_blob(COMPRESSED[0])
    status = server.status()
    assert (status["max_size"], status["blobs_stored"], status["damaged_entries"]) == (2**25, 11, 0)
    server.stop()
    server.start("--digest-function=blake3")
    assert server.client.get(BLAKE3) == b"unchecked"


def test_a_blank_result_that_was_stored_is_a_miss(serve, released):
    server = serve()
    assert server.status()["results"] == len(RESULTS) + 1
    assert server.client.get(BLANK) is None
    assert "removed: 1" in server.cache("verify", status=1)
    assert server.status()["results"] == len(RESULTS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_archive(Path(scratch), sys.argv[1])
