"""The page for large logs: its size, the time to write it, and how soon it responds.

Unlike the other benchmarks it needs Selenium and Chromium, as the page's tests do.
"""

import importlib
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from large_logs import large_log, pack, unpack
from logs import tenfold
from measure import BZWHY, ROOT, row

# Each step is timed until the frame after its result is in the document.
STEPS = """
const done = arguments[0], $ = (selector) => document.querySelector(selector);
const frame = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
const time = async (act, ready = "main") => {
  const start = performance.now();
  act();
  do await frame(); while (!$(ready));
  return performance.now() - start;
};
const type = (text) => () => {
  $("input").value = text;
  $("input").dispatchEvent(new Event("input"));
};
(async () => [
  ["usable", await window.usable],
  ["filter", await time(type("c"))],
  ["sort", await time(() => $(".head .file button").click())],
  ["zoom", await time(() => $(".block").click())],
  ["first action", await time(() => $(".window .row").click(), "dialog[open]")],
])().then(done);
"""
WATCH = """
window.usable = new Promise((done) => {
  const look = () => document.querySelector(".window .row")
    ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
  look();
});
"""


def measure(browser: Any, name: str, logs: list[Path], page: Path, rounds: int) -> None:
    row(name, [BZWHY, *logs, "-o", page], [BZWHY, *logs], rounds)
    runs = []
    for _ in range(rounds):
        browser.open(page.as_uri())
        runs.append(dict(browser.driver.execute_async_script(STEPS)))
    steps = [f"{step} {statistics.median(run[step] for run in runs):.0f} ms" for step in runs[0]]
    print(f"  {page.stat().st_size / 1e6:.2f} MB;", ", ".join(steps), flush=True)


def main() -> None:
    sys.path.append(str(ROOT / "tests/e2e"))
    browser = importlib.import_module("browser").Chromium()
    try:
        browser.devtools("Page.addScriptToEvaluateOnNewDocument", source=WATCH)
        with tempfile.TemporaryDirectory() as scratch:
            page = Path(scratch, "page.html")
            logs = [large_log("base"), large_log("copt")]
            measure(browser, "base, copt: page and text", logs, page, 5)
            logs = [pack(tenfold(unpack(log)), Path(scratch, log.name)) for log in logs]
            measure(browser, "ten times the size", logs, page, 1)
    finally:
        browser.close()


if __name__ == "__main__":
    main()
