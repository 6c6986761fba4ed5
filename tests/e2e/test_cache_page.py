"""Clicks through the page at / of `bzwhy serve` in a real browser."""

import re

from browser import browser_fixture, chromium_fixture  # noqa: F401
from selenium.webdriver.common.keys import Keys
from harness import wait_until
from serving import noise
from team import Team
from test_serve import upload_build


def figures(browser):
    return dict(zip(browser.texts(".tiles dt"), browser.texts(".tiles .figure")))


def test_a_new_cache_looks_finished(browser, serve):
    browser.open(serve().url() + "/", width=360)
    assert figures(browser)["Hit rate"] == "–"
    assert "build --remote_cache=http://127.0.0.1:" in browser.text(".setup")
    assert not re.search("undefined|null|NaN|false", browser.text("main"))
    assert not browser.overflows()


def test_the_charts_show_hits_and_evictions(browser, serve):
    server = serve("--max-size=10M", "--lease=0s")
    first = server.client.put_action(b"first")
    for seed in range(30):
        path = server.client.put_action(noise(500_000, seed))
    assert all(server.client.get(path) for _ in range(3))
    assert server.client.get(first) is None

    def has_every_chart():
        browser.open(server.url() + "/", width=360)
        return len(browser.all('.chart:has([role="img"])')) == 3

    wait_until(has_every_chart)
    assert figures(browser)["Hit rate"] == "75%" and figures(browser)["Evicted"].endswith("MiB")
    assert browser.texts(".chart h2") == ["Hit rate", "Size", "Evictions"]
    assert browser.texts(".legend .key") == ["Hits", "Misses", "In use", "Evicted"]
    browser.script("document.querySelector('.bars').focus()")
    browser.press(Keys.HOME)
    assert browser.text(".readout").endswith("No lookups")
    assert "--max-size" in browser.text(".eviction")
    assert not browser.overflows()


def test_a_miss_opens_like_an_action_of_a_report(browser, serve):
    server = serve()
    upload_build(server.client, b"-DBEFORE")
    upload_build(server.client, b"-DAFTER")
    browser.open(server.url() + "/")
    browser.click(".misses a")
    browser.find("summary .title")
    assert not browser.all(".note"), "what is routine looks like no warning"
    assert "-DAFTER" in "".join(browser.texts("summary .title"))
    browser.click(".window .row")
    assert browser.text('dialog [aria-label="Arguments"] .added') == "-DAFTER"
    assert "<secret" in browser.text('dialog [aria-label="Environment"] .added')
    assert browser.driver.current_url.endswith("#action=0")
    upload_build(server.client, b"-DLATER")
    browser.driver.refresh()
    assert browser.text('dialog [aria-label="Arguments"] .added') == "-DAFTER"


def test_an_open_page_follows_the_server_and_says_when_it_cannot(browser, serve):
    server = serve()
    browser.open(server.url() + "/")
    assert server.client.get(server.client.put_action(b"output"))
    browser.wait(lambda: figures(browser)["Hit rate"] == "100%")
    assert not browser.all(".unexplained")
    server.stop()
    assert "does not answer" in browser.text(".stale .note")
    server.start()
    server.cache("purge", "--all")
    assert server.client.get("/ac/" + "0" * 64) is None
    assert "uploaded nothing" in browser.text(".unexplained")
    assert "holds no results now" in browser.text(".misses") and not browser.all(".stale .note")
    assert all("ERR_" in line for line in browser.console())
    assert server.status()["refused_access"] == 0, "signing in is no refusal"


def test_the_owner_signs_in_where_anyone_may_read(browser, serve):
    server = serve("--anonymous-read")
    browser.open(f"http://127.0.0.1:{server.port}/")
    assert browser.find(".sign-in").get_attribute("href").endswith("/sign-in")
    assert not browser.all("select[aria-label=Prefix]")
    browser.open(server.url() + "/sign-in")
    assert "Signed in as" in browser.text(".controls") and not browser.all(".sign-in")


def test_a_team_reads_its_builds(browser, serve, bzwhy, tmp_path):
    server = serve()
    hostile = "<img src=x onerror=alert(1)>"
    Team(bzwhy, tmp_path / "other", server.url() + "/other").publish(hostile)
    team = Team(bzwhy, tmp_path / "logs", server.url() + "/team")
    team.drift(2)
    browser.open(server.url() + "/")
    assert "PATH gained /opt/drift/bin" in browser.text(".waste h3")
    assert "on runner-2" in browser.text(".waste") and len(browser.all(".builds tbody tr")) == 4
    browser.click("select[aria-label=Prefix] [value=other]")
    browser.wait(lambda: hostile in browser.text(".builds tbody"))
    assert not browser.all("main img")

    own = server.create_token("team", "--prefix=team")
    browser.open(server.url(own) + "/", width=360)
    assert browser.texts("select[aria-label=Prefix] option") == ["/team"]
    assert not browser.all(".tiles") and not browser.overflows()
    browser.click("select[name=machine] [value=runner-2]")
    browser.driver.refresh()
    assert "2 of 4 builds" in browser.text(".builds header")
    for row in (1, 2):
        browser.click(f".builds tbody tr:nth-child({row}) input")
    browser.click(".compare a")
    assert "lib/1.c" in browser.text("summary .title")
    browser.driver.back()
    browser.click(".builds tbody a")
    assert "PATH" in browser.text("summary .title")
