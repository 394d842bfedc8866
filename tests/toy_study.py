"""A small simulated dataset in which each source of evidence decides some of the terms."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.dataset.dataset import Dataset
from nonet.graph.edges import adjacency_from_edges
from nonet.graph.evidence import Evidence
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.graph.records import ANNOTATION_COLUMNS, plain_nodes
from nonet.prediction.folder import Model

NODES, MODULES, RESIDUES = 480, 6, 24
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
NAMES = np.array([f"G{number:03d}" for number in range(NODES)])
MODULE_TERMS = [f"module{number}" for number in range(MODULES)]
_rng = np.random.default_rng(0)
MODULE, FAMILY, FIELD = (_rng.permutation(NODES) // size for size in (NODES // MODULES, 8, 80))
FOLDED = _rng.random(NODES) < 0.25
MEMBERS = {term: number == MODULE for number, term in enumerate(MODULE_TERMS)}
MEMBERS |= {"family": FAMILY % 5 == 0, "shape": FOLDED, "cited": FIELD == 0}
# G003 has no accession, and so no annotation.
_OTHER_ROWS = [
    (0, "module1", "IEA", "", False, False),
    (1, "module1", "TAS", "", False, False),
    (2, "pair", "IDA", "", True, True),
]


@cache
def toy_data(dated=False):
    """Only 70% of a term's members are annotated with it, and fewer were at the earlier date."""
    rng = np.random.default_rng(1)
    linked = rng.random((NODES, NODES)) < np.where(MODULE[:, None] == MODULE, 0.08, 0.004)
    top = Level.single(adjacency_from_edges(np.argwhere(linked), NODES))
    non = NetworkOfNetworks((_chains(np.arange(NODES) % 4 > 0, FOLDED, rng), top), NAMES)
    homologous = sparse.csr_array((FAMILY[:, None] == FAMILY) & ~np.eye(NODES, dtype=bool))
    rows = [
        (node, term, "IDA", f"PMID:{node}", True, False)
        for term, member in MEMBERS.items()
        for node in np.flatnonzero(member & (rng.random(NODES) < 0.7))
        if node > 3
    ]
    annotations = pd.DataFrame(rows + _OTHER_ROWS, columns=ANNOTATION_COLUMNS)
    nodes = plain_nodes(NAMES).assign(
        sequence=["".join(rng.choice(list(AMINO_ACIDS), 60)) for _ in NAMES],
        accession=np.where(NAMES == "G003", "", np.char.add("P", NAMES)),
    )
    cited = (np.repeat(np.arange(6), 40) == FIELD[:, None]) & (rng.random((NODES, 240)) < 0.1)
    papers = Evidence("sets", "literature", sparse.csr_array(cited), np.arange(240).astype(str))
    parts = {
        "facts": {"name": "toy", "simulated": True},
        "nodes": nodes,
        "outsiders": plain_nodes(np.array(["ALONE1"])),
        "network": non.top_only(),
        "non": non,
        "annotations": annotations,
        "hierarchy": _hierarchy(),
        "evidence/publications": papers,
        "sequence_hits": {"bits": homologous * np.float32(200), "self_bits": np.full(NODES, 500.0)},
    }
    if dated:
        parts["earlier/annotations"] = annotations[rng.random(len(annotations)) < 0.5]
    return Dataset(parts, {"labels": {"min_positives": 12}, "fair": {"folds": 3}})


@cache
def toy_model(dated=False):
    return Model.fit(toy_data(dated), threads=1)


def changed(data, **parts):
    """The same features, with other labels."""
    other = Dataset({**data.parts, **parts}, data.config)
    other.features = data.features
    return other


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
    parent_of = dict.fromkeys(["pair", "family", "shape", "cited", *MODULE_TERMS], "root")
    parent_of |= {"module0": "pair", "module1": "pair"}
    terms = np.array(sorted(["root", *parent_of]))
    where = tuple(np.searchsorted(terms, list(side)) for side in (parent_of, parent_of.values()))
    parents = sparse.csr_array((np.ones(len(parent_of), bool), where), shape=(len(terms),) * 2)
    return Hierarchy(terms, np.char.add("the ", terms), parents)
