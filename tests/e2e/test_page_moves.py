"""Moves between the views of the report's page: Back, filters, the timeline, a phone's width."""

import functools
import http.server
import json
import threading

import pytest
from browser import (  # noqa: F401
    PLAIN_HOST, Firefox, any_browser_fixture, each_browser_fixture,
)
from report_page import column, has_focus, pasted, show_fixture  # noqa: F401
from sample_logs import BIN, every_pair, spawn, write_pair
from selenium.webdriver import ActionChains, Keys


def go_back(browser, gone):
    browser.driver.back()
    browser.wait(lambda: gone not in browser.driver.current_url)
    assert browser.driver.current_url.startswith(browser.url)


def test_back_undoes_a_word_or_a_walk_at_once_and_never_the_theme(browser, show):
    show("three_causes")
    browser.find("input").send_keys("math")
    browser.find("canvas").send_keys("+", "+", Keys.RIGHT)
    browser.click(".top button")
    go_back(browser, "time=")
    assert browser.texts(".chip") == ["“math”"]
    go_back(browser, "find=")
    assert browser.script("return document.documentElement.dataset.theme") == "dark"
    assert "theme=dark" in browser.driver.current_url


def test_a_link_to_a_view_drops_earlier_filters(browser, show):
    for link, chip in (".legend .link", "Longest chain"), (".cause.c1 .focus", "Cause 2"):
        show("three_causes", "#find=nothing-at-all&show=hit&kind=Genrule")
        browser.click(link)
        assert browser.texts(".chip") == [chip] and column(browser, "target")


def test_the_spread_follows_the_words_and_clear_keeps_the_focus(browser, show):
    show("three_causes", "#find=sum.c")
    assert set(browser.texts('[aria-label="Target"] .name')) == {"//math:vec"}
    browser.find(".filters .clear").send_keys(Keys.ENTER)
    assert has_focus(browser, '[role="grid"]')


def test_the_panel_closes_only_for_a_click_outside(browser, show):
    show("copt_march", width=1600)
    kind = browser.find(".window .cause")
    browser.script("arguments[0].scrollIntoView({block: 'center'})", kind)
    ActionChains(browser.driver, duration=0).double_click(kind).perform()
    title = browser.find("dialog[open] h2")
    outside = -title.size["width"] // 2 - 100
    pointer = ActionChains(browser.driver, duration=0)
    pointer.click_and_hold(title).move_by_offset(outside, 0).release().perform()
    assert "action=" in browser.driver.current_url
    pointer.move_by_offset(0, 200).click().perform()
    browser.wait(lambda: not browser.all("dialog[open]"))


@pytest.fixture
def crowd(tmp_path):
    """3,000 short actions in a long build. One, in the middle, is //p:needle's."""
    def build(side):
        for n in range(3000):
            name = "needle" if n == 1500 else f"t{n}"
            yield spawn(f"//p:{name}", f"{BIN}{n}.o", ["cc", side], start=n * 100, millis=99)
        yield spawn("//p:slow", BIN + "slow.o", ["cc", side], start=300_000, millis=200)
    return write_pair(tmp_path, build)


def test_the_timeline_shows_and_opens_only_what_the_filter_leaves(browser, show, crowd):
    show(crowd, "#target=//p:needle")
    canvas = browser.find("canvas")
    browser.script("arguments[0].scrollIntoView({block: 'center'})", canvas)
    coloured = browser.script("""
        const canvas = arguments[0];
        const {data} = canvas.getContext("2d").getImageData(0, canvas.height - 10, canvas.width, 1);
        return data.filter((red, i) => i % 4 == 0 && Math.abs(red - data[i + 2]) > 60).length
    """, canvas)
    assert coloured >= 3
    for offset in (-2, 0, 3):
        pointer = ActionChains(browser.driver, duration=0)
        pointer.move_to_element_with_offset(canvas, offset, canvas.size["height"] // 2 - 10)
        pointer.click().perform()
        assert browser.text("dialog[open] h2") == "Compile //p:needle"
        browser.press(Keys.ESCAPE)
        browser.wait(lambda: not browser.all("dialog[open]"))


def test_a_row_and_the_panel_lead_to_the_timeline_and_enter_leads_back(browser, show, crowd):
    for path in ([".window .start .link"], [".window .target", ".facts .link"]):
        show(crowd, "#find=needle")
        for selector in path:
            browser.click(selector)
        browser.wait(lambda: has_focus(browser, "canvas"))
        assert "time=149604-150495" in browser.driver.current_url
    browser.click(".filters .clear")
    browser.find("canvas").send_keys(Keys.DOWN, Keys.ENTER)
    assert browser.text("dialog[open] h2") == "Compile //p:t1501"


def test_a_test_and_its_report_are_told_apart_and_both_on_the_chain(browser, show):
    show("failed_test")
    assert column(browser, "file") == ["tests/app_test", "tests/app_test/test.xml"]
    assert "Longest chain: 2 actions, 51ms" in browser.text(".legend")


def test_no_way_back_to_a_cause_is_longer_than_the_longest_chain(bzwhy):
    for logs in every_pair():
        trace = bzwhy.run(*logs, "--format=trace", status=None)
        if trace.returncode:
            continue
        actions = bzwhy.json(*logs, "--all")["actions"]

        def way_back(action):
            earlier = 0 if action["upstream"] is None else way_back(actions[action["upstream"]])
            return earlier + action["reran"] * round(action["seconds"] * 1e6)

        events = json.loads(trace.stdout)["traceEvents"]
        track = [event["pid"] for event in events if event["args"].get("name") == "Longest chain"]
        chain = sum(event.get("dur", 0) for event in events if event["pid"] in track)
        assert max(map(way_back, actions), default=0) <= chain, logs


def test_a_log_without_times_says_why_it_has_no_timeline(browser, show):
    show("v0.24.1_incr_path")
    assert "no timeline" in browser.text(".untimed")


def test_a_title_that_counts_actions_agrees_with_its_cost(browser, show):
    show("incr_sparse_before_header")
    assert any("18 of 19 actions" in line for line in browser.texts("summary"))


def test_a_phone_keeps_targets_results_and_the_ends_of_chips(browser, show):
    show("three_causes", "#find=" + "math+" * 40, width=360)
    assert all(browser.find(f".window .{name}").is_displayed() for name in ("target", "result"))
    cross = browser.find(".chip .icon").rect
    assert cross["width"] > 8 and cross["x"] + cross["width"] < browser.script("return innerWidth")


def test_a_fix_is_copied_over_plain_http(browser, show, tmp_path):
    if isinstance(browser, Firefox):
        pytest.skip("it resolves no names here")
    show("run_after_opt_build")
    files = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser.open(f"http://{PLAIN_HOST}:{server.server_port}/report.html")
        server.shutdown()
    assert not browser.script("return isSecureContext")
    browser.click(".copy")
    browser.wait(lambda: browser.text(".copy") == "Copied")
    assert pasted(browser) == browser.text(".snippet pre").splitlines() != []
