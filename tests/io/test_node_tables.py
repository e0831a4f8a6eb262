"""Node tables, matrices and tables of points."""

import numpy as np
import pytest

from gcncore.io.options import ReadError

EDGES = "source,target\n10,2\n2,7\n"
TABLES = {
    "clean": "id,class,signal\n2,a,0.2\n7,b,0.7\n10,a,1\n",
    "id last, other order": "Signal;CLASS;Id\n1;a;10\n0,7;b;7\n0,2;a;2\n",
    "unknown id name": "class,person,signal\na,2,0.2\nb,7,0.7\na,10,1\n",
    "pandas": ",id,class,signal\n0,2,a,0.2\n1,7,b,0.7\n2,10,a,1\n",
    "ids as the index": ",class,signal\n2,a,0.2\n7,b,0.7\n10,a,1\n",
    "totals": "id,class,signal\n2,a,0.2\n7,b,0.7\n10,a,1\nTotal,,1.9\n",
    "title and repeats": "Node list\n\nid,class,signal\n2,a,0.2\n7,b,0.7\n7,b,0.7\n10,a,1\n",
}


@pytest.mark.parametrize("way", TABLES)
def test_a_node_table_is_joined_by_id(way, read):
    graph = read(EDGES, nodes=TABLES[way])
    order = [graph.node_numbers[node] for node in ("2", "7", "10")]
    assert graph.attributes[graph.label_column][order].tolist() == ["a", "b", "a"]
    assert graph.features.toarray()[order].tolist() == [[0.2], [0.7], [1]]
    assert graph.degrees[order].tolist() == [2, 1, 1]


def test_each_column_finds_its_role_and_can_be_given_another(imported):
    nodes = (
        "Id,Label,community,age,zip,split,size,r,g,b,lat,lon\n"
        "2,Bo,1,30,01234,train,5,0,0,0,50,8\n7,Cy,2,40,99999,val,5,0,0,0,51,9\n10,Al,1,50,10115,test,5,0,0,0,52,7\n"
    )
    graph = imported(EDGES, nodes=nodes).graph
    assert (graph.names, graph.label_column, graph.feature_names) == (
        ("Bo", "Cy", "Al"),
        "community",
        ("age",),
    )
    assert graph.positions.tolist() == [[8, 50], [9, 51], [7, 52]]
    assert (graph.attributes["zip"][0], graph.attributes["split"][1]) == ("01234", "val")
    other = imported(EDGES, nodes=nodes, name="", label="zip", features=["lat", "size"], position=())
    assert (other.graph.names, other.graph.positions, other.understood.label) == (graph.ids, None, "zip")
    assert other.graph.features.toarray()[0].tolist() == [50, 5]


def test_row_numbers_give_way_to_ids_that_fit_as_well(read):
    graph = read("0,1\n1,2\n", nodes=",user,class\n0,2,a\n1,1,b\n2,0,c\n")
    assert dict(zip(graph.ids, graph.attributes["class"], strict=True)) == {"2": "a", "1": "b", "0": "c"}


def test_row_numbers_or_a_ranking_as_the_ids_is_the_users_choice(read):
    nodes = '"","x","rank"\n1,0.5,3\n2,1.5,1\n3,2.5,2\n'
    with pytest.raises(ReadError, match="Both 'column 1' and 'rank'") as refusal:
        read("1,2\n2,3\n", nodes=nodes)
    graphs = [read("1,2\n2,3\n", nodes=nodes, **remedy) for remedy in refusal.value.remedies.values()]
    assert [each.attributes["x"][each.ids.index("1")] for each in graphs] == [0.5, 1.5]


def test_a_table_without_ids_is_told_so(read):
    with pytest.raises(ReadError, match="No column holds the nodes' ids"):
        read(EDGES, nodes="x,label\n0.1,a\n0.2,\n0.3,a\n")


def test_a_label_with_few_values_is_the_class(read):
    graph = read(EDGES, nodes="id,label\n2,a\n7,b\n10,a\n")
    assert (graph.label_column, graph.names) == ("label", graph.ids)


def test_missing_and_isolated_nodes_are_kept_and_noted(read):
    graph = read(EDGES, nodes="id,age\n2,NA\n7,3\nalone,4\n")
    assert graph.ids == ("2", "7", "alone", "10")
    assert np.array_equal(graph.attributes["age"], [np.nan, 3, 4, np.nan], equal_nan=True)
    assert graph.features is None
    for change in (
        "1 id is missing from the node table",
        "'10'",
        "isolated node: 'alone'",
    ):
        assert change in " ".join(graph.notes)


@pytest.mark.parametrize(
    "nodes", ["2\n7\n10\nSan José\n", "id\n2\n7\n10\nSan José\n", "2,a\n7,b\n10,a\nSan José,b\n"]
)
def test_a_node_table_needs_no_header_or_second_column(nodes, read):
    assert read(EDGES, nodes=nodes).ids == ("2", "7", "10", "San José")


@pytest.mark.parametrize(
    ("nodes", "options", "words"),
    [
        ("id,c\n2,a\n7,b\n2,b\n", {}, "nodes.csv, line 4: The id '2' is also on line 2"),
        ("id,c\n2,a\n,b\n", {}, "nodes.csv, line 3"),
        ("id,c\nx,a\ny,b\n", {}, "None of its ids"),
        (
            "id,c,d\n2,1,1\n7,old,1\n10,3,1\n",
            {"position": ["c", "d"]},
            "line 3: The 'c' of the node '7' is 'old'",
        ),
    ],
)
def test_a_bad_node_table_is_refused(nodes, options, words, refusal):
    assert words in str(refusal(EDGES, nodes=nodes, **options))


A = np.array([[0, 2, 0, 0], [2, 0, 0.5, 0], [0, 0.5, 0, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize("labels", [list("pqrs"), list("ghij"), [0, 1, 2, 3]])
@pytest.mark.parametrize(
    "style", [{}, {"index": False}, {"header": False}, {"sep": ";", "decimal": ","}, {"index_label": False}]
)
def test_a_matrix_from_pandas_keeps_its_labels(labels, style, read):
    import pandas as pd

    graph = read(pd.DataFrame(A, labels, labels).to_csv(**style))
    assert graph.ids == tuple(map(str, labels))
    assert np.array_equal(graph.adjacency.toarray(), A)


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(" ".join(f"{x:.18e}" for x in row) for row in A),
        "x,q,p,s,r\np,2,,,\nq,,2,,0.5\nr,0.5,,,\ns,,,,\n",
        ",p,q,r,s\np\nq,2\nr,0,0.5\ns,0,0,0\n",
        '"","V1","V2","V3","V4"\n"1",NA,2,0,0\n"2",2,NA,0.5,0\n"3",0,0.5,NA,0\n"4",0,0,0,NA\n',
        ",Q,P,S,R\np,2,,,\nq,,2,,0.5\nr,0.5,,,\ns,,,,\n",
        ",p,qq,r,s\np,0,2,0,0\nq,2,0,0.5,0\nr,0,0.5,0,0\ns,0,0,0,0\n",
        ",p,q,r,s,All\np,0,2,0,0,2\nq,2,0,0.5,0,2.5\nr,0,0.5,0,0,0.5\ns,0,0,0,0,0\nAll,2,2.5,0.5,0,5\n",
        "Friends\n\n,p,q,r,s\np,-,2,0,0\nq,2,-,0.5,0\nr,0,0.5,-,0\ns,0,0,0,-\n",
    ],
)
def test_a_matrix_may_be_bare_shuffled_triangular_or_gappy(text, read):
    assert np.array_equal(read(text).adjacency.toarray(), A)


@pytest.mark.parametrize("corner", [None, "name"])
def test_columns_beside_a_matrix_belong_to_the_nodes(corner, read):
    import pandas as pd

    table = pd.DataFrame(A, list("pqrs"), list("pqrs")).assign(age=[30, 41, 25, 60])
    table.insert(0, "club", list("xxyy"))
    graph = read(table.to_csv(index_label=corner))
    assert np.array_equal(graph.adjacency.toarray(), A)
    assert (graph.labels.codes.tolist(), graph.attributes["age"].tolist()) == ([0, 0, 1, 1], [30, 41, 25, 60])


def test_a_node_that_is_only_a_target_has_only_a_column(read, edges_of):
    assert edges_of(read("source,a,b,c,d\na,,1,,\nb,,,2,\nc,3,,,4\n")) == {
        "a-b": 1,
        "b-c": 2,
        "a-c": 3,
        "c-d": 4,
    }


def test_a_point_groups_digits_where_other_columns_have_decimal_commas(read):
    table = "id;height;income\n2;1,75;1.900\n7;1,8;950\n10;1,6;2.100\n"
    assert read(EDGES, nodes=table).attributes["income"].tolist() == [1900, 950, 2100]


def test_a_bad_matrix_is_refused(refusal):
    assert "line 3: The edge q–r has a negative weight, '-1'" in str(
        refusal(",p,q,r\np,0,1,0\nq,1,0,-1\nr,0,-1,0\n")
    )
    assert "not a square matrix" in str(refusal("0,1,0,0,1,0\n1,0,1,0,0,0\n0,1,0,1,0,1\n"))


@pytest.mark.parametrize("corner", ["", "Name"])
def test_a_table_of_attendance_has_two_kinds_of_node(corner, read, edges_of):
    assert edges_of(read(f"{corner},tea,golf,chess\nAnn,1,0,1\nBo,0,1,1\n")) == {
        "Ann-tea": 1,
        "Ann-chess": 1,
        "Bo-golf": 1,
        "Bo-chess": 1,
    }


def test_points_are_joined_to_their_nearest_neighbours(imported, edges_of):
    result = imported("city,x,y,people\na,0,0,9000\nb,1,0,1\nc,10,0,9000\nd,12,0,1\n", neighbors=1)
    assert edges_of(result.graph) == {"a-b": 1, "c-d": 1}
    assert (result.understood.format, result.understood.neighbors) == ("points", 1)


def test_rounded_measurements_are_points_although_their_values_repeat(imported):
    rows = np.random.default_rng(0).normal(4, 0.5, (100, 4)).round(1)
    assert imported("\n".join(",".join(map(str, row)) for row in rows)).understood.format == "points"


@pytest.mark.parametrize(
    ("header", "row", "features"),
    [
        ("name,height,weight", lambda i: f"p{i},{150 + 3 * i},{50 + i}", ("height", "weight")),
        ("species,island,bill,wing", lambda i: f"{'ab'[i % 2]},{'xy'[i // 6]},{i}.5,{i}.1", ("bill", "wing")),
        ("u,v", lambda i: f"{i}.5,{i}.25", ("u", "v")),
    ],
)
def test_things_with_measurements_are_not_edges(header, row, features, read):
    graph = read("\n".join([header, *map(row, range(12))]))
    assert (graph.node_count, graph.feature_names) == (12, features)


def test_measurements_are_recognised_as_points(read):
    rng = np.random.default_rng(0)
    rows = [
        ",".join(f"{x:.3f}" for x in rng.normal(20 * (i % 2), 1, 4)) + f",{'ab'[i % 2]}" for i in range(40)
    ]
    graph = read("\n".join(["length,width,height,weight,species", *rows]))
    assert (graph.features.shape, graph.label_column, graph.component_count) == ((40, 4), "species", 2)
