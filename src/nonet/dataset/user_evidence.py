"""A user's further networks, sets and vectors, as evidence about a dataset's nodes."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.evidence import Evidence
from nonet.graph.files import read_graph
from nonet.io.atomic import PathLike
from nonet.io.gene_lists import read_sets
from nonet.io.names import hint
from nonet.io.vectors import read_vectors
from nonet.proteins.names import place


def read_evidence(
    key: str, path: PathLike, nodes: pd.DataFrame, outsiders: pd.DataFrame | None = None
) -> tuple[Evidence, list[str]]:
    """Read a file under the config's `networks`, `sets` or `vectors`.

    Returns the evidence, and the file's names that are no nodes and so were left out.
    """
    reader = {"networks": _Network, "sets": _Sets, "vectors": _Vectors}[key](path)
    node = place(reader.names, nodes, outsiders)["node"].to_numpy()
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
    return reader.evidence(naming), np.asarray(reader.names)[node < 0].tolist()


class _Network:
    def __init__(self, path: PathLike) -> None:
        self.graph = read_graph(path, option="the headings `source target weight`")
        self.names: Sequence[str] = self.graph.names.tolist()
        logging.info("%s", self.graph.account)

    def evidence(self, naming: sparse.csr_array) -> Evidence:
        weights = self.graph.adjacency if self.graph.weights is None else self.graph.weights
        upper = sparse.triu(naming @ weights.astype(np.float32) @ naming.T, k=1, format="csr")
        return Evidence("network", "network", (upper + upper.T).tocsr())


class _Sets:
    def __init__(self, path: PathLike) -> None:
        self.sets = dict(sorted(read_sets(path).items()))
        self.members = pd.Series(list(self.sets.values())).explode().dropna()
        self.codes, names = pd.factorize(self.members, sort=True)
        self.names: Sequence[str] = names.tolist()

    def evidence(self, naming: sparse.csr_array) -> Evidence:
        cells = np.ones(len(self.codes), bool), (self.codes, self.members.index)
        holds = sparse.csr_array(cells, shape=(len(self.names), len(self.sets)))
        return Evidence("sets", "own", (naming @ holds).astype(bool), np.array(list(self.sets)))


class _Vectors:
    def __init__(self, path: PathLike) -> None:
        self.table = read_vectors(path)
        self.names: Sequence[str] = self.table.index.tolist()

    def evidence(self, naming: sparse.csr_array) -> Evidence:
        means = naming @ self.table.to_numpy(np.float32) / np.maximum(naming.sum(1), 1)[:, None]
        return Evidence("vectors", "own", means)
