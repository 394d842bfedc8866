"""Networks from the files that users have: edge tables, matrices and the graph formats."""

import os
import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.graph.edge_tables import EDGE_ROLES, EdgeList, table_edges
from nonet.graph.edges import weights_from_edges
from nonet.graph.formats import GRAPH_FORMATS, STARTS, sif_edges
from nonet.io.atomic import PathLike
from nonet.io.delimited import Columns, Table
from nonet.io.names import refuse_damaged
from nonet.io.streams import format_suffix, read_text

TABLE_SUFFIXES = {".tsv", ".csv", ".txt", ".tab", ".edges", ".edgelist", ".el", ".ncol", ".parquet"}
_RELATIONS = {"pp", "pd", "gl", "interacts", "interacts with", "interacts_with", "-", "--", "->"}
_MITAB = "\t".join(["ID interactor A", "ID interactor B", *"." * 33, "Negative", *"." * 10])
_UNREAD = {".xgmml", ".cx", ".cx2", ".cys", ".dot", ".gv", ".mtx", ".lgl", ".tgf", ".dl", ".gdf"}


@dataclass(frozen=True)
class Network:
    """A simple undirected graph on the sorted `names`, and a one-line `account` of its reading.

    `weights` is None if the file has none, or has a positive number for each entry of `adjacency`.
    """

    names: np.ndarray
    adjacency: sparse.csr_array
    weights: sparse.csr_array | None
    account: str


def read_graph(source: Any, columns: Columns = None, *, option: str = "--columns") -> Network:
    """Read a network file of any format, or a networkx graph. Directions and loops are ignored.

    A weight of 0 is no edge, a negative one counts by its size, and repeats keep the largest.
    """
    if isinstance(source, str | os.PathLike):
        path, listed = source, read_edge_list(source, columns, option=option)
    else:
        path, listed = "the graph", graph_edges(source)
    edges = listed.edges
    every = pd.concat([edges["source"], edges["target"], pd.Series(listed.nodes, dtype="str")])
    codes, names = pd.factorize(every.astype("str"), sort=True)
    refuse_damaged(path, names.tolist())
    ends = codes[: 2 * len(edges)].reshape(2, -1).T
    sizes = edges["weight"].abs().to_numpy(float) if "weight" in edges else np.ones(len(edges))
    weights = weights_from_edges(ends, sizes, len(names))
    if not weights.nnz:
        raise InputError(f"{path}: no edge joins two different nodes ({listed.how}).")
    account = f"{path}: {len(names):,} nodes, {weights.nnz // 2:,} edges ({listed.how})."
    is_weighted = np.ptp(weights.data) > 0
    adjacency = weights.astype(bool)
    return Network(np.asarray(names, str), adjacency, weights if is_weighted else None, account)


def read_edge_list(
    path: PathLike, columns: Columns = None, *, option: str = "--columns", text: str | None = None
) -> EdgeList:
    """Read the edges as the file, or its `text`, lists them, in the format of its suffix."""
    suffix = format_suffix(path)
    if suffix in _UNREAD:
        raise InputError(f"{path}: {suffix} is not read. Export GraphML, SIF or a table of edges.")
    text = read_text(path) if text is None else text
    others = (other for other, start in STARTS.items() if re.match(rf"\s*(?:{start})", text))
    suffix = next(others, ".txt" if suffix == ".net" else suffix)
    if suffix in GRAPH_FORMATS:
        name, parse = GRAPH_FORMATS[suffix]
        try:
            return replace(listed := parse(text), how=name + listed.how)
        except Exception as error:  # networkx lets out whatever its parsers meet.
            raise InputError(f"{path}: not valid {name} ({error or 'it ends early'}).") from error
    text = text.partition("\nPARTICIPANT\t")[0]  # Pathway Commons appends a table of nodes.
    if suffix == ".sif" and not columns:
        return sif_edges(path, text)
    if re.search(r"\{\s*('|\})", text[:10_000]):
        text = re.sub(r"(?m)(?<=.)\"?\{.*\}\"?$", _weight_attribute, text)
    if re.match(r"\[?\([^()]*,.*\)[,\]]*$", text, re.MULTILINE):  # Python's tuples.
        text = re.sub(r"\[?\((.*?)\)[,\]]? *\n?", r"\1\n", text)
    if re.match(r"[^#\t\n]+:[^\t\n]+\t([^\t\n]*\t){5}psi-mi:", text):
        text = f"{_MITAB}\n{text}"
    table = Table.read(path, EDGE_ROLES, 2, columns, text=text, option=option)
    if not columns and not table.headings and table.column(1).isin(_RELATIONS).mean() > 0.5:
        return sif_edges(path, text, table.separator)
    return table_edges(table)


def graph_edges(graph: Any) -> EdgeList:
    """The edges of a networkx graph, whose nodes are named by their text."""
    if not hasattr(graph, "edges"):
        raise InputError(f"A network is a file or a networkx graph, not a {type(graph).__name__}.")
    names = {node: str(node) for node in graph}
    if len(set(names.values())) < len(names):
        raise InputError("Two nodes of the graph have the same name as text, like 1 and '1'.")
    rows = [(names[u], names[v], weight) for u, v, weight in graph.edges(data="weight", default=1)]
    edges = pd.DataFrame(rows, columns=list(EDGE_ROLES))
    edges["weight"] = pd.to_numeric(edges["weight"], errors="coerce").astype(float)
    if len(odd := edges[~np.isfinite(edges["weight"])]):
        source, target, _ = odd.iloc[0]
        raise InputError(f"The weight of the edge from {source} to {target} is no finite number.")
    return EdgeList(edges, "networkx", tuple(names.values()))


def _weight_attribute(attributes: re.Match[str]) -> str:
    """networkx ends each line with a dictionary, in which no weight means 1."""
    weight = re.search(r"'weight': *(?:np\.\w+\()?([^,})]+)", attributes[0])
    return weight[1] if weight else "1"
