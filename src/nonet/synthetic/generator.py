"""The paper's generator: a network of networks whose labels only all levels together reveal."""

import logging
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from nonet.dataset.dataset import Dataset
from nonet.graph.edges import adjacency_from_edges
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.graph.records import plain_annotations, plain_nodes
from nonet.graph.tasks import POSITIVE, Tasks
from nonet.parallel import map_threads
from nonet.seeds import generator
from nonet.synthetic.models import fill_networks
from nonet.synthetic.recipe import MODELS, Recipe, Size

_TRIES = 10
# Each batch of networks has a random stream of its own, so threads do not change the result.
_EDGES_A_BATCH = 200_000


@dataclass(frozen=True)
class Generated:
    """`tasks` names each class by its models from level 1 up, as in `geo-sf`.

    `groups` gives each top node's region. It reveals the class, so it is no part of `non`.
    """

    non: NetworkOfNetworks
    tasks: Tasks
    groups: np.ndarray

    def dataset(self, name: str = "synthetic") -> Dataset:
        """Return it for `nonet.evaluate` and `nonet.Model`. Random splits follow the `name`."""
        nodes, classes = np.nonzero(self.tasks.labels == POSITIVE)
        parts = {
            "facts": {"name": name, "exclusive": True, "simulated": True, "planted": True},
            "nodes": plain_nodes(self.non.names),
            "network": self.non.top_only(),
            "non": self.non,
            "annotations": plain_annotations(nodes, self.tasks.names[classes]),
            "hierarchy": Hierarchy.flat(self.tasks.names),
        }
        return Dataset(parts)


def generate(recipe: Recipe, *, seed: int = 0, threads: int | None = None) -> Generated:
    """Return a synthetic network of networks. It depends only on `recipe` and `seed`."""
    combinations = list(product(recipe.models, repeat=len(recipe.inner) + 1))
    class_models = np.array([[MODELS.index(model) for model in row] for row in combinations])
    top, groups = _top_level(recipe, class_models[:, -1].repeat(recipe.regions), seed)

    levels, classes = [top], groups // recipe.regions
    inherited = classes
    for level, size in zip(range(len(recipe.inner), 0, -1), recipe.inner, strict=True):
        models = class_models[inherited, level - 1]
        levels.insert(0, _inner_level(size, models, recipe.rewire, (seed, level), threads))
        inherited = inherited[levels[0].parent]

    names = np.char.add("n", np.char.zfill(np.arange(top.nodes).astype(str), len(str(top.nodes))))
    tasks = Tasks.from_classes(classes, np.array(["-".join(row) for row in combinations]))
    return Generated(NetworkOfNetworks(tuple(levels), names), tasks, groups)


def _top_level(recipe: Recipe, models: np.ndarray, seed: int) -> tuple[Level, np.ndarray]:
    size, nodes = recipe.group, recipe.groups * recipe.group.nodes
    rng = generator(seed, "top")
    new_number = rng.permutation(nodes)
    sizes = np.full(len(models), size.nodes), np.full(len(models), size.edges)
    # Rewiring comes first: afterwards a group may have too few edges left to rewire.
    within = _networks(rng, models, *sizes, recipe.rewire)
    for attempt in range(_TRIES):
        edges = _join_groups(generator(seed, "across", attempt), within, recipe)
        adjacency = adjacency_from_edges(new_number[edges], nodes)
        if connected_components(adjacency, directed=False, return_labels=False) == 1:
            break
    else:
        logging.warning("The top network is not connected after %d tries; keeping it.", _TRIES)
    return Level.single(adjacency), np.argsort(new_number) // size.nodes


def _join_groups(rng: np.random.Generator, within: np.ndarray, recipe: Recipe) -> np.ndarray:
    """Move random edges so that they join random nodes of different groups."""
    moved, size, nodes = recipe.across_edges, recipe.group.nodes, recipe.groups * recipe.group.nodes
    # As in the paper, each deletion draws a group and then one of its edges. Giving every group's
    # edges the arrival times of a Poisson process does the same, and skips emptied groups.
    shape = recipe.groups, recipe.group.edges
    deleted_at = rng.permuted(rng.exponential(size=shape).cumsum(axis=1), axis=1)
    kept = within[np.argsort(deleted_at, axis=None)[moved:]]

    # Number the pairs that join different groups, and draw from those numbers.
    partners = nodes - size * (np.arange(nodes) // size + 1)
    first_pair = partners.cumsum() - partners
    drawn = rng.choice(partners.sum(), moved, replace=False)
    source = np.searchsorted(first_pair, drawn, side="right") - 1
    target = nodes - partners[source] + drawn - first_pair[source]
    return np.vstack([kept, np.column_stack([source, target])])


def _inner_level(
    size: Size, models: np.ndarray, rewire: float, stream: tuple[int, int], threads: int | None
) -> Level:
    reach = int(size.nodes * size.spread / 100)
    nodes = size.nodes + generator(*stream, "sizes").integers(-reach, reach + 1, len(models))
    edges = np.minimum(np.round(nodes * size.edges / size.nodes), nodes * (nodes - 1) // 2)
    step = max(1, _EDGES_A_BATCH // (size.nodes + size.edges))

    def batch(first: int) -> sparse.csr_array:
        part = slice(first, first + step)
        rng = generator(*stream, "networks", first)
        pairs = _networks(rng, models[part], nodes[part], edges[part].astype(np.int64), rewire)
        return adjacency_from_edges(pairs, nodes[part].sum())

    blocks = map_threads(batch, range(0, len(models), step), threads)
    return Level(_block_diagonal(blocks), np.arange(len(models), dtype=np.int32).repeat(nodes))


def _networks(
    rng: np.random.Generator,
    models: np.ndarray,
    nodes: np.ndarray,
    edges: np.ndarray,
    rewire: float,
) -> np.ndarray:
    return fill_networks(rng, models, nodes, edges, np.round(edges * rewire / 100).astype(np.int64))


def _block_diagonal(blocks: list[sparse.csr_array]) -> sparse.csr_array:
    """As `sparse.block_diag`, which would go through coordinates at three times the memory."""
    starts = np.cumsum([0, *(block.shape[0] for block in blocks)]).tolist()
    for block, start in zip(blocks, starts, strict=False):
        block.resize(block.shape[0], starts[-1])
        block.indices += start
    return sparse.vstack(blocks, format="csr")
