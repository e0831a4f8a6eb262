import io
import zipfile

import networkx as nx
from playwright.sync_api import expect

from gcncore.workspace import read_workspace

NAMES = "stage.scene.names"
HOSTILE = ["<b>x</b>", "[a](b)", "$x$", "=1+1", "<img src=x onerror=alert(1)>", "`:red[r]`"]


def blank(visit, **options):
    app = visit(**options)
    app.press("Draw")
    app.press("New blank drawing")
    app.wait_until(f"{NAMES}.length === 0")
    return app


def tool(app, name):
    app.stage.get_by_role("button", name=name, exact=True).click()


def saved(app):
    app.press("Save and open")
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Save the workspace").click()
    return download.value.path().read_bytes()


def test_forty_quick_clicks_give_forty_nodes_that_outlast_a_page_switch_and_a_reload(visit):
    app = blank(visit)
    for point in [app.point(0.1 + 0.11 * (at % 8), 0.12 + 0.18 * (at // 8)) for at in range(40)]:
        app.page.mouse.click(*point)
    expect(app.explanation).to_contain_text("40 nodes, 0 edges")
    app.drag(app.node(0), app.node(9))
    expect(app.explanation).to_contain_text("40 nodes, 1 edge.")

    app.go("Modes")
    app.go("Graph")
    tool(app, "Undo")  # the history is still there too
    expect(app.explanation).to_contain_text("40 nodes, 0 edges")
    app.settle()
    app.page.reload()
    expect(app.explanation).to_contain_text("40 nodes, 0 edges")
    app.wait_until(f"{NAMES}.length === 40")


def test_every_kind_of_edit_reaches_the_graph(visit):
    app = blank(visit)
    page, mouse = app.page, app.page.mouse
    for point in [(0.2, 0.3), (0.5, 0.3), (0.8, 0.3), (0.5, 0.8)]:
        mouse.click(*app.point(*point))
    app.drag(app.node(0), app.node(1))
    mouse.click(*app.node(1))
    mouse.click(*app.node(2))
    app.drag(app.node(2), app.point(0.8, 0.8))  # a new node, connected

    tool(app, "Erase")
    mouse.click(*app.node(3))
    tool(app, "Undo")
    tool(app, "Redo")
    tool(app, "Move")
    mouse.click(*app.node(0))
    page.get_by_label("Name").fill("Ada")
    page.keyboard.press("Enter")
    mouse.click(*app.point(0.35, 0.3))
    page.get_by_label("Weight").fill("-1")
    page.keyboard.press("Enter")
    # New colours from the server leave the warning in place.
    page.get_by_role("button", name="Increment").click()
    app.wait_until("stage.scene.panels[0].colouring?.title === 'mode 2'")
    expect(app.stage.get_by_role("alert")).to_contain_text("above 0")
    mouse.click(*app.point(0.35, 0.3))
    page.get_by_label("Weight").fill("2.5")
    page.keyboard.press("Enter")
    app.drag(app.point(0.1, 0.1), app.point(0.6, 0.5))  # a box round the first two
    app.drag(app.node(0), app.point(0.2, 0.6))
    page.keyboard.press("Escape")
    tool(app, "Class")
    app.drag(app.node(0), app.node(1))
    tool(app, "B")
    mouse.click(*app.node(3))
    tool(app, "Signal")
    app.stage.get_by_label("Value").fill("-3")
    mouse.click(*app.node(2))
    app.settle()

    graph = read_workspace("drawing.gcn", saved(app)).graph
    assert (graph.ids, graph.names) == (("0", "1", "2", "4"), ("Ada", "1", "2", "4"))
    assert (graph.edges.tolist(), graph.weights.tolist()) == ([[0, 1], [1, 2], [2, 3]], [2.5, 1, 1])
    assert graph.attributes["class"].tolist() == ["A", "A", "", "B"]
    assert str(graph.attributes["signal"].tolist()) == "[nan, nan, -3.0, nan]"
    heights = graph.positions[:, 1].round(2)
    assert heights[3] < heights[0] == heights[1] < heights[2]


def test_drawing_by_keyboard_alone(visit):
    app = blank(visit)
    app.canvas.focus()
    for key in ["Enter", *["ArrowRight"] * 4, "Enter", *["ArrowDown"] * 4, "Enter", "Control+a", "e"]:
        app.page.keyboard.press(key)
    expect(app.explanation).to_contain_text("3 nodes, 2 edges. λ₁ = 1")
    app.settle()
    for key in ["Escape", "]", "Enter", "Delete"]:
        app.page.keyboard.press(key)
    expect(app.explanation).to_contain_text("2 nodes, 1 edge.")
    app.page.keyboard.press("Control+z")
    expect(app.explanation).to_contain_text("3 nodes, 2 edges")


def test_drawing_by_touch(visit):
    app = blank(visit, has_touch=True)
    for point in [(0.3, 0.5), (0.7, 0.5), (0.3, 0.5), (0.7, 0.5)]:
        app.page.touchscreen.tap(*app.point(*point))
    expect(app.explanation).to_contain_text("2 nodes, 1 edge. λ₁ = 2")


def test_a_bridge_moves_the_spectrum_with_signs_steady_and_tidying_can_be_undone(visit):
    app = visit()
    app.press("Draw")
    expect(app.explanation).to_contain_text("λ₁ = 0.1323")
    signs = "[4, 32].map((node) => Math.sign(stage.scene.panels[0].colouring.values[node]))"
    before = app.read(signs)
    app.drag(app.node(16), app.node(26))
    graph = nx.Graph(nx.karate_club_graph().edges)
    graph.add_edge(16, 26)
    expected = nx.normalized_laplacian_spectrum(graph)[1]
    expect(app.explanation).to_contain_text(f"λ₁ = {expected:.4g}, and before this edit it was 0.1323")
    assert app.read(signs) == before

    place = "stage.tool.drawing.state.nodes[16].x"
    drawn = app.read(place)
    tool(app, "Tidy")
    app.wait_until(f"{place} !== {drawn}")
    tool(app, "Undo")
    assert app.read(place) == drawn


def test_an_upload_can_be_corrected_and_undone_and_a_bad_one_loses_nothing(visit):
    app = blank(visit)
    page = app.page
    app.page.mouse.click(*app.point(0.5, 0.5))
    expect(app.explanation).to_contain_text("1 node")
    app.press("Upload")
    app.upload("Graph file", "signed.csv", "from,to,weight,year\nx,y,1,1990\ny,z,2,1991\nz,w,-2.5,1992\n")
    expect(page.get_by_text("line 4")).to_be_visible()
    assert app.read(NAMES) == ["0"]
    app.press("Use absolute values")
    app.wait_until("String(stage.scene.weights) === '1,2,2.5'")
    app.select("Weight", "year")
    app.wait_until("String(stage.scene.weights) === '1990,1991,1992'")
    app.select("Graph", "My drawing")
    app.wait_until(f"{NAMES}.length === 1")


def test_a_node_table_is_not_joined_to_the_next_graph_and_can_be_left_out(visit):
    app = visit()
    app.press("Upload")
    app.upload("Node table", "people.csv", "id,name\n1,Ada\n2,Bo\n")
    app.upload("Graph file", "first.csv", "source,target\n1,2\n")
    app.wait_until(f"String({NAMES}) === 'Ada,Bo'")
    app.upload("Graph file", "second.csv", "source,target\n1,2\n2,3\n")
    app.wait_until(f"String({NAMES}) === '1,2,3'")
    app.upload("Node table", "people.csv", "id,name\n1,Ada\n2,Bo\n")
    app.wait_until(f"String({NAMES}) === 'Ada,Bo,3'")
    app.press("View")
    app.press("Upload")
    app.page.get_by_role("button", name="Leave out").click()
    app.wait_until(f"String({NAMES}) === '1,2,3'")


def test_a_format_that_cannot_hold_a_name_says_so_instead_of_failing(visit):
    app = visit()
    app.press("Upload")
    app.upload("Graph file", "bell.json", '[["a\\u0007", "b"], ["b", "c"]]')
    app.wait_until(f"{NAMES}.length === 3")
    app.press("Save and open")
    expect(app.page.get_by_text("XML cannot hold the control character")).to_be_visible()
    expect(app.page.get_by_role("button", name="JSON")).to_be_visible()
    expect(app.page.get_by_role("button", name="GraphML")).to_have_count(0)


def test_hostile_names_stay_text_on_every_page_and_in_downloads(visit):
    app = visit()
    page = app.page
    ring = zip(HOSTILE, [*HOSTILE[1:], HOSTILE[0]], strict=True)
    app.press("Upload")
    app.upload("Graph file", "[t](u) $y$.csv", "source,target\n" + "".join(f"{u},{v}\n" for u, v in ring))
    rows = "".join(f"{name},{HOSTILE[at % 3]}\n" for at, name in enumerate(HOSTILE))
    app.upload("Node table", "nodes.csv", f"id,class\n{rows}")
    expect(app.stage.locator(".legend")).to_contain_text("<b>x</b>")
    page.mouse.move(*app.node(4))
    expect(app.stage.locator(".tip b")).to_have_text(HOSTILE[4])
    for title in ("Graph", "Filters", "Train", "Depth", "Modes"):
        app.go(title)
        if title == "Train":
            for name in HOSTILE[:3]:
                expect(page.get_by_test_id("stMain")).to_contain_text(f"'{name}' (")
        assert (
            page.locator('a[href="b"], a[href="u"], img[src="x"], b:text-is("x"):not(.stage *)').count() == 0
        )

    page.get_by_role("button", name="Download the modes").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Excel").click()
    with zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())) as workbook:
        cells = b"".join(workbook.read(name) for name in workbook.namelist() if name.startswith("xl/"))
    assert b"=1+1" in cells
    assert b"<f>" not in cells


def test_a_workspace_reopens_to_the_same_picture_without_training(visit):
    app = visit("train")
    app.press("Full")
    app.page.get_by_role("button", name="Start").click()
    expect(app.page.get_by_text("of work on")).to_be_visible()
    app.wait_until("stage.scene.timeline")
    frames = "stage.scene.panels[0].track.points.join()"
    picture, sentence = app.read(frames), app.explanation.text_content()
    app.go("Graph")
    content = saved(app)

    other = visit()
    other.press("Save and open")
    other.upload("Open a workspace", "talk.gcn", content)
    other.go("Train")
    expect(other.explanation).to_have_text(sentence)
    other.wait_until("stage.scene.timeline")
    assert other.read(frames) == picture
