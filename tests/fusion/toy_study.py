"""A small simulated dataset in which each source of evidence decides some of the terms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.approaches.fusion.views import build_views
from nonet.graph.annotations import by_evidence
from nonet.graph.edges import adjacency_from_edges
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.graph.records import plain_nodes
from nonet.graphlets.gcm import correlation_matrices
from nonet.graphlets.gdv import inner_gdvs, top_gdvs

NODES, MODULES, FAMILY, RESIDUES = 480, 6, 8, 24
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
MODULE_TERMS = [f"module{number}" for number in range(MODULES)]
TERMS = np.array(["family", "module0", "module1", "shape"])


@dataclass
class Study:
    non: NetworkOfNetworks
    nodes: pd.DataFrame
    annotations: pd.DataFrame
    hierarchy: Hierarchy
    hits: dict
    module: np.ndarray
    family: np.ndarray

    @property
    def evidence(self):
        return by_evidence(self.annotations, NODES, self.hierarchy)


def toy_study():
    rng = np.random.default_rng(0)
    module, family = (rng.permutation(NODES) // size for size in (NODES // MODULES, FAMILY))
    linked = rng.random((NODES, NODES)) < np.where(module[:, None] == module, 0.06, 0.004)
    folded = rng.random(NODES) < 0.25
    has_structure = np.arange(NODES) % 4 > 0
    names = np.array([f"G{number:03d}" for number in range(NODES)])
    top = Level.single(adjacency_from_edges(np.argwhere(linked), NODES))
    non = NetworkOfNetworks((_chains(has_structure, folded, rng), top), names)

    homologous = sparse.csr_array((family[:, None] == family) & ~np.eye(NODES, dtype=bool))
    hits = {
        "bits": homologous * np.float32(200),
        "identity": homologous * np.float32(0.5),
        "self_bits": np.full(NODES, 500, np.float32),
    }
    members = {term: module == number for number, term in enumerate(MODULE_TERMS)}
    members |= {"family": family % 5 == 0, "shape": folded}
    rows = [
        (node, term, "IDA", f"PMID:{node}", True, False)
        for term, member in members.items()
        for node in np.flatnonzero(member & (rng.random(NODES) < 0.85))
    ]
    annotations = pd.DataFrame(
        rows, columns=["node", "term", "evidence", "reference", "trusted", "negated"]
    )
    sequences = ["".join(rng.choice(list(AMINO_ACIDS), 60)) for _ in names]
    nodes = plain_nodes(names).assign(sequence=sequences, accession=np.char.add("P", names))
    return Study(non, nodes, annotations, _hierarchy(), hits, module, family)


def views_of(non, nodes=None, hits=None, threads=1):
    l1_gdv, l2_gdv = inner_gdvs(non, threads=1), top_gdvs(non, threads=1)
    l1_gcm = correlation_matrices(l1_gdv, threads=1)
    nodes = plain_nodes(non.names) if nodes is None else nodes
    return build_views(non, nodes, hits, l1_gdv, l1_gcm, l2_gdv, threads=threads)


def _chains(has_structure, folded, rng):
    """Chains with short-range contacts, and long-range ones too if `folded`."""
    edges, place = [], np.arange(RESIDUES)
    for number, node in enumerate(np.flatnonzero(has_structure)):
        first = rng.integers(0, RESIDUES, 20)
        reach = rng.integers(2, RESIDUES if folded[node] else 5, 20)
        pairs = np.r_[np.c_[place[:-1], place[1:]], np.c_[first, (first + reach) % RESIDUES]]
        edges.append(pairs + number * RESIDUES)
    parent = np.repeat(np.flatnonzero(has_structure), RESIDUES).astype(np.int32)
    attributes = {
        "amino_acid": rng.choice(np.frombuffer(AMINO_ACIDS.encode(), np.uint8), len(parent)),
        "position": np.tile(place, has_structure.sum()).astype(np.int32),
    }
    return Level(adjacency_from_edges(np.vstack(edges), len(parent)), parent, attributes)


def _hierarchy():
    parent_of = dict.fromkeys(["pair", "family", "shape", *MODULE_TERMS], "root")
    parent_of |= {"module0": "pair", "module1": "pair"}
    terms = np.array(sorted(["root", *parent_of]))
    where = tuple(np.searchsorted(terms, list(side)) for side in (parent_of, parent_of.values()))
    parents = sparse.csr_array((np.ones(len(parent_of), bool), where), shape=(len(terms),) * 2)
    return Hierarchy(terms, np.char.add("the ", terms), parents)
