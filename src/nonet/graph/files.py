"""Networks from the files that users have: edge tables, matrices and the graph formats."""

import io
import json
import os
import re
import shlex
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.cells import SPACES, Cells
from nonet.io.delimited import Columns, Table
from nonet.io.headings import PLACEHOLDER, Roles, key, matches
from nonet.io.names import refuse_dates
from nonet.io.streams import format_suffix, read_text

_KINDS = (
    "(official|gene)?symbol(interactor|for)?",
    "(preferred|gene|protein|node)?name",
    "node|vertex|gene|protein|interactor|partner|participant|entity|item|feature|orf|residue|res",
    "(node|gene|protein|string)?id|ids?interactor|uniprot(id)?|entrez(gene)?(id|interactor)?",
)


def _end(sides: str, marks: str, *others: str) -> tuple[str, ...]:
    marked = (f"({sides})({kind})|({kind})({sides}|[{marks}])(id|name|symbol)?" for kind in _KINDS)
    return (sides, *marked, *others)


EDGE_ROLES: Roles = {
    "source": _end("source|from|bait|src", "1a", "u|head|tf|regulator(ygene)?|ligand|query|i|row"),
    "target": _end("target|to|prey|dst", "2b", "v|tail|receptor|subject|j|col"),
    "weight": ("weights|edgeweight|w", "combinedscore", "score|importance|similarity|strength|pint",
               "cor|corr|correlation|value|freq|count"),
}  # fmt: skip
TABLE_SUFFIXES = {".tsv", ".csv", ".txt", ".tab", ".edges", ".edgelist", ".el", ".ncol", ".parquet"}
_RELATIONS = {"pp", "pd", "gl", "interacts", "interacts with", "interacts_with", "-", "--", "->"}
_DECIMAL = r"-?\d?[.,]\d+([eE][+-]?\d+)?"
_UNREAD = {".xgmml", ".cx", ".cx2", ".cys", ".dot", ".gv", ".mtx", ".lgl", ".rds", ".rdata"}


@dataclass(frozen=True)
class EdgeList:
    """A file's `source`, `target` and perhaps `weight`, its `nodes`, and `how` it was read.

    `nodes` need only hold those without an edge. Graph formats also give edges' other attributes.
    """

    edges: pd.DataFrame
    how: str
    nodes: tuple[str, ...] = ()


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
    refuse_dates(path, names)
    ends = codes[: 2 * len(edges)].reshape(2, -1).astype(np.int32)
    sizes = edges["weight"].abs().to_numpy(float) if "weight" in edges else np.ones(len(edges))
    kept = np.flatnonzero((ends[0] != ends[1]) & (sizes > 0))
    if not len(kept):
        raise InputError(f"{path}: no edge joins two different nodes ({listed.how}).")
    pairs = ends.min(axis=0).astype(np.int64) * len(names) + ends.max(axis=0)
    order = kept[np.argsort(pairs[kept])]
    firsts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    low, high = np.sort(ends[:, order[firsts]], axis=0)
    largest = np.maximum.reduceat(sizes[order], firsts)
    upper = sparse.csr_array((largest, (low, high)), shape=(len(names), len(names)))
    weights = (upper + upper.T).tocsr()
    account = f"{path}: {len(names):,} nodes, {len(firsts):,} edges ({listed.how})."
    is_weighted = "weight" in edges and np.ptp(largest) > 0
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
    if suffix in GRAPH_FORMATS and (suffix != ".net" or re.search(r"(?im)^\*vertices", text)):
        name, parse = GRAPH_FORMATS[suffix]
        try:
            return replace(listed := parse(text), how=name + listed.how)
        except Exception as error:  # networkx lets out whatever its parsers meet.
            raise InputError(f"{path}: not valid {name} ({error or 'it ends early'}).") from error
    if suffix == ".sif" and not columns:
        return _sif(path, text)
    if re.search(r"\{\s*('|\})", text[:10_000]):
        text = re.sub(r"(?m)\"?\{.*\}\"?$", _weight_attribute, text)
    table = Table.read(path, EDGE_ROLES, 2, columns, text=text, option=option)
    if not columns and not table.headings and table.column(1).isin(_RELATIONS).mean() > 0.5:
        return _sif(path, text, table.separator)
    return _matrix(table) or _cytoscape_edges(table) or edge_table(table)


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


def edge_table(table: Table) -> EdgeList:
    found = table.complete(2) if table.is_chosen else table.found
    if not {"source", "target"} <= found.keys():
        found = _by_position(table)
    elif not table.is_chosen and matches(table.headings, ["experimentalsystem"]):
        # BioGRID's scores are few, and each paper's are on a scale of their own.
        found = {end: found[end] for end in ("source", "target")}
    is_mitab = bool(matches(table.headings, ["ids?interactora"]))
    if is_mitab:  # A row may have one interactor, or say that two do not interact.
        kept = table.column(found["target"]) != "-"
        for at in matches(table.headings, ["negative"]):
            kept &= table.column(at).str.lower() != "true"
        table = replace(table, cells=table.cells.select(kept.to_numpy()))
    edges = pd.DataFrame({end: table.names(found[end]) for end in ("source", "target")})
    for end in ("source", "target"):
        if is_mitab:
            edges[end] = edges[end].str.replace(r'^[^:]*:|\|.*|"', "", regex=True)
        if (floats := edges[end].str.fullmatch(r"\d+\.0")).any():  # As pandas writes ids.
            edges[end] = edges[end].mask(floats, edges[end].str[:-2])
        if not table.is_chosen and edges[end].str.fullmatch(_DECIMAL).mean() > 0.5:
            raise table.doubt(f"{table.title(found[end])} holds numbers, not nodes")
    if "weight" in found:
        edges["weight"] = table.numbers(found["weight"])
        if not (finite := np.isfinite(edges["weight"])).all():
            advice = f"Complete it, or name only the two columns of nodes with `{table.option}`."
            raise table.doubt("no finite weight", line=finite.idxmin(), advice=advice)
    return EdgeList(edges, ", ".join(f"{role} {table.title(at)}" for role, at in found.items()))


def _by_position(table: Table) -> dict[str, int]:
    """Find the two columns of nodes, where the cells leave only one way to read them."""
    free = list(range(table.headings[:1] == [""], table.width))
    if "weight" in table.found:
        free.remove(table.found["weight"])
    widths = table.cells.widths
    if len(free) < 2:
        raise table.doubt("a network needs two columns of nodes")
    if table.separator == SPACES and not table.headings and widths.min() < widths.max():
        odd = np.argmax(widths != np.median(widths))
        raise table.doubt(
            f"{widths[odd]} words, unlike other lines",
            line=table.cells.lines[odd],
            advice="If names hold spaces, separate the columns with tabs or commas.",
        )
    names = [set(table.column(at).unique()) for at in free] if len(free) == 3 else []
    shared = {
        (free[a], free[b]): len(names[a] & names[b]) / len(names[a] | names[b])
        for a, b in combinations(range(len(names)), 2)
    }
    is_number = [table.is_numeric(at) for at in free] if len(free) > 2 else []
    ends = (free[0], free[1])
    if len(free) == 2:
        _refuse_counts(table)
    elif not all(is_number[2:]) or (
        is_number[0] and shared.get(ends) != max([0, *shared.values()])
    ):
        # Only the two columns of nodes have names in common.
        if sum(map(bool, shared.values())) != 1:
            raise table.doubt(f"any of {len(free)} columns may hold the nodes")
        ends = max(shared, key=shared.__getitem__)
    found = {"source": ends[0], "target": ends[1]}
    rest = [at for at in free if at not in ends]
    is_unnamed = all(map(PLACEHOLDER.fullmatch, filter(None, table.headings)))
    if "weight" in table.found:
        return found | {"weight": table.found["weight"]}
    if is_unnamed and len(rest) == 1 and rest[0] > ends[0] and table.is_numeric(rest[0]):
        return found | {"weight": rest[0]}
    return found


def _refuse_counts(table: Table) -> None:
    """ORCA's input starts with the numbers of nodes and of edges."""
    nodes, edges = table.cells.head(1)[0][:2] if table.cells.widths[0] > 1 else ("", "")
    if not table.headings and edges == str(len(table.cells) - 1):
        names = pd.concat([table.column(0).iloc[1:], table.column(1).iloc[1:]])
        if nodes.isdigit() and names.str.isdigit().all() and int(nodes) > names.astype(int).max():
            advice = f"If so, delete it; if it is an edge, give `{table.option} source,target`."
            raise table.doubt("the first row may count the nodes and edges", advice=advice)


def _matrix(table: Table) -> EdgeList | None:
    size = len(table.cells)
    columns = range(table.width - size, table.width)
    if size < 3 or columns.start not in (0, 1) or "target" in table.found:
        return None
    if not all(map(table.is_numeric, columns)):
        return None
    values = np.column_stack([table.numbers(at).fillna(0) for at in columns])
    if not table.headings:
        if size == 3 and not np.array_equal(values, values.T):
            return None
        advice = f"Head it with the nodes' names; if rows are edges, give `{table.option}`."
        raise table.doubt("this looks like an adjacency matrix without names", advice=advice)
    names = table.names(0).to_numpy() if columns.start else np.array(table.headings)
    # R turns the headings HLA-A and 7157 into HLA.A and X7157.
    keys = [[key(name).lstrip("x") for name in side] for side in (names, table.headings[-size:])]
    if sorted(keys[0]) != sorted(keys[1]) or (not columns.start and np.diag(values).std()):
        return None
    order = np.arange(size) if keys[0] == keys[1] else np.array(list(map(keys[0].index, keys[1])))
    row, column = np.nonzero(values)
    edges = {"source": names[row], "target": names[order[column]], "weight": values[row, column]}
    return EdgeList(pd.DataFrame(edges), "an adjacency matrix", tuple(names))


def _cytoscape_edges(table: Table) -> EdgeList | None:
    """Cytoscape's edge table has the ends only in each edge's name, `TP53 (pp) MDM2`."""
    if {"source", "target"} <= table.found.keys():
        return None
    for at in matches(table.headings, ["name", "sharedname"]):
        edges = table.names(at).str.extract(r"^(?P<source>.+?) \([^()]*\) (?P<target>.+)$")
        if edges.notna().all(axis=None):
            if "weight" in table.found:
                edges["weight"] = table.numbers(table.found["weight"]).fillna(1)
            return EdgeList(edges, f"Cytoscape's edge names in {table.title(at)}")
    return None


def _sif(path: PathLike, text: str, separator: str | None = None) -> EdgeList:
    """Lines are `source relation target...`, or a lone node. Any tab makes tabs the separator."""
    text = re.sub(r"(?m)^#.*", "", text).replace(" interacts with ", " pp ")
    cells = Cells.split(text, separator or ("\t" if "\t" in text else SPACES), path)
    heading = cells.head(1)[0] if len(cells) else []
    is_headed = all(matches(heading, EDGE_ROLES[end]) for end in ("source", "target"))
    if cells.widths.max(initial=0) < 3 or (is_headed and len(heading[0]) > 3 and not separator):
        return edge_table(Table.read(path, EDGE_ROLES, 2, text=text))
    if (cells.widths == 2).any():
        line = cells.lines[cells.widths == 2][0]
        raise InputError(f"{path}, line {line}: a SIF line is `source relation target`.")
    edges = cells.melt(2).rename(columns={"first": "source", "cell": "target"})
    edges["relation"] = cells.column(1).reindex(edges.index)
    if (numbers := edges["target"].str.fullmatch(_DECIMAL)).any():
        raise InputError(
            f"{path}, line {numbers.idxmax()}: a number where SIF has a target. "
            "For weights, save a .tsv table headed `source`, `target` and `weight`."
        )
    return EdgeList(edges, "SIF", tuple(cells.select(cells.widths == 1).column(0)))


def _pajek(text: str) -> EdgeList:
    """networkx misreads Pajek's lists of neighbours, and vertices that have no line."""
    names: dict[int, str] = {}
    rows: list[tuple[int, int, float]] = []
    for section in re.split(r"(?m)^\s*\*", re.sub(r"(?m)^%.*", "", text))[1:]:
        heading, *lines = filter(str.strip, section.split("\n"))
        kind = heading.split()[0].lower()
        if kind == "vertices":
            names = {n: str(n) for n in range(1, int(heading.split()[1]) + 1)}
            given = (shlex.split(line.replace("'", "\0")) for line in lines)
            names |= {int(n): rest[0].replace("\0", "'") for n, *rest in given if rest}
        for number, (first, *rest) in enumerate(map(str.split, lines), 1):
            if kind in ("edges", "arcs"):
                has_weight = len(rest) > 1 and not rest[1].isalpha()
                rows.append((int(first), int(rest[0]), float(rest[1]) if has_weight else 1))
            elif kind in ("edgeslist", "arcslist"):
                rows += [(int(first), int(other), 1) for other in rest]
            elif kind == "matrix":
                rows += [(number, n, float(w)) for n, w in enumerate([first, *rest], 1) if float(w)]
    edges = [(names[u], names[v], weight) for u, v, weight in rows]
    return EdgeList(pd.DataFrame(edges, columns=list(EDGE_ROLES)), "", tuple(names.values()))


def _networkx(parse: Callable[[Any, str], Any], *labels: str) -> Callable[[str], EdgeList]:
    """Where a format numbers its nodes, their names are in the first of the attributes `labels`."""

    def read(text: str) -> EdgeList:
        import networkx as nx

        graph, how = parse(nx, text), ""
        names = {node: str(node) for node in graph}
        if all(re.fullmatch(r"n?-?\d+", name) for name in names.values()):
            for label in labels:
                given = {node: str(name) for node, name in graph.nodes(data=label) if name}
                if len(set(given.values())) == len(names):
                    names, how = given, f", nodes named by `{label}`"
                    break
        rows = [d | {"source": names[u], "target": names[v]} for u, v, d in graph.edges(data=True)]
        edges = pd.DataFrame(rows, columns=None if rows else ["source", "target"])
        for at in matches(list(map(str, edges)), ["weight", "value"])[:1]:
            edges["weight"] = edges.iloc[:, at].astype(float).fillna(1)
        return EdgeList(edges, how, tuple(names.values()))

    return read


def _gml(nx: Any, text: str) -> Any:
    # Other programs repeat edges without declaring it.
    text = re.sub(
        r"\bgraph\s*\[", "graph [ multigraph 1", text.replace("multigraph 1", ""), count=1
    )
    return nx.parse_gml(text, label=None)


def _leda(nx: Any, text: str) -> Any:
    # Older files have no line for the direction.
    return nx.parse_leda(re.sub(r"\A(\s*LEDA.*\n.*\n.*\n)(?=\d)", r"\1-2\n", text))


def _cytoscape(nx: Any, text: str) -> Any:
    elements, graph = json.loads(text)["elements"], nx.MultiGraph()
    graph.add_nodes_from((node["data"]["id"], node["data"]) for node in elements["nodes"])
    for edge in (edge["data"] for edge in elements["edges"]):
        graph.add_edges_from([(str(edge["source"]), str(edge["target"]), edge)])
    return graph


GRAPH_FORMATS = {
    ".gml": ("GML", _networkx(_gml, "label", "name")),
    ".graphml": ("GraphML", _networkx(lambda nx, t: nx.parse_graphml(t), "name", "label")),
    ".gexf": ("GEXF", _networkx(lambda nx, t: nx.read_gexf(io.StringIO(t)), "label")),
    ".cyjs": ("Cytoscape JSON", _networkx(_cytoscape, "name")),
    ".adjlist": ("adjacency list", _networkx(lambda nx, t: nx.parse_adjlist(t.splitlines()))),
    **dict.fromkeys([".gw", ".leda", ".lgr"], ("LEDA", _networkx(_leda))),
    **dict.fromkeys([".net", ".paj", ".pajek"], ("Pajek", _pajek)),
}
