"""Small NoNs and problems for the tests of the neural approaches."""

from dataclasses import replace

import networkx as nx
import numpy as np
from scipy import sparse

from nonet.approaches.in_memory import InMemory
from nonet.config.neural import NeuralKeys
from nonet.evaluation.paper import paper_problems
from nonet.graph.non import Level, NetworkOfNetworks

DEEP = [
    "l2_sign",
    "l1_diffpool",
    "l1_diffpool+l2_sign",
    "combined_gdvm",
    "combined_gcm",
    "gcn2",
    "gcn3",
]


def matrix_of(graph):
    if not len(graph):
        return sparse.csr_array((0, 0), dtype=bool)
    return sparse.csr_array(nx.to_numpy_array(graph, sorted(graph), dtype=bool))


def non_of(top, inner):
    adjacency = sparse.csr_array(sparse.block_diag([matrix_of(graph) for graph in inner]))
    parent = np.repeat(np.arange(len(inner), dtype=np.int32), [len(graph) for graph in inner])
    levels = Level(adjacency, parent), Level.single(matrix_of(top))
    return NetworkOfNetworks(levels, np.arange(len(top)).astype(str))


def awkward_non():
    """Inner networks from none to 150 nodes, with lone nodes at both levels."""
    sizes = [0, 1, 2, 150, 33, 32, 0, 7] * 5
    inner = [nx.gnm_random_graph(n, 2 * n * (seed != 7), seed) for seed, n in enumerate(sizes)]
    top = nx.powerlaw_cluster_graph(len(sizes) - 2, 2, 0.5, seed=0)
    top.add_nodes_from(range(len(sizes)))
    return non_of(top, inner)


def in_memory(non, **keys):
    config = NeuralKeys.model_validate(keys).model_dump(mode="json") | {"seed": 0}
    return InMemory({"non": non, "network": non.top_only()}, config)


def problems_of(tasks, splits=1):
    shares = {"term_training_share": 0.5, "class_training_share": 0.5}
    problems = paper_problems(
        tasks, np.arange(len(tasks.labels)), seed=0, dataset="test", splits=splits, **shares
    )
    return [replace(problem, seed=number) for number, problem in enumerate(problems)]
