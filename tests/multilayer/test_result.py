import networkx as nx
import numpy as np
import pytest
from scipy import sparse

from nonet.multilayer import Alignment, from_networkx
from nonet.report.aligned_pair import pair_page

SOURCE = from_networkx(nx.Graph(["ab", "bc", "ac", "cd", "de", "ef", "fg"]))
TARGET = from_networkx(nx.Graph(["AB", "BC", "AC", "AD", "EF", "FH", "GH"]))


def test_measures_of_a_worked_case():
    """ab, bc, ac and ef are conserved. The target also has AD; g has no partner."""
    prior = sparse.csr_array(([9.0, 5, 4, 7], ([0, 1, 1, 6], [0, 0, 1, 6])), (7, 8))
    scores = np.array([1, 1, 0.95, 0.2, 0.5, 0.5, 0])
    result = Alignment(SOURCE, TARGET, np.array([0, 1, 2, 3, 4, 5, -1]), scores, "diverged", prior)
    assert result.measures == pytest.approx(
        {"matches": 6, "sure": 3, "expected": 4.15, "conserved_edges": 4}
        | {"edge_correctness": 4 / 7, "s3": 4 / 8, "component_nodes": 3, "component_edges": 3}
        | {"in_prior": 2, "best_hits": 2, "best_hits_kept": 1}
    )
    edges = result.conserved_edges
    assert set(edges["source"] + edges["target"]) == {"ab", "bc", "ac", "ef"}
    assert (edges["source"].str.upper() == edges["source_match"]).all()
    assert result.modules[["module", "source"]].to_numpy().tolist() == [[1, n] for n in "abc"]


def test_an_empty_alignment_has_tables_and_a_page():
    result = Alignment(SOURCE, TARGET, np.full(7, -1), np.zeros(7), "unrelated", None)
    assert result.matches.empty and result.modules.empty and result.conserved_edges.empty
    assert "0 edges are conserved" in pair_page(result, ("a", "b"), result.sentences)
