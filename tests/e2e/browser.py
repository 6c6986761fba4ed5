"""Drives a page in headless Chromium, as its reader would."""

import json
import os
import shutil

import pytest
from harness import require
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = [
    "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
    "--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    def __init__(self):
        chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
        require(chromium and chromedriver, "chromium and chromedriver")
        options = webdriver.ChromeOptions()
        options.binary_location = chromium
        # Chromium refuses to start its sandbox as root.
        for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.url = None
        self.driver = webdriver.Chrome(service=Service(chromedriver), options=options)

    def devtools(self, command, **parameters):
        return self.driver.execute_cdp_cmd(command, parameters)

    def open(self, url, width=1280, height=900, theme="light", ready="main"):
        self.driver.get("about:blank")
        self.check_requests()
        self.devtools("Emulation.setDeviceMetricsOverride", width=width, height=height,
                      deviceScaleFactor=1, mobile=False)
        self.devtools("Emulation.setEmulatedMedia",
                      features=[{"name": "prefers-color-scheme", "value": theme}])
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

    def console(self):
        """What the console got since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def check_requests(self):
        """Since the last call, nothing was asked for but the page and the data: URLs in it."""
        events = [json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance")]
        urls = [event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"]
        assert self.url is None or all(url.startswith(("data:", self.url)) for url in urls)

    def close(self):
        self.driver.quit()


@pytest.fixture(scope="module", name="chromium")
def chromium_fixture():
    started = Browser()
    yield started
    started.close()


@pytest.fixture(name="browser")
def browser_fixture(chromium):
    """Fails the test if its pages wrote to the console or asked for anything but themselves."""
    yield chromium
    assert chromium.console() == []
    chromium.check_requests()
