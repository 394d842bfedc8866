"""What the kernels of a `Chain` work on, and what one pair adds to the log likelihood."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, uint64

from nonet.multilayer.network import UNMATCHED

# The kernels allocate nothing, and counting references to their arrays would take most of the time.
kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
# Typed, as numba compiles a function anew for each plain constant that it is called with.
NOBODY: Any = np.int64(UNMATCHED)


class Side(NamedTuple):
    """One network with all relations in one adjacency list, and its half of the chain's state."""

    starts: np.ndarray  # (nodes, relations + 1): where a node's edges of each relation begin.
    neighbours: np.ndarray
    relations: np.ndarray
    grades: np.ndarray  # Edges of one relation and grade are scored alike.
    layer_of: np.ndarray
    layer_starts: np.ndarray
    kind: np.ndarray  # Shared by nodes that cannot be told apart.
    prior_starts: np.ndarray
    prior_nodes: np.ndarray
    prior_odds: np.ndarray
    reward: np.ndarray  # (relations, own grades, other grades): for a conserved edge.
    cost: np.ndarray  # Of each edge, if both its ends are matched.
    stray: np.ndarray  # (nodes, relations): of a partner's edge in a relation that the node lacks.
    size: np.ndarray  # A degree, on a scale on which partners differ by about 0.7.
    partner: np.ndarray
    held: np.ndarray  # Known matches, and the nodes that the current group move has placed.
    load: np.ndarray  # The cost of a node's edges to matched nodes.
    score: np.ndarray  # Scratch, 0 between moves.
    touched: np.ndarray  # Scratch: the nodes with any score.


class Shared(NamedTuple):
    """The rest of the chain's state. Some arrays hold one number, so that kernels can change it."""

    support: np.ndarray  # By target: `support_of` its current pair.
    eagerness: np.ndarray  # What any match gains over leaving its nodes unmatched.
    matched: np.ndarray  # By layer.
    unrest: np.ndarray  # By source: a running mean of the probability that it moves.
    slots: np.ndarray  # (targets, relations) scratch: an edge that ends there.
    choices: np.ndarray  # Scratch.
    gains: np.ndarray  # Scratch.
    journal: np.ndarray  # Scratch: node, former partner and displaced node, for each step.
    guide: np.ndarray  # Another chain's matching.
    clock: np.ndarray  # The work done so far.
    random: np.ndarray  # The state of the random stream.


@kernel
def uniform(shared: Shared) -> float:
    """Knuth's 64-bit congruential generator. A call to NumPy's costs as much as a move."""
    shared.random[0] = shared.random[0] * np.uint64(6364136223846793005) + np.uint64(1)
    return (np.int64(shared.random[0] >> np.uint64(11)) + 0.5) / 2.0**53


@kernel
def edges(side: Side, node: int) -> range:
    return range(uint64(side.starts[node, 0]), uint64(side.starts[node, -1]))


@kernel
def degree(side: Side, node: int) -> Any:
    return np.int64(side.starts[node, -1]) - np.int64(side.starts[node, 0])


@kernel
def link(source: Side, target: Side, node: int, partner: int) -> None:
    if node >= 0:
        source.partner[node] = partner
    if partner >= 0:
        target.partner[partner] = node


@kernel
def match_odds(source: Side, target: Side, shared: Shared, layer: int, others: int) -> float:
    """The prior log odds of one match beside `others`, if any number of them is as likely."""
    sources = source.layer_starts[layer + 1] - source.layer_starts[layer]
    targets = target.layer_starts[layer + 1] - target.layer_starts[layer]
    free = max(1, (sources - others) * (targets - others))
    return np.log((others + 1) / free) + shared.eagerness[0]


@kernel
def stray_cost(source: Side, target: Side, node: int, partner: int) -> float:
    """The charge for partners whose degrees differ, in all and in the relations that one lacks."""
    cost = (source.size[node] - target.size[partner]) ** 2
    cost = 4 * cost / (4 + cost) + cost / 8  # Heavy tails.
    for relation in range(source.stray.shape[1]):
        ours = source.starts[node, relation + 1] - source.starts[node, relation]
        theirs = target.starts[partner, relation + 1] - target.starts[partner, relation]
        cost += source.stray[node, relation] * theirs + target.stray[partner, relation] * ours
    return cost


@kernel
def _fill_slots(target: Side, shared: Shared, partner: int) -> None:
    for edge in edges(target, partner):
        shared.slots[target.neighbours[edge], target.relations[edge]] = edge


@kernel
def _image(source: Side, target: Side, shared: Shared, edge: int, partner: int) -> int:
    """Return the edge of `partner` that conserves `edge`, if any, once its slots are filled."""
    other = source.partner[source.neighbours[edge]]
    image: Any = np.int64(shared.slots[other, source.relations[edge]])
    found = (
        (other >= 0) & (target.starts[partner, 0] <= image) & (image < target.starts[partner, -1])
    )
    return image if found else NOBODY


@kernel
def support_of(
    source: Side, target: Side, shared: Shared, node: int, partner: int, sign: float
) -> float:
    """Return a pair's rewards and prior odds. Its neighbours' support changes by `sign` rewards."""
    shared.clock[0] += 10 + 2 * (degree(source, node) + degree(target, partner))
    _fill_slots(target, shared, partner)
    support = -stray_cost(source, target, node, partner)
    for edge in edges(source, node):
        image = _image(source, target, shared, edge, partner)
        if image >= 0:
            reward = source.reward[
                source.relations[edge], source.grades[edge], target.grades[image]
            ]
            support += reward
            shared.support[target.neighbours[image]] += sign * reward
    for entry in range(source.prior_starts[node], source.prior_starts[node + 1]):
        if source.prior_nodes[entry] == partner:
            support += source.prior_odds[entry]
    return support


@kernel
def load_of(side: Side, node: int) -> float:
    load = 0.0
    for edge in edges(side, node):
        load += side.cost[edge] * (side.partner[side.neighbours[edge]] >= 0)
    return load


@kernel
def conserved_images(source: Side, target: Side, shared: Shared, images: np.ndarray) -> None:
    """Set the entry of each conserved edge to the target's edge that it is matched with."""
    for node in range(len(source.partner)):
        if source.partner[node] >= 0:
            _fill_slots(target, shared, source.partner[node])
            for edge in edges(source, node):
                images[edge] = _image(source, target, shared, edge, source.partner[node])
