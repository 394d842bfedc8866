"""A small simulated dataset with every part, in which each kind of evidence decides one term."""

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.config.study import load_config
from nonet.dataset.dataset import Dataset
from nonet.graph.edges import adjacency_from_edges
from nonet.graph.evidence import Evidence
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.graph.records import plain_nodes

NODES = 360
CONFIG = load_config({"labels": {"min_positives": 12}, "fair": {"folds": 3, "resamples": 200}})
PARENTS = {"cited": "root", "family": "root", "module": "root", "part": "module", "rest": "root"}
_rng = np.random.default_rng(0)
MODULE, FAMILY, FIELD = (_rng.permutation(NODES) // size for size in (60, 6, 60))
MEMBERS = {"module": MODULE == 0, "family": FAMILY < 10, "cited": FIELD == 0}
HITS = {
    "bits": sparse.csr_array((FAMILY[:, None] == FAMILY) & ~np.eye(NODES, dtype=bool)) * 200.0,
    "self_bits": np.full(NODES, 500.0),
}


def hierarchy():
    terms = np.array(sorted(["root", "binding", *PARENTS]))
    where = tuple(np.searchsorted(terms, list(side)) for side in (PARENTS, PARENTS.values()))
    parents = sparse.csr_array((np.ones(len(PARENTS), bool), where), shape=(len(terms),) * 2)
    return Hierarchy(terms, terms, parents, np.where(terms == "binding", "F", "P"))


def table(rows):
    """Annotations from rows of node, term and evidence code; `NOT` before a code negates."""
    node, term, code = map(list, zip(*rows, strict=True))
    evidence = pd.Series(code).str.removeprefix("NOT ")
    return pd.DataFrame(
        {"node": node, "term": term, "evidence": evidence, "reference": ""}
        | {"trusted": evidence.isin(["IDA", "IPI"]), "negated": evidence != pd.Series(code)}
    )


def small_dataset(**changes):
    """Every fourth node has no inner network, and the last twenty no annotation."""
    rng = np.random.default_rng(1)
    names = np.array([f"G{number:03d}" for number in range(NODES)])
    linked = rng.random((NODES, NODES)) < np.where(MODULE[:, None] == MODULE, 0.08, 0.004)
    top = Level.single(adjacency_from_edges(np.argwhere(linked), NODES))
    parent = np.repeat(np.flatnonzero(np.arange(NODES) % 4), 6).astype(np.int32)
    pairs = rng.integers(0, 6, (len(parent), 2)) + (np.arange(len(parent)) // 6 * 6)[:, None]
    non = NetworkOfNetworks((Level(adjacency_from_edges(pairs, len(parent)), parent), top), names)
    rows = [(node, "rest", "IDA") for node in range(NODES - 20) if node % 3 == 0]
    rows += [(node, "root", "IDA") for node in range(NODES - 20)]
    rows += [(n, t, "IDA") for t, has in MEMBERS.items() for n in np.flatnonzero(has[:-20])]
    annotations = table(rows)
    cited = np.repeat(np.arange(6), 40) == FIELD[:, None]
    papers = sparse.csr_array(cited & (rng.random(cited.shape) < 0.1))
    parts = {
        "facts": {"name": "small", "simulated": True},
        "nodes": plain_nodes(names).assign(sequence="M"),
        "network": non.top_only(),
        "non": non,
        "annotations": annotations,
        "earlier/annotations": annotations[rng.random(len(rows)) < 0.6],
        "hierarchy": hierarchy(),
        "evidence/publications": Evidence("sets", "literature", papers, np.arange(240).astype(str)),
        "sequence_hits": HITS,
    }
    return Dataset(parts | changes, CONFIG)
