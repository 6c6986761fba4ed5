"""Hotspots from a log alone, and their treemap in a real browser."""

import pytest
from browser import browser_fixture, chromium_fixture  # noqa: F401
from sample_logs import real_pair

LOG = real_pair("run_after_opt_build")[0]


@pytest.fixture
def files(bzwhy, tmp_path):
    return bzwhy.json("hotspots", LOG, cwd=tmp_path)["files"]


@pytest.fixture
def page(bzwhy, browser, tmp_path):
    said = bzwhy.run("hotspots", LOG, "--open", cwd=tmp_path)
    (path,) = bzwhy.home.rglob("*.html")
    assert path.name in said.stderr and "edits are not counted" in said.stdout
    browser.open(path.as_uri())
    return browser


def tile(page, path):
    return page.find(f'.tile[aria-label="{path}"]')


def test_without_git_a_log_is_ranked_by_cost(files):
    costs = [file["seconds"] for file in files]
    assert costs == sorted(costs, reverse=True) and costs[-1] > 0
    assert all(file["edits"] == 0 and file["chain"] for file in files)
    assert not [file for file in files if file["path"].startswith(("bazel-out", "external"))]


def test_what_cannot_be_ranked_is_refused(bzwhy, tmp_path):
    assert "not a Bazel workspace" in bzwhy.error("hotspots", cwd=tmp_path)
    (tmp_path / "MODULE.bazel").touch()
    assert "bzwhy init" in bzwhy.error("hotspots", cwd=tmp_path)


def test_tiles_are_as_large_as_their_costs(page, files):
    first, second = [file for file in files if file["path"].startswith("math/")][:2]
    boxes = [tile(page, file["path"]).rect for file in (first, second)]
    areas = [box["width"] * box["height"] for box in boxes]
    assert areas[0] / areas[1] == pytest.approx(first["seconds"] / second["seconds"], rel=0.05)
    assert page.texts(".ranking code")[0] == files[0]["path"]


def test_a_folder_opens_and_a_file_shows_its_chain(page, files):
    page.script("arguments[0].click()", tile(page, "math/"))
    assert page.texts(".crumbs button") == ["//", "math/"]
    inside = [file for file in files if file["path"].startswith("math/")]
    assert len(page.all(".tile")) == len(inside)
    tile(page, inside[-1]["path"]).click()
    assert page.texts(".steps code") == [step["target"] for step in inside[-1]["chain"]]
    page.click(".crumbs button")
    assert tile(page, "base/")
