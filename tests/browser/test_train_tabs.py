"""What the Train page's tabs do in the browser alone."""

import re

from playwright.sync_api import expect


def test_the_learned_response_moves_with_the_timeline(visit):
    app = visit("train")
    app.press("Response")
    app.wait_until("stage.scene.timeline")
    gains = "document.querySelector('.js-plotly-plot')?._fullData?.at(-1).y"
    app.page.wait_for_function(f"{gains}?.some?.((gain) => gain !== 1)")
    app.stage.get_by_role("slider").first.press("Home")
    app.page.wait_for_function(f"{gains}.every((gain) => gain === 1)")


def test_a_click_on_a_mistake_opens_that_nodes_saliency(visit):
    app = visit("train")
    app.press("Mistakes")
    expect(app.explanation).to_contain_text("to see why")
    app.wait_until("stage.views[0].points && !stage.views[0].origins")
    app.page.mouse.click(*app.node(16))
    expect(app.explanation).to_contain_text("Node 16 is taken for")


def test_a_stale_run_is_greyed_under_its_badge(visit):
    app = visit(
        "train?version=2&train.model=sage&train.sage.epochs=10&train.sage.remedies=%5B%22residual%22%5D"
    )
    app.press("Start")
    expect(app.page.get_by_text("Finished after 10 epochs")).to_be_visible()
    chart = app.page.locator(".chart").first
    expect(chart).to_have_css("opacity", "1")
    app.unfold("Model and recipe")
    app.page.get_by_text("A bias in each layer").click()
    expect(app.page.get_by_text("Made with bias on")).to_be_visible()
    expect(chart).to_have_css("opacity", "0.55")


def test_a_click_counts_once_when_the_page_polls_before_it_is_sent(visit):
    app = visit()
    app.page.evaluate("""() => {
      const usual = setInterval;
      window.polls = [];
      window.setInterval = (poll, ms) => (polls.push(poll), usual(poll, ms));
    }""")
    app.go("Train")
    app.press("Step")
    expect(app.page.get_by_text("Paused: Epoch 1 of 200")).to_be_visible()
    app.page.get_by_role("button", name="Step").last.evaluate("""(button) => {
      button.click();
      polls.at(-1)();
      for (const end = Date.now() + 1500; Date.now() < end; );
    }""")
    expect(app.page.get_by_text("Paused: Epoch 1 of 200")).to_be_hidden()
    app.settle()
    app.press("Stop")
    expect(app.page.get_by_text(re.compile(r"Stopped.* \d+ epochs"))).to_contain_text(" 2 epochs")
