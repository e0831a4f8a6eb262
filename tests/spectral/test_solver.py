"""The lowest modes of graphs that trip eigensolvers."""

import networkx as nx
import numpy as np
import pytest
from scipy.linalg import eigvalsh_tridiagonal
from scipy.sparse import block_diag, diags_array, eye_array
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu

from gcncore import Graph, InputError
from gcncore.datasets.generated import scale_free
from gcncore.spectral.laplacians import eigenproblem, laplacian
from gcncore.spectral.solver import components, iterative, lanczos, strips
from gcncore.spectral.solver.iterative import Unsolved, factorized, polynomial, through_tree
from gcncore.spectral.spectrum import lowest_nonzero, spectrum


def roads():
    """A planar network, mostly of bends: a town's spanning tree and a tenth of its other streets, halved."""
    town = nx.grid_2d_graph(14, 14)
    chances = np.random.default_rng(0).random(town.number_of_edges())
    nx.set_edge_attributes(town, dict(zip(town.edges, chances, strict=True)), "weight")
    streets = {*nx.minimum_spanning_tree(town).edges, *list(town.edges)[::10]}
    return nx.Graph((end, frozenset(street)) for street in sorted(streets) for end in street)


HARD = {
    "roads": roads,
    "mesh": lambda: nx.grid_2d_graph(20, 20),
    "torus": lambda: nx.grid_2d_graph(20, 20, periodic=True),
    "hypercube": lambda: nx.hypercube_graph(9),
    "star": lambda: nx.star_graph(400),
    "wheel": lambda: nx.wheel_graph(330),
    "tree": lambda: nx.balanced_tree(3, 5),
    "path": lambda: nx.path_graph(400),
    "ring": lambda: nx.cycle_graph(400),
    "bipartite": lambda: nx.complete_bipartite_graph(5, 330),
    "scale-free": lambda: nx.barabasi_albert_graph(400, 2, 0),
}


@pytest.fixture
def no_dense_rescue(monkeypatch):
    monkeypatch.setattr(components, "FULL_BASIS_LIMIT", 0)


def assert_right(graph, kind, s):
    L, U = laplacian(graph, kind), s.vectors
    truth = np.linalg.eigvalsh(L.toarray())
    np.testing.assert_allclose(s.values, truth[: len(s.values)], atol=1e-12 * truth[-1], rtol=1e-10)
    np.testing.assert_allclose(L @ U, U * s.values, atol=1e-9 * truth[-1])
    np.testing.assert_allclose(U.T @ U, np.eye(len(s.values)), atol=1e-11)


@pytest.mark.usefixtures("no_dense_rescue")
@pytest.mark.parametrize("kind", ["combinatorial", "symmetric"])
@pytest.mark.parametrize("orders", [0, 12])
@pytest.mark.parametrize("name", HARD)
def test_the_chosen_method_matches_lapack(build, name, orders, kind):
    graph = build(HARD[name](), orders)
    assert_right(graph, kind, spectrum(graph, kind, 24))


@pytest.mark.usefixtures("no_dense_rescue")
@pytest.mark.parametrize("k", [2, 11, 32])
@pytest.mark.parametrize("name", ["torus", "hypercube", "star", "tree", "bipartite"])
@pytest.mark.parametrize("method", [factorized, polynomial])
def test_each_method_finds_every_repeat(build, monkeypatch, method, name, k):
    monkeypatch.setattr(iterative, "methods_for", lambda problem: (method,))
    graph = build(HARD[name]())
    assert_right(graph, "symmetric", spectrum(graph, "symmetric", k))


@pytest.mark.usefixtures("no_dense_rescue")
def test_the_tree_method_serves_wild_weights_with_many_cycles(build, monkeypatch):
    monkeypatch.setattr(iterative, "methods_for", lambda problem: (through_tree,))
    graph = build(HARD["scale-free"](), 12)
    assert_right(graph, "symmetric", spectrum(graph, k=9))


@pytest.mark.parametrize(("n", "k"), [(200, None), (20_000, 9)])
def test_tiny_eigenvalues_are_accurate_for_their_own_size(build, n, k):
    """On a path they are a bidiagonal matrix's squared singular values, which bisection finds in full."""
    graph = build(nx.path_graph(n), 12)
    entries = np.sqrt(graph.weights).repeat(2)
    singular = eigvalsh_tridiagonal(np.zeros(2 * n - 1), entries, "i", (n, n + 7), tol=1e-300)
    values = spectrum(graph, "combinatorial", k).values
    assert values[1] < 1e-13 * graph.degrees.max()
    np.testing.assert_allclose(values[1:9], singular**2, rtol=1e-8)


def test_a_large_mesh_in_closed_form(build):
    path = 2 - 2 * np.cos(np.pi * np.arange(70) / 70)
    s = spectrum(build(nx.grid_2d_graph(70, 70)), "combinatorial", 32)
    expected = np.sort(np.add.outer(path, path), axis=None)[:32]
    np.testing.assert_allclose(s.values, expected, rtol=1e-10)
    assert s.eigenspaces.tolist() == np.unique(expected.round(12), return_inverse=True)[1].tolist()


def test_thousands_of_components():
    paths = [diags_array([np.ones(n - 1)] * 2, offsets=[-1, 1], shape=(n, n)) for n in (2, 3, 7, 50, 400)]
    graph = Graph(block_diag([paths[0], paths[1], paths[2]] * 1500 + [paths[3], paths[4], paths[3]]))
    expected = np.sort([2 - 2 * np.cos(np.pi * k / n) for n in (50, 50, 400) for k in range(1, n)])
    s = lowest_nonzero(graph, "combinatorial", 20)
    assert s.zero_count == s.skipped == 4503
    np.testing.assert_allclose(s.values, expected[:20], rtol=1e-10)
    np.testing.assert_allclose(
        laplacian(graph, "combinatorial") @ s.vectors, s.vectors * s.values, atol=1e-10
    )
    assert not spectrum(graph, k=32).values.any()


@pytest.mark.parametrize("name", ["cora", "citeseer", "minnesota"])
def test_real_graphs(real, name):
    graph = real(name)
    zeros = connected_components(graph.adjacency)[0]
    s = spectrum(graph, k=zeros + 32)
    assert (s.values == 0).sum() == zeros == {"cora": 78, "citeseer": 438, "minnesota": 2}[name]
    assert s.first_interesting == zeros
    L, U = laplacian(graph), s.vectors
    np.testing.assert_allclose(L @ U, U * s.values, atol=1e-9)
    np.testing.assert_allclose(U.T @ U, np.eye(zeros + 32), atol=1e-11)
    below = L - s.values[-2:].mean() * eye_array(graph.node_count)
    pivots = splu(below.tocsc(), "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True}).U.diagonal()
    assert (pivots < 0).sum() == zeros + 31  # by Sylvester's law of inertia, none was missed


def test_elimination_is_chosen_only_where_it_stays_sparse(build):
    assert factorized not in iterative.methods_for(eigenproblem(scale_free(40_000, 5, 0), "symmetric"))
    assert iterative.methods_for(eigenproblem(build(nx.grid_2d_graph(60, 60)), "symmetric"))[0] is factorized


def test_a_wrong_answer_is_caught(build, monkeypatch):
    def wrong(problem, count, spend):
        return lambda x: x / np.arange(1, problem.size + 1)

    monkeypatch.setattr(iterative, "methods_for", lambda problem: (wrong,))
    graph = build(HARD["mesh"]())
    with pytest.raises(Unsolved):
        iterative.lowest_modes(eigenproblem(graph, "symmetric"), 5, lambda *report: None)
    assert_right(graph, "symmetric", spectrum(graph, k=6))
    monkeypatch.setattr(components, "FULL_BASIS_LIMIT", 0)
    with pytest.raises(InputError, match="No method"):
        spectrum(graph, k=6)


@pytest.mark.usefixtures("no_dense_rescue")
def test_a_cut_placed_too_low_gives_no_wrong_answer(build, monkeypatch):
    graph = build(HARD["scale-free"]())
    truth = np.linalg.eigvalsh(laplacian(graph).toarray())
    monkeypatch.setattr(iterative, "methods_for", lambda problem: (polynomial,))
    monkeypatch.setattr(iterative, "_landmarks", lambda *_: (truth[1], truth[3:5].mean(), 2))
    with pytest.raises(InputError, match="No method"):
        spectrum(graph, k=9)


@pytest.mark.usefixtures("no_dense_rescue")
@pytest.mark.parametrize("method", [factorized, polynomial])
def test_repeats_among_simple_eigenvalues_are_found(build, monkeypatch, method):
    """Six equal tails on one node give a fivefold eigenvalue, and no luck with round-off is needed."""
    tailed = HARD["scale-free"]()
    for tail in range(6):
        nx.add_path(tailed, [0, (tail, 0), (tail, 1), (tail, 2)])
    monkeypatch.setattr(iterative, "methods_for", lambda problem: (method,))
    s = spectrum(graph := build(tailed), k=12)
    assert_right(graph, "symmetric", s)
    assert np.bincount(s.eigenspaces).max() == 5


@pytest.mark.parametrize("kind", ["combinatorial", "symmetric"])
@pytest.mark.parametrize("name", ["scale-free", "wheel", "path"])
def test_single_precision_lowers_no_gain(build, name, kind):
    problem = eigenproblem(build(HARD[name]()), kind)
    operator, U = polynomial(problem, 8, lambda work: None), np.linalg.eigh(problem.matrix.toarray())[1]
    raised = np.array([u @ operator.from_above(u) - u @ operator(u) for u in U.T[1:20]])
    assert ((raised > 0) & (raised < 0.05)).all()


def test_strips_give_the_same_product_on_any_number_of_threads(build, monkeypatch):
    L, x = laplacian(build(HARD["wheel"]())), np.random.default_rng(0).standard_normal(330)
    monkeypatch.setattr(strips, "_ROWS", 50)
    products = []
    for threads in "1", "3":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        products.append(strips.Strips(L) @ x)
    np.testing.assert_array_equal(*products)
    np.testing.assert_allclose(products[0], L @ x, atol=1e-13)


@pytest.mark.parametrize(("missed", "clear"), [(1.5, False), (1.3001, False), (1.0, True)])
def test_leaving_out_the_spare_rows_hides_no_missed_eigenvalue(missed, clear):
    gains = np.r_[missed, 1.5, 1.4, np.linspace(1.3, 1, 8), np.linspace(0.9, 0, 2000)]
    random = np.random.default_rng(0)
    rows, spare = lanczos.highest(gains.__mul__, np.eye(1, len(gains)), 3, None, random)
    np.testing.assert_allclose(rows**2 @ gains, [1.5, 1.4, 1.3])
    assert len(spare)
    assert lanczos.nothing_above(1.3, gains.__mul__, np.vstack([rows, spare]), random) == clear


def test_progress_is_reported_and_can_stop_the_work():
    shares = []

    def stop_soon(share, message):
        shares.append(share)
        if len(shares) == 6:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        spectrum(scale_free(20_000, 3, 0), k=8, progress=stop_soon)
    assert shares == sorted(shares)
    assert 0 < shares[-1] < 1
