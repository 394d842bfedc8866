"""A network of networks as the objects of other libraries."""

from itertools import pairwise
from typing import TYPE_CHECKING

import networkx as nx
import numpy as np

from nonet.graph.edges import edges_of
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.graph.tasks import POSITIVE, Tasks

if TYPE_CHECKING:
    from torch_geometric.data import HeteroData


def to_networkx(non: NetworkOfNetworks, tasks: Tasks | None = None) -> nx.Graph:
    """Return the top network, with its nodes' names and any `weight` of its edges.

    A node's attribute `network` is the graph inside it, whose nodes are numbered from 0 and may
    hold graphs in turn. With `tasks`, top nodes have `labels`, the names of their positive labels.
    """
    graphs: list[nx.Graph] = []
    for level, networks in zip(non.levels, [*(up.nodes for up in non.levels[1:]), 1], strict=True):
        graphs = _graphs(level, networks, graphs)
    if tasks is not None:
        labels = {
            node: tasks.names[row == POSITIVE].tolist() for node, row in enumerate(tasks.labels)
        }
        nx.set_node_attributes(graphs[0], labels, "labels")
    if non.top.weights is not None:
        pairs = zip(*(ends.tolist() for ends in non.top.adjacency.nonzero()), strict=True)
        weights = dict(zip(pairs, non.top.weights.tolist(), strict=True))
        nx.set_edge_attributes(graphs[0], weights, "weight")
    return nx.relabel_nodes(graphs[0], dict(enumerate(non.names.tolist())))


def _graphs(level: Level, networks: int, inside: list[nx.Graph]) -> list[nx.Graph]:
    columns = {name: values.tolist() for name, values in level.attributes.items()}
    if inside:
        columns["network"] = inside
    offsets, edges = level.offsets(networks), edges_of(level.adjacency)
    own_edges = np.split(edges, np.searchsorted(edges[:, 0], offsets[1:-1]))
    graphs = []
    for (first, last), pairs in zip(pairwise(offsets.tolist()), own_edges, strict=True):
        graph = nx.Graph()
        graph.add_nodes_from(
            (node - first, {name: values[node] for name, values in columns.items()})
            for node in range(first, last)
        )
        graph.add_edges_from((pairs - first).tolist())
        graphs.append(graph)
    return graphs


def to_torch_geometric(non: NetworkOfNetworks, tasks: Tasks | None = None) -> "HeteroData":
    """Return one graph with the node types `level1`, `level2`, and so on.

    Edge types are `(level, "to", level)`, in both directions, and `(level, "in", level above)`.
    With `tasks`, the top level has `y`: class numbers, or else the label matrix; -1 is unknown.
    """
    import torch
    from torch_geometric.data import HeteroData

    data = HeteroData()
    for number, level in enumerate(non.levels, 1):
        name = f"level{number}"
        data[name].num_nodes = level.nodes
        for attribute, values in level.attributes.items():
            data[name][attribute] = torch.tensor(values)
        edges = np.array(level.adjacency.nonzero(), np.int64)
        data[name, "to", name].edge_index = torch.from_numpy(edges)
        if level.weights is not None:
            data[name, "to", name].edge_weight = torch.tensor(level.weights)
        if level is not non.top:
            members = np.array([np.arange(level.nodes), level.parent], np.int64)
            data[name, "in", f"level{number + 1}"].edge_index = torch.from_numpy(members)
    data[name].names = non.names.tolist()
    if tasks is not None:
        positive = tasks.labels == POSITIVE
        classes = np.where(positive.any(axis=1), positive.argmax(axis=1), -1)
        data[name].y = torch.tensor(classes if tasks.exclusive else tasks.labels, dtype=torch.long)
    return data
