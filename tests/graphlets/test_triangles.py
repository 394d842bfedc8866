import networkx as nx
import pytest

from nonet.graphlets.triangles import edge_triangles


@pytest.mark.parametrize("graph", [nx.powerlaw_cluster_graph(80, 4, 0.6, 0), nx.empty_graph(3)])
def test_triangles_are_the_common_neighbours_of_each_entry(graph):
    adjacency = nx.to_scipy_sparse_array(graph).sorted_indices()
    entries = zip(*adjacency.tocoo().coords, strict=True)
    expected = [len(nx.common_neighbors(graph, u, v)) for u, v in entries]
    assert edge_triangles(adjacency).tolist() == expected
