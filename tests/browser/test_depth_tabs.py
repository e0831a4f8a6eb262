"""What the Depth page does between the stage and its charts, with real mouse events."""

from playwright.sync_api import expect


def test_two_clicks_draw_a_bridge_and_the_same_two_remove_it(visit):
    app = visit("depth")
    app.press("Forecast")
    for words in ("With 1 bridge it needs 33 steps", "This graph needs 42 steps"):
        for node in (16, 26):
            app.wait_until("stage.views[0].points && !stage.views[0].origins")
            app.page.mouse.click(*app.node(node))
            app.settle()
        expect(app.explanation).to_contain_text(words)


def test_the_heat_map_moves_with_the_timeline(visit):
    app = visit("depth")
    app.press("Frequencies")
    cells = "JSON.stringify(document.querySelector('.js-plotly-plot')?.data?.[1].z)"
    expect(app.explanation).to_contain_text("Before training")
    app.press("Train and measure")
    app.wait_until("stage.scene.timeline")
    slider = app.stage.get_by_role("slider").first
    slider.press("Home")
    app.settle()
    untrained = app.page.evaluate(cells)
    slider.press("End")
    app.page.wait_for_function(f"(untrained) => {cells} !== untrained", arg=untrained)
