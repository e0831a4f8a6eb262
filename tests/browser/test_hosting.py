"""The app behind a real nginx, with the configuration that we ship."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser.driver import PATIENCE, App, running, running_app

ROOT = Path(__file__).parents[2]


@pytest.fixture
def nginx(tmp_path):
    """Serves two apps on loopback. Only the addresses in the file are changed."""
    if not (program := shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no nginx on PATH")

    @contextmanager
    def before(first, second):
        def command(port):
            text = (ROOT / "deploy" / "nginx.conf").read_text()
            text = text.replace("listen 8080", f"listen 127.0.0.1:{port}")
            text = text.replace("127.0.0.1:8501", urlsplit(first).netloc)
            text = text.replace("127.0.0.1:8502", urlsplit(second).netloc)
            (tmp_path / "nginx.conf").write_text(text)
            alone = "daemon off; master_process off;"
            return [program, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr", "-g", alone]

        with running(command) as (address, _):
            yield address

    return before


def test_pictures_and_links_work_under_another_name_and_a_stripped_prefix(browser, server, nginx):
    with nginx(server, server.replace("127.0.0.1", "localhost")) as proxy:
        course = proxy.replace("127.0.0.1", "course.localhost") + "/gcncore"
        app = App(browser, course, "modes/?graph=barbell")
        expect(app.page.locator(".chart .main-svg").first).to_be_visible()
        app.go("Graph")
        app.reload()
        expect(app.canvas).to_be_visible()
        app.press("Share")
        expect(app.page.locator("code").first).to_contain_text(f"{course}?version=2&graph=barbell")
        app.page.context.close()
    assert (app.errors, app.foreign_requests) == ([], [])


def test_two_processes_share_a_key_and_each_keeps_its_visitors(browser, nginx, tmp_path):
    """One is `gcncore app --host`, and the other `streamlit run`."""
    environment = os.environ | {"XDG_STATE_HOME": str(tmp_path)}
    with running_app("--host", "127.0.0.1", env=environment, stdout=subprocess.PIPE) as (first, process):
        with process.stdout as printed:
            link, _, key = printed.readline().decode().strip().partition("?key=")
        assert link == f"URL: {first}/"
        command = [sys.executable, "-m", "streamlit", "run", ROOT / "dashboard" / "app.py"]
        options = {"env": environment | {"GCNCORE_KEY": key}, "cwd": tmp_path}
        with (
            running(lambda port: [*command, f"--server.port={port}", "--server.headless=1"], **options) as (
                second,
                _,
            ),
            nginx(first, second) as proxy,
        ):
            context = browser.new_context()
            context.set_default_timeout(PATIENCE)
            page = context.new_page()
            assert page.goto(f"{proxy}/modes?version=2&graph=barbell").status == 403
            page.get_by_label("Key").fill(f"{link}?key={key}")
            asked = []
            page.on("request", lambda request: asked.append(request.url))
            page.get_by_role("button").click()
            page.locator("[data-test-connection-state=CONNECTED]").wait_for()
            expect(page.locator(".stage canvas").first).to_be_visible()
            page.wait_for_function("!location.search.includes('key=')")
            assert "graph=barbell" in page.url
            cookies = {each["name"]: each["value"] for each in context.cookies()}
            script = next(url for url in asked if url.endswith("/component.js"))
            context.close()

            def statuses(cookies):
                """Only the process that has drawn a stage serves its script."""
                return {requests.get(script, cookies=cookies, timeout=30).status_code for _ in range(40)}

            assert statuses(cookies) == {200}
            del cookies["gcncore_seat"]
            assert statuses(cookies) == {200, 404}
            assert statuses({}) == {403}
            assert not first_message(second, cookies).new_session.config.gather_usage_stats
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0


def test_a_visitor_who_has_moved_stays_when_their_first_process_is_back(nginx, tmp_path):
    def process(name, port=0):
        (tmp_path / name / "_stcore").mkdir(parents=True, exist_ok=True)
        (tmp_path / name / "_stcore" / "health").write_text(name)
        serve = [sys.executable, "-m", "http.server", "--bind", "127.0.0.1", "-d", tmp_path / name]
        return running(lambda port: [*serve, str(port)], port)

    with process("a") as (first, ended), process("b") as (second, _), nginx(first, second) as proxy:
        visitor = requests.Session()
        visitor.cookies.set("gcncore_seat", urlsplit(first).netloc, domain="127.0.0.1", path="/")

        def answers():
            return {visitor.get(f"{proxy}/gcncore/_stcore/health", timeout=30).text for _ in range(10)}

        assert answers() == {"a"}
        ended.kill()
        ended.wait()
        assert answers() == {"b"}
        with process("a", urlsplit(first).port):
            assert answers() == {"b"}


def first_message(address, cookies):
    headers = {"Cookie": "; ".join(map("=".join, cookies.items()))}
    url = f"{address.replace('http', 'ws')}/_stcore/stream"
    with connect(url, additional_headers=headers, proxy=None) as stream:
        stream.send(BackMsg(rerun_script={}).SerializeToString())
        return next(each for each in map(ForwardMsg.FromString, stream) if each.HasField("new_session"))
