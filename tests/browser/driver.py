"""Starts the app, and works it as a user would."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress

from playwright.sync_api import expect

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


def chromium(driver):
    found = map(shutil.which, ("chromium-headless-shell", "chromium", "google-chrome"))  # the lightest first
    path = os.environ.get("GCNCORE_CHROMIUM") or next(filter(None, found), None)
    return driver.chromium.launch(executable_path=path)


def running_app(*arguments, port=0, **options):
    """The address and the process of `gcncore app`."""
    command = [sys.executable, "-m", "gcncore", "app", *arguments, "--no-browser"]
    return running(lambda port: [*command, "--port", str(port)], port, **options)


@contextmanager
def running(command_for, port=0, health="_stcore/health", **options):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    process = subprocess.Popen(command_for(port), **options)
    address = f"http://127.0.0.1:{port}"
    try:
        for _ in range(PATIENCE // 50):
            assert process.poll() is None, "the app did not start"
            with suppress(OSError), urllib.request.urlopen(f"{address}/{health}", timeout=5):
                break
            time.sleep(0.05)
        yield address, process
    finally:
        process.kill()
        process.wait()


class App:
    def __init__(self, browser, address, path="", beside=None, **options):
        """`beside` is another tab of the same browser."""
        context = (
            beside.page.context
            if beside
            else browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        )
        context.set_default_timeout(PATIENCE)
        self.page = page = context.new_page()
        self.errors, self.foreign_requests = [], []
        own = (address, "blob:", "data:")
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(own) or self.foreign_requests.append(sent.url))
        page.goto(f"{address}/{path}")
        self.stage = page.locator(".stage").first
        self.canvas = self.stage.locator("canvas")
        self.explanation = page.locator(".st-key-explanation")
        self.stage.wait_for()
        self.settle()

    def settle(self):
        """Wait until the script and the shelf have rested for ten looks, which a busy browser takes later.

        A page that watches a job never rests so long at a stretch, and is given sixty looks in all.
        """
        self.page.wait_for_function(
            """(call) => {
              const idle = "[data-shelf=ready] [data-test-script-state=notRunning]";
              const resting = document.querySelector(idle);
              if (window.rest?.call !== call) window.rest = { call, inARow: 0, inAll: 0 };
              if (!resting) rest.inARow = 0;
              return Boolean(resting) && (++rest.inARow > 10 || ++rest.inAll > 60);
            }""",
            arg=time.time(),
            polling=25,
        )

    def reload(self):
        self.settle()
        self.page.reload()
        self.settle()

    def go(self, title):
        self.page.get_by_role("link", name=title, exact=True).click()
        self.settle()

    def press(self, name):
        """A button, a tab or a switch."""
        choices = self.page.get_by_role("button", name=name).or_(self.page.get_by_role("radio", name=name))
        choices.filter(has=self.page.get_by_text(name, exact=True)).last.click()
        self.settle()

    def select(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def unfold(self, title):
        self.page.locator("summary", has_text=title).click()

    def type(self, label, value):
        field = self.page.get_by_role("spinbutton", name=label, exact=True)
        field.fill(str(value))
        field.press("Enter")
        self.settle()

    def upload(self, label, name, content):
        field = self.page.locator('[data-testid="stFileUploader"]', has_text=label).locator("input")
        data = content if isinstance(content, bytes) else content.encode()
        with self.page.expect_response(
            lambda response: "upload_file" in response.url and response.request.method == "PUT"
        ):
            field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
        self.settle()

    def read(self, expression):
        """Something of the stage, which the expression calls `stage`."""
        return self.stage.evaluate(f"({{ stage }}) => {expression}")

    def wait_until(self, expression):
        for _ in range(PATIENCE // 100):
            if self.read(expression):
                return
            self.page.wait_for_timeout(100)
        raise AssertionError(f"never true: {expression}")

    def point(self, x, y):
        """A point of the canvas, given in shares of its size, on the page."""
        box = self.canvas.bounding_box()
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def node(self, number, panel=0):
        """Where a node is on the page."""
        x, y = self.read(f"[...stage.views[{panel}].points.subarray({2 * number}, {2 * number + 2})]")
        box = self.canvas.bounding_box()
        return box["x"] + x, box["y"] + y

    def drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=4)
        mouse.up()
