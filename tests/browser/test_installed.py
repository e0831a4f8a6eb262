"""The app runs when it is installed outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.driver import App, running_app

ROOT = Path(__file__).parents[2]


def pip(*arguments):
    subprocess.run(
        [sys.executable, "-m", "pip", *map(str, arguments), "-q", "--no-deps", "--no-build-isolation"],
        check=True,
    )


def test_an_installed_copy_serves_its_own_pages(browser, tmp_path):
    site = tmp_path / "site"
    pip("install", ROOT, "--target", site)
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"bin", "gcncore"}
    with (site / "gcncore/_bundle/dashboard/app.py").open("a") as script:
        script.write("\nst.text('the installed copy')\n")

    (tmp_path / "edges.csv").write_text("a,b\nb,c\n")
    environment = os.environ | {"PYTHONPATH": str(site)}
    with running_app("edges.csv", cwd=tmp_path, env=environment) as (address, _):
        app = App(browser, address, "modes")
        expect(app.page.get_by_text("the installed copy")).to_be_attached()
        expect(app.stage.locator("output")).to_have_text("mode 1, λ = 1")
        expect(app.page.locator(".chart .main-svg").first).to_be_visible()
        app.page.context.close()

    (tmp_path / "mine.toml").write_text('[[step]]\nquestion = "Why?"\npage = "modes"\n')
    command = [sys.executable, "-m", "gcncore", "export", "mine.toml", "handout.html"]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True)
    page = browser.new_page()
    page.goto((tmp_path / "handout.html").as_uri())
    expect(page.locator(".stage output")).to_contain_text("mode 1")
    page.close()
