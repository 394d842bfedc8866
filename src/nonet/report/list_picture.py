"""A network picture of a gene list and its best hits."""

from itertools import cycle
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from nonet.dataset.dataset import Dataset
from nonet.prediction.gene_list import Ranking
from nonet.report.style import GREY, INK, PALETTE, mark_simulated, styled
from nonet.report.words import shortened

MOST_GENES, MOST_HITS = 40, 60
_WIDTH, _FONT, _LONGEST_NAME = 7.0, 7.5, 18
_KINDS: dict[str, dict[str, Any]] = {
    "listed gene": {"facecolor": "#1F4E79", "edgecolor": "#1F4E79"},
    "new hit": {"facecolor": "#FFD98A", "edgecolor": "#B97A00"},
    "new hit, below the cut": {"facecolor": "white", "edgecolor": "#B97A00"},
}
_INTERACTION: dict[str, Any] = {"color": GREY, "linewidth": 0.6}
_OTHER_TIE: dict[str, Any] = {"linewidth": 0.9, "linestyle": (0, (3, 1.5))}
_TIES = (PALETTE[2], PALETTE[3], PALETTE[5], PALETTE[4], PALETTE[0], PALETTE[1], INK)
_SUPPORTERS = 2


@styled()
def draw_list(data: Dataset, ranking: Ranking, hits: int = 20) -> Figure:
    """Draw the interactions among the best genes and hits, and the other ties that support them.

    The figure is as wide as a journal's page, and its coordinates are inches.
    """
    new = ranking.hits.head(min(hits, MOST_HITS))
    listed = ranking.table[ranking.table["known"]]
    supports = listed["symbol"].isin(new["because"].str.split(", ").explode())
    shown = pd.concat([pd.concat([listed[supports], listed[~supports]]).head(MOST_GENES), new])
    graph = _graph(data, shown)
    names = [shortened(symbol, _LONGEST_NAME) for symbol in shown["symbol"]]
    sizes = np.array([(0.076 * len(name) + 0.16, 0.25) for name in names])
    places = _places(graph, sizes)

    low, high = (places - sizes / 2).min(0) - 0.1, (places + sizes / 2).max(0) + 0.1
    width, height = max(high[0] - low[0], _WIDTH), high[1] - low[1] + 0.65
    figure = Figure((width, height))
    axes = figure.add_axes((0, 0, 1, 1))
    left = (low[0] + high[0] - width) / 2
    axes.set(xlim=(left, left + width), ylim=(high[1] - height, high[1]))
    axes.set_axis_off()
    kinds = np.array(list(_KINDS))[np.select([shown["known"], shown["above_cut"]], [0, 1], 2)]
    key: list = [Patch(label=kind, **look) for kind, look in _KINDS.items() if kind in kinds]
    edges = nx.to_pandas_edgelist(graph).reindex(columns=["source", "target", "link"])
    colours = dict(zip(sorted(set(edges["link"]) - {"interacts"}), cycle(_TIES)))
    for link, same in edges.groupby("link"):
        if link == "interacts":  # The more there are, the fainter.
            look, alpha = _INTERACTION, min(max(90 / len(same), 0.22), 0.8)
        else:
            look, alpha = _OTHER_TIE | {"color": colours[link]}, 1
        lines = list(places[same[["source", "target"]]])
        axes.add_collection(LineCollection(lines, alpha=alpha, **look))
        key.append(Line2D([], [], label=str(link), **look))
    for name, (x, y), kind in zip(names, places, kinds, strict=True):
        box = {"boxstyle": "round,pad=0.3,rounding_size=0.7", "linewidth": 0.7, **_KINDS[kind]}
        ink = "white" if kind == "listed gene" else INK
        axes.text(x, y, name, size=_FONT, color=ink, ha="center", va="center_baseline", bbox=box)
    figure.legend(handles=key, loc="lower center", ncols=5 if len(key) == 5 else 4, fontsize=8)
    if data.simulated:
        mark_simulated(figure)
    return figure


def _graph(data: Dataset, shown: pd.DataFrame) -> nx.Graph:
    graph = nx.empty_graph(len(shown))
    among = data.network.top.adjacency[shown.index][:, shown.index]
    graph.add_edges_from(np.transpose(among.nonzero()).tolist(), link="interacts")
    place = {symbol: at for at, symbol in enumerate(shown["symbol"])}
    for at, row in enumerate(shown.itertuples()):
        # A listed gene's other ties are drawn only if it would stand alone without them.
        if not (row.known and graph.degree[at]):
            supporters = [place[name] for name in row.because.split(", ") if name in place]
            for other in supporters[:_SUPPORTERS]:
                if not graph.has_edge(at, other):
                    link = row.link if row.link != "interacts" else f"{row.source} network"
                    graph.add_edge(at, other, link=link)
    return graph


def _places(graph: nx.Graph, sizes: np.ndarray) -> np.ndarray:
    """Place boxes of these `sizes` apart. Nodes without a tie go in rows below the others."""
    places, alone = np.zeros((len(graph), 2)), list(nx.isolates(graph))
    if tied := [node for node in graph if node not in alone]:
        part = graph.subgraph(tied)
        # An edge is shorter the more neighbours its ends share, which sets modules apart.
        for a, b, edge in part.edges(data=True):
            ends = set(part[a]) | {a}, set(part[b]) | {b}
            edge["length"] = 1.6 - len(ends[0] & ends[1]) / len(ends[0] | ends[1])
        steps = nx.floyd_warshall_numpy(part, tied, weight="length")
        steps = np.minimum(steps, steps[np.isfinite(steps)].max() + 0.5) ** 0.8
        distances = {
            a: dict(zip(tied, row, strict=True)) for a, row in zip(tied, steps, strict=True)
        }
        layout = nx.kamada_kawai_layout(part, distances)
        points = np.array([layout[node] for node in tied])
        points = (points - points.mean(0)) @ np.linalg.svd(points - points.mean(0))[2].T
        width = min(_WIDTH - 0.9, 1.1 * len(tied) ** 0.5)
        points *= np.array([width, 0.72 * width]) / np.maximum(
            np.ptp(points, axis=0), np.ptp(points) / 2
        )
        places[tied] = _pushed_apart(points, sizes[tied])
    cell, centre = sizes[:, 0].max() + 0.08, (places[:, 0].min() + places[:, 0].max()) / 2
    across, top = int((_WIDTH - 0.2) // cell), places[:, 1].min() - 0.5
    for row, start in enumerate(range(0, len(alone), across)):
        some = alone[start : start + across]
        places[some, 0] = centre + cell * (np.arange(len(some)) - (len(some) - 1) / 2)
        places[some, 1] = top - 0.28 * row
    return places


def _pushed_apart(points: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    room = (sizes[:, None] + sizes) / 2 + 0.03
    # Nodes that lie on one point need a direction in which to part.
    points = points + np.random.default_rng(0).normal(0, 1e-3, points.shape)
    for _ in range(1000):
        gaps = points[:, None] - points
        closeness = (np.abs(gaps / room) ** 4).sum(2) ** 0.25 + 9 * np.eye(len(points))
        if closeness.min() > 1.15:
            break
        points += (gaps * (np.maximum(1.2 - closeness, 0) / closeness)[..., None]).sum(1) / 3
    return points
