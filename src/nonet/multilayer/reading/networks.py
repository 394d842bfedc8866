"""Multilayer networks from edge lists and from networkx."""

import ast
import logging
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.names import warn_of_dates
from nonet.io.streams import read_text
from nonet.io.user_tables import EDGE_COLUMNS, parse_table, read_table
from nonet.multilayer.network import SHARED, MultilayerNetwork
from nonet.multilayer.reading.layout import MAX_LAYERS, build_network

MAX_EDGES = 5_000_000
_LAYER_HEADINGS = ("l", "layer_id", "layer_name", "type", "edge_type", "relation", "interaction")
_COLUMNS = EDGE_COLUMNS | {"layer": _LAYER_HEADINGS, "weight": ("w", "score"), "fifth": ()}
_ATTRIBUTES = re.compile(r"""(?<=[\s,;|"])\{(?:\s*['"][^{}\n]*)?\}""")


def read_network(
    path: PathLike,
    *,
    columns: Sequence[str] | None = None,
    layout: str = "auto",
    interlayer: Sequence[str] = (),
    node_layers: PathLike | None = None,
) -> MultilayerNetwork:
    """Read `u v`, `u v layer`, `u v {'layer': 1}` or `layer u v weight` lines, or a headed table.

    `columns` names the columns of a file without headings. `layout` is `multiplex`, `separate` or
    `auto`. `interlayer` lists the labels of edges between layers, as `3`, or as `3=1,2` if their
    first ends are in layer 1 and their second in layer 2. `node_layers` is a table `node layer`.
    """
    text = read_text(path)
    if text.count("\n") > 2 * MAX_EDGES:  # Each edge may be listed in both directions.
        raise InputError(f"{path}: more than {2 * MAX_EDGES:,} lines, the limit for a network.")
    text, labels = _without_attributes(text, path)
    table = parse_table(text, path, _COLUMNS, required=2)
    if not table.attrs["headed"]:
        table = _name_columns(table, columns or _usual_columns(table, path, bool(labels)), path)
    elif "layer" not in table and table.attrs["width"] > len(table.columns):
        logging.warning("%s: no column is headed `layer`, so all edges are in one layer.", path)
    if "layer" not in table:
        table["layer"] = SHARED
    # Spreadsheets and pandas write layer 1 as 1.0.
    table["layer"] = table["layer"].map(
        {
            cell: labels.get(cell, re.sub(r"^(\d+)[.,]0+$", r"\1", cell))
            for cell in table["layer"].unique()
        }
    )
    members = None
    if node_layers is not None:
        headings = {"node": ("name", "id", "gene"), "layer": _LAYER_HEADINGS}
        members = read_table(node_layers, headings, required=2)
    network = build_network(table, f"{path}, line", layout, interlayer, members)
    warn_of_dates(path, network.names)
    return network


def from_networkx(
    graph: Any, *, layout: str = "auto", interlayer: Sequence[str] = ()
) -> MultilayerNetwork:
    """Convert a graph whose edges or nodes have the attribute `layer`, or a dict of layers."""
    members = None
    if isinstance(graph, Mapping):
        edges = [(u, v, label) for label, layer in graph.items() for u, v in layer.edges()]
        nodes = {node for layer in graph.values() for node in layer}
    else:
        edges = [(u, v, _label(data)) for u, v, data in graph.edges(data=True)]
        nodes = set(graph)
        layers = {
            node: str(layer) for node, layer in graph.nodes(data="layer") if layer is not None
        }
        if layers and layout != "multiplex":
            members = pd.DataFrame(
                [(str(n), at) for n, at in layers.items()], columns=["node", "layer"]
            )
        if members is not None and len(layers) == len(nodes):
            edges = [(u, v, layers[u] if layers[u] == layers[v] else "\0") for u, v, _ in edges]
            interlayer = ["\0"] if any(label == "\0" for *_, label in edges) else []
    if len(set(map(str, nodes))) < len(nodes):
        raise InputError("The graph has different nodes that are written alike, such as 1 and '1'.")
    table = pd.DataFrame(
        [tuple(map(str, edge)) for edge in edges], columns=["source", "target", "layer"]
    )
    return build_network(table, "The graph, edge", layout, interlayer, members, map(str, nodes))


def as_network(network: Any) -> MultilayerNetwork:
    if isinstance(network, MultilayerNetwork):
        return network
    return (
        read_network(network) if isinstance(network, str | os.PathLike) else from_networkx(network)
    )


def _label(attributes: Mapping[str, Any]) -> str:
    if "interlayer" in attributes and "layer" not in attributes:
        return "interlayer"
    return str(attributes.get("layer", attributes.get("intralayer", SHARED)))


def _without_attributes(text: str, path: PathLike) -> tuple[str, dict[str, str]]:
    """Replace each of networkx's attribute lists by a word. Also return each word's layer."""
    words: dict[str, str] = {}
    labels: dict[str, str] = {}

    def word(found: re.Match[str]) -> str:
        if found[0] not in words:
            try:
                label = _label(dict(ast.literal_eval(found[0].replace('""', '"'))))
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError) as error:
                line = text.count("\n", 0, found.start()) + 1
                raise InputError(
                    f"{path}, line {line}: attributes must be plain values, as in {{'layer': 1}}."
                ) from error
            words[found[0]] = labels.setdefault(label, f"-{len(labels) + 1}")
        return words[found[0]]

    plain = _ATTRIBUTES.sub(word, text) if "{" in text else text
    return plain, {word: label for label, word in labels.items()}


def _usual_columns(table: pd.DataFrame, path: PathLike, has_attributes: bool) -> list[str]:
    """Tell the columns by their number, and refuse if the layers look more like nodes."""
    width = len(table.columns)
    if width == 2 or has_attributes:
        return ["source", "target", "layer"][:width]
    names = ["source", "target", "layer"] if width == 3 else ["layer", "source", "target", "weight"]
    cells = [pd.Series(table.iloc[:, at].unique()) for at in range(3)]
    if width == 3 and cells[2].str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*(e-?\d+)?").any():
        logging.warning("%s: the third column holds weights, which are not used.", path)
        return ["source", "target", "weight"]
    layers = len(cells[names.index("layer")])
    if width > 4 or layers > MAX_LAYERS or (layers > 5 and layers > 2 * min(map(len, cells))):
        raise InputError(
            f"{path}: cannot tell which column holds the layer (there may be up to {MAX_LAYERS} "
            "layers). Add headings, or name the columns in order, as in --columns "
            "source,target,weight or --columns layer,source,target."
        )
    return names


def _name_columns(table: pd.DataFrame, names: Sequence[str], path: PathLike) -> pd.DataFrame:
    used = {name: at for at, name in enumerate(names) if name in ("source", "target", "layer")}
    if not {"source", "target"} <= set(used) or max(used.values()) >= len(table.columns):
        raise InputError(
            f"{path}: --columns must name `source` and `target`, and perhaps `layer`, among the "
            f"first {len(table.columns)} columns."
        )
    return pd.DataFrame({name: table.iloc[:, at] for name, at in used.items()})
