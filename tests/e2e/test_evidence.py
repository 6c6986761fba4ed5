"""Action caches, build events and --explain files that real builds left behind."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from harness import DATA, SHARED

SAMPLES = DATA / "evidence"
EXTRAS = sorted(SHARED.glob("corpus/*/extras"))
DUMPS = sorted(SAMPLES.glob("*/*/action_cache.txt")) + [
    dump for extras in EXTRAS for dump in sorted(extras.glob("*.action_cache.txt"))
]


def parse_dump(text):
    """From `bazel dump --action_cache`: for each output, its hashes and discovered inputs."""
    fields = {"actionKey": "Command", "usedClientEnvKey": "Environment", "digestKey": "Files",
              "digest": "Everything"}
    entries = {}
    for line in text[text.index("Action cache ("):].splitlines()[1:]:
        if start := re.fullmatch(r"\d+, (.*):|  \d+ -> (.*)", line):
            output = start[1] or start[2]
            entry = entries[output] = set()
        elif field := re.fullmatch(r" +(\w+) = ?(.*)", line):
            if field[1] in fields and field[2].strip("0"):
                entry.add((fields[field[1]], field[2][:16]))
        elif line.startswith("    ") and line.strip() not in ("", output):
            entry.add(("Discovered", line.strip()))
    return entries


def parse_show(text):
    entries = {}
    for line in text.splitlines()[1:]:
        if not line.startswith(" "):
            entry = entries[line] = set()
        else:
            entry.add(tuple(line.split(maxsplit=1)))
    return entries


def gather(tmp_path, case, *names):
    """Two directories with these files of a sample, under names that give nothing away."""
    folders = [tmp_path / "one", tmp_path / "two"]
    for folder, run in zip(folders, ["before", "after"]):
        folder.mkdir()
        for number, name in enumerate(names):
            source = case / run / name
            if case.name == "extras":
                source = (case / name).with_name(f"{run}.{Path(name).name}")
            copy = shutil.copytree if source.is_dir() else shutil.copyfile
            copy(source, folder / str(number))
    return folders


def kinds(report):
    return [cause["kind"] for cause in report["causes"]]


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: "/".join(dump.parts[-3:]))
def test_action_caches_agree_with_bazels_dump(bzwhy, dump):
    expected = parse_dump(dump.read_text())
    assert len(expected) > 10
    assert parse_show(bzwhy.text("show", "--all", dump.with_suffix(""))) == expected


@pytest.mark.parametrize("extras", [
    pytest.param(each, id=each.parent.name)
    for each in EXTRAS if (each / "after.action_cache").exists()
])
def test_corpus_is_true_from_action_caches_and_sharper_with_events(bzwhy, tmp_path, extras):
    truth = json.loads((extras.parent / "truth.json").read_text())
    expected = truth["root_causes"][0] if truth["root_causes"] else {"kind": "same_key"}
    alone = bzwhy.json(extras / "before.action_cache", extras / "after.action_cache")
    folders = gather(tmp_path, extras, "action_cache", "bep.bin")
    sharper, text = bzwhy.json(*folders), bzwhy.text(*folders)
    if expected["kind"] == "same_key":
        assert kinds(alone) == kinds(sharper) == []
        assert ("deleted" in text) == (truth["reran"] > 0)
        return
    kind = "inputs" if expected["kind"] == "source" else expected["kind"]
    merged = truth["bazel"].startswith("9")
    assert kinds(alone) == ["unknown" if merged else kind]
    # A test is one action but two spawns.
    tests = sum(spawn.startswith("TestRunner") for spawn in truth["reran_spawns"])
    assert truth["reran"] - tests // 2 <= alone["summary"]["reran"] <= truth["reran"]
    if kind == "inputs":
        assert "the same options, variables and Bazel, so probably a source" in text
    else:
        assert kinds(sharper) == [kind]
        assert all(word in text for cause in truth["root_causes"] for word in cause["must_mention"])


def test_action_caches_alone_group_by_configuration_and_package(bzwhy):
    caches = [SAMPLES / "copt" / run / "action_cache" for run in ("before", "after")]
    report = bzwhy.json(*caches)
    assert kinds(report) == ["flag"] and report["summary"]["reran"] == 13
    assert re.search(r"3 actions +//math in k8-fastbuild", bzwhy.text(*caches))


def test_the_header_that_only_changed_compiles_include_is_suspected(bzwhy):
    text = bzwhy.text(SAMPLES / "header/before", SAMPLES / "header/after")
    assert "Files changed" in text and "probably base/config.h" in text


@pytest.mark.parametrize("names", [
    ("action_cache", "bep.bin"), ("action_cache", "explain.txt"), ("explain.txt",), ("bep.bin",),
    ("bep.bin", "explain.txt", "action_cache", "action_cache.txt"),
])
def test_any_mix_of_sources_names_the_option_once(bzwhy, tmp_path, names):
    report = bzwhy.json(*gather(tmp_path, SAMPLES / "copt", *names))
    assert [cause["subject"] for cause in report["causes"]] == ["--copt=-march=ivybridge"]
    assert report["summary"]["reran"] == 13
    assert report["causes"][0]["fix"]["bazelrc"] == ["build --copt=-march=ivybridge"]


@pytest.mark.parametrize("case, kind, words", [
    ("path", "env", "PATH gained /home/dev/.local/bin"),
    ("v9_env", "env", "--action_env=BUILD_FLAVOR=green"),
    ("v0_run", "flag", "--copt=-mavx2 on the command line; this `bazel run` did not"),
])
def test_events_sharpen_action_caches(bzwhy, case, kind, words):
    folders = SAMPLES / case / "before", SAMPLES / case / "after"
    assert kinds(bzwhy.json(*folders)) == [kind]
    assert words in " ".join(bzwhy.text(*folders).split())


@pytest.mark.parametrize("case, names, kind", [
    ("incr_sparse_before_copt", ["action_cache", "bep.json", "../compact.zst"], "flag"),
    ("incr_empty_before", ["action_cache", "bep.json", "../compact.zst"], "env"),
    ("run_after_opt_build", ["explain.txt"], "configuration"),
])
def test_sources_that_know_different_actions_give_one_cause(bzwhy, tmp_path, case, names, kind):
    if not EXTRAS:
        pytest.skip("needs the corpus")
    folders = gather(tmp_path, SHARED / "corpus" / case / "extras", *names)
    assert kinds(bzwhy.json(*folders)) == [kind]


def test_events_that_agree_point_to_an_edit(bzwhy, tmp_path):
    for case, words in ("header", "a source file"), ("copt", "a BUILD or .bzl file"):
        (tmp_path / case).mkdir()
        folders = gather(tmp_path / case, SAMPLES / case, "action_cache")
        for folder in folders:
            shutil.copyfile(SAMPLES / "copt/before/bep.bin", folder / "events")
        assert f"probably {words} was edited" in " ".join(bzwhy.text(*folders).split())


def test_an_option_that_spells_out_the_default_is_no_change(bzwhy, tmp_path):
    raw = (SAMPLES / "copt/after/bep.json").read_text().replace("\\u003d", "=")
    for mode, expected in ("fastbuild", "unknown"), ("dbg", "flag"):
        events = tmp_path / mode
        events.write_text(raw.replace("--copt=-march=ivybridge", f"--compilation_mode={mode}"))
        assert kinds(bzwhy.json(SAMPLES / "copt/before/bep.bin", events))[0] == expected


def test_action_caches_of_two_formats_show_an_upgrade(bzwhy):
    report = bzwhy.json(SAMPLES / "copt/after/action_cache", SAMPLES / "v9_env/after/action_cache")
    assert "bazel_version" in kinds(report)


def test_an_unknown_action_cache_leaves_the_other_evidence_its_answer(bzwhy, tmp_path):
    folders = gather(tmp_path, SAMPLES / "copt", "action_cache", "explain.txt", "bep.bin")
    for entries in tmp_path.glob("*/*/action_*.blaze"):
        entries.write_bytes(entries.read_bytes()[:15] + b"\x63" + entries.read_bytes()[16:])
    assert kinds(bzwhy.json(*folders)) == ["flag"]
    caches = [entries.parent for entries in tmp_path.glob("*/*/action_cache_*.blaze")]
    assert "format 99 is unknown" in bzwhy.error(*caches)


def test_events_as_people_save_them(bzwhy, tmp_path):
    raw = (SAMPLES / "copt/after/bep.json").read_bytes()
    spread = "\n".join(json.dumps(json.loads(line), indent=2) for line in raw.splitlines())
    path = tmp_path / "events"
    path.write_bytes((SAMPLES / "copt/after/bep.bin").read_bytes())
    expected = bzwhy.text("show", path)
    assert "--copt=-march=ivybridge  (command line)" in expected
    windows = b"\xef\xbb\xbf" + raw.replace(b"\n", b"\r\n")
    for saved in raw, gzip.compress(raw), windows, spread.encode(), raw + b"  \n ":
        path.write_bytes(saved)
        assert bzwhy.text("show", path) == expected


def test_the_clients_environment_is_never_printed(bzwhy, tmp_path):
    raw = (SAMPLES / "copt/after/bep.json").read_text().replace("\\u003d", "=")
    raw = raw.replace("HOME=/home/dev", "DEPLOY_TOKEN=hunter2hunter2")
    raw = raw.replace("-march=ivybridge", "-DX=hunter2hunter2")
    raw = raw.replace("--verbose_explanations", "--define=PASSWORD=correct horse")
    (tmp_path / "events").write_text(raw)
    operands = SAMPLES / "copt/before/bep.bin", tmp_path / "events"
    for output in (bzwhy.text(*operands), bzwhy.text(*operands, "--format=json"),
                   bzwhy.text("show", operands[1])):
        assert "-DX=<secret" in output and "hunter2" not in output and "horse" not in output
    assert "-DX=hunter2hunter2" in bzwhy.text(*operands, "--show-secrets")


@pytest.mark.parametrize("name", ["action_cache/action_cache_v16.blaze", "bep.bin", "explain.txt"])
def test_torn_files_give_a_marked_answer(bzwhy, tmp_path, name):
    folders = gather(tmp_path, SAMPLES / "copt", name.split("/")[0])
    torn = folders[1].joinpath("0", *name.split("/")[1:])
    torn.write_bytes(torn.read_bytes()[:-301])
    assert "partial" in [warning["kind"] for warning in bzwhy.json(*folders)["warnings"]]


def test_mistakes_are_named(bzwhy, tmp_path):
    before, after = SAMPLES / "copt/before", SAMPLES / "copt/after"
    assert "a copy from before" in bzwhy.error(after / "action_cache")
    part = after / "action_cache/action_cache_v16.blaze"
    assert "give its directory" in bzwhy.error("show", part)
    assert "two of one kind" in bzwhy.error(before / "action_cache", after / "bep.bin")
    assert "holds no execution log" in bzwhy.error(before, tmp_path)
    assert "No entry has" in bzwhy.text("show", after / "action_cache", "--target=nothing")
    assert "--cache DIR" in bzwhy.error("a" * 64, "b" * 64)
    shutil.copyfile(before / "bep.bin", tmp_path / "a")
    shutil.copyfile(after / "bep.bin", tmp_path / "b")
    assert "two builds" in bzwhy.error(before, tmp_path)
