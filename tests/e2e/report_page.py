"""Opens and reads a report's page."""

import pytest
from sample_logs import real_pair
from selenium.webdriver import Keys


@pytest.fixture(name="show")
def show_fixture(bzwhy, browser, tmp_path):
    """Opens the page for a case of tests/data/logs, or for a list of arguments."""
    def show(case, fragment="", **options):
        path = tmp_path / "report.html"
        bzwhy.run(*(real_pair(case) if isinstance(case, str) else case), "-o", path)
        browser.open(path.as_uri() + fragment, **options)
    return show


def column(browser, name):
    return browser.texts(f".window .{name}")


def open_action(browser, words):
    browser.script("location.hash = new URLSearchParams({find: arguments[0]})", words)
    browser.wait(lambda: f"“{words}”" in browser.texts(".chip"))
    browser.click(".window .row")
    browser.find("dialog[open] .sheet")


def pasted(browser):
    """The lines on the clipboard."""
    browser.script("document.body.append(document.createElement('textarea'))")
    browser.find("textarea").send_keys(Keys.CONTROL, "v")
    return browser.find("textarea").get_property("value").splitlines()


def has_focus(browser, selector):
    return browser.script("return document.activeElement.matches(arguments[0])", selector)
