"""The dashboard in a real browser: start-up, repaints, frame rates and memory, beside Streamlit and Plotly.

Run it from the checkout as `python -m benchmarks.app`, with the dev extra and Chromium.
"""

import statistics
import time
from pathlib import Path

import numpy as np
import plotly
import psutil
from playwright.sync_api import expect, sync_playwright

import gcncore as gc
from tests.browser.driver import App, chromium, running_app

FRAME_RATE = """async ({ stage }) => {
  const { transport } = stage;
  let frames = 0;
  const start = performance.now();
  while (performance.now() - start < 4000) {
    transport.seek(frames++ % (transport.last + 1), false);
    await new Promise(requestAnimationFrame);
  }
  return frames / ((performance.now() - start) / 1000);
}"""

# From the key press on a control until the frame that shows the new scene has been drawn.
WATCH_REPAINT = """({ stage }) => {
  window.repaint = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    const scene = stage.scene;
    const finish = () => resolve(performance.now() - timeStamp);
    const look = () => requestAnimationFrame(stage.scene === scene ? look : finish);
    look();
  }, { once: true, capture: true }));
}"""

# From the browser's request until the page has arrived and its stage has drawn the new scene, if it has one.
WATCH_TRAFFIC = """() => {
  window.traffic = {};
  const { send } = WebSocket.prototype;
  const answer = () => (traffic.answered = performance.now());
  const host = () => document.querySelector("[class*=st-key-stage] [data-testid=stBidiComponentIsolated]");
  const scene = () => host()?.shadowRoot.querySelector(".stage").stage.scene;
  WebSocket.prototype.send = function (message) {
    traffic = { asked: performance.now(), scene: scene() };
    this.addEventListener("message", answer);
    send.call(this, message);
  };
  addEventListener("gcncore-moment", () => {
    if (traffic.scene !== scene()) answer();
    traffic.scene = scene();
  });
}"""

FIRST_PICTURE = """new Promise((resolve) => addEventListener("gcncore-moment", () => resolve(Date.now())))"""

# The address is the last thing that a page sends.
NEXT_VIEW = """async () => {
  const [start, before] = [performance.now(), location.href];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown", bubbles: true }));
  while (location.href === before) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() - start;
}"""

PLOTLY_FRAME_RATE = """async ([frames, edges]) => {
  const along = (axis) => edges.flatMap(([u, v]) => [axis[u], axis[v], null]);
  const traces = ([x, y]) => [
    { mode: "lines", line: { width: 1 }, x: along(x), y: along(y) },
    { mode: "markers", x, y },
  ];
  await Plotly.react(document.body, traces(frames[0]), { width: 600, height: 500 });
  const start = performance.now();
  for (const frame of frames) {
    await Plotly.react(document.body, traces(frame), { width: 600, height: 500 });
    await new Promise(requestAnimationFrame);
  }
  return frames.length / ((performance.now() - start) / 1000);
}"""


def spread(times: list[float]) -> str:
    return f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms of {len(times)}"


def start_time(browser) -> float:
    """With a new server, and a browser that has nothing cached."""
    with browser.new_page() as page:
        page.wait_for_timeout(1000)
        started = 1000 * time.time()
        with running_app() as (address, _):
            page.goto(address, wait_until="commit")
            return page.evaluate(FIRST_PICTURE) - started


def tab_times(browser, address: str) -> str:
    """The first slider of every tab that has one, on Cora, once the tab has been drawn."""
    app, by_tab = App(browser, address, "?graph=cora"), {}
    app.page.evaluate(WATCH_TRAFFIC)
    for page in ("Modes", "Filters", "Convolution"):
        app.go(page)
        for tab in app.page.locator(".st-key-tabs button").all():
            tab.click()
            app.settle()
            for slider in app.page.get_by_test_id("stSidebar").get_by_role("slider").all()[:1]:
                for _ in range(3):
                    app.page.wait_for_timeout(500)
                    app.page.evaluate("traffic = {}")
                    slider.press("ArrowUp")
                    app.page.wait_for_timeout(1000)
                    if waited := app.page.evaluate("traffic.answered - traffic.asked || 0"):
                        by_tab.setdefault(tab.inner_text(), []).append(waited)
    app.page.context.close()
    return f"{spread([time for times in by_tab.values() for time in times])}, in {len(by_tab)} tabs"


def repaint_times(app: App, control: str, keys: list[str]) -> str:
    field = app.page.get_by_role("spinbutton", name=control, exact=True)
    times = []
    for key in keys:
        field.fill(key)
        app.page.wait_for_timeout(500)  # the last charts are drawn after their stage
        app.stage.evaluate(WATCH_REPAINT)
        field.press("Enter")
        times.append(app.page.evaluate("window.repaint"))
        app.settle()
    return spread(times)


def lesson_times(browser, address: str) -> str:
    """Through the lecture with a remote, after a look at each view that lets the next be prepared."""
    app, times = App(browser, address, "lessons"), []
    while app.page.get_by_role("button", name="Next", exact=True).is_enabled():
        app.page.wait_for_timeout(15_000 if "step=10" in app.page.url or "step=11" in app.page.url else 1500)
        times.append(app.page.evaluate(NEXT_VIEW))
        app.settle()
    app.page.context.close()
    return spread(times)


def plotly_frame_rate(browser, graph: gc.Graph) -> float:
    page = browser.new_page()
    page.add_script_tag(path=Path(plotly.__file__).parent / "package_data" / "plotly.min.js")
    start, end = gc.layout(graph), np.random.default_rng(0).normal(size=(graph.node_count, 2))
    frames = [(start + end * share).T.tolist() for share in np.linspace(0, 1, 20)]
    rate = page.evaluate(PLOTLY_FRAME_RATE, [frames, graph.edges.tolist()])
    page.close()
    return rate


def main() -> None:
    with sync_playwright() as driver:
        browser = chromium(driver)
        print("Command to first picture:", spread([start_time(browser) for _ in range(7)]))
        with running_app() as (address, process):
            sizes = []
            app = App(browser, address)
            app.page.on(
                "websocket", lambda socket: socket.on("framereceived", lambda data: sizes.append(len(data)))
            )
            app.page.reload()
            app.select("Graph", "Cora")
            app.go("Modes")
            expect(app.stage.locator("output")).to_contain_text("mode 78")
            print("Cora, another mode:", repaint_times(app, "Mode", [str(k) for k in range(79, 94)]))
            app.go("Filters")
            app.select("Signal", "Noise")
            print(
                "Cora, a new signal filtered exactly:",
                repaint_times(app, "Noise seed", [str(k) for k in range(2, 17)]),
            )

            app.go("Train")
            app.press("Full")
            app.page.get_by_role("button", name="Start").click()
            app.page.get_by_text("of work on").wait_for()
            app.wait_until("stage.scene.timeline")
            app.settle()
            ours = app.stage.evaluate(FRAME_RATE)
            memory = psutil.Process(process.pid).memory_info().rss / 1e6
            print(f"Largest message on these pages: {max(sizes) / 1e6:.2f} MB")
            print(f"Server with Cora, its full basis and a run: {memory:.0f} MB")

            app.go("Graph")
            app.select("Graph", "Scale-free")
            app.type("Nodes", 20_000)
            for _ in range(3):
                app.page.get_by_role("slider", name="Edges of a new node").press("ArrowRight")
            app.wait_until("stage.scene.edges.length > 199000")
            app.go("Modes")
            app.wait_until("stage.scene.timeline")
            marked = app.stage.evaluate(FRAME_RATE)
            app.page.get_by_text("Mark sign changes").click()
            app.wait_until("!stage.scene.panels[0].signChanges")
            app.settle()
            recolouring = app.stage.evaluate(FRAME_RATE)
            app.go("Depth")
            app.wait_until("stage.scene.panels[0].track")
            moving = app.stage.evaluate(FRAME_RATE)
            print(
                f"20,000 nodes, 100,000 edges: {moving:.0f} frames a second moving, {recolouring:.0f} "
                f"recolouring, {marked:.0f} with sign changes marked"
            )
            app.page.context.close()
            print("Cora, a slider in each tab:", tab_times(browser, address))
            print("The lecture's next view:", lesson_times(browser, address))
        peer = plotly_frame_rate(browser, gc.example("cora"))
        print(f"Cora's embedding moving: {ours:.0f} frames a second; Plotly {peer:.1f} ({ours / peer:.0f}×)")


if __name__ == "__main__":
    main()
