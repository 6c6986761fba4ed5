"""`bzwhy BEFORE AFTER` and `bzwhy show` on the real logs in tests/data/logs."""

import gzip
import json
import os
import pty
import re
import subprocess
import time

import pytest
from harness import BZWHY
from sample_logs import BIN, LOGS, long_compact_log, spawn, write_pair

SUFFIXES = (".compact.zst", ".bin.zst", ".json.zst")
CASES = [
    pytest.param(truth.parent, suffix, id=truth.parent.name + suffix)
    for truth in sorted(LOGS.glob("*/truth.json"))
    for suffix in SUFFIXES
    if (truth.parent / f"after{suffix}").exists()
]


def pair(case, suffix=".compact.zst"):
    return [LOGS / case / f"{run}{suffix}" for run in ("before", "after")]


def unpack(path):
    return subprocess.run(["zstd", "-dc", path], capture_output=True, check=True).stdout


def headlines(report):
    return [(cause["kind"], cause["title"], cause["spawns"]) for cause in report["causes"]]


@pytest.mark.parametrize("folder, suffix", CASES)
def test_names_the_true_causes_and_no_others(bzwhy, folder, suffix):
    truth = json.loads((folder / "truth.json").read_text())
    logs = [folder / f"{run}{suffix}" for run in ("earlier", "before", "after")]
    logs = [log for log in logs if log.exists()]
    report, text = bzwhy.json(*logs), bzwhy.text(*logs)
    assert report["summary"]["reran"] == truth["reran"]
    assert len(report["causes"]) <= len(truth["root_causes"])
    assert sum(cause["spawns"] for cause in report["causes"]) >= truth["reran"]
    assert truth["root_causes"] == [] or any(
        report["causes"][0]["kind"] in expected["kind"] for expected in truth["root_causes"]
    )
    for expected in truth["root_causes"]:
        assert all(word in text for word in expected["must_mention"] + [expected.get("fix", "")])
        assert not any(word in text for word in expected.get("must_not_print", []))
    assert not {cause["subject"] for cause in report["causes"]} & set(truth["must_not_blame"])


@pytest.mark.parametrize("case", ["copt_march", "env_path", "v9.0.0_runfiles_data"])
def test_the_two_sides_may_differ_in_format(bzwhy, case):
    expected = headlines(bzwhy.json(*pair(case)))
    for before in SUFFIXES:
        for after in SUFFIXES:
            assert headlines(bzwhy.json(pair(case, before)[0], pair(case, after)[1])) == expected


@pytest.mark.parametrize(
    "suffix, save",
    [
        (".compact.zst", lambda data: data),
        (".bin.zst", gzip.compress),
        (".json.zst", lambda data: gzip.compress(data[:999]) + gzip.compress(data[999:])),
        (".json.zst", lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")),
        (".json.zst", lambda data: re.sub(rb"\n *", b"", data).replace(b"}{", b"}\n{")),
    ],
    ids=["unpacked", "gzip", "gzip members", "BOM and CRLF", "one object to a line"],
)
def test_content_decides_however_a_log_was_saved(bzwhy, tmp_path, suffix, save):
    before, after = pair("copt_march", suffix)
    (tmp_path / "log.txt").write_bytes(save(unpack(after)))
    assert bzwhy.text(before, tmp_path / "log.txt") == bzwhy.text(before, after)


def test_long_logs_that_are_read_side_by_side_keep_their_own_files(bzwhy, tmp_path):
    edited = {"index.html", "data/5.txt", "data/29000.txt"}
    logs = {"oldest": (9000, {"data/7.txt"}), "before": (30000, ()), "after": (30000, edited)}
    for name, contents in logs.items():
        (tmp_path / name).write_bytes(long_compact_log(*contents))
    (cause,) = bzwhy.json(*(tmp_path / name for name in logs))["causes"]
    assert {change["name"] for change in cause["changes"]} == {
        "site/index.html", "data/5.txt", "data/29000.txt"}


def test_logs_may_be_pipes(bzwhy):
    before, after = pair("copt_march")
    script = 'gzip -c "$2" | "$0" <(cat "$1") -'
    piped = subprocess.run(["bash", "-c", script, BZWHY, before, after], capture_output=True)
    assert piped.stdout.decode() == bzwhy.text(before, after)


def test_without_a_baseline_it_says_how_to_get_one(bzwhy):
    logs = pair("incr_sparse_before_header")
    assert bzwhy.json(*logs)["causes"][0]["kind"] == "no_baseline"
    assert "bzwhy FULL BEFORE AFTER" in bzwhy.text(*logs)


def test_a_target_that_only_seems_new_is_said_to_be_in_doubt(bzwhy, tmp_path):
    def build(side):
        for name in "abc":
            yield spawn(f"//p:{name}", f"{BIN}p/{name}.txt", ["gen", f"--for={side}"])
        if side == "after":
            yield spawn("//p:other", f"{BIN}p/other.txt")

    text = bzwhy.text(*write_pair(tmp_path, build))
    assert "Not built before: //p:other" in text and "because it was up to date" in text


def test_target_keeps_only_the_causes_that_reached_it(bzwhy):
    logs = pair("three_causes")
    text = bzwhy.text(*logs, "--target", "//gen:manual")
    assert "gen/pages.in → pages → index.txt → //gen:manual" in text
    assert "-march" not in text
    by_path = bzwhy.json(*logs, "--target", "bazel-bin/gen/manual.txt")
    assert [action["label"] for action in by_path["actions"]] == ["//gen:manual"]
    assert "No action in" in bzwhy.text(*logs, "--target", "//absent")


def test_all_lists_every_action_with_its_way_back(bzwhy):
    logs = pair("copt_march")
    actions = bzwhy.json(*logs, "--all")["actions"]
    assert len(actions) == 29 and all(action["causes"] for action in actions if action["reran"])
    link = next(action for action in actions if action["output"].endswith("bin/app/app"))
    assert actions[link["upstream"]]["output"] == link["through"]
    assert len(re.findall(r"^(ran|hit) ", bzwhy.text(*logs, "--all"), re.M)) == 29


def test_secrets_are_masked_in_every_output_unless_asked_for(bzwhy):
    logs = pair("action_env_secret")
    for args in (logs, [*logs, "--all", "--format=json"], ["show", logs[0], "--target=//app"]):
        assert "fake-token" not in bzwhy.text(*args)
        assert "fake-token" in bzwhy.text(*args, "--show-secrets")


def test_users_text_cannot_drive_the_terminal(bzwhy, tmp_path):
    before, after = pair("copt_march", ".bin.zst")
    (tmp_path / "after").write_bytes(unpack(after).replace(b"ivybridge", b"\x1b[2J\n\xff#'x"))
    text = bzwhy.text(before, tmp_path / "after")
    assert "-march=\\x1b[2J\\n\\xff#'x" in text and "\x1b" not in text
    assert bzwhy.json(before, tmp_path / "after")["causes"][0]["fix"]["bazelrc"] == []


def test_show_summarises_a_log_and_prints_a_spawn(bzwhy):
    log = pair("copt_march")[1]
    summary = bzwhy.text("show", log)
    assert "13 ran" in summary and "16 cache hits (hit rate 55%)" in summary
    spawn = bzwhy.text("show", log, "--target", "text/words.c")
    assert all(part in spawn for part in ("//text:words", "-march=ivybridge", "text/words.h"))


def test_fail_on_gates_by_kind(bzwhy):
    bzwhy.run(*pair("env_path"), "--fail-on", "source,env", status=1)
    bzwhy.run(*pair("env_path"), "--fail-on", "source", status=0)
    assert "unknown kind 'enviro'" in bzwhy.error(*pair("env_path"), "--fail-on", "enviro")


def test_logs_in_the_wrong_order_get_a_note(bzwhy):
    assert bzwhy.json(*pair("copt_march"))["warnings"] == []
    assert bzwhy.json(*reversed(pair("run_drops_copt")))["warnings"][0]["kind"] == "order"


def test_a_truncated_log_is_explained_and_marked_partial(bzwhy, tmp_path):
    before, after = pair("env_path", ".bin.zst")
    (tmp_path / "cut").write_bytes(gzip.compress(unpack(after))[:-1500])
    report = bzwhy.json(before, tmp_path / "cut")
    assert report["summary"]["partial"] and 0 < report["summary"]["spawns"] < 33
    assert report["causes"][0]["subject"] == "PATH"
    assert "This report is partial" in bzwhy.text(before, tmp_path / "cut")


@pytest.mark.parametrize(
    "content, words",
    [
        (b"INFO: Analyzed target //app:app\n", "console output"),
        (gzip.compress(b'{"otherData":{},"traceEvents":[]}'), "profile"),
        ('{\n  "commandArgs": []}'.encode("utf-16"), "UTF-16"),
        (b'[{"commandArgs": []}]', "wrapped or edited"),
        (bytes(range(256)), "other binary data"),
        (b"\x28\xb5\x2f\xfd" + bytes([255] * 40), "corrupt zstd data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_foreign_file_gets_one_line_that_names_the_mistake(bzwhy, tmp_path, content, words):
    (tmp_path / "wrong").write_bytes(content)
    line = bzwhy.error(pair("copt_march")[0], tmp_path / "wrong")
    assert str(tmp_path / "wrong") in line and "byte 0" in line and words in line


def test_a_missing_or_corrupt_file_is_named_with_the_place(bzwhy, tmp_path):
    before, after = pair("copt_march", ".bin.zst")
    assert re.search("absent.*No such file", bzwhy.error(before, tmp_path / "absent"))
    (tmp_path / "zeros").write_bytes(unpack(after) + bytes(100))
    assert f"at byte {len(unpack(after)):,}" in bzwhy.error(before, tmp_path / "zeros")


def test_a_slow_read_shows_progress_only_on_a_terminal(bzwhy):
    before, after = pair("copt_march")
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [BZWHY, before, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=theirs,
        env=bzwhy.env,
    )
    assert b"Reading: " in os.read(ours, 100)
    assert b"Reading" not in process.communicate(after.read_bytes())[0]
    os.close(ours)
    os.close(theirs)

    process = subprocess.Popen(
        [BZWHY, before, "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE, env=bzwhy.env,
    )
    time.sleep(1.3)
    assert process.communicate(after.read_bytes())[1] == b""


@pytest.mark.parametrize("env, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_follows_the_terminal_and_no_color(bzwhy, env, coloured):
    ours, theirs = pty.openpty()
    subprocess.run([BZWHY, *pair("copt_march")], stdout=theirs, env={**bzwhy.env, **env})
    assert (b"\x1b[" in os.read(ours, 4096)) == coloured
    os.close(ours)
    os.close(theirs)
