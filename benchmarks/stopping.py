"""How long the page takes to answer Stop on a large graph, in a real browser.

Run it from the checkout as `python -m benchmarks.stopping [NODES]`, with the dev extra and Chromium.
"""

import re
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

import gcncore as gc
from benchmarks.app import spread
from benchmarks.scale import LINKS, with_task
from gcncore.datasets.generated import scale_free
from tests.browser.driver import chromium, running_app

DELAYS = (0.3, 1, 2, 4, 7, 12)
"""Seconds from the start of the work to the click, so that it falls in many different steps."""

_STOP = """async (stop) => {
  const start = performance.now();
  stop.click();
  while (stop.isConnected && !stop.disabled) await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""


def answer_times(place, start, doing=""):
    """Milliseconds from a click on Stop until the server has taken the button away."""
    stop, times = place.locator("button:enabled", has_text="Stop"), []
    for delay in DELAYS:
        place.get_by_text(doing or "Pause").wait_for()
        time.sleep(delay)
        times.append(stop.evaluate(_STOP))
        place.page.locator("[data-test-script-state=notRunning]").wait_for()
        start.click()
    return spread(times)


def report(page):
    status, sidebar = page.locator(".st-key-status"), page.get_by_test_id("stSidebar")
    again = page.get_by_role("button", name="Start again")
    print("A layout:", answer_times(status, again, "Laying out the graph"), flush=True)
    page.locator(".stage").first.wait_for()
    page.get_by_role("link", name="Modes", exact=True).click()
    print("The lowest modes:", answer_times(status, again, "Finding the lowest modes"), flush=True)
    page.get_by_role("link", name="Train", exact=True).click()
    (start := sidebar.get_by_role("button", name=re.compile("^(Start|Resume)$"))).click()
    print("A training:", answer_times(sidebar, start), flush=True)


def main(nodes=1_000_000):
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        path = Path(folder) / "large.gcn"
        gc.save_workspace(gc.Workspace(with_task(scale_free(int(nodes), LINKS, 0))), path)
        with running_app(str(path)) as (address, _):
            page = chromium(driver).new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(90_000)
            page.goto(address)
            report(page)


if __name__ == "__main__":
    main(*sys.argv[1:])
