import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from nonet.cli.main import main
from nonet.graph.node2vec import node2vec, random_walks
from nonet.multilayer import align, similarity
from nonet.multilayer.embeddings.vectors import jaccard
from nonet.multilayer.experiment.samples import generated
from nonet.multilayer.methods import METHODS
from nonet.multilayer.noise import rewired
from nonet.multilayer.profiles import neighbourhood_profiles

NETWORK = generated(60, 2, 0.5, 0.4, 10, np.random.default_rng(0))
COPY = rewired(NETWORK, 0.1, np.random.default_rng(1))


def write(network, path, names=None, seed=None):
    lines = [
        " ".join([*(network.names if names is None else names)[pair], relation.name]) + "\n"
        for relation, pairs in network.edges().items()
        for pair in pairs
    ]
    path.write_text(
        "".join(lines if seed is None else np.random.default_rng(seed).permutation(lines))
    )
    return path


@pytest.fixture(scope="module")
def correctness(tmp_path_factory):
    """By method: with the source's own names and order, and with both shuffled."""
    folder = tmp_path_factory.mktemp("networks")
    source, plain = write(NETWORK, folder / "a"), write(COPY, folder / "b")
    names = np.random.default_rng(2).permutation(NETWORK.names)
    shuffled = write(COPY, folder / "c", names, seed=3)
    renamed = dict(zip(NETWORK.names, names, strict=True))
    scores = {}
    for method in METHODS:
        first, second = (align(source, target, method=method) for target in (plain, shuffled))
        assert (first["source"].str[0] == first["target"].str[0]).all(), "matched across layers"
        scores[method] = (
            (first["source"] == first["target"]).mean(),
            (second["source"].map(renamed) == second["target"]).mean(),
        )
    return scores


@pytest.mark.parametrize("method", METHODS)
def test_names_and_line_order_change_no_methods_quality(correctness, method):
    plain, shuffled = correctness[method]
    # Names decide the random order of the nodes, so they move a result as another seed does.
    assert plain == pytest.approx(shuffled, abs=0.15 if method == "gin" else 0.05)


def test_the_gin_beats_its_input_and_node2vec(correctness):
    mean = {method: np.mean(scores) for method, scores in correctness.items()}
    assert mean["consensus"] > mean["gin"] > mean["features"] > 0.1 > mean["node2vec"]


def test_line_order_changes_nothing(tmp_path):
    tables = [
        similarity(
            write(NETWORK, tmp_path / "a", seed=seed), write(COPY, tmp_path / "b", seed=seed)
        )
        for seed in (0, 1)
    ]
    pd.testing.assert_frame_equal(*tables)


@given(arrays(np.float32, (2, 3, 4), elements=st.floats(0.125, 99, width=32) | st.just(0)))
def test_jaccard_is_minima_over_maxima(vectors):
    first, second = vectors[0][:, None], vectors[1]
    minima, maxima = np.minimum(first, second).sum(2), np.maximum(first, second).sum(2)
    expected = np.divide(minima, maxima, out=np.ones_like(minima), where=maxima > 0)
    assert jaccard(*vectors) == pytest.approx(expected, abs=1e-6)


def test_profiles_start_from_the_degree_and_follow_their_nodes():
    graph, order = NETWORK.flat, np.random.default_rng(0).permutation(len(NETWORK))
    plain, moved = neighbourhood_profiles([graph, graph[order][:, order]])
    assert plain.shape == (120, 64)
    assert plain[:, 0] ** 2 == pytest.approx(NETWORK.degrees, rel=1e-5)
    assert moved == pytest.approx(plain[order], rel=1e-5)


def test_node2vec_finds_communities():
    graph = nx.to_scipy_sparse_array(nx.planted_partition_graph(3, 20, 0.5, 0.02, seed=0))
    vectors = node2vec(graph, dimensions=16)
    distances = np.linalg.norm(vectors[:, None] - vectors, axis=2) + 99 * np.eye(60)
    assert (distances.argmin(axis=1) // 20 == np.arange(60) // 20).all()
    assert np.array_equal(vectors, node2vec(graph, dimensions=16))


def test_walks_are_biased_by_p_and_q():
    graph = nx.to_scipy_sparse_array(nx.Graph([(0, 1), (1, 2), (0, 2), (1, 3)]))
    paths = random_walks(graph, np.zeros(20_000, int), 3, 0.5, 4, np.random.default_rng(0))
    shares = np.bincount(paths[paths[:, 1] == 1, 2]) / (paths[:, 1] == 1).sum()
    assert shares == pytest.approx(np.array([2, 0, 1, 0.25]) / 3.25, abs=0.02)


def test_commands(tmp_path):
    def run(*words):
        return CliRunner().invoke(main, [str(word) for word in words])

    source, target = write(NETWORK, tmp_path / "a"), write(COPY, tmp_path / "b")
    output, known = tmp_path / "out.tsv", tmp_path / "known.csv"
    known.write_text("Source,Target\nA0,A1\n")
    assert run("align", source, target, "--known", known, "-o", output).exit_code == 0
    assert output.read_text().startswith("layer\tsource\ttarget\tconfidence\n1\tA0\tA1\t1.0\n")
    assert (
        run("similarity", source, target, "-k", 2, "--method=features", "-o", output).exit_code == 0
    )
    table = pd.read_csv(output, sep="\t")
    assert (list(table), len(table)) == (["layer", "source", "target", "similarity"], 240)
    known.write_text("A0,B1\n")
    result = run("align", source, target, "--known", known, "-o", output)
    assert result.exit_code == 2 and "known.csv, line 1" in result.output
    assert run("align", source, target, "-o", source).exit_code == 2


@pytest.mark.parametrize("method", METHODS)
def test_networks_whose_nodes_are_all_alike(method):
    table = align(nx.complete_graph(5), nx.complete_graph(3), method=method, complete=True)
    heading = "confidence" if method == "consensus" else "similarity"
    assert len(table) == 3 and table[heading].between(0, 1).all()
