"""Multilayer networks from files and from networkx."""

import ast
import logging
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from nonet.errors import InputError
from nonet.graph.edge_tables import EDGE_ROLES, EdgeList, cytoscape_edges, edge_table
from nonet.graph.files import read_edge_list
from nonet.graph.formats import GRAPH_FORMATS
from nonet.io.atomic import PathLike
from nonet.io.delimited import Columns, Table, read_table
from nonet.io.names import refuse_damaged
from nonet.io.streams import format_suffix, read_text
from nonet.multilayer.network import SHARED, MultilayerNetwork
from nonet.multilayer.reading.layout import MAX_LAYERS, build_network, has_separate_layers

_LOG = logging.getLogger(__name__)
_LAYER = ("layer(id|name|label)|l", "(edge)?type|relation|interaction")
_ROLES = {**EDGE_ROLES, "layer": _LAYER}
_ATTRIBUTES = re.compile(r"""[ \t,;|]+"?(\{(?: *['"].*)?\})"?[ \t]*$""", re.MULTILINE)


def read_network(
    path: PathLike,
    *,
    columns: Columns = None,
    layout: str = "auto",
    interlayer: Sequence[str] = (),
    node_layers: PathLike | None = None,
) -> MultilayerNetwork:
    """Read a table of edges, with or without layers and weights, or a graph format such as SIF.

    `layout` is `multiplex`, `separate`, `single` or `auto`. `interlayer` lists the labels of edges
    between layers, as `3`, or as `3=1,2` if their first ends are in layer 1 and their second in
    layer 2. `node_layers` is a table `node layer`.
    """
    has_layers = bool(layout in ("multiplex", "separate") or interlayer or node_layers)
    listed = _edge_list(path, columns, has_layers)
    members = None
    if node_layers is not None:
        members = read_table(node_layers, {"node": ("name|id|gene",), "layer": _LAYER}, 2)
    place = f"{path}, {'edge' if format_suffix(path) in GRAPH_FORMATS else 'line'}"
    network = build_network(listed.edges, place, layout, interlayer, members, listed.nodes)
    refuse_damaged(path, network.names)
    _LOG.info("%s: %s (%s).", path, network, listed.how)
    return network


def from_networkx(
    graph: Any, *, layout: str = "auto", interlayer: Sequence[str] = ()
) -> MultilayerNetwork:
    """Convert a graph whose edges or nodes have the attribute `layer`, or a dict of layers."""
    graphs = graph if isinstance(graph, Mapping) else {None: graph}
    if not all(hasattr(part, "adj") for part in graphs.values()):
        raise InputError(
            "A network is a path, a networkx graph or a dict of graphs, "
            f"not this {type(graph).__name__}."
        )
    nodes = {node for part in graphs.values() for node in part}
    if len(set(map(str, nodes))) < len(nodes):
        raise InputError("The graph has different nodes that are written alike, such as 1 and '1'.")
    rows = [
        (str(u), str(v), *_layer_and_weight(data if name is None else {**data, "layer": name}))
        for name, part in graphs.items()
        for u, v, data in part.edges(data=True)
    ]
    edges, members = pd.DataFrame(rows, columns=["source", "target", "layer", "weight"]), None
    given = graph.nodes(data="layer") if None in graphs and layout in ("auto", "separate") else ()
    if layers := {str(node): str(layer) for node, layer in given if layer is not None}:
        members = pd.DataFrame(layers.items(), columns=["node", "layer"])
        if len(layers) == len(nodes):
            first, second = (edges[end].map(layers) for end in ("source", "target"))
            edges["layer"] = first.where(first == second, "interlayer")
            interlayer = ["interlayer"] if (first != second).any() else []
    return build_network(edges, "The graph, edge", layout, interlayer, members, map(str, nodes))


def as_network(network: Any) -> MultilayerNetwork:
    if isinstance(network, MultilayerNetwork):
        return network
    return (
        read_network(network) if isinstance(network, str | os.PathLike) else from_networkx(network)
    )


def _layer_and_weight(attributes: Mapping[str, Any]) -> tuple[str, Any]:
    unnamed = "interlayer" if "interlayer" in attributes else attributes.get("intralayer", SHARED)
    return str(attributes.get("layer", unnamed)), attributes.get("weight", 1)


def _edge_list(path: PathLike, columns: Columns, has_layers: bool) -> EdgeList:
    text, suffix = read_text(path), format_suffix(path)
    if suffix not in GRAPH_FORMATS and suffix != ".sif" and not text.lstrip().startswith("<"):
        if _ATTRIBUTES.search(text[:10_000]):
            return _with_attributes(path, text)
        table = Table.read(path, _ROLES, 2, columns, text=text)
        if not table.is_chosen and "layer" not in table.found:
            table = replace(table, found=table.found | _unheaded_layer(table, has_layers))
        if table.is_chosen or "layer" in table.found:
            return _with_layers(table)
    listed = read_edge_list(path, columns, text=text)
    edges = listed.edges
    layers = edges.get("layer", edges.get("relation", pd.Series(SHARED, edges.index)))
    return replace(listed, edges=edges.assign(layer=layers.fillna(SHARED).astype(str)))


def _with_layers(table: Table) -> EdgeList:
    listed = cytoscape_edges(table) or edge_table(replace(table, found=table.complete(2)))
    at = table.found.get("layer")
    # Spreadsheets and pandas write layer 1 as 1.0.
    layers = SHARED if at is None else table.names(at).replace(r"^(\d+)[.,]0+$", r"\1", regex=True)
    return replace(listed, edges=listed.edges.assign(layer=layers))


def _with_attributes(path: PathLike, text: str) -> EdgeList:
    """networkx ends each line with a dictionary. It is parsed, never run."""
    listed = edge_table(Table.read(path, EDGE_ROLES, 2, text=_ATTRIBUTES.sub("", text)))
    lines, rows = text.split("\n"), []
    for line in listed.edges.index:
        found = _ATTRIBUTES.search(lines[line - 1])
        plain = re.sub(r"\bnp\.\w+(?=\()", "", found[1].replace('""', '"')) if found else "{}"
        try:
            rows.append(_layer_and_weight(dict(ast.literal_eval(plain))))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
            raise InputError(
                f"{path}, line {line}: attributes must be plain values, as in {{'layer': 1}}."
            ) from error
    edges = listed.edges.copy()
    edges["layer"], edges["weight"] = zip(*rows, strict=True)
    return EdgeList(edges, "networkx's edge list")


def _unheaded_layer(table: Table, has_layers: bool) -> dict[str, int]:
    """The columns of `u v layer` and `layer u v weight`, where the cells allow nothing else."""
    if table.width not in (3, 4) or "weight" in table.found or table.headings[:1] == [""]:
        return {}
    if table.width == 3 and table.is_row_numbers(0) and not table.is_numeric(1):
        return {}
    cells = [set(table.column(at).unique()) for at in range(table.width)]
    shared = [len(cells[at] & cells[at + 1]) / len(cells[at] | cells[at + 1]) for at in (0, 1)]
    advice = (
        "Head the columns `source`, `target`, `layer` and `weight`, or give their roles in order, "
        "as in `--columns source,target,layer` or `--columns source,target,weight`."
    )
    if table.width == 4 and not table.headings:
        is_first = len(cells[0]) <= min(MAX_LAYERS, len(cells[1]), len(cells[2]))
        if is_first and shared[1] > shared[0] and table.is_numeric(3):
            return {"layer": 0, "source": 1, "target": 2, "weight": 3}
        raise table.doubt("4 columns without headings", advice=advice)
    if table.width == 4 or (
        len(cells[1]) < len(cells[2]) and cells[0] & cells[2] and not shared[0]
    ):
        return {}  # The layer has no heading here, or this is SIF.
    if shared[1] > shared[0]:
        raise table.doubt("any column may hold the layer", advice=advice)
    is_number = table.is_numeric(2)
    if not 1 < len(cells[2]) <= MAX_LAYERS or (is_number and (table.numbers(2) % 1).any()):
        return {}
    rows = pd.DataFrame({name: table.column(at) for at, name in enumerate(("source", "target"))})
    rows["layer"] = table.column(2)
    # A pair has one weight, but may be in several layers.
    is_repeated = rows.duplicated(["source", "target"]).sum() > 2 and not rows.duplicated().any()
    is_label = not is_number and not table.headings
    if is_label or has_layers or is_repeated or has_separate_layers(rows):
        return {"source": 0, "target": 1, "layer": 2}
    raise table.doubt(f"{table.title(2)} may hold layers or weights", advice=advice)
