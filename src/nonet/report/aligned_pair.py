"""The page of one alignment: its measures, its best conserved modules side by side, its matches."""

from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from nonet.graph.edges import edges_of
from nonet.multilayer.result import Alignment
from nonet.report.html import page, picture, render, table
from nonet.report.style import INK, PALETTE, image, new_figure, styled
from nonet.report.words import shortened

_MODULES, _NODES, _ROWS, _LETTERS = 6, 16, 3000, 14
_SHADES = ScalarMappable(Normalize(0, 1), LinearSegmentedColormap.from_list("", ["w", PALETTE[0]]))
_CONSERVED: dict[str, Any] = {"color": "#8A8A8A", "linewidth": 0.7}
_ALONE: dict[str, Any] = {"color": PALETTE[5], "linewidth": 0.8, "linestyle": "--"}


def pair_page(
    result: Alignment,
    names: tuple[str, str],
    sentences: list[str],
    carried: pd.DataFrame | None = None,
) -> str:
    """`names` are the two networks'. `carried` holds the annotations that the matches carry."""
    heading, modules = result.heading, result.modules.groupby("module")
    pictures = []
    for number, rows in list(modules)[:_MODULES]:
        shown = f", of which {_NODES} are drawn" * (len(rows) > _NODES)
        mean = f"Their mean {heading} is {rows[heading].mean():.2f}."
        words = f"Module {number} has {len(rows)} matches{shown}. {mean}"
        drawn = image(module_figure(result, number, names), "svg")
        pictures.append(picture(drawn, words, suffix="svg", download=f"module-{number}.svg"))
    matches = result.matches.assign(module=result.module_of[result.rows])
    matches["module"] = matches["module"].astype("Int64").replace(0, pd.NA)
    tables = {
        "modules": modules.agg(
            matches=("source", "size"),
            **{f"mean {heading}": (heading, "mean")},
            source=("source", _first_names),
            target=("target", _first_names),
        ).reset_index(),
        "matches": matches.sort_values(heading, ascending=False, kind="stable"),
        "annotations": pd.DataFrame() if carried is None else carried[carried["status"] != "known"],
    }
    formats = dict.fromkeys([heading, f"mean {heading}"], "{:.2f}")
    unused = ["layer"] * (len(result.source.layers) == 1)
    body = render(
        "aligned_pair.html",
        sentences=sentences,
        networks=zip(names, (result.source, result.target), strict=True),
        heading=heading,
        pictures=pictures,
        tables={
            name: table(
                rows[:_ROWS].drop(columns=unused, errors="ignore"),
                search=f"Search the {name}",
                formats=formats,
            )
            for name, rows in tables.items()
            if len(rows)
        },
        cut={name: len(rows) for name, rows in tables.items() if len(rows) > _ROWS},
        most=_ROWS,
    )
    return page(f"{names[0]} and {names[1]}", body, kind="alignment")


@styled()
def module_figure(result: Alignment, module: int, names: tuple[str, str]) -> Figure:
    """A module in both networks, with matched nodes in the same places."""
    nodes = _core(result, np.flatnonzero(result.module_of == module))
    conserved = result.conserved.flat[nodes][:, nodes]
    order = list(nx.dfs_preorder_nodes(nx.from_scipy_sparse_array(conserved)))
    angles = np.pi / 2 - 2 * np.pi * (np.argsort(order) + 0.5) / len(nodes)
    places = np.column_stack([np.cos(angles), np.sin(angles)])
    figure = new_figure(8.6, 3.7)
    sides = zip((result.source, result.target), (nodes, result.match[nodes]), names, strict=True)
    for axes, (network, members, name) in zip(figure.subplots(1, 2), sides, strict=True):
        alone = network.flat[members][:, members].astype(bool) > conserved.astype(bool)
        for edges, look in ((alone, _ALONE), (conserved, _CONSERVED)):
            axes.add_collection(LineCollection(list(places[edges_of(edges)]), **look))
        axes.scatter(*places.T, 90, _SHADES.to_rgba(result.scores[nodes]), edgecolors=INK, zorder=3)
        _label(axes, places, network.names[members])
        axes.set(title=shortened(name, 45), xlim=(-1.75, 1.75), ylim=(-1.25, 1.25), aspect=1)
        axes.set_axis_off()
    figure.colorbar(_SHADES, ax=figure.axes, shrink=0.5, aspect=15, label=result.heading.title())
    figure.legend(
        [Line2D([], [], **look) for look in (_CONSERVED, _ALONE)],
        ["Edge in both networks", "Edge in this network only"],
        loc="lower center",
        ncols=2,
    )
    return figure


def _core(result: Alignment, members: np.ndarray) -> np.ndarray:
    """Grow from the module's best node, by the likeliest matches with the most edges to it."""
    graph, scores = result.conserved.flat[members][:, members], result.scores[members] + 0.1
    chosen = np.zeros(len(members), bool)
    for _ in range(min(_NODES, len(members))):
        pull = scores * (graph @ (scores * (chosen + 1e-3)))
        chosen[np.argmax(np.where(chosen, -1, pull))] = True
    return members[chosen]


def _label(axes: Axes, places: np.ndarray, names: np.ndarray) -> None:
    for (x, y), name in zip(places, names, strict=True):
        short = shortened(name, _LETTERS)
        axes.text(1.1 * x, 1.13 * y, short, ha="left" if x > 0 else "right", va="center", size=8)


def _first_names(names: pd.Series) -> str:
    return ", ".join(names.iloc[:5]) + ", …" * (len(names) > 5)
