"""Draw network-of-networks.png, beside this script, from the example's simulated organism."""

from pathlib import Path

import networkx as nx
import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle
from scipy.spatial import KDTree

from nonet.example.folds import ATOMS
from nonet.example.organism import FUNCTIONS, simulate_organism
from nonet.report.style import GREY, INK, PALETTE, new_figure, styled, write_figure

# Each protein's place and fold. Those without one are random coils.
PLACES = np.array([[0, 0], [-2.9, 1.1], [2.9, 1.1], [-2.7, -1.3], [2.7, -1.3], [-5.5, 0], [5.5, 0]])
FOLDS = ["sheet", "helix bundle", "solenoid", None, None, "sheet", "helix bundle"]
CUTOFF = 6


def neighbourhood(organism):
    """Return proteins of several folds that interact as PLACES suggests, and their edges."""
    graph = nx.Graph(organism.edges.tolist())
    pattern = nx.Graph([(0, 1), (0, 2), (0, 3), (0, 4), (1, 3), (1, 5), (2, 6), (4, 6)])
    for function, members in zip(FUNCTIONS, organism.members, strict=True):
        having = members[::2] if function.wiring else members
        nx.set_node_attributes(graph, dict.fromkeys(having.tolist(), function.fold), "fold")
    nx.set_node_attributes(pattern, dict(enumerate(FOLDS)), "fold")
    matcher = nx.isomorphism.GraphMatcher(graph, pattern, lambda a, b: a.get("fold") == b["fold"])
    found = next(matcher.subgraph_isomorphisms_iter())
    return sorted(found, key=found.get), np.array(pattern.edges)


def flattened(atoms):
    """Return the residues' places, seen from their widest side, and the pairs in contact."""
    centred = atoms[:, ATOMS.index("CA")] - atoms.mean((0, 1))
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    places = centred @ (axes[:2] + 0.3 * axes[2]).T
    pairs = KDTree(atoms.reshape(-1, 3)).query_pairs(CUTOFF, output_type="ndarray") // len(ATOMS)
    return 0.88 * places / np.hypot(*places.T).max(), np.unique(pairs, axis=0)


@styled()
def figure():
    organism = simulate_organism(0)
    proteins, edges = neighbourhood(organism)
    drawn = new_figure(11, 4.7)
    axes = drawn.add_subplot(aspect=1, xlim=(-6.7, 6.7), ylim=(-2.9, 2.7))
    axes.set_axis_off()
    axes.add_collection(LineCollection(PLACES[edges], colors="#9AA5AE", linewidths=4, zorder=0))
    for protein, centre, fold in zip(proteins, PLACES, FOLDS, strict=True):
        colour = PALETTE[FOLDS.index(fold)]
        places, contacts = flattened(organism.atoms[protein])
        places += centre
        axes.add_patch(Circle(centre, 1, facecolor="#F7FAFC", edgecolor=colour, linewidth=2))
        axes.add_collection(LineCollection(places[contacts], colors=colour, lw=0.5, alpha=0.6))
        axes.scatter(*places.T, s=13, color=colour, edgecolors="white", linewidths=0.3, zorder=3)
    look = {"size": 12, "ha": "center", "arrowprops": {"arrowstyle": "-|>", "color": INK}}
    axes.annotate("Level 2: proteins that interact", (1.45, 0.6), (0, 2.3), **look)
    axes.annotate(
        "Level 1: residues in contact,\ninside each protein", (0, -0.6), (0, -2.6), **look
    )
    axes.text(6.7, -2.9, "simulated data", ha="right", color=GREY)
    return drawn


write_figure(figure(), Path(__file__).with_name("network-of-networks.png"))
