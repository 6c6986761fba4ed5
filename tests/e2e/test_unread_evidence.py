"""Evidence that cannot be read whole is named, fails a gate, and is never overwritten."""

import gzip
import io
import json
import shutil
import zipfile

import pytest
from harness import DATA
from sample_logs import BIN, spawn, write_pair

SPAWN = {"commandArgs": ["cc"], "mnemonic": "Compile", "listedOutputs": [BIN + "a.o"]}


def sample(pattern):
    return min((DATA / "evidence").glob(f"*/after/{pattern}"))


def zipped(data):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("exec.json", data)
    return archive.getvalue()


@pytest.fixture
def builds(tmp_path):
    """Two directories, each with build events and an action cache."""
    return [shutil.copytree(DATA / "evidence/path" / side, tmp_path / side)
            for side in ("before", "after")]


@pytest.mark.parametrize("cut", ["before", "after"])
def test_a_gate_on_a_log_that_is_cut_off_exits_2(bzwhy, tmp_path, cut):
    def build(side):
        yield spawn("//a:a", BIN + "a.o")
        yield spawn("//b:b", BIN + "b.o", env=[("WHO", side)])
    logs = write_pair(tmp_path, build)
    bzwhy.run(*logs, "--fail-on=env", status=1)
    log = tmp_path / f"{cut}.log"
    log.write_bytes(log.read_bytes()[:-20])
    done = bzwhy.run(*logs, "--fail-on=env", status=2)
    assert f"cannot decide: {log} is incomplete" in done.stderr and "partial" in done.stdout
    bzwhy.run(*logs, status=0)


@pytest.mark.parametrize("contents, named", [
    (json.dumps(SPAWN).encode("utf-16"), "UTF-16"),
    (json.dumps([SPAWN]).encode(), "wrapped or edited"),
    (zipped(json.dumps(SPAWN)), "zip archive"),
    (gzip.compress(b"log")[:11], "damaged or cut off"),
], ids=["utf-16", "array", "zip", "gzip"])
def test_an_unreadable_log_in_a_directory_is_named(bzwhy, builds, contents, named):
    log = builds[1] / "exec.json"
    log.write_bytes(contents)
    (warning,) = [each for each in bzwhy.json(*builds)["warnings"] if "partial" in str(each)]
    assert str(log) in str(warning) and named in str(warning)
    assert str(log) in bzwhy.run(*builds, "--fail-on=stamp", status=2).stderr

    shutil.rmtree(builds[1])
    builds[1].mkdir()
    log.write_bytes(contents)
    assert f"{log} cannot be read" in bzwhy.error(*builds)


def test_what_is_no_evidence_is_passed_over(bzwhy, builds):
    (builds[1] / "console.txt").write_bytes("INFO: Build completed".encode("utf-16"))
    (builds[1] / "job.json").write_text('{"started": 1}')
    for form in ["text", "json", "markdown", "html"] * 2:
        bzwhy.run(*builds, "--fail-on=stamp", f"--format={form}", "-o", builds[1] / form)
    for build in builds:
        (build / "exec.json").write_text(json.dumps(SPAWN))
    (builds[1] / "outputs.zip").write_bytes(zipped("x"))
    assert not bzwhy.json(*builds)["summary"]["partial"]


def test_a_report_overwrites_no_evidence(bzwhy, builds, tmp_path):
    for build in builds:
        (build / "exec.json").write_text(json.dumps(SPAWN))
    (tmp_path / "link").symlink_to(builds[1] / "exec.json")
    blob = tmp_path / "cache/cas/ab" / ("ab" * 32)
    blob.parent.mkdir(parents=True)
    (tmp_path / "cache/ac/ab").mkdir(parents=True)
    blob.write_text("an output")
    other = shutil.copy(builds[0] / "exec.json", tmp_path / "no-operand.json")
    for path in [builds[1] / "exec.json", builds[0] / "bep.bin", tmp_path / "link", blob, other,
                 *builds[0].glob("action_cache/*")]:
        contents = path.read_bytes()
        assert "would overwrite" in bzwhy.error(*builds, "-o", path)
        assert path.read_bytes() == contents


@pytest.mark.parametrize("end", [b"\n", b"\r\n", b"\r"])
def test_an_explain_file_is_read_with_any_line_ends(bzwhy, tmp_path, end):
    original, saved = sample("*explain*"), tmp_path / "explain"
    expected = bzwhy.json(original)
    saved.write_bytes(end.join(original.read_bytes().splitlines()))
    report = bzwhy.json(saved)
    assert report["summary"] == expected["summary"] and report["summary"]["reran"]
    assert [c["title"] for c in report["causes"]] == [c["title"] for c in expected["causes"]]
    saved.write_bytes(saved.read_bytes()[:-5])
    assert bzwhy.json(saved)["summary"]["partial"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("sort", [False, True])
def test_build_events_are_read_as_jq_writes_them(bzwhy, tmp_path, end, indent, sort):
    data = sample("*.json*").read_bytes()
    lines = (gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data).splitlines()
    saved = tmp_path / "events"
    saved.write_bytes(b"\n".join(lines))
    expected = bzwhy.text("show", saved)
    events = [json.dumps(json.loads(line), indent=indent, sort_keys=sort) for line in lines]
    saved.write_bytes("\n".join(events).replace("\n", end).encode())
    assert bzwhy.text("show", saved) == expected and "cut off" not in expected
