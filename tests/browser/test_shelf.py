"""The ways in which work could be lost, each tried as a user would."""

import re
from random import Random

from playwright.sync_api import expect

from gcncore.workspace import read_workspace
from tests.browser.driver import App, running_app
from tests.browser.test_drawing import NAMES, blank, saved, tool

DRAW = "?version=2&graph.tab=draw"
LONG = "train?version=2&train.gcn.epochs=1000&train.gcn.early_stopping=false&train.speed=10"


def add_nodes(app, *xs):
    count = app.read(f"{NAMES}.length") + len(xs)
    for x in xs:
        app.page.mouse.click(*app.point(x, 0.06))
    expect(app.explanation).to_contain_text(f"{count} node")
    app.settle()


def has_nodes(app, count):
    app.wait_until(f"{NAMES}.length === {count}")
    app.settle()


def choose_karate(app):
    box = app.page.get_by_role("combobox", name="Graph")
    box.click()
    box.fill("Karate club")
    app.page.get_by_role("option", name="Karate club", exact=True).click()
    app.settle()


def listed(app):
    """The title and the details of each item, as the browser has them."""
    return app.page.evaluate(
        """() => new Promise((resolve) => (indexedDB.open("gcncore").onsuccess = ({ target }) => {
          const all = target.result.transaction("entries").objectStore("entries").getAll();
          all.onsuccess = () => resolve(all.result.map(({ title, detail }) => `${title}: ${detail}`).sort());
        }))"""
    )


def until_listed(app, *beginnings):
    for _ in range(400):
        if all(any(each.startswith(wanted) for each in listed(app)) for wanted in beginnings):
            return
        app.page.wait_for_timeout(100)
    raise AssertionError(listed(app))


def test_a_drawing_and_its_history_outlast_an_example_and_another_tab_until_it_is_erased(visit):
    app = blank(visit)
    add_nodes(app, 0.3, 0.4)
    choose_karate(app)
    has_nodes(app, 34)
    add_nodes(app, 0.1)
    app.select("Graph", "My drawing")
    has_nodes(app, 2)
    tool(app, "Undo")
    expect(app.explanation).to_contain_text("1 node")
    app.reload()
    has_nodes(app, 1)
    assert listed(app) == ["Karate club (edited): 35 nodes, 78 edges", "My drawing: 1 node, 0 edges"]

    newer = visit(DRAW, beside=app)
    newer.select("Graph", "My drawing")
    has_nodes(newer, 1)
    add_nodes(newer, 0.2, 0.3)
    until_listed(app, "My drawing: 3 nodes")
    add_nodes(app, 0.7)
    until_listed(app, "My drawing: 3 nodes", "My drawing (other tab): 2 nodes")
    expect(app.page.get_by_role("combobox", name="Graph")).to_have_value("Yours: My drawing (other tab)")
    app.reload()
    has_nodes(app, 2)

    app.canvas.focus()
    app.page.keyboard.press("Control+a")
    app.page.keyboard.press("Delete")
    expect(app.page.get_by_text("Click on the canvas")).to_be_visible()
    app.reload()
    has_nodes(app, 34)
    assert listed(app) == ["Karate club (edited): 35 nodes, 78 edges", "My drawing: 3 nodes, 0 edges"]


def test_a_graph_fetched_from_the_shelf_stays_chosen_and_a_new_source_of_heat_plays_again(visit):
    app = visit(DRAW)
    add_nodes(app, 0.1)
    app.press("New blank drawing")
    has_nodes(app, 0)
    add_nodes(app, 0.3)
    app.reload()
    app.select("Graph", "Karate club (edited)")
    has_nodes(app, 35)
    app.go("Filters")
    expect(app.page.get_by_role("combobox", name="Graph")).to_have_value("Yours: Karate club (edited)")

    app.press("Heat")
    app.stage.get_by_role("slider", name="Frame").press("End")
    app.settle()
    app.page.mouse.click(*app.node(9))
    app.wait_until("stage.scene.take === 9")
    assert app.read("[stage.scene.timeline.start, stage.scene.timeline.playing]") == [0, True]


def test_a_lesson_is_saved_with_its_last_words_and_outlasts_a_copy_of_another(visit):
    app = visit("lessons?lesson=tour")
    page = app.page
    page.get_by_text("Save, copy or open").click()
    app.press("Edit a copy")
    for words in ("first x_{i}", "second x_{i}"):
        page.get_by_role("textbox", name="Answer").fill(words)
        with page.expect_download() as download:
            page.get_by_role("button", name="Save the lesson").click()
        assert words in download.value.path().read_text()
    title = page.get_by_role("textbox", name="Title").input_value()

    page.get_by_role("combobox", name="Lesson").click()
    page.get_by_role("option").first.click()
    app.settle()
    page.get_by_text("Save, copy or open").click()
    app.press("Edit a copy")
    app.reload()
    assert len(listed(app)) == 2
    app.select("Lesson", f"Yours: {title}")
    expect(page.locator(".lesson-words .answer")).to_have_text("second x_{i}")


def test_uploads_outlast_a_reload_with_their_controls_and_a_namesake_is_another_graph(visit):
    app = visit("?version=2&graph.tab=upload")
    page, chance = app.page, Random(0)
    rows = (f"{at},{at + 1},1,{1990 + at},{chance.randbytes(25_000).hex() * (at > 9)}\n" for at in range(100))
    app.upload("Node table", "nodes.csv", "id,name\n0,Ada\n")
    app.upload("Graph file", "edges.csv", "from,to,weight,year,note\n" + "".join(rows))
    expect(page.get_by_text("Node columns")).to_be_visible()
    until_listed(app, "edges: 101 nodes")
    app.reload()
    has_nodes(app, 101)
    expect(page.get_by_text("too large for a link")).to_be_hidden()
    app.select("Weight", "year")
    app.wait_until("stage.scene.weights?.[0] === 1990")
    page.get_by_role("button", name="Leave out").click()
    app.upload("Graph file", "edges.csv", "from,to\na,b\n")
    until_listed(app, "edges: 101 nodes", "edges (2): 2 nodes")

    app.go("Text")
    app.unfold("Upload a corpus")
    documents = "".join(f"{'goal match' if at % 2 else 'vote law'} news,{at % 2}\n" for at in range(20))
    app.upload("Corpus file", "mine.csv", f"text,label\n{documents}")
    until_listed(app, "mine: mine.csv")
    app.reload()
    expect(page.get_by_role("combobox", name="Corpus")).to_have_value("Yours: mine")


def test_what_a_browser_cannot_keep_is_offered_as_a_file(visit):
    app = blank(visit)
    app.page.evaluate(
        "void (IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); })"
    )
    add_nodes(app, 0.5)
    expect(app.page.get_by_text("will not outlast a reload. This browser has no room left")).to_be_visible()
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Save its file").click()
    assert read_workspace("file", download.value.path().read_bytes()).graph.node_count == 1


def test_a_training_is_found_again_and_goes_on_from_a_stop(visit):
    app = visit(LONG)
    page = app.page
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_text(re.compile(r"Epoch \d+ of 1000"))).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    app.reload()
    expect(page.get_by_text(re.compile(r"Paused: Epoch \d+ of 1000"))).to_be_visible()
    app.press("Stop")
    stopped = page.get_by_text(re.compile(r"Stopped after \d+ epoch"))
    reached = int(re.search(r"\d+", stopped.inner_text())[0])
    app.press("Step")
    app.press("Stop")
    expect(stopped).to_contain_text(f"after {reached + 1} epoch")


def test_a_large_run_is_stored_without_a_further_click(visit):
    app = visit(
        "train?version=2&train.gcn.epochs=1&train.gcn.hidden=256&train.gcn.depth=48&train.gcn.root_weight=true"
    )  # 24 MB
    app.press("Start")
    until_listed(app, "Run on Karate club: gcn, depth 48, hidden 256")


def test_a_verdict_outlasts_another_graphs_and_opens_once_from_a_workspace(visit):
    query = "depth?version=2&depth.tab=verdict&depth.layers=3&sweep.seeds=1&train.gcn.epochs=3"
    app = visit(query)
    verdict = app.page.get_by_role("heading", level=3)
    for graph in ("Barbell", "Karate"):
        app.select("Graph", graph)
        app.press("Run the controls")
        until_listed(app, f"Diagnosis on {graph}")
    words = verdict.inner_text()
    app.go("Graph")
    content = saved(app)

    other = visit("?version=2&graph.tab=save")
    for name in ("talk.gcn", "again.gcn"):
        other.upload("Open a workspace", name, content)
    other.go("Depth")
    other.reload()
    expect(other.page.get_by_role("heading", level=3)).to_have_text(words)
    assert len(listed(other)) == 2
    other.press("Shelf")
    other.page.get_by_role("button", name="Remove", exact=True).last.click()
    other.press("Remove for good")
    assert listed(other) == ["Karate club: 34 nodes, 78 edges"]


def test_a_run_and_edits_made_meanwhile_outlast_a_restart(browser):
    with running_app() as (address, _):
        app = App(browser, address, "train?version=2&train.gcn.epochs=3&train.speed=0")
        app.press("Start")
        until_listed(app, "Run on Karate club")
        app.go("Graph")
        app.press("Draw")
        add_nodes(app, 0.1)
        until_listed(app, "Karate club (edited): 35")
        app.settle()
    app.page.mouse.click(*app.point(0.2, 0.06))
    port = int(address.rpartition(":")[2])
    with running_app(port=port):
        until_listed(app, "Karate club (edited): 36")
        app.settle()
        choose_karate(app)
        has_nodes(app, 34)
    app.page.mouse.click(*app.point(0.3, 0.06))
    with running_app(port=port):
        until_listed(app, "Karate club (edited) (2): 35")
        assert len(listed(app)) == 3
        has_nodes(app, 35)
        choose_karate(app)
        has_nodes(app, 34)
        app.go("Train")
        expect(app.page.get_by_text("Finished after 3 epochs")).to_be_visible()
        app.page.context.close()
