"""SIGN's operators, initial features and node2vec."""

import networkx as nx
import numpy as np
import pytest
from approaches.neural.cases import awkward_non, in_memory, matrix_of, non_of

from nonet.features.diffusion import pagerank_matrix, triangle_matrix


def test_triangle_operator():
    adjacency = awkward_non().top.adjacency
    dense = adjacency.toarray().astype(float)
    triangles = dense * (dense @ dense)
    expected = triangles / np.maximum(triangles.sum(1, keepdims=True), 1)
    np.testing.assert_allclose(triangle_matrix(adjacency).toarray(), expected, rtol=1e-6)


@pytest.mark.parametrize("keep", [5, 1000])
def test_pagerank_operator(keep):
    adjacency = awkward_non().top.adjacency
    found = pagerank_matrix(adjacency, restart=0.2, tolerance=1e-9, keep=keep).toarray()
    graph = nx.from_scipy_sparse_array(adjacency)
    for node in (0, 5, 20, 39):
        ranks = nx.pagerank(graph, 0.8, {node: 1}, tol=1e-12, max_iter=1000)
        expected = np.array(list(ranks.values()))
        expected[np.argsort(-expected)[keep:]] = 0
        np.testing.assert_allclose(found[node], expected / expected.sum(), atol=1e-6)


def test_pagerank_depends_on_neither_node_order_nor_threads():
    adjacency = matrix_of(nx.barabasi_albert_graph(700, 1, seed=0))
    order = np.random.default_rng(0).permutation(700)
    settings = {"restart": 0.15, "tolerance": 1e-3, "keep": 8}
    expected = pagerank_matrix(adjacency, **settings).toarray()[order][:, order]
    found = pagerank_matrix(adjacency[order][:, order], **settings, threads=2).toarray()
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_random_initial_features_are_seeded_and_ignore_the_gdvs():
    def features(counts_scale):
        data = in_memory(awkward_non(), initial_features={"kind": "random", "random_width": 9})
        data.inputs(["l1_gdv"])["l1_gdv"]["counts"] *= counts_scale
        return data.inputs(["gcn_inputs"])["gcn_inputs"]["inner"]

    assert features(1).shape == (awkward_non().inner.nodes, 9)
    assert features(1).std() > 0.3
    np.testing.assert_array_equal(features(1), features(2))


def test_node2vec_puts_communities_together():
    top = nx.planted_partition_graph(4, 25, 0.4, 0.01, seed=0)
    top.add_node(100)
    data = in_memory(non_of(top, [nx.Graph()] * 101), node2vec={"dimensions": 16})
    block = data.inputs(["l2_node2vec"])["l2_node2vec"]
    assert block["present"].tolist() == [True] * 100 + [False]
    vectors = block["values"][:100]
    nearest = np.linalg.norm(vectors[:, None] - vectors, axis=2).argsort(1)[:, 1]
    assert (nearest // 25 == np.arange(100) // 25).mean() > 0.95
