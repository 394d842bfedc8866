import numpy as np
import pytest

from nonet.errors import InputError
from nonet.graph.records import plain_nodes
from nonet.proteins.names import AMBIGUOUS, OUTSIDE, find_node, place

NODES = plain_nodes(np.array(["S100A8", "GBA", "H3-3A"])).assign(
    symbol=["S100A8", "GBA1", "H3-3A"],
    accession=["P05109", "P04062", "P84243"],
    synonyms=["MIF|MRP8|GIF", "GBA", ""],
)
OUTSIDERS = plain_nodes(np.array(["MIF", "H3-3B"])).assign(
    accession=["P14174", "P84243"], synonyms=["GLIF|GIF|GBA", ""]
)


def test_an_alias_never_beats_the_symbol_of_a_gene_outside_the_network():
    names = ["mif", "P14174", "GLIF", "GIF", "MRP8", "GBA", "P84243", "H3-3B"]
    assert place(names, NODES, OUTSIDERS).drop(columns="given").values.tolist() == [
        [OUTSIDE, -1, "MIF"],
        [OUTSIDE, -1, "MIF"],
        [OUTSIDE, -1, "MIF"],
        [AMBIGUOUS, -1, "S100A8, MIF"],
        ["old symbol or alias", 0, "S100A8"],
        ["name", 1, "GBA1"],
        ["accession", 2, "H3-3A"],
        [OUTSIDE, -1, "H3-3B"],
    ]


def test_a_gene_outside_the_network_is_reported_as_that():
    with pytest.raises(InputError, match="`MIF` is a known gene, but it is not in the network"):
        find_node("MIF", NODES, OUTSIDERS)
    with pytest.raises(InputError, match="`GLIF` is the gene MIF, but"):
        find_node("GLIF", NODES, OUTSIDERS)
