"""Clicks through the page at / of `bzwhy serve` in a real browser."""

import re

from browser import browser_fixture, chromium_fixture  # noqa: F401
from serving import eventually, noise
from test_serve import upload_build


def figures(browser):
    return dict(zip(browser.texts(".tiles dt"), browser.texts(".tiles .figure")))


def test_a_new_cache_looks_finished(browser, serve):
    browser.open(serve().url() + "/", width=360)
    assert figures(browser)["Hit rate"] == "–"
    assert "No build has uploaded" in browser.text(".no-misses")
    assert not re.search("undefined|null|NaN|false", browser.text("main"))
    assert not browser.overflows()


def test_the_charts_show_hits_and_evictions(browser, serve):
    server = serve("--max-size=10M", "--lease=0s")
    for seed in range(30):
        path = server.client.put_action(noise(500_000, seed))
    assert all(server.client.get(path) for _ in range(3))
    assert server.client.get("/ac/" + "0" * 64) is None

    def has_every_chart():
        browser.open(server.url() + "/", width=360)
        return len(browser.all('.chart:has([role="img"])')) == 3

    eventually(has_every_chart)
    assert figures(browser)["Hit rate"] == "75%" and figures(browser)["Evicted"].endswith("MiB")
    assert browser.texts(".chart h2") == ["Hit rate", "Size", "Evictions"]
    assert not browser.overflows()


def test_a_miss_opens_like_an_action_of_a_report(browser, serve):
    server = serve()
    upload_build(server.client, b"-DBEFORE")
    upload_build(server.client, b"-DAFTER")
    browser.open(server.url() + "/")
    assert "-DAFTER" in "".join(browser.texts("summary .title"))
    browser.click(".window .row")
    assert browser.text('dialog [aria-label="Arguments"] .added') == "-DAFTER"
    assert "<secret" in browser.text('dialog [aria-label="Environment"] .added')
    assert browser.driver.current_url.endswith("#action=0")
