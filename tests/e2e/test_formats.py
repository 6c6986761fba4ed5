"""Markdown, the trace, the JSON Schema, and where reports go."""

import html
import json
import os
import pty
import re
import shutil
import subprocess
import time

import jsonschema
import pytest
from harness import BZWHY, ROOT, require
from sample_logs import (
    AWKWARD_START, BIN, LOGS, awkward_pair, every_pair, page_data, real_pair, spawn, write_pair,
)

SCHEMA = json.loads((ROOT / "docs/report.schema.json").read_text())
PAIRS = every_pair()


def closed(schema):
    """Users' validators must accept new fields; ours must not, or they would go undescribed."""
    if not isinstance(schema, dict):
        return schema
    strict = {"additionalProperties": False} if "required" in schema else {}
    return {**{key: closed(value) for key, value in schema.items()}, **strict}


def test_reports_match_the_schema(bzwhy, tmp_path):
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    validator = jsonschema.Draft202012Validator(closed(SCHEMA))
    for logs in [*PAIRS, awkward_pair(tmp_path), PAIRS[0][1:]]:
        for option in ("--all", "--target=//app"):
            validator.validate(bzwhy.json(*logs, option))
    kinds = bzwhy.error(*PAIRS[0], "--fail-on=x").split("the kinds are ")[1].strip().split(", ")
    assert SCHEMA["$defs"]["cause"]["properties"]["kind"]["enum"] == kinds


def render(markdown):
    """With GitHub's own parser, told to let through any HTML that it finds."""
    require(shutil.which("cmark-gfm"), "cmark-gfm")
    extensions = ["-e", "table", "-e", "autolink", "-e", "strikethrough"]
    return subprocess.run(["cmark-gfm", "--unsafe", *extensions], input=markdown, check=True,
                          capture_output=True, encoding="utf-8").stdout


def plain(rendered):
    return html.unescape(re.sub("<[^>]*>", "", rendered))


def test_markdown_tells_every_cause_and_fix(bzwhy):
    for logs in PAIRS:
        report = bzwhy.json(*logs)
        text = plain(render(bzwhy.text(*logs, "--format=markdown")))
        assert text.startswith(report["verdict"])
        for cause in report["causes"]:
            assert cause["title"] in text
            assert all(detail.replace("`", "") in text for detail in cause["details"])
            assert set(cause["fix"]["bazelrc"] if cause["fix"] else []) <= set(text.splitlines())


def test_markdown_keeps_users_text_as_code(bzwhy, tmp_path):
    markdown = bzwhy.text(*awkward_pair(tmp_path), "--format=markdown")
    rendered = render(markdown)
    ours = "h3 h4 p ul li strong pre code blockquote".split()
    assert set(re.findall(r"<(\w+)", rendered)) <= set(ours)
    assert not re.search("[@#|*]", re.sub("<code.*?</code>", "", rendered, flags=re.S))
    assert AWKWARD_START in plain(rendered)
    assert "\x1b" not in markdown and "\u202e" not in markdown


def test_markdown_fits_a_comment(bzwhy, tmp_path):
    def build(side):
        for n in range(600):
            env = [(f"V{n % 60}_{i}", f"{side}{n}" + "é`" * 900) for i in range(12)]
            yield spawn(f"//p:t{n}", f"{BIN}{n}.o", env=env)

    logs = write_pair(tmp_path, build)
    for options in ([], ["--all"]):
        markdown = bzwhy.text(*logs, "--format=markdown", *options)
        assert 10_000 < len(markdown.encode()) <= 60_000
        assert not render(markdown + "\nThe end.").endswith("</code></pre>\n")


def slices(bzwhy, logs, process):
    events = json.loads(bzwhy.text(*logs, "--format=trace"))["traceEvents"]
    (pid,) = [e["pid"] for e in events if e["ph"] == "M" and e["args"]["name"] == process]
    return [event for event in events if event["ph"] == "X" and event["pid"] == pid]


def test_the_trace_has_every_action_and_no_overlap_on_a_track(bzwhy):
    logs = real_pair("three_causes")
    report, events = bzwhy.json(*logs), slices(bzwhy, logs, "Actions")
    assert len(events) == report["summary"]["spawns"]
    for cause in report["causes"]:
        micros = sum(e["dur"] for e in events if cause["title"] in e["args"]["causes"])
        assert micros == round(cause["seconds"] * 1e6)
    events.sort(key=lambda event: (event["tid"], event["ts"]))
    assert all(a["tid"] != b["tid"] or a["ts"] + a["dur"] <= b["ts"]
               for a, b in zip(events, events[1:]))


@pytest.mark.parametrize("name", ["before.compact.zst", "before.bin.zst", "before.json.zst"])
def test_the_longest_chain_runs_in_order(bzwhy, name):
    chain = slices(bzwhy, [LOGS / "copt_march" / name], "Longest chain")
    assert len(chain) >= 3
    assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in zip(chain, chain[1:]))


def test_a_trace_takes_start_times_and_any_text(bzwhy, tmp_path):
    assert "does not say when" in bzwhy.error(*real_pair("v0.24.1_incr_path"), "--format=trace")
    assert slices(bzwhy, real_pair("incr_nochange"), "Actions") == []
    target = slices(bzwhy, awkward_pair(tmp_path), "Actions")[0]["args"]["target"]
    assert target == f"//a:{AWKWARD_START}\\x1b[31m \\u202e \\xff\\n# end"


@pytest.mark.parametrize("form", ["html", "markdown", "trace"])
def test_no_format_holds_a_masked_secret(bzwhy, form):
    def holds_secret(*options):
        text = bzwhy.text(*real_pair("action_env_secret"), f"--format={form}", *options)
        return re.search(b"aaaaaaaa1111|bbbbbbbb2222", text.encode() + page_data(text))

    assert not holds_secret()
    assert form == "trace" or holds_secret("--show-secrets")


def test_the_page_masks_secrets_that_no_cause_mentions(bzwhy, tmp_path):
    def build(side):
        args = ["curl", "--password", "same-hunter2", f"https://me:{side}-hunter2@host/"]
        yield spawn("//p:t", BIN + "t", args, env=[("API_TOKEN", "kept-hunter2")])

    def secrets(*options):
        page = bzwhy.text(*write_pair(tmp_path, build), "--format=html", *options)
        data = page.encode() + page_data(page)
        return set(re.findall(rb"(same|before|after|kept)-hunter2", data))

    assert len(secrets("--show-secrets")) == 4 and not secrets()


def test_the_output_name_chooses_the_format(bzwhy, tmp_path):
    logs = real_pair("copt_march")
    for name, form in [("a.html", "html"), ("a.md", "markdown"), ("a.json", "json"),
                       ("a.trace.json", "trace"), ("a.out", "text")]:
        assert bzwhy.text(*logs, "-o", tmp_path / name) == ""
        assert (tmp_path / name).read_text() == bzwhy.text(*logs, f"--format={form}")
        assert (tmp_path / name).stat().st_mode & 0o77 == 0
    bzwhy.run(*logs, "--format=json", "-o", tmp_path / "a.md")
    assert json.loads((tmp_path / "a.md").read_text())["schema"] == 1


def test_a_report_never_replaces_its_log(bzwhy, tmp_path):
    before, after = awkward_pair(tmp_path)
    log = before.read_bytes()
    assert "would overwrite" in bzwhy.error(before, after, "-o", before.name, cwd=tmp_path)
    assert before.read_bytes() == log
    assert "cannot write" in bzwhy.error(before, after, "-o", tmp_path / "absent/report.md")


def test_a_page_is_not_poured_into_a_terminal(bzwhy):
    ours, theirs = pty.openpty()
    done = subprocess.run([BZWHY, *real_pair("copt_march"), "--format=html"], env=bzwhy.env,
                          stdout=theirs, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == 2 and "--open" in done.stderr


def test_fail_on_still_writes_the_report_and_names_the_cause(bzwhy):
    done = bzwhy.run(*real_pair("env_path"), "--fail-on=env", "--format=markdown", status=1)
    assert "PATH" in done.stdout and "--fail-on env: " in done.stderr and "PATH" in done.stderr


@pytest.fixture
def opener(tmp_path):
    """Stands in for xdg-open. Calling it gives the arguments that it was started with."""
    record, program = tmp_path / "opened", tmp_path / "bin/xdg-open"
    program.parent.mkdir()
    program.write_text(
        f"#!/bin/sh\nprintf '%s\\n' \"$@\" > {record}.new; mv {record}.new {record}\n")
    program.chmod(0o755)

    def arguments():
        deadline = time.monotonic() + 60
        while not record.exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        lines = record.read_text().splitlines()
        record.unlink()
        return lines
    return arguments


def test_open_starts_the_browser(bzwhy, opener, tmp_path):
    logs = real_pair("copt_march")
    env = {"PATH": f"{tmp_path}/bin:/usr/bin:/bin", "DISPLAY": ":0"}
    assert bzwhy.text(*logs, "--open", env=env) == bzwhy.text(*logs)
    (page,) = (bzwhy.home / ".cache/bzwhy/reports").iterdir()
    assert opener() == [str(page)] and page.stat().st_mode & 0o77 == 0
    assert page.read_text() == bzwhy.text(*logs, "--format=html")

    env["BROWSER"] = "no-such-browser:xdg-open --new %s --last"
    bzwhy.run(*logs, "--open", "-o", "-a b;$c.html", env=env, cwd=tmp_path)
    assert opener() == ["--new", f"{tmp_path}/-a b;$c.html", "--last"]


def test_open_without_a_browser_says_where_the_page_is(bzwhy):
    for _ in range(12):
        note = bzwhy.run(*real_pair("incr_nochange"), "--open").stderr
    assert "no display" in note and os.path.exists(note.split()[-1])
    assert len(list((bzwhy.home / ".cache/bzwhy/reports").iterdir())) == 10
    note = bzwhy.run(*real_pair("incr_nochange"), "--open", env={"BROWSER": "/absent"}).stderr
    assert "cannot start /absent" in note and os.path.exists(note.split()[-1])
