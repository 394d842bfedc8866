"""The report's section on a dataset: its size, its sources, and the funnel that led to it."""

from collections.abc import Iterator

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nonet.graph.edges import edges_of
from nonet.graph.non import NetworkOfNetworks
from nonet.report.drawing import draw_network, unit_layout
from nonet.report.html import render
from nonet.report.study import Section, Study
from nonet.report.style import GREY, PALETTE, new_figure, styled
from nonet.report.words import Nouns, shortened

_SHOWN, _OPENED, _BRANCHES = 28, 4, 4
_PIXELS = 600


def sections(study: Study) -> Iterator[Section]:
    for number, (name, data) in enumerate(study.datasets.items()):
        nouns, drawn = Nouns.of(data), {"network": network_figure(data.non, data.nodes["symbol"])}
        dropped = None
        # The accounts of what was left out are those of the first dataset.
        if not number and "tables/funnel.tsv" in study:
            drawn["funnel"] = funnel_figure(study.table("tables/funnel.tsv"))
        if not number and "dropped.tsv" in study:
            reasons = study.table("dropped.tsv").groupby(["stage", "reason"], sort=False)
            dropped = reasons["count"].sum()
        counts = {
            nouns.nodes: len(data.nodes),
            f"{nouns.edge}s": data.network.top.edges,
            "with an inner network": data.with_inner.sum(),
            "with a sequence": (data.nodes["sequence"] != "").sum(),
            f"known {nouns.terms}": data.known.trusted.nnz,
        }
        figures = [
            study.figure(f"data/{name}/{key}", figure, simulated=data.simulated)
            for key, figure in drawn.items()
        ]
        evidence = [part.partition("/")[2] for part in data.parts if part.startswith("evidence/")]
        body = render(
            "data.html", counts=counts, figures=figures, dropped=dropped, evidence=evidence
        )
        yield Section(study.titled("Data", name), [], body)


@styled()
def network_figure(non: NetworkOfNetworks, symbols: pd.Series) -> Figure:
    """Draw a small neighbourhood of the top network, and the networks inside a few of its nodes."""
    sizes = np.diff(non.inner_offsets)
    nodes = _neighbourhood(non, sizes > 0)
    names = [shortened(name, 16) for name in np.where(symbols == "", non.names, symbols)[nodes]]
    opened = np.flatnonzero(sizes[nodes])[:_OPENED]
    adjacency = non.top.adjacency[nodes][:, nodes]
    places = unit_layout(nx.from_scipy_sparse_array(adjacency))
    colours = np.where(sizes[nodes] > 0, GREY, "#CCCCCC")
    colours[opened] = PALETTE[: len(opened)]

    figure = new_figure(9 if len(opened) else 5, 4.8)
    grid = figure.add_gridspec(2, 4 if len(opened) else 2)
    axes = figure.add_subplot(
        grid[:, :2], title=f"Level 2: {len(nodes)} of {non.top.nodes:,} nodes"
    )
    size = np.where(np.isin(np.arange(len(nodes)), opened), 170, 70)
    draw_network(axes, places, edges_of(adjacency), colours, size=size)
    for place, name in zip(places, names, strict=True):
        axes.annotate(name, place, (0, 8), textcoords="offset points", ha="center", size=7)
    for number, at in enumerate(opened):
        axes = figure.add_subplot(grid[number // 2, 2 + number % 2])
        first, last = non.inner_offsets[nodes[at] : nodes[at] + 2]
        _contact_map(axes, edges_of(non.inner.adjacency[first:last, first:last]), last - first)
        axes.set_title(f"Level 1: {names[at]}")
        axes.spines[:].set(visible=True, color=PALETTE[number], linewidth=2)
    return figure


def _neighbourhood(non: NetworkOfNetworks, filled: np.ndarray) -> np.ndarray:
    """Walk outward from a node of moderate degree whose neighbours have inner networks."""
    adjacency = non.top.adjacency
    degree = np.diff(adjacency.indptr)
    merit = filled * (1 + adjacency @ filled.astype(int)) * (degree < _SHOWN / 2)
    nodes = [int(np.lexsort((-np.abs(degree - 8), merit))[-1])]
    for node in nodes:
        partners = adjacency[[node]].indices
        partners = partners[np.argsort(degree[partners], kind="stable")][:_SHOWN].tolist()
        new = [partner for partner in partners if partner not in nodes]
        nodes += new if node == nodes[0] else new[:_BRANCHES]
        if len(nodes) >= _SHOWN:
            break
    return np.array(nodes[:_SHOWN])


def _contact_map(axes: Axes, edges: np.ndarray, nodes: int) -> None:
    side = min(nodes, _PIXELS)
    image = np.zeros((side, side))
    rows, columns = (edges.astype(np.int64) * side // nodes).T
    image[rows, columns] = image[columns, rows] = 1
    extent = (0.5, nodes + 0.5, nodes + 0.5, 0.5)
    axes.imshow(image, cmap="Greys", vmin=0, vmax=0.6, extent=extent)
    axes.set(xticks=[], yticks=[], xlabel=f"{nodes:,} nodes, {len(edges):,} edges")


@styled()
def funnel_figure(funnel: pd.DataFrame) -> Figure:
    """Draw the table `step unit count`. Each unit has its own colour and scale."""
    units, counts = funnel["unit"], funnel["count"]
    shades = [PALETTE[code % len(PALETTE)] for code in pd.factorize(units)[0]]
    largest = counts.groupby(units).transform("max").clip(lower=1)
    figure = new_figure(8.5, 0.3 + 0.22 * len(funnel))
    axes = figure.subplots()
    bars = axes.barh(range(len(funnel)), counts / largest, color=shades)
    labels = [f"{count:,} {unit}" for count, unit in zip(counts, units, strict=True)]
    axes.bar_label(bars, labels, padding=3)
    axes.set_yticks(range(len(funnel)), funnel["step"])
    axes.set(xlim=(0, 1.25), xticks=[], ylim=(len(funnel) - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0)
    return figure
