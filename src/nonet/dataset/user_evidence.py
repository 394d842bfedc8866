"""A user's further networks, sets and vectors, as evidence about a dataset's nodes."""

import logging
import os
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.evidence import Evidence
from nonet.graph.files import read_graph
from nonet.io.gene_lists import read_sets
from nonet.io.ledger import Ledger
from nonet.io.names import hint
from nonet.io.vectors import read_vectors
from nonet.proteins.names import place


def read_evidence(
    key: str, source: Any, nodes: pd.DataFrame, outsiders: pd.DataFrame | None, ledger: Ledger
) -> Evidence:
    """Read an entry of `networks`, `sets` or `vectors`.

    `source` is a file, or else a networkx graph, the members of each set, or a table by node.
    """
    path = source if _is_file(source) else f"`{key}`"
    reader: Any = {"networks": _Network, "sets": _Sets, "vectors": _Vectors}[key](source)
    node = place(reader.names, nodes, outsiders)["node"].to_numpy()
    numbers = set(map(str, range(len(node) + 1)))
    if numbers >= set(reader.names) and numbers.isdisjoint(nodes["name"]):
        # They would be taken for Entrez ids.
        raise InputError(f"{path}: its nodes are numbered like rows. Give them their names.")
    placed = np.flatnonzero(node >= 0)
    if not len(placed):
        first = reader.names[0]
        raise InputError(
            f"{path}: none of its names is a node of the network; the first is {first}. "
            + hint(first, nodes["symbol"].tolist())
        )
    logging.info("%s: %d of its %d names are nodes.", path, len(placed), len(node))
    # Row i marks the file's names for node i, which may be several.
    naming = sparse.csr_array(
        (np.ones(len(placed), np.float32), (node[placed], placed)), shape=(len(nodes), len(node))
    )
    ledger.drop("not a node of the network", np.asarray(reader.names)[node < 0].tolist())
    return reader.evidence(naming)


def _is_file(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


class _Network:
    def __init__(self, source: Any) -> None:
        self.graph = read_graph(source, option="")
        self.names: Sequence[str] = self.graph.names.tolist()
        logging.info("%s", self.graph.account)

    def evidence(self, naming: sparse.csr_array) -> Evidence:
        weights = self.graph.adjacency if self.graph.weights is None else self.graph.weights
        upper = sparse.triu(naming @ weights.astype(np.float32) @ naming.T, k=1, format="csr")
        return Evidence("network", "network", (upper + upper.T).tocsr())


class _Sets:
    def __init__(self, source: Any) -> None:
        sets = read_sets(source) if _is_file(source) else source
        self.sets = dict(sorted((str(name), list(map(str, sets[name]))) for name in sets))
        self.members = pd.Series(list(self.sets.values())).explode().dropna()
        self.codes, names = pd.factorize(self.members, sort=True)
        self.names: Sequence[str] = names.tolist()

    def evidence(self, naming: sparse.csr_array) -> Evidence:
        cells = np.ones(len(self.codes), bool), (self.codes, self.members.index)
        holds = sparse.csr_array(cells, shape=(len(self.names), len(self.sets)))
        return Evidence("sets", "own", (naming @ holds).astype(bool), np.array(list(self.sets)))


class _Vectors:
    def __init__(self, source: Any) -> None:
        self.table = read_vectors(source)
        self.names: Sequence[str] = self.table.index.tolist()

    def evidence(self, naming: sparse.csr_array) -> Evidence:
        means = naming @ self.table.to_numpy(np.float32) / np.maximum(naming.sum(1), 1)[:, None]
        return Evidence("vectors", "own", means)
