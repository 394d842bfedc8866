"""The moves of `sampling.Chain`: swaps of two nodes' partners, and of whole groups'."""

from typing import Any, NamedTuple

import numpy as np
from numba import njit

from nonet.multilayer.network import UNMATCHED

LARGEST_GROUP = 200

# The kernels allocate nothing, and counting references to their arrays would take most of the time.
_kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
# Typed, as numba compiles a function anew for each plain constant that it is called with.
_NOBODY: Any = np.int64(UNMATCHED)


class Side(NamedTuple):
    """One network with all relations in one adjacency list, and its half of the chain's state."""

    starts: np.ndarray
    neighbours: np.ndarray
    relations: np.ndarray
    layer_of: np.ndarray
    layer_starts: np.ndarray
    by_degree: np.ndarray  # The nodes, by layer and degree.
    rank: np.ndarray  # Each node's place in `by_degree`.
    kind: np.ndarray  # Shared by nodes that cannot be told apart.
    partner: np.ndarray
    cost: np.ndarray  # Of an edge between matched nodes, by relation.
    stray: np.ndarray  # (nodes, relations): of a partner's edge in a relation that the node lacks.
    held: np.ndarray  # Known matches, and the nodes that the current group move has placed.
    pull: np.ndarray  # Edges to the group that is being moved.
    frontier: np.ndarray  # The nodes with any pull.


class Model(NamedTuple):
    reward: np.ndarray  # For a conserved edge, by relation.
    prior_starts: np.ndarray
    prior_targets: np.ndarray
    prior_odds: np.ndarray
    eagerness: np.ndarray  # One number: what any match gains over leaving its nodes unmatched.
    matched: np.ndarray  # By layer.
    marks: np.ndarray  # (source nodes, relations) scratch, valid where equal to the clock.
    clock: np.ndarray  # One number: the work done so far.
    random: np.ndarray  # One number: the state of the random stream.
    journal: np.ndarray  # (node, former partner) for each step of the current group move.
    guide: np.ndarray  # Another chain's matching.


@_kernel
def _uniform(model: Model) -> float:
    """Knuth's 64-bit congruential generator. A call to NumPy's costs as much as a move."""
    model.random[0] = model.random[0] * np.uint64(6364136223846793005) + np.uint64(1)
    return (np.int64(model.random[0] >> np.uint64(11)) + 0.5) / 2.0**53


@_kernel
def _degree(side: Side, node: int) -> int:
    return side.starts[node + 1] - side.starts[node]


@_kernel
def _partner(side: Side, node: int) -> int:
    return side.partner[node] if node >= 0 else _NOBODY


@_kernel
def _link(source: Side, target: Side, node: int, partner: int) -> None:
    if node >= 0:
        source.partner[node] = partner
    if partner >= 0:
        target.partner[partner] = node


@_kernel
def _gain_of(source: Side, target: Side, model: Model, node: int, partner: int) -> float:
    """What matching `node` to `partner` adds to the log likelihood, given all other matches."""
    if node < 0 or partner < 0:
        return 0.0
    model.clock[0] += 8 + _degree(source, node) + _degree(target, partner)
    now, gain = model.clock[0], 0.0
    for edge in range(np.uint64(target.starts[partner]), np.uint64(target.starts[partner + 1])):
        owner = target.partner[target.neighbours[edge]]
        gain -= source.stray[np.uint64(node), target.relations[edge]]
        if owner >= 0:
            model.marks[np.uint64(owner), target.relations[edge]] = now
            gain -= target.cost[target.relations[edge]]
    for edge in range(np.uint64(source.starts[node]), np.uint64(source.starts[node + 1])):
        other, relation = source.neighbours[edge], source.relations[edge]
        reward = model.reward[relation] * np.float64(model.marks[other, relation] == now)
        reward -= target.stray[np.uint64(partner), relation]
        gain += reward - source.cost[relation] * np.float64(source.partner[other] >= 0)
    low, high = model.prior_starts[node], model.prior_starts[node + 1]
    while low < high:
        middle = (low + high) // 2
        if model.prior_targets[middle] == partner:
            return gain + model.prior_odds[middle]
        if model.prior_targets[middle] < partner:
            low = middle + 1
        else:
            high = middle
    return gain


@_kernel
def count_edges(
    source: Side, target: Side, model: Model, counts: np.ndarray, by_node: np.ndarray
) -> None:
    """Count the edge ends among matched nodes, by relation: conserved, in source, in target.

    `by_node` gets the conserved ones of each source node.
    """
    for node in range(len(source.partner)):
        partner = source.partner[node]
        if partner < 0:
            continue
        model.clock[0] += 1
        for edge in range(target.starts[partner], target.starts[partner + 1]):
            owner = target.partner[target.neighbours[edge]]
            if owner >= 0:
                model.marks[owner, target.relations[edge]] = model.clock[0]
                counts[2, target.relations[edge]] += 1
        for edge in range(source.starts[node], source.starts[node + 1]):
            other, relation = source.neighbours[edge], source.relations[edge]
            conserved = model.marks[other, relation] == model.clock[0]
            by_node[node] += conserved
            counts[0, relation] += conserved
            counts[1, relation] += source.partner[other] >= 0


@_kernel
def _swap(source: Side, target: Side, model: Model, node: int, partner: int) -> float:
    """Give `node` this `partner`, and its former one to the node displaced. Return the gain."""
    former, displaced = source.partner[node], target.partner[partner]
    gain = -_gain_of(source, target, model, node, former)
    _link(source, target, node, _NOBODY)
    _link(source, target, _NOBODY, former)
    gain -= _gain_of(source, target, model, displaced, partner)
    _link(source, target, displaced, _NOBODY)
    _link(source, target, _NOBODY, partner)
    gain += _gain_of(source, target, model, node, partner)
    _link(source, target, node, partner)
    gain += _gain_of(source, target, model, displaced, former)
    _link(source, target, displaced, former)
    return gain


@_kernel
def _step(side: Side, model: Model, node: int) -> int:
    """Return a random neighbour, if there is one."""
    if node < 0 or _degree(side, node) == 0:
        return _NOBODY
    edge = side.starts[node] + int(_uniform(model) * _degree(side, node))
    return np.int64(side.neighbours[edge]).item()


@_kernel
def _alike(side: Side, model: Model, node: int) -> int:
    """Return a node of the same layer, most often of about the same degree."""
    if node < 0:
        return _NOBODY
    first, end = side.layer_starts[side.layer_of[node]], side.layer_starts[side.layer_of[node] + 1]
    reach = (2 * _uniform(model) - 1) * (2 + (end - first) * _uniform(model) ** 2)
    place = side.rank[node] + int(reach)
    return side.by_degree[place] if first <= place < end else _NOBODY


@_kernel
def _attract(side: Side, node: int, size: int) -> int:
    """Hold `node`, let it pull on its neighbours, and return the frontier's new size."""
    side.held[node] = True
    for edge in range(side.starts[node], side.starts[node + 1]):
        other = side.neighbours[edge]
        if side.pull[other] == 0:
            side.frontier[size] = other
            size += 1
        side.pull[other] += 1
    return size


@_kernel
def _follower(source: Side, model: Model, pulled: int, guided: bool) -> int:
    """Return the free node with the largest share of its edges to the moved group."""
    node, tightest = _NOBODY, 0.0
    for other in source.frontier[:pulled]:
        tie = source.pull[other] / _degree(source, other)
        if tie <= tightest or source.held[other] or source.partner[other] < 0:
            continue
        if not guided or model.guide[other] not in (_NOBODY, source.partner[other]):
            node, tightest = other, tie
    return node


@_kernel
def _place_for(source: Side, target: Side, node: int, offered: int) -> int:
    """Return the free target that is tied to the moved group most like `node`."""
    partner, closest = _NOBODY, -np.inf
    for other in target.frontier[:offered]:
        if not target.held[other] and target.layer_of[other] == source.layer_of[node]:
            ours, theirs = _degree(source, node), _degree(target, other)
            excess = target.pull[other] - source.pull[node]
            fit = min(excess, -excess / 2) + 2 * min(ours, theirs) / max(ours, theirs)
            fit += 0.3 * (other == source.partner[node])
            if fit > closest:
                partner, closest = other, fit
    return partner


@_kernel
def _drag(source: Side, target: Side, model: Model, node: int, partner: int, guided: bool) -> None:
    """Swap, then let the nodes tied to `node` follow it, as far as is best, if nothing is lost.

    A clique cannot move node by node, as every step on the way loses edges. If `guided`, the
    followers go where the guide has them.
    """
    steps = kept = pulled = offered = np.int64(0)
    gain, best = (
        0.0,
        1e-6 if guided else -1e-6,
    )  # Adopting ties would make chains agree for nothing.
    limit = min(LARGEST_GROUP, (30 if guided else 3) + 2 * _degree(source, node))
    while partner >= 0 and not target.held[partner]:
        model.journal[steps, 0], model.journal[steps, 1] = node, source.partner[node]
        if partner != source.partner[node]:
            gain += _swap(source, target, model, node, partner)
        steps += 1
        if gain > best:
            best, kept = gain, steps
        pulled, offered = _attract(source, node, pulled), _attract(target, partner, offered)
        model.clock[0] += 2 * (pulled + offered)
        node = _follower(source, model, pulled, guided)
        if steps == limit or node < 0 or source.pull[node] * limit < _degree(source, node):
            break
        partner = model.guide[node] if guided else _place_for(source, target, node, offered)
    for step in range(steps - 1, -1, -1):
        node, former = model.journal[step, 0], model.journal[step, 1]
        partner = source.partner[node]
        source.held[node] = target.held[partner] = False
        if step >= kept:
            _link(source, target, target.partner[former], partner)
            _link(source, target, node, former)
    for place in range(pulled):
        source.pull[source.frontier[place]] = 0
    for place in range(offered):
        target.pull[target.frontier[place]] = 0


@_kernel
def adopt(source: Side, target: Side, model: Model, nodes: np.ndarray, work: int) -> None:
    """Take over the guide's matches, in groups around `nodes`, wherever they are better."""
    end = model.clock[0] + work
    for node in nodes:
        former, partner = source.partner[node], model.guide[node]
        if former not in (_NOBODY, partner) and not source.held[node] and model.clock[0] < end:
            _drag(source, target, model, node, partner, np.bool_(True))


@_kernel
def _propose(source: Side, target: Side, model: Model, node: int, searching: bool) -> int:
    """Return a target for `node`. Unless `searching`, the way back is as likely to be proposed."""
    choice = _uniform(model)
    if searching and choice < 0.4:
        return _step(target, model, _partner(source, _step(source, model, node)))
    in_source = _uniform(model) < 0.5
    side, start = (source, node) if in_source else (target, source.partner[node])
    if choice > 0.7:
        other = _alike(side, model, start)
    else:
        other = _step(side, model, start)
        if _uniform(model) < 0.75:
            other = _step(side, model, other)
    return _partner(source, other) if in_source else other


@_kernel
def _join_or_leave(source: Side, target: Side, model: Model, node: int) -> None:
    """Propose to unmatch `node`, or to match it to a random target."""
    layer, former = source.layer_of[node], source.partner[node]
    sources = source.layer_starts[layer + 1] - source.layer_starts[layer]
    targets = target.layer_starts[layer + 1] - target.layer_starts[layer]
    partner = former if former >= 0 else target.layer_starts[layer] + int(_uniform(model) * targets)
    if targets == 0 or (former < 0 and target.partner[partner] >= 0):
        return
    # The prior odds of one more match if all numbers of matches were equally likely, and the
    # correction for proposing one target among many.
    others = model.matched[layer] - (former >= 0)
    odds = (others + 1) * targets / ((sources - others) * (targets - others))
    gain = _gain_of(source, target, model, node, partner) + np.log(odds) + model.eagerness[0]
    if former < 0 and gain > np.log(_uniform(model)):
        _link(source, target, node, partner)
        model.matched[layer] += 1
    elif former >= 0 and -gain > np.log(_uniform(model)):
        _link(source, target, node, _NOBODY)
        _link(source, target, _NOBODY, partner)
        model.matched[layer] -= 1


@_kernel
def run(
    source: Side,
    target: Side,
    model: Model,
    pool: np.ndarray,
    work: int,
    searching: bool,
    drag_share: float,
) -> None:
    """Move nodes drawn from `pool` for about `work` visits to edges, `drag_share` in groups."""
    start, dragged = model.clock[0], 0
    while model.clock[0] < start + work:
        model.clock[0] += 25
        node = pool[int(_uniform(model) * len(pool))]
        if source.held[node]:
            continue
        if _uniform(model) < 0.03:
            _join_or_leave(source, target, model, node)
            continue
        former, partner = source.partner[node], _propose(source, target, model, node, searching)
        if partner < 0 or target.held[partner] or target.layer_of[partner] != source.layer_of[node]:
            continue
        displaced = target.partner[partner]
        joins = former < 0 and displaced < 0
        if partner == former or (joins and not searching):
            continue
        if former >= 0 and displaced >= 0:
            # Swapping lookalikes changes nothing, and nodes of unlike degree seldom swap.
            if (
                source.kind[node] == source.kind[displaced]
                or target.kind[former] == target.kind[partner]
            ):
                continue
            ours, theirs = _degree(source, node) + 2, _degree(source, displaced) + 2
            if _uniform(model) > (min(ours, theirs) / max(ours, theirs)) ** 3 + 0.02:
                continue
        if former >= 0 and dragged < drag_share * (model.clock[0] - start):
            dragged -= model.clock[0]
            _drag(source, target, model, node, partner, np.bool_(False))
            dragged += model.clock[0]
            continue
        gain = _swap(source, target, model, node, partner)
        if gain >= 0 or (gain > -20 and gain > np.log(_uniform(model))):
            model.matched[source.layer_of[node]] += joins
        else:
            _link(source, target, displaced, partner)
            _link(source, target, node, former)
