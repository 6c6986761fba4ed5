"""The manual says what the program does."""

import json
import re

import pytest
from harness import DATA, ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_readme_shows_the_real_report(bzwhy):
    logs = DATA / "logs/run_after_opt_build"
    report = bzwhy.text(logs / "before.compact.zst", logs / "after.compact.zst")
    assert f"$ bzwhy before.log after.log\n{report}```" in PAGES[0].read_text()


def test_every_kind_of_cause_is_described():
    page = (ROOT / "docs/explain.md").read_text()
    described = re.findall(r"^\| `([a-z_]+)` \|", page, re.M)
    schema = json.dumps(json.loads((ROOT / "docs/report.schema.json").read_text()))
    assert sorted(described) == sorted(json.loads(re.search(r'\["flag".*?\]', schema)[0]))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
