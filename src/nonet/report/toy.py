"""A synthetic network of networks that is small enough to look at."""

from collections.abc import Sequence

import networkx as nx
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from nonet.graph.edges import edges_of
from nonet.report.drawing import draw_network, unit_layout
from nonet.report.style import GREY, INK, PALETTE, new_figure, styled
from nonet.synthetic.generator import generate
from nonet.synthetic.recipe import Recipe, Size

_GROUP = Size(24, 72)
_SPACING = 2.9


@styled()
def toy_figure(models: Sequence[str], *, seed: int) -> Figure:
    """Draw one group for each pair of `models`, and an inner network of each model."""
    side = len(models)
    sizes = side**2 * _GROUP.nodes, side**2 * _GROUP.edges
    toy = generate(
        Recipe(tuple(models), 1, *sizes, (Size(50, 110),), across=3.5), seed=seed, threads=1
    )
    inner, top = toy.non.levels
    figure = new_figure(8, 5.4)
    grid = figure.add_gridspec(side, 2, width_ratios=[side, 1])
    axes = figure.add_subplot(grid[:, 0], aspect=1, title="Level 2: a group for each class")
    axes.set_axis_off()

    places = np.zeros((top.nodes, 2))
    for group, name in enumerate(toy.tasks.names):
        members = np.flatnonzero(toy.groups == group)
        centre = _SPACING * np.array([group % side, -(group // side)])
        graph = nx.from_scipy_sparse_array(top.adjacency[members][:, members])
        places[members] = centre + unit_layout(graph)
        axes.add_patch(Circle(tuple(centre), 1.12, fill=False, linestyle=":", edgecolor=GREY))
        label = "{} inside, {} between".format(*name.upper().split("-"))
        axes.text(centre[0], centre[1] + 1.25, label, ha="center", size=8, backgroundcolor="white")
    edges = edges_of(top.adjacency)
    across = toy.groups[edges[:, 0]] != toy.groups[edges[:, 1]]
    axes.add_collection(LineCollection(list(places[edges[across]]), colors=INK, linewidths=0.5))
    draw_network(axes, places, edges[~across], np.array([*PALETTE, GREY])[toy.groups], size=32)

    for row, model in enumerate(models):
        members = np.flatnonzero(inner.parent == np.argmax(toy.groups == row * side))
        adjacency = inner.adjacency[members][:, members]
        axes = figure.add_subplot(grid[row, 1], title=f"Level 1: {model.upper()}")
        places = unit_layout(nx.from_scipy_sparse_array(adjacency))
        draw_network(axes, places, edges_of(adjacency), INK, size=9)
    return figure
