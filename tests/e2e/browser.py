"""Drives a page in a headless browser, as its reader would."""

import contextlib
import json
import os
import shutil
from urllib.parse import urlsplit

import pytest
from harness import CACHE, require
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.firefox.service import Service as GeckoService
from selenium.webdriver.support.wait import WebDriverWait

GECKODRIVER = CACHE / "bzwhy-dev/geckodriver/bin/geckodriver"
# A name for this machine that browsers do not trust as they trust "localhost".
PLAIN_HOST = "cache.test"
FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
    f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def is_own(url, page):
    """A server's page may ask that server for more."""
    ports = [each.startswith("http") and urlsplit(each).netloc.rpartition("@")[2]
             for each in (url, page)]
    return url.startswith(("data:", page)) or (ports[0] and ports[0] == ports[1])


class Browser:
    url = None

    def open(self, url, width=1280, height=900, theme="light", ready="main"):
        self.driver.get("about:blank")
        self.check_requests()
        self.emulate(width, height, theme)
        self.url = url.partition("#")[0]
        self.driver.get(url)
        self.find(ready)

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, poll_frequency=0.02).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.wait(lambda: self.all(selector))[0]

    def click(self, selector):
        element = self.find(selector)
        self.script("arguments[0].scrollIntoView({block: 'center'})", element)
        element.click()

    def press(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def texts(self, selector):
        source = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.script(source, selector)

    def text(self, selector):
        self.find(selector)
        return self.texts(selector)[0]

    def overflows(self):
        """Whether the page is wider than its window."""
        source = "return document.documentElement.scrollWidth > document.body.clientWidth"
        return self.script(source)

    def close(self):
        self.driver.quit()


class Chromium(Browser):
    def __init__(self):
        chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
        require(chromium and chromedriver, "chromium and chromedriver")
        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        # Chromium refuses to start its sandbox as root.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(chromedriver), options=options)

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def emulate(self, width, height, theme):
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)
        self.devtools("Emulation.setEmulatedMedia",
                      features=[{"name": "prefers-color-scheme", "value": theme}])

    def console(self):
        """What the console got since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def check_requests(self):
        """Since the last call, nothing was asked for but the page and the data: URLs in it."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]
        assert self.url is None or all(is_own(url, self.url) for url in urls)


class Firefox(Browser):
    """Its driver shows neither the console nor requests, and its window is at least 450 wide."""

    def __init__(self):
        firefox = shutil.which("firefox-esr")
        require(firefox and GECKODRIVER.exists(), "firefox-esr and geckodriver")
        options = webdriver.FirefoxOptions()
        options.binary_location = firefox
        options.add_argument("-headless")
        options.set_preference("network.dns.disabled", True)
        service = GeckoService(str(GECKODRIVER), log_path=os.devnull)
        self.driver = webdriver.Firefox(service=service, options=options)

    def devtools(self, command, **parameters):
        pytest.skip("needs Chromium's developer tools")

    def emulate(self, width, height, theme):
        if theme != "light":
            pytest.skip("needs Chromium's developer tools")
        self.driver.set_window_size(width, height)

    def console(self):
        return []

    def check_requests(self):
        pass


def lend(browser):
    """Fails the test if its pages wrote to the console or asked for anything but themselves."""
    yield browser
    assert browser.console() == []
    browser.check_requests()


@pytest.fixture(scope="module", name="chromium")
def chromium_fixture():
    with contextlib.closing(Chromium()) as started:
        yield started


@pytest.fixture(name="browser")
def browser_fixture(chromium):
    yield from lend(chromium)


@pytest.fixture(scope="module", name="each_browser", params=[Chromium, Firefox])
def each_browser_fixture(request):
    with contextlib.closing(request.param()) as started:
        yield started


@pytest.fixture(name="browser")
def any_browser_fixture(each_browser):
    """In place of browser_fixture, this runs a module's tests in Firefox too."""
    yield from lend(each_browser)
