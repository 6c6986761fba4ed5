"""Runs the recipes of docs/ci.md, as printed, with real Bazel."""

import re

import pytest
from harness import BZWHY, ROOT, run

pytestmark = pytest.mark.bazel

REPRODUCIBLE, ON_MAIN, ON_CHANGE = re.findall(
    r"```sh\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.S)


def test_the_recipes_pass_good_builds_and_fail_bad_ones(bazel, tmp_path):
    build = bazel("7.7.1")
    # Only what needs no compiler, for speed.
    (build.workspace / ".bazelignore").write_text("app\nbase\ngen\nmath\ntests\ntext\ntools\n")
    (build.workspace / "in.txt").write_text("one")
    (build.workspace / "BUILD").write_text(
        'genrule(name = "copy", srcs = ["in.txt"], outs = ["out.txt"], cmd = "cat $< > $@")\n')
    summary = tmp_path / "summary.md"

    def step(script, status=0, path=""):
        summary.write_text("")
        env = {**build.env, "RUNNER_TEMP": str(tmp_path), "GITHUB_STEP_SUMMARY": str(summary),
               "PATH": f"{build.launcher.parent}:{BZWHY.parent}:{build.env['PATH']}{path}"}
        run(["bash", "-ec", script], env, status, cwd=build.workspace)
        return summary.read_text()

    assert "ran again" in step(REPRODUCIBLE)
    step(ON_MAIN)
    assert "PATH" in step(ON_CHANGE, status=1, path=":/opt/other-runner")
    build.edit("in.txt", "one", "two")
    assert "Source edited: `in.txt`" in step(ON_CHANGE)
    assert (tmp_path / "report.html").read_text().startswith("<!doctype html>")

    build.edit("BUILD", "cat $<", "date +%N")
    assert "not reproducible: `out.txt`" in step(REPRODUCIBLE, status=1)
