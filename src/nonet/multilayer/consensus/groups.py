"""Moves of whole groups. A clique cannot move node by node, as each step on the way loses edges."""

import numpy as np

from nonet.multilayer.consensus.state import (
    NOBODY,
    Shared,
    Side,
    degree,
    edges,
    kernel,
    link,
    load_of,
    match_odds,
    support_of,
)

LARGEST_GROUP = 200


@kernel
def _toggle(
    source: Side, target: Side, shared: Shared, node: int, partner: int, sign: int
) -> float:
    """Add a pair, or with a negative `sign` remove it. Return the gain."""
    if node < 0 or partner < 0:
        return 0.0
    layer = source.layer_of[node]
    shared.clock[0] += 20 + degree(source, node) + degree(target, partner)
    gain = match_odds(source, target, shared, layer, shared.matched[layer] - (sign < 0))
    gain += support_of(source, target, shared, node, partner, 0.0)
    gain -= load_of(source, node) + load_of(target, partner)
    shared.matched[layer] += sign
    link(source, target, node, partner if sign > 0 else NOBODY)
    link(source, target, node if sign > 0 else NOBODY, partner)
    return sign * gain


@kernel
def _swap(source: Side, target: Side, shared: Shared, node: int, partner: int) -> float:
    """Give `node` this `partner`, and its former one to the node displaced. Return the gain."""
    former, displaced = source.partner[node], target.partner[partner]
    gain = _toggle(source, target, shared, node, former, NOBODY)
    gain += _toggle(source, target, shared, displaced, partner, NOBODY)
    gain += _toggle(source, target, shared, node, partner, -NOBODY)
    return gain + _toggle(source, target, shared, displaced, former, -NOBODY)


@kernel
def _attract(side: Side, node: int, size: int) -> int:
    """Hold `node`, count it in its neighbours' scores, and return how many nodes have one."""
    side.held[node] = True
    for edge in edges(side, node):
        other = side.neighbours[edge]
        side.touched[size] = other
        size += side.score[other] == 0
        side.score[other] += 1
    return size


@kernel
def _follower(source: Side, shared: Shared, pulled: int, guided: bool) -> int:
    """Return the free node with the largest share of its edges to the moved group."""
    node, tightest = NOBODY, 0.0
    for other in source.touched[:pulled]:
        tie = source.score[other] / degree(source, np.int64(other))
        if tie <= tightest or source.held[other]:
            continue
        if not guided or shared.guide[other] not in (NOBODY, source.partner[other]):
            node, tightest = np.int64(other), tie
    return node


@kernel
def _place_for(source: Side, target: Side, node: int, offered: int) -> int:
    """Return the free target that is tied to the moved group most like `node`."""
    partner, closest = NOBODY, -np.inf
    for other in target.touched[:offered]:
        if not target.held[other] and target.layer_of[other] == source.layer_of[node]:
            ours, theirs = degree(source, node), degree(target, np.int64(other))
            excess = target.score[other] - source.score[node]
            fit = min(excess, -excess / 2) + 2 * min(ours, theirs) / max(ours, theirs)
            fit += 0.3 * (other == source.partner[node])
            if fit > closest:
                partner, closest = np.int64(other), fit
    return partner


@kernel
def _drag(
    source: Side, target: Side, shared: Shared, node: int, partner: int, least: float, guided: bool
) -> None:
    """Swap, and let the nodes tied to `node` follow as far as is best, if that gains the `least`.

    If `guided`, the followers go where the guide has them.
    """
    steps = kept = pulled = offered = np.int64(0)
    gain, best = 0.0, least
    limit = min(LARGEST_GROUP, (30 if guided else 3) + 2 * degree(source, node))
    journal = shared.journal
    while partner >= 0 and not target.held[partner]:
        journal[steps, 0], journal[steps, 1] = node, source.partner[node]
        journal[steps, 2] = target.partner[partner]
        if partner != source.partner[node]:
            gain += _swap(source, target, shared, node, partner)
        steps += 1
        if gain > best:
            best, kept = gain, steps
        pulled, offered = _attract(source, node, pulled), _attract(target, partner, offered)
        shared.clock[0] += 4 * (pulled + offered)
        node = _follower(source, shared, pulled, guided)
        if steps == limit or node < 0 or source.score[node] * limit < degree(source, node):
            break
        partner = shared.guide[node] if guided else _place_for(source, target, node, offered)
    for step in range(steps - 1, -1, -1):
        node, former, displaced = journal[step, 0], journal[step, 1], journal[step, 2]
        partner = source.partner[node]
        source.held[node] = target.held[partner] = False
        if step >= kept:
            link(source, target, displaced, partner)
            link(source, target, node, former)
            shared.matched[source.layer_of[node]] -= former < 0 and displaced < 0
    for other in source.touched[:pulled]:
        source.score[other] = 0
    for other in target.touched[:offered]:
        target.score[other] = 0


@kernel
def move_groups(
    source: Side, target: Side, shared: Shared, pairs: np.ndarray, work: int, guided: bool
) -> None:
    """Try to drag a group after each (source, target) row of `pairs`, until the `work` is done."""
    end = shared.clock[0] + work
    for row in range(len(pairs)):
        node, partner = pairs[row, 0], pairs[row, 1]
        if shared.clock[0] < end and not source.held[node] and source.partner[node] != partner:
            # Adopting ties would make chains agree for nothing.
            _drag(source, target, shared, node, partner, 1e-3 if guided else -1e-3, guided)
