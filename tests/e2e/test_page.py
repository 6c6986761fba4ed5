"""Clicks through the report's page in a real browser."""

import re

import pytest
from browser import any_browser_fixture, each_browser_fixture  # noqa: F401
from report_page import column, has_focus, open_action, pasted, show_fixture  # noqa: F401
from sample_logs import (
    AWKWARD_START, BIN, LOGS, awkward_pair, every_pair, real_pair, spawn, write_pair,
)
from selenium.webdriver import ActionChains, Keys


def test_the_causes_are_the_engines_and_the_fix_can_be_copied(bzwhy, browser, show):
    report = bzwhy.json(*real_pair("three_causes"))
    show("three_causes")
    assert browser.text("h1") == report["verdict"]
    assert browser.texts("summary .title") == [cause["title"] for cause in report["causes"]]
    whole = browser.find(".bar").size["width"] / report["summary"]["seconds"]
    assert [bar.size["width"] for bar in browser.all(".bar > span")] == pytest.approx(
        [cause["seconds"] * whole for cause in report["causes"]], abs=2)

    show("run_after_opt_build")
    browser.click(".copy")
    browser.wait(lambda: browser.text(".copy") == "Copied")
    (cause,) = bzwhy.json(*real_pair("run_after_opt_build"))["causes"]
    assert pasted(browser) == cause["fix"]["bazelrc"]


def test_zooming_the_spread_filters_the_table_and_a_link_keeps_it(browser, show):
    show("three_causes")
    browser.click('.block.c1[aria-label^="CppCompile"]')
    assert browser.texts(".chip") == ["Cause 2", "CppCompile"]
    browser.click('.block[aria-label^="//math:vec"]')
    files = ["math/dot.c", "math/sum.c"]
    assert sorted(column(browser, "file")) == files

    browser.open(browser.driver.current_url)
    assert sorted(column(browser, "file")) == files
    browser.click('.block[aria-label^="//math:vec"]')
    assert browser.texts(".chip") == ["Cause 2", "CppCompile", "//math"]
    browser.driver.back()
    browser.wait(lambda: len(browser.texts(".chip")) == 4)
    browser.click(".filters .clear")
    assert browser.text(".actions header p").startswith("29 actions")
    browser.click(".cause.c2 .focus")
    assert browser.text(".actions header p").startswith("3 of 29 actions")


def test_the_table_sorts_and_filters(bzwhy, browser, show):
    actions = bzwhy.json(*real_pair("three_causes"), "--all")["actions"]
    show("three_causes")
    assert column(browser, "target")[0] == max(actions, key=lambda a: a["seconds"])["label"]
    labels = sorted(action["label"] for action in actions)
    browser.click(".head .target button")
    assert column(browser, "target")[:10] == labels[:10]
    browser.click(".head .target button")
    assert column(browser, "target")[:10] == labels[::-1][:10]

    browser.click('option[value="hit"]')
    assert column(browser, "result") == ["Cache hit"] * 4
    browser.click('option[value=""]')
    browser.find("input").send_keys("SUM.c compile")
    assert set(column(browser, "file")) == {"math/sum.c"}
    browser.press("zzz")
    assert browser.text(".actions header p") == "0 of 29 actions"


def test_an_action_shows_its_chain_and_its_differences(browser, show):
    show("copt_march")
    open_action(browser, "CppArchive libvec.a")
    assert "-march=ivybridge" in browser.text(".why .root")
    assert browser.text(".why .file").endswith(".pic.o")
    assert browser.text('[aria-label="Inputs"] .added').startswith(browser.text(".why .file"))

    browser.click(".why .link")
    browser.wait(lambda: browser.text("dialog h2") == "CppCompile //math:vec")
    assert browser.texts("dialog .added") == ["-march=ivybridge"]
    assert browser.texts("dialog .removed") == []
    folded = len(browser.all("dialog .pair"))
    browser.click("dialog .fold")
    assert len(browser.all("dialog .pair")) > folded

    browser.open(browser.driver.current_url, ready="dialog[open]")
    browser.click('dialog [aria-label="Close"]')
    browser.wait(lambda: not browser.all("dialog[open]"))
    assert "action=" not in browser.driver.current_url


def test_unfolded_an_action_is_exactly_what_the_log_holds(browser, show, tmp_path):
    def arguments(side, n):
        shared = [f"-I{i}" for i in range(300) if (i * n) % 11 != 3]
        return ["cc", *shared[:40], f"-O{side}", *shared[40:], "-c", f"f{n}.c"]

    def build(side):
        for n in range(6):
            inputs = [(f"h{i}.h", side * (i == n)) for i in range(6)] + [(f"{side}.h", "")]
            env = [("KEPT", "1"), ("MODE", side)]
            yield spawn(f"//p:t{n}", f"{BIN}f{n}.o", arguments(side, n), env, inputs)

    show(write_pair(tmp_path, build))
    for n in (0, 5):
        open_action(browser, f"f{n}.o")
        browser.wait(lambda: browser.text("dialog h2").endswith(f"t{n}"))
        while browser.all("dialog .fold"):
            browser.click("dialog .fold")
        for side, cell in ("before", ":first-child"), ("after", ":last-child"):
            def shown(section):
                return browser.texts(f'[aria-label="{section}"] .pair > {cell}:not(.absent)')
            assert shown("Arguments") == arguments(side, n)
            assert shown("Environment") == [f"MODE={side}", "KEPT=1"]
            assert sorted(text.split()[0] for text in shown("Inputs")) == sorted(
                [f"{side}.h"] + [f"h{i}.h" for i in range(6)])
        browser.press(Keys.ESCAPE)


def test_the_timeline_zooms_and_opens_what_is_under_the_pointer(browser, show, tmp_path):
    def build(side):
        yield spawn("//p:first", BIN + "1", ["cc", side], contents=side, millis=4000)
        yield spawn("//p:beside", BIN + "2", ["cc", side], millis=5000)
        yield spawn("//p:second", BIN + "3", inputs=[(BIN + "1", side)], start=6000, millis=4000)

    show(write_pair(tmp_path, build))
    assert "Longest chain: 2 actions, 8.0s" in browser.text(".legend")
    canvas = browser.find("canvas")
    browser.script("arguments[0].scrollIntoView({block: 'center'})", canvas)
    width, bottom = canvas.size["width"], canvas.size["height"] // 2 - 10

    def point(x):
        pointer = ActionChains(browser.driver, duration=0)
        return pointer.move_to_element_with_offset(canvas, x, bottom)

    point(-width // 4).perform()
    assert "//p:beside" in browser.text(".tooltip")
    point(-width // 4).click().perform()
    assert browser.text("dialog[open] h2") == "Compile //p:beside"
    browser.press(Keys.ESCAPE)
    browser.wait(lambda: not browser.all("dialog[open]"))

    point(0).click_and_hold().move_by_offset(width // 4, 0).release().perform()
    span = re.search(r"time=(\d+)-(\d+)", browser.driver.current_url).groups()
    assert list(map(int, span)) == pytest.approx([5000, 7500], abs=30)
    browser.click(".timeline .tools button")
    assert "time=" not in browser.driver.current_url
    browser.click(".legend .link")
    assert column(browser, "target") == ["//p:first", "//p:second"]


def test_the_keyboard_reaches_every_view(browser, show):
    def tab_to(selector):
        for _ in range(40):
            browser.press(Keys.TAB)
            if has_focus(browser, selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    show("three_causes")
    tab_to(".block")
    browser.press(Keys.DOWN, Keys.RIGHT, Keys.ENTER)
    assert browser.texts(".chip") == ["Cause 2", "CppCompile"]
    tab_to("canvas")
    browser.press("+")
    assert "time=" in browser.driver.current_url
    browser.press("/", "math")
    tab_to('[role="grid"]')
    browser.press(Keys.END, Keys.UP, Keys.ENTER)
    assert browser.text("dialog[open] header code") == column(browser, "file")[-2]
    browser.press(Keys.ESCAPE)
    browser.wait(lambda: browser.script("return document.activeElement.role") == "grid")


def test_the_focus_follows_what_a_button_does(browser, show):
    def press_on(selector):
        browser.find(selector).send_keys(Keys.ENTER)

    show("three_causes", "#find=math&time=1000-2000")
    press_on(".cause.c0 .focus")
    browser.press(Keys.TAB)
    assert has_focus(browser, ".block.c0")
    press_on(".timeline .tools button")
    assert has_focus(browser, "canvas")
    press_on(".legend .link")
    browser.press(Keys.TAB)
    assert has_focus(browser, ".actions input")
    browser.press("math")
    press_on(".chip")
    assert has_focus(browser, ".chip")


def test_minor_causes_wait_behind_a_button(bzwhy, browser, show, tmp_path):
    def build(side):
        for n in range(8):
            yield spawn(f"//p:e{n}", f"{BIN}e{n}.o", env=[(f"V{n}", side)], millis=100 + n)
            yield spawn(f"//p:f{n}", f"{BIN}f{n}.o", ["cc", f"-DF{n}={side}"], millis=100 + n)

    logs = write_pair(tmp_path, build)
    titles = [cause["title"] for cause in bzwhy.json(*logs)["causes"]]
    show(logs)
    assert browser.texts(".run") == ["before.log", "after.log"]
    assert browser.texts("summary .title") == titles[:5] != titles
    browser.click(".causes > .link")
    assert browser.texts("summary .title") == titles


def test_the_theme_follows_the_system_until_it_is_switched(browser, show):
    def is_dark():
        colour = browser.find("body").value_of_css_property("background-color")
        return int(re.search(r"\d+", colour)[0]) < 128

    for theme in ("light", "dark"):
        show("copt_march", theme=theme)
        assert is_dark() == (theme == "dark")
        browser.click(".top button")
        assert is_dark() != (theme == "dark")


@pytest.mark.parametrize("case, panels", [
    ("incr_nochange", ["clear"]),
    ("nochange_all_hits", ["clear", "timeline", "actions"]),
    ("v0.24.1_incr_path", ["causes", "spread", "actions"]),
    ([LOGS / "copt_march/after.compact.zst"], ["causes", "spread", "timeline", "actions"]),
])
def test_sparse_reports_show_only_what_they_have(browser, show, case, panels):
    show(case)
    assert [e.get_attribute("class").split()[1] for e in browser.all(".panel")] == panels
    assert not re.search("undefined|null|NaN|false", browser.text("main"))


def test_every_sample_draws_in_a_narrow_window(bzwhy, browser, show):
    for logs in every_pair():
        show(logs, width=360)
        assert not browser.overflows(), logs
        assert all(word.size["height"] < 30 for word in browser.all(".snippet .option")), logs
        if browser.all(".window .row"):
            browser.click(".window .row")
            assert not re.search("undefined|NaN", browser.text("dialog[open]")), logs


def test_a_target_is_selected_and_a_stale_link_is_harmless(browser, show):
    show([*real_pair("copt_march"), "--target=//math:vec"])
    assert set(column(browser, "target")) == {"//math:vec"}
    show("copt_march", "#cause=9&sort=x&time=5-1e99&action=999&show=y&package=%25&theme=z")
    assert browser.text(".actions header p").startswith("0 of")
    browser.click(".filters .clear")
    assert column(browser, "target")


def test_users_text_stays_text(browser, show, tmp_path):
    show(awkward_pair(tmp_path), width=360)
    assert f"//a:{AWKWARD_START}\\x1b[31m \\u202e \ufffd\n# end" in column(browser, "target")
    assert not browser.overflows()
    for index in range(3):
        browser.open(f"{browser.url}#action={index}", ready="dialog[open]")
        assert AWKWARD_START in browser.text("dialog .added")
        assert not browser.all("img") and "\x1b" not in browser.text("body")


def test_without_scripts_the_page_is_the_text_report(bzwhy, browser, show, tmp_path):
    logs = awkward_pair(tmp_path)
    browser.devtools("Emulation.setScriptExecutionDisabled", value=True)
    try:
        show(logs, ready="#plain")
        assert browser.text("#plain") == bzwhy.text(*logs)
    finally:
        browser.devtools("Emulation.setScriptExecutionDisabled", value=False)


def test_a_hundred_thousand_rows(bzwhy, browser, show, tmp_path):
    def build(side):
        for n in range(100_000):
            yield spawn(f"//d{n % 7}/p{n % 500}:t{n:06}", f"{BIN}{n}.o", ["cc", f"-D{side}"],
                        start=n * 5, millis=1 + n % 40)

    show(write_pair(tmp_path, build), "#sort=start")
    assert browser.text(".actions header p").startswith("100,000 actions")
    assert len(browser.all("main *")) < 2000
    browser.script("document.querySelector('.scroller').scrollTop = 1e9")
    browser.wait(lambda: column(browser, "target")[-1].endswith(":t099999"))
    browser.click('.block[aria-label^="//d3/..."]')
    assert browser.text(".actions header p").startswith("14,286 of")
    packages = browser.texts('[aria-label="Package"] .name')
    assert len(packages) == 11 and packages[-1] == "490 more packages"
    browser.click('[aria-label="Package"] .rest')
    assert len(browser.all(".parts > div")) == 24
    browser.click(".parts > .link")
    package = browser.texts(".parts div .link")[-1]
    browser.click(".parts > div:nth-last-child(2) .link")
    assert browser.texts(".chip")[-1] == package
    open_action(browser, "t076543")
    assert browser.texts("dialog .added") == ["-Dafter"]
