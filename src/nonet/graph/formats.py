"""Edges from the graph formats that have a specification: SIF, GML, GraphML, LEDA and Pajek."""

import io
import json
import re
import shlex
from collections import Counter
from collections.abc import Callable
from typing import Any

import pandas as pd

from nonet.errors import InputError
from nonet.graph.edge_tables import DECIMAL, EDGE_ROLES, EdgeList, edge_table
from nonet.io.atomic import PathLike
from nonet.io.cells import SPACES, Cells
from nonet.io.delimited import Table
from nonet.io.headings import matches

# How the graph formats begin, for a file under another suffix.
STARTS = {
    ".gml": r"Creator \"|graph\s*\[",
    ".graphml": r"(<\?xml.*?>\s*)?<graphml",
    ".gw": r"(#.*\s+)*LEDA\.GRAPH",
    ".net": r"(%.*\s+)*(?i:\*(vertices|network))",
}


def sif_edges(path: PathLike, text: str, separator: str | None = None) -> EdgeList:
    """Lines are `source relation target...`, or a lone node. Any tab makes tabs the separator."""
    text = re.sub(r"(?m)^#.*", "", text).replace(" interacts with ", " pp ")
    cells = Cells.split(text, separator or ("\t" if "\t" in text else SPACES), path)
    heading = cells.head(1)[0] if len(cells) else []
    is_table = all(matches(heading, EDGE_ROLES[end]) for end in ("source", "target"))
    is_table = (is_table and len(heading[0]) > 3) or heading[:2] == ["V1", "V2"]
    if (cells.widths == 3).all():  # Or the two ends come first, and then a weight or a kind.
        second, third = (cells.column(at).isin(cells.column(0).unique()).any() for at in (1, 2))
        is_table |= second and not third
    if cells.widths.max(initial=0) < 3 or (is_table and not separator):
        return edge_table(Table.read(path, EDGE_ROLES, 2, text=text))
    if (cells.widths == 2).any():
        line = cells.lines[cells.widths == 2][0]
        raise InputError(f"{path}, line {line}: a SIF line is `source relation target`.")
    edges = cells.melt(2).rename(columns={"first": "source", "cell": "target"})
    edges["relation"] = cells.column(1).reindex(edges.index)
    if (numbers := edges["target"].str.fullmatch(DECIMAL)).any():
        raise InputError(
            f"{path}, line {numbers.idxmax()}: a number where SIF has a target. "
            "For weights, save a .tsv table headed `source`, `target` and `weight`."
        )
    return EdgeList(edges, "SIF", tuple(cells.select(cells.widths == 1).column(0)))


def _pajek(text: str) -> EdgeList:
    """networkx misreads Pajek's lists of neighbours, and vertices that have no line."""
    names: dict[int, str] = {}
    rows: list[tuple[int, int, float]] = []
    for section in re.split(r"(?m)^\s*\*", re.sub(r"(?m)^%.*|^ *\d+:", "", text))[1:]:
        heading, *lines = filter(str.strip, section.split("\n"))
        kind = heading.split()[0].lower()
        if kind == "vertices" and names:  # A project goes on with partitions and other networks.
            break
        if kind == "vertices":
            names = {n: str(n) for n in range(1, int(heading.split()[1]) + 1)}
            given = (shlex.split(line.replace("'", "\0")) for line in lines)
            names |= _distinct({int(n): x[0].replace("\0", "'") for n, *x in given if x})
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


def _distinct(labels: dict[Any, str]) -> dict[Any, str]:
    """Nodes that share a label stay apart."""
    counts = Counter(labels.values())
    return {node: f"{x} ({node})" if counts[x] > 1 else x for node, x in labels.items()}


def _networkx(parse: Callable[[Any, str], Any]) -> Callable[[str], EdgeList]:
    """Where a format numbers its nodes, an attribute has their names."""

    def read(text: str) -> EdgeList:
        import networkx as nx

        graph, how = parse(nx, text), ""
        names = {node: str(node) for node in graph}
        if all(re.fullmatch(r"n?-?\d+", name) for name in names.values()):
            for label in ("display name", "name", "label"):
                given = {node: str(name) for node, name in graph.nodes(data=label) if name}
                if len(set(given.values()) - set(names.values())) > len(names) / 2:
                    names, how = names | _distinct(given), f", nodes named by `{label}`"
                    break
        rows = [d | {"source": names[u], "target": names[v]} for u, v, d in graph.edges(data=True)]
        edges = pd.DataFrame(rows, columns=None if rows else ["source", "target"])
        for at in matches(list(map(str, edges)), ["weight", "value"])[:1]:
            edges["weight"] = pd.to_numeric(edges.iloc[:, at], "coerce").fillna(1)
        return EdgeList(edges, how, tuple(names.values()))

    return read


def _gml(nx: Any, text: str) -> Any:
    """networkx lacks undeclared repeats of edges, igraph's NaN and `_key`, and takes 1e-5 for 1."""
    text = text.replace("multigraph 1", "")
    text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1", text, count=1)
    text = re.sub(r"(\s-?\d+)([eE][+-]?\d+\s)", r"\1.0\2", text)
    text = re.sub(r"(?<=\s)(NaN|-?Inf)(?=\s)", "NAN", text)
    return nx.parse_gml(re.sub(r"(?<=\s)_+(?=\w+ [\"\d-])", "x_", text), label=None)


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
    ".gml": ("GML", _networkx(_gml)),
    ".graphml": ("GraphML", _networkx(lambda nx, t: nx.parse_graphml(t))),
    ".gexf": ("GEXF", _networkx(lambda nx, t: nx.read_gexf(io.StringIO(t)))),
    ".cyjs": ("Cytoscape JSON", _networkx(_cytoscape)),
    ".adjlist": ("adjacency list", _networkx(lambda nx, t: nx.parse_adjlist(t.splitlines()))),
    **dict.fromkeys([".gw", ".leda", ".lgr"], ("LEDA", _networkx(_leda))),
    **dict.fromkeys([".net", ".paj", ".pajek"], ("Pajek", _pajek)),
}
