from pathlib import Path

from nonet.graph.edges import edges_of
from nonet.graph.non import NetworkOfNetworks


def test_a_file_of_format_version_1_opens_whole():
    # The first release wrote this file. Never write it again with newer code.
    non = NetworkOfNetworks.load(Path(__file__).with_name("non_version_1.npz"))
    inner, top = non.levels
    assert non.names.tolist() == ["TP53", "NA", "Zoë"]
    assert edges_of(top.adjacency).tolist() == [[0, 1], [1, 2]]
    assert top.weighted.data.tolist() == [1, 1, 1, 1]
    assert edges_of(inner.adjacency).tolist() == [[0, 1], [1, 2], [3, 4]]
    assert non.inner_offsets.tolist() == [0, 3, 3, 5]
    assert inner.attributes["amino_acid"].tobytes() == b"MKVGA"
    assert inner.attributes["position"].tolist() == [0, 1, 5, 0, 1]
