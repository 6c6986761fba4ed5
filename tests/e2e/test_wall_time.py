"""Real profiles of Bazel 0.24 to 9, as operands and beside other evidence."""

import gzip
import json
import shutil

import jsonschema
import pytest
from browser import browser_fixture, chromium_fixture  # noqa: F401
from harness import DATA, ROOT

PROFILES = DATA / "profiles"


def sample(name):
    return PROFILES / f"{name}.profile.gz"


def text_of(name):
    return gzip.decompress(sample(name).read_bytes()).decode()


def without_names(report):
    return {key: value for key, value in report.items() if key != "runs"}


# The times are a stopwatch's.
@pytest.mark.parametrize("name, seconds, longest, ran, hits, kinds", [
    ("v0.24.1_hits", 1.03, "other", 0, 7, []),
    ("v4.2.2_fetch", 2.60, "fetching", 0, 0, ["repository"]),
    ("v6.5.0_lock", 4.41, "lock", 0, 0, ["server"]),
    ("v7.7.1_copt", 1.22, "actions", 7, 0, ["unknown"]),
    ("v7.7.1_restart", 7.21, "analysis", 0, 0, ["server"]),
    ("v9.0.0_hits", 0.75, "analysis", 0, 11, []),
    ("v9.0.0_fetch", 2.49, "fetching", 0, 0, ["repository"]),
])
def test_a_profile_alone_says_where_the_time_went(bzwhy, name, seconds, longest, ran, hits, kinds):
    report = bzwhy.json(sample(name))
    jsonschema.validate(report, json.loads((ROOT / "docs/report.schema.json").read_text()))
    summary, phases = report["summary"], report["summary"]["phase_seconds"]
    assert summary["wall_seconds"] == pytest.approx(seconds, abs=0.15)
    assert max(phases, key=phases.get) == longest
    assert sum(span["seconds"] for span in report["phases"]) == pytest.approx(sum(phases.values()))
    assert (summary["reran"], summary["cache_hits"]) == (ran, hits)
    assert [cause["kind"] for cause in report["causes"]] == kinds
    assert bzwhy.text(sample(name)).startswith(report["timing"][:60])


def test_checking_a_repository_is_no_fetch(bzwhy):
    assert '"name":"@@slow"' in text_of("v7.7.1_restart")
    assert bzwhy.json(sample("v7.7.1_restart"))["fetches"] == []
    (fetch,) = bzwhy.json(sample("v9.0.0_fetch"))["fetches"]
    assert fetch["name"] == "+slow+slow"


@pytest.mark.parametrize("save", [
    lambda text: text,
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: json.dumps(json.loads(text)),
    lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True),
    lambda text: text.replace("},\n", '},\n{"cat":"action processing","ts":"?"},\n', 5),
], ids=["plain", "windows", "one line", "indented", "unknown events"])
def test_a_profile_may_be_saved_in_any_way(bzwhy, tmp_path, save):
    path = tmp_path / "saved"
    path.write_bytes(save(text_of("v7.7.1_copt")).encode())
    assert without_names(bzwhy.json(path)) == without_names(bzwhy.json(sample("v7.7.1_copt")))


@pytest.mark.parametrize("merged", [
    {"name": "merged 9 events"}, {"cat": "Unknown event", "name": "9x various events"},
])
def test_the_time_of_actions_that_bazel_merged_still_counts(bzwhy, tmp_path, merged):
    profile = json.loads(text_of("v7.7.1_copt"))
    for event in profile["traceEvents"]:
        if event.get("cat") == "action processing":
            del event["cat"]
            event.update(merged)
    path = tmp_path / "slim"
    path.write_text(json.dumps(profile))
    summary = bzwhy.json(path)["summary"]
    assert summary["partial"] and summary["reran"] == 0
    assert summary["phase_seconds"]["actions"] == pytest.approx(0.53, abs=0.2)


def test_a_profile_that_is_cut_off_is_partial(bzwhy, tmp_path):
    path = tmp_path / "cut"
    text = text_of("v7.7.1_copt")
    path.write_text(text[:text.index("Linking app/app")])
    summary = bzwhy.json(path)["summary"]
    assert summary["partial"] and summary["reran"] == 6
    assert "had taken" in bzwhy.text(path)


def test_a_profile_beside_a_log_gives_its_causes_wall_times(bzwhy, tmp_path):
    logs = DATA / "logs/copt_march"
    shutil.copy(logs / "after.compact.zst", tmp_path)
    shutil.copy(sample("v7.7.1_copt"), tmp_path)
    assert "are of two builds" in bzwhy.error(logs / "before.compact.zst", tmp_path)

    (tmp_path / sample("v7.7.1_copt").name).write_text(
        text_of("v7.7.1_copt").replace("build_id", "other"))
    report = bzwhy.json(logs / "before.compact.zst", tmp_path)
    (cause,) = report["causes"]
    assert cause["kind"] == "flag"
    assert cause["wall_seconds"] == report["summary"]["phase_seconds"]["actions"]


def test_every_format_shows_the_phases(bzwhy, browser, tmp_path):
    profile = sample("v9.0.0_fetch")
    assert "fetching 2.1s" in bzwhy.text(profile, "--format=markdown")
    assert "fetching 2.1s" in bzwhy.text("show", profile)
    events = json.loads(bzwhy.text(profile, "--format=trace"))["traceEvents"]
    spans = {(each["cat"], each["name"]) for each in events if each.get("dur", 0) > 2_000_000}
    assert spans == {("phase", "fetching"), ("fetch", "+slow+slow")}

    bzwhy.run(profile, "-o", tmp_path / "report.html")
    browser.open((tmp_path / "report.html").as_uri())
    part, whole = (browser.find(each).size["width"] for each in ("span.phase-fetching", ".strip"))
    assert part / whole == pytest.approx(2.101 / 2.407, abs=0.01)
    assert browser.text(".cause .cost") == "2.1s"


def test_slow_hits_in_a_log_are_a_cause(bzwhy, tmp_path):
    log = tmp_path / "log"
    log.write_text("".join(json.dumps({
        "commandArgs": ["cc", name], "listedOutputs": [f"bazel-out/k8-opt/bin/{name}"],
        "mnemonic": "CppLink", "cacheHit": True, "metrics": {"fetchTime": time},
    }) for name, time in [("small", "0.5s"), ("large", "9s")]))
    (cause,) = bzwhy.json(log, log)["causes"]
    assert (cause["kind"], cause["spawns"], cause["seconds"]) == ("download", 0, 9.5)
    assert cause["wall_seconds"] is None and "large" in cause["details"][0]
    assert "9.5s" in bzwhy.text("show", log)
