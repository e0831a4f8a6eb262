"""Labels, features and splits as people's tables hold them."""

import io
import json

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

import gcncore as gc
from gcncore.io.options import Upload
from gcncore.io.reading import import_graph
from gcncore.io.writing import graph_files
from gcncore.tasks.splits import given_splits
from gcncore.tasks.task import make_task

N = 24
RING = "source,target\n" + "".join(f"{u},{(u + 1) % N}\n" for u in range(N))
CLASSES = ["ash", "elm", "oak"] * 8
CODES = np.arange(N) % 3
X = np.random.default_rng(0).normal(size=(N, 3)).round(3)


def table(columns):
    """Short columns are repeated."""
    rows = zip(range(N), *(list(cells) * N for cells in columns.values()), strict=False)
    return "".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in [["id", *columns], *rows])


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,081.00", "(379.00)", "-", "12.50-"], [1081, -379, np.nan, -12.5]),
        (["$5", "-$1,200.50", "($3.00)", "$-4", "$ -"], [5, -1200.5, -3, -4, 0]),
        (["5 €", "1 234,5 €", "1.200,00 €", "−2,5\u00a0€"], [5, 1234.5, 1200, -2.5]),
        (["12%", "7.5 %", "(50%)", "0.25"], [0.12, 0.075, -0.5, 0.25]),
        (["1.234.567", "950", "12.000"], [1234567, 950, 12000]),
        (["1 234 567", "CHF 1'000", "3"], [1234567, 1000, 3]),
        (["1.5", "unknown", "#DIV/0!", ".", "N/A"], [1.5, *[np.nan] * 4]),
        (["", "NA", *(f"{x / 2} kg" for x in range(12))], [np.nan, np.nan, *np.arange(12) / 2]),
        ([f"{x},5°C" for x in range(-6, 6)], [x + np.copysign(0.5, x) for x in range(-6, 6)]),
        (["10 mg", "20 mg"], ["10 mg", "20 mg"]),
        (["300 g", *(f"{x} kg" for x in range(12))], ["300 g", *(f"{x} kg" for x in range(12))]),
        (["k. A.", *np.arange(9) / 2], [np.nan, *np.arange(9) / 2]),
    ],
)
def test_amounts_are_read_as_spreadsheets_show_them(cells, values, read):
    np.testing.assert_array_equal(read(RING, nodes=table({"a": cells})).attributes["a"][: len(cells)], values)


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1,234", "5"], "point as the decimal mark"),
        (["$5", "5 €"], "mixes '$', '€'"),
        (["<1", *X[:, 0]], "'<1' for gaps"),
    ],
)
def test_doubtful_amounts_are_noted(cells, words, read):
    assert words in " ".join(read(RING, nodes=table({"a": cells})).notes)


@pytest.mark.parametrize(
    "show",
    [
        lambda x: x.tolist(),
        lambda x: tuple(x.tolist()),
        list,
        str,
        repr,
        lambda x: np.array2string(x, max_line_width=10),
        lambda x: " ".join(map(str, x)),
        lambda x: ";".join(map(str, x)).replace(".", ","),
    ],
)
def test_vectors_in_a_cell_are_features(show, read):
    graph = read(RING, nodes=table({"embedding": map(show, X), "class": CLASSES}))
    assert np.array_equal(graph.features.toarray(), X)
    assert (list(graph.attributes), graph.feature_names) == (["class"], ())


def test_a_missing_vector_takes_the_median_and_vectors_beside_columns_have_names(read):
    graph = read(RING, nodes=table({"age": range(N), "v": ["", *X[1:].tolist()]}))
    assert graph.feature_names == ("age", "v 0", "v 1", "v 2")
    assert np.array_equal(graph.features.toarray()[0], [0, *np.median(X[1:], axis=0)])


def test_lists_of_indices_take_a_feature_for_each_index_that_occurs(read):
    graph = read(RING, nodes=table({"age": [1], "words": ["521,92,111", "92", "", "900000000000,92"]}))
    assert graph.feature_names[1:] == ("words 92", "words 111", "words 521", "words 900000000000")
    assert graph.features.toarray()[:4, 1:].tolist() == [[1, 1, 1, 0], [1, 0, 0, 0], [0] * 4, [1, 0, 0, 1]]


@pytest.mark.parametrize(
    ("cells", "words"), [(["[0.5, 1]", "[0.5, 1, 2]"], "from 2 to 3 numbers"), ([np.ones(2000)], "cut short")]
)
def test_vectors_that_lost_numbers_are_refused(cells, words, refusal):
    assert words in str(refusal(RING, nodes=table({"v": cells})))


@pytest.mark.parametrize(
    "columns",
    [
        {"class": ["1,3", "2", "1", "3"]},
        {"labels": ["1,2,3", "2", "1", "3"]},
        {"topics": ["1,3", "2", "1", "3", "1,2"]},
        {"class_a": [1, 1, 0], "class_b": [1, 0, 1]},
    ],
)
def test_several_classes_in_a_cell_reach_the_task_as_text(columns, read):
    with pytest.raises(gc.InputError, match="several classes"):
        make_task(read(RING, nodes=table(columns)), gc.TrainConfig())


@pytest.mark.parametrize("name", ["class_{}", "Label={}", "species.{}", "is_{}", "{}"])
@pytest.mark.parametrize("flags", [(0, 1), (False, True), ("", "x")])
def test_one_hot_columns_are_one_label(name, flags, read):
    columns = {name.format(each): [flags[each == own] for own in CLASSES] for each in CLASSES[:3]}
    graph = read(RING, nodes=table({"f": X[:, 0]} | columns))
    assert (graph.attributes[graph.label_column].tolist(), len(graph.attributes)) == (CLASSES, 2)


def test_one_hot_features_stay_and_one_class_is_not_learned_from_the_others(read):
    columns = {"type_a": [1, 0], "type_b": [0, 1], "class": CLASSES}
    assert read(RING, nodes=table(columns)).feature_names == ("type_a", "type_b")
    assert list(read(RING, nodes=table(columns), label="type_a").set_aside) == ["type_b"]


@pytest.mark.parametrize(
    "nodes",
    [
        "".join(f"{node} {code}\n" for node, code in enumerate(CODES)),
        table({"node_labels": CODES}),
        table({"x": X[:, 0], "y": CODES}),
        table({"label": np.eye(3, dtype=int).tolist()}),
    ],
)
def test_numbered_classes_are_found(nodes, read):
    assert np.array_equal(read(RING, nodes=nodes).labels.codes, CODES)


def test_a_quantity_called_y_or_label_stays_an_attribute(read):
    graph = read(RING, nodes=table({"x": X[:, 0], "y": X[:, 1], "label": X[:, 2]}))
    assert (list(graph.attributes), graph.names) == (["x", "y", "label"], graph.ids)
    assert np.array_equal(graph.positions, X[:, :2])


def test_the_command_line_learns_a_column_that_was_read_as_a_position(read, tmp_path):
    from gcncore.cli import make_parser
    from gcncore.cli.arguments import load_graph

    nodes = [{"id": node, "x": x, "y": y} for node, (x, y, _) in enumerate(X.tolist())]
    (tmp_path / "g.json").write_text(json.dumps({"nodes": nodes, "links": [{"source": 0, "target": 1}]}))
    graph = load_graph(make_parser().parse_args(["train", str(tmp_path / "g.json"), "--labels", "y"]))
    assert np.array_equal(graph.attributes["y"], X[:, 1])


def test_only_formats_that_draw_have_drawing_properties(read):
    assert not read(RING, nodes=table({"size": X[:, 0], "width": X[:, 1]})).set_aside
    drawn = "graph { 0 [width=2, age=3]; 1 [width=1, age=4]; 0 -- 1 }"
    graph = read(drawn, "g.dot", nodes="id,height\n0,1.7\n1,1.8\n")
    assert (dict(graph.set_aside), graph.feature_names) == (
        {"width": "a drawing property"},
        ("height", "age"),
    )


@pytest.mark.parametrize("format", ["csv", "json", "graphml", "gexf"])
def test_what_is_set_aside_stays_so_in_a_written_file(format, read):
    columns = {"x": X[:, 0], "y": X[:, 1], "size": ["", 1.5], "area": ["north", "south"], "class": CLASSES}
    graph = read(RING, nodes=table(columns), features=["size", "area"])
    assert list(graph.set_aside) == ["x", "y", "class"]
    (name, data), *nodes = graph_files(graph, format).items()
    assert read(data, name, nodes[0][1] if nodes else None).content_digest == graph.content_digest


def test_several_node_tables_are_joined_by_id(tmp_path):
    files = {
        "edges.csv": "a,b\nb,c\n",
        "known.csv": "id;class;cost\nb;elm;1,250\na;ash;2\n",
        "more.csv": 'person,class,fee\nc,oak,"1,250"\n',
        "words.json": '{"c": [4], "a": [4, 9], "b": []}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    edges, *nodes = (tmp_path / name for name in files)
    graph = gc.read_graph(edges, nodes=nodes)
    assert (graph.ids, graph.attributes["class"].tolist()) == (("b", "a", "c"), ["elm", "ash", "oak"])
    assert (graph.attributes["cost"][0], graph.attributes["fee"][2]) == (1.25, 1250)
    assert graph.features.toarray().tolist() == [[0, 0], [1, 1], [1, 0]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("class_map.json", dict(enumerate(CODES.tolist()))),
        ("n.json", {node: {"class": code} for node, code in enumerate(CODES.tolist())}),
        ("n.json", [{"user": node, "class": code} for node, code in enumerate(CODES.tolist())]),
    ],
)
def test_json_may_hold_the_classes(name, content):
    graph = import_graph(Upload("g.csv", RING.encode()), Upload(name, json.dumps(content).encode())).graph
    assert (list(graph.attributes), graph.labels.codes.tolist()) == (["class"], CODES.tolist())


PAIRS = [[u, (u + 1) % N] for u in range(N)]
BY_ID = {
    "node_labels": dict(reversed([*enumerate(CLASSES)])),
    "node_features": dict(reversed([*enumerate(X.tolist())])),
}


@pytest.mark.parametrize(
    "document",
    [
        {"edges": PAIRS, **BY_ID},
        {"nodes": [{"id": node} for node in range(N)], "links": PAIRS, **BY_ID},
        {"nodes": [*range(N)][::-1], "edges": PAIRS, "labels": CLASSES[::-1], "features": X[::-1].tolist()},
        {"edge_index": np.transpose(PAIRS).tolist(), "x": X.tolist(), "y": CLASSES},
    ],
)
def test_labels_and_features_may_stand_beside_a_json_graph(read, document):
    graph = read(json.dumps(document), "g.json")
    order = [graph.ids.index(str(node)) for node in range(N)]
    assert [graph.labels.names[code] for code in graph.labels.codes[order]] == CLASSES
    np.testing.assert_allclose(graph.features.toarray()[order], X, atol=1e-6)


def test_a_list_of_labels_in_no_known_order_is_named_and_not_used(read):
    graph = read(json.dumps({"edges": PAIRS, "labels": CLASSES}), "g.json")
    assert not graph.attributes
    assert "Did not use 'labels'" in " ".join(graph.notes)


@pytest.mark.parametrize(
    ("edges", "amounts"),
    [(RING, [998, *range(1001, 1000 + N)]), ("from;to;weight\n0;1;0,5\n", [*range(23_401, 23_401 + N)])],
)
def test_points_group_thousands_where_semicolons_part_the_cells(read, edges, amounts):
    rows = "".join(f"{node};{amount:,}\n".replace(",", ".") for node, amount in enumerate(amounts))
    assert read(edges, nodes=f"id;Umsatz\n{rows}").attributes["Umsatz"].tolist() == amounts


@pytest.mark.parametrize("names", [["Größe", "Gekündigt"], ["Année", "Catégorie"], ["Región", "Año"]])
def test_accents_in_the_header_alone_tell_the_encoding(names):
    rows = "".join(f"{node};0,{node}7;{'abc'[node % 3]}\n" for node in range(600))
    nodes = Upload("n.csv", f"id;{';'.join(names)}\n{rows}".encode("cp1252"))
    assert list(import_graph(Upload("g.csv", RING.encode()), nodes).graph.attributes) == names


def test_bands_are_no_vectors(read):
    graph = read(RING, nodes=table({"band": ["(0, 20]", "(20, 40]"]}))
    assert (graph.features, graph.labels.names) == (None, ("(0, 20]", "(20, 40]"))


def test_telephone_numbers_are_no_vectors(read):
    assert read(RING, nodes=table({"phone": ["555 123 4567", "555 321 1111"]})).features is None


def arrays(save, **variables):
    file = io.BytesIO()
    variables["A"] = np.eye(N, k=1) + np.eye(N, k=-1)
    savemat(file, variables) if save == "mat" else np.savez(file, **variables)
    return file.getvalue(), f"g.{save}"


PARTS = np.array([np.roll(np.arange(N) // 8, shift) for shift in range(12)])
NAMED = dict(enumerate(["train", "val", "test"]))


@pytest.mark.parametrize(
    ("save", "variables"),
    [
        ("npz", {f"{name}_masks": part == PARTS for part, name in NAMED.items()}),
        ("npz", {f"{name}_mask": part == PARTS.T for part, name in NAMED.items()}),
        ("npz", {f"idx_{name}": np.flatnonzero(PARTS[0] == part) for part, name in NAMED.items()}),
        ("mat", {f"{name}Idx": np.flatnonzero(PARTS[0] == part) + 1 for part, name in NAMED.items()}),
    ],
)
def test_the_first_split_of_an_array_file_comes_first(save, variables, read):
    one_hot = np.eye(3)[CODES]
    graph = read(*arrays(save, labels=sparse.csc_array(one_hot) if save == "mat" else one_hot, **variables))
    assert np.array_equal(next(iter(given_splits(graph.attributes).values())).parts, PARTS[0])
    assert np.array_equal(graph.labels.codes, CODES)
    assert graph.features is None


def test_coordinates_do_not_displace_a_label_called_y_nor_a_gap_the_features(read):
    graph = read(*arrays("npz", y=CODES, pos=X[:, :2], x=np.where(np.eye(N, 3), np.nan, X)))
    assert np.array_equal(graph.labels.codes, CODES)
    assert np.array_equal(graph.positions, X[:, :2])
    assert graph.features[0, 0] == np.median(X[1:, 0])


def test_two_kinds_of_node_are_kept_apart_or_the_merge_is_named(read):
    seats = "doctor,ward\n" + "".join(f"{u + 1},{u % 3 + 1}\n" for u in range(9))
    assert (read(seats).node_count, read(seats, bipartite=False).node_count) == (12, 9)
    unsure = "doctor,ward\n1,2\n2,3\n3,1\n"
    assert "'doctor' and in 'ward'" in " ".join(read(unsure).notes)
    assert read(unsure, bipartite=True).ids[:2] == ("doctor 1", "ward 2")


@pytest.mark.parametrize(
    "tables",
    [
        {"a.csv": "user_id,age\n1,30\n2,40\n", "b.csv": "movieId,year\n1,1999\n2,2004\n"},
        {"users.csv": "id,age\n1,30\n2,40\n", "Movies.csv": "id,year\n1,1999\n2,2004\n"},
        {"a.csv": "id,age\nuser 1,30\nuser 2,40\n", "movies.csv": "id,year\nmovie 1,1999\nmovie 2,2004\n"},
    ],
)
def test_each_kind_of_node_may_have_a_table_in_its_own_numbers(tmp_path, tables):
    for name, content in {"seen.csv": "user_id,movie_id\n1,2\n2,1\n2,2\n", **tables}.items():
        (tmp_path / name).write_text(content)
    graph = gc.read_graph(tmp_path / "seen.csv", nodes=[tmp_path / name for name in tables])
    assert graph.ids == ("user 1", "user 2", "movie 1", "movie 2")
    np.testing.assert_equal(graph.attributes["age"], [30, 40, np.nan, np.nan])
    np.testing.assert_equal(graph.attributes["year"], [np.nan, np.nan, 1999, 2004])
