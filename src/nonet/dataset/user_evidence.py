"""A user's further networks, sets and vectors, as evidence about a dataset's nodes."""

import logging
import os
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.edges import without_loops
from nonet.graph.evidence import Evidence
from nonet.graph.files import read_graph
from nonet.io.gene_lists import read_sets
from nonet.io.ledger import Ledger
from nonet.io.names import hint
from nonet.io.vectors import read_vectors
from nonet.proteins.names import own_names, place


def read_evidence(
    key: str, source: Any, nodes: pd.DataFrame, outsiders: pd.DataFrame | None, ledger: Ledger
) -> Evidence:
    """Read an entry of `networks`, `sets` or `vectors`.

    `source` is a file, or else a networkx graph, the members of each set, or a table by node.
    """
    is_file = isinstance(source, str | os.PathLike)

    def naming(names: list[str]) -> sparse.csr_array:
        return _naming(source if is_file else f"`{key}`", names, nodes, outsiders, ledger)

    if key == "networks":
        graph = read_graph(source, option="")
        logging.info("%s", graph.account)
        weights = graph.adjacency if graph.weights is None else graph.weights
        named = naming(graph.names.tolist())
        joined = named @ weights.astype(np.float32) @ named.T
        return Evidence("network", "network", without_loops(joined))
    if key == "sets":
        given = read_sets(source, own_names(nodes)) if is_file else source
        sets = dict(sorted((str(name), list(map(str, given[name]))) for name in given))
        members = pd.Series(list(sets.values())).explode().dropna()
        codes, names = pd.factorize(members, sort=True)
        cells = np.ones(len(codes), bool), (codes, members.index)
        holds = naming(names.tolist()) @ sparse.csr_array(cells, shape=(len(names), len(sets)))
        return Evidence("sets", "own", holds.astype(bool), np.array(list(sets)))
    table = read_vectors(source)
    named = naming(table.index.tolist())
    means = named @ table.to_numpy(np.float32) / np.maximum(named.sum(1), 1)[:, None]
    return Evidence("vectors", "own", means)


def _naming(
    path: Any, names: list[str], nodes: pd.DataFrame, outsiders: pd.DataFrame | None, ledger: Ledger
) -> sparse.csr_array:
    """Row i marks the file's `names` for node i, which may be several."""
    node = place(names, nodes, outsiders)["node"].to_numpy()
    numbers = set(map(str, range(len(node) + 1)))
    if numbers >= set(names) and numbers.isdisjoint(nodes["name"]):
        # They would be taken for Entrez ids.
        raise InputError(f"{path}: its nodes are numbered like rows. Give them their names.")
    placed = np.flatnonzero(node >= 0)
    if not len(placed):
        raise InputError(
            f"{path}: none of its names is a node of the network; the first is {names[0]}. "
            + hint(names[0], nodes["symbol"].tolist())
        )
    logging.info("%s: %d of its %d names are nodes.", path, len(placed), len(node))
    ledger.drop("not a node of the network", np.asarray(names)[node < 0].tolist())
    marks = np.ones(len(placed), np.float32), (node[placed], placed)
    return sparse.csr_array(marks, shape=(len(nodes), len(node)))
