from playwright.sync_api import expect


def draw_on(app):
    """Add a node to the graph on show, which makes it the visitor's own."""
    count = app.read("stage.scene.names.length")
    app.press("Draw")
    app.page.mouse.click(*app.point(0.05, 0.05))
    app.page.wait_for_url("**drawing=**")
    app.settle()
    return count + 1


def test_a_remote_moves_through_the_tour_and_plays_it(visit):
    app = visit()
    app.press("Take the tour")
    question, answer, keys = app.page.locator(".question"), app.page.locator(".answer"), app.page.keyboard
    expect(question).to_contain_text("1/6")
    expect(answer).to_be_hidden()
    keys.press(".")
    expect(answer).to_be_visible()
    keys.press("p")
    keys.press("F5")
    app.wait_until("stage.transport.playing")
    keys.press("Escape")
    app.wait_until("!stage.transport.playing")
    app.settle()
    for key, place in [("PageDown", "2/6"), ("ArrowRight", "3/6"), ("PageUp", "2/6")]:
        keys.press(key)
        expect(question).to_contain_text(place)
        app.settle()
    app.page.reload()
    expect(question).to_contain_text("2/6")
    expect(app.page.get_by_test_id("stSidebar")).to_be_hidden()
    app.settle()
    keys.press("Escape")
    app.go("Graph")
    expect(app.page.get_by_text("Take the tour")).to_be_hidden()


def test_every_quick_press_counts_and_leaves_each_view_as_it_was_saved(visit):
    app = visit("lessons?lesson=lecture&step=1")
    for keys, place, mode in [(["PageDown"] * 6, "step=2&view=4", 31), (["PageUp"] * 2, "step=2&view=2", 2)]:
        for key in keys:
            app.page.keyboard.press(key, delay=80)
        expect(app.stage).to_contain_text(f"mode {mode}")
        app.settle()
        assert app.page.url.endswith(place)


def test_a_tablet_shows_whole_formulas_and_wide_pictures(visit):
    app = visit("modes?modes.tab=Transform", viewport={"width": 1024, "height": 768})
    formula = app.explanation.locator(".katex-display")
    assert formula.evaluate("(node) => node.scrollWidth - node.clientWidth") <= 2
    assert app.page.locator(".st-key-tabs").bounding_box()["height"] < 50
    app.page.set_viewport_size({"width": 820, "height": 1180})
    app.press("Membrane")
    app.wait_until("stage.node.clientWidth > 450 && stage.node.clientHeight > 500")


def test_the_presenter_view_fills_the_screen_with_large_type(visit):
    app = visit("modes?present", viewport={"width": 1920, "height": 1080})
    assert app.stage.bounding_box()["height"] > 0.8 * 1080
    assert app.read("stage.theme.size") > 28
    box = app.explanation.bounding_box()
    assert box["y"] + box["height"] <= 1080
    app.page.keyboard.press("c")
    expect(app.page.get_by_role("combobox", name="Laplacian")).to_be_visible()


def test_a_student_opens_the_drawing_and_the_mode_that_the_lecturer_saw(visit):
    lecturer = visit()
    count = draw_on(lecturer)
    lecturer.go("Modes")
    lecturer.type("Mode", 5)
    lecturer.press("Share")
    link = lecturer.page.get_by_test_id("stCode").first.inner_text()
    assert link == lecturer.page.url
    student = visit(f"{link.split('/', 3)[3]}&embed=true")
    assert student.read("[stage.scene.names.length, stage.transport.time]") == [count, 5]
    assert student.read("[...stage.views[0].colours]") == lecturer.read("[...stage.views[0].colours]")
    expect(student.page.get_by_text("Share")).to_be_hidden()
    assert visit().read("stage.scene.names.length") == 34


def test_a_browser_that_forbids_storage_shows_no_error(visit):
    app = visit("modes")
    app.page.add_init_script(
        """const { getItem } = Storage.prototype;
        Storage.prototype.getItem = function (key) {
          if (key.startsWith("gcncore.")) throw new DOMException("Access is denied", "SecurityError");
          return getItem.call(this, key);
        };"""
    )
    app.reload()
    app.type("Mode", 5)
    app.wait_until("stage.transport.time === 5")
    expect(app.page.get_by_text("Access is denied")).to_have_count(0)


def test_a_link_overrules_what_the_tab_had_but_loses_no_drawing(visit):
    other = visit("?graph=ring")
    draw_on(other)
    app = visit()
    count = draw_on(app)
    app.page.goto(other.page.url)
    app.wait_until("stage.scene.names.length === 25")
    app.press("Shelf")
    expect(app.page.get_by_text(f"{count} nodes,")).to_be_visible()
    app.page.goto(other.page.url.split("?")[0] + "modes?graph=star")
    app.wait_until("stage.scene.names.length === 13")
    app.settle()
    assert app.read("stage.scene.names.length") == 13
    app.select("Graph", "Yours")
    app.wait_until(f"stage.scene.names.length === {count}")


def test_a_lecturer_makes_a_lesson_on_their_graph_and_another_opens_it(visit):
    app = visit()
    count = draw_on(app)
    app.go("Modes")
    app.type("Mode", 3)
    app.press("Share")
    app.press("Add as a step")
    expect(app.page.get_by_text("It has 1 step.")).to_be_visible()
    app.page.keyboard.press("Escape")
    app.go("Lessons")
    app.page.get_by_role("textbox", name="Question").fill("<b>Mine</b>?")
    app.page.keyboard.press("Enter")
    app.settle()
    with app.page.expect_download() as saved:
        app.page.get_by_role("button", name="Save the lesson").click()
    app.page.reload()
    expect(app.page.locator(".question")).to_contain_text("<b>Mine</b>?")

    other = visit("lessons")
    other.page.get_by_text("Save, copy or open").click()
    other.upload("Open a lesson", "mine.toml", saved.value.path().read_bytes())
    other.press("Show")
    other.wait_until(f"stage.scene.names.length === {count} && stage.transport.time === 3")
