"""Moves of one node: it draws a partner from all that its matched neighbours or the prior offer.

One walk of two steps in each network scores every candidate, which costs about as much as a
handful of blind proposals.
"""

from typing import Any

import numpy as np
from numba import uint64

from nonet.multilayer.consensus.state import (
    NOBODY,
    Shared,
    Side,
    edges,
    kernel,
    link,
    load_of,
    match_odds,
    stray_cost,
    support_of,
    uniform,
)

# Choices that lose more than this are never drawn.
_HOPELESS = 12.0


@kernel
def _add(side: Side, node: int, score: float, count: int) -> int:
    """Raise a node's score, and return how many nodes have one."""
    side.touched[uint64(count)] = node
    count += side.score[uint64(node)] == 0
    side.score[uint64(node)] += score
    return count


@kernel
def _scan(own: Side, other: Side, shared: Shared, node: int, ours: int, theirs: int) -> tuple:
    """Score the partners that `node` could have. `ours` and `theirs` count the scored nodes."""
    former = own.partner[node]
    for edge in edges(own, node):
        neighbour, relation = np.int64(own.neighbours[edge]), own.relations[edge]
        across = own.partner[neighbour]
        # The loads count an edge to the node that is about to leave.
        if across < 0:
            if former >= 0:
                ours = _add(own, neighbour, np.float64(own.cost[edge]), ours)
            continue
        if former < 0:
            theirs = _add(other, across, np.float64(own.cost[edge]), theirs)
        rewards, before = own.reward[relation, own.grades[edge]], other.score[former]
        first, last = other.starts[across, relation], other.starts[across, relation + 1]
        shared.clock[0] += 4 + np.int64(last - first)
        for step in range(uint64(first), uint64(last)):
            reward = np.float64(rewards[other.grades[step]])
            theirs = _add(other, np.int64(other.neighbours[step]), reward, theirs)
        if former >= 0 and other.score[former] > before:
            # Two neighbours that swap their partners keep the edge between them.
            theirs = _add(other, across, other.score[former] - before, theirs)
    for entry in range(own.prior_starts[node], own.prior_starts[node + 1]):
        theirs = _add(other, own.prior_nodes[entry], own.prior_odds[entry], theirs)
    return ours, theirs


@kernel
def _offer(
    source: Side,
    target: Side,
    shared: Shared,
    node: int,
    rival: int,
    partner: int,
    gain: float,
    count: int,
) -> int:
    """List the move in which `node` takes `partner` and `rival` its former one, if allowed."""
    former = source.partner[node]
    if partner >= 0:
        if target.held[partner] or target.layer_of[partner] != source.layer_of[node]:
            return count
        gain -= stray_cost(source, target, node, partner)
    if rival >= 0 and former >= 0:
        if rival == node or source.layer_of[rival] != source.layer_of[node]:
            return count
        gain -= stray_cost(source, target, rival, former)
    # Exchanging lookalikes changes nothing.
    if rival >= 0 and source.kind[rival] == source.kind[node]:
        return count
    if partner >= 0 and former >= 0 and target.kind[partner] == target.kind[former]:
        return count
    shared.choices[count, 0], shared.choices[count, 1], shared.gains[count] = rival, partner, gain
    return count + 1


@kernel
def _list_choices(source: Side, target: Side, shared: Shared, node: int) -> int:
    """Fill in the moves of `node` and their gains, and return their number."""
    former, layer = source.partner[node], source.layer_of[node]
    count: Any = np.int64(0)
    ours, theirs = _scan(source, target, shared, node, count, count)
    odds = match_odds(source, target, shared, layer, shared.matched[layer] - (former >= 0))
    support, vacating = 0.0, odds - source.load[node]
    if former >= 0:
        theirs, ours = _scan(target, source, shared, former, theirs, ours)
        support = shared.support[former]
        vacating = target.load[former] - support
        gain = vacating + source.load[node] - odds
        count = _offer(source, target, shared, node, NOBODY, NOBODY, gain, count)
    shared.clock[0] += 30 + 3 * (ours + theirs)
    for partner in target.touched[:theirs]:
        gain, rival = target.score[partner], target.partner[partner]
        target.score[partner] = 0
        if rival < 0:
            gain += vacating - target.load[partner]
        elif former < 0:
            gain += source.load[rival] - source.load[node] - shared.support[partner]
        else:
            gain += source.score[rival] - shared.support[partner] - support
            source.score[rival] = 0
        if gain > -_HOPELESS:
            count = _offer(source, target, shared, node, rival, np.int64(partner), gain, count)
    for rival in source.touched[:ours]:
        score, partner = source.score[rival], source.partner[rival]
        source.score[rival] = 0
        gain = score - support
        gain -= shared.support[partner] if partner >= 0 else source.load[rival] - source.load[node]
        if gain > -_HOPELESS and score > 0:
            count = _offer(source, target, shared, node, np.int64(rival), partner, gain, count)
    shared.clock[0] += 12 * count
    return count


@kernel
def _weigh(shared: Shared, count: int) -> tuple[float, float]:
    """Turn the gains into odds against the best. Return its gain, and their sum with staying's."""
    best = 0.0
    for gain in shared.gains[:count]:
        best = max(best, gain)
    total = np.exp(-best)
    for choice in range(count):
        gain = shared.gains[choice] - best
        shared.gains[choice] = np.exp(gain) if gain > -_HOPELESS else 0.0
        total += shared.gains[choice]
    return best, total


@kernel
def _charge(side: Side, node: int, sign: float) -> None:
    if node >= 0:
        for edge in edges(side, node):
            side.load[side.neighbours[edge]] += sign * side.cost[edge]


@kernel
def _account(
    source: Side, target: Side, shared: Shared, node: int, partner: int, sign: float
) -> None:
    """Add a pair, or with a negative `sign` remove it. Either node may be missing."""
    if node >= 0 and partner >= 0:
        shared.support[partner] = support_of(source, target, shared, node, partner, sign)
        shared.matched[source.layer_of[node]] += int(sign)
        link(source, target, node, partner if sign > 0 else NOBODY)
        link(source, target, node if sign > 0 else NOBODY, partner)


@kernel
def _move(source: Side, target: Side, shared: Shared, node: int, rival: int, partner: int) -> None:
    former = source.partner[node]
    _account(source, target, shared, node, former, -1.0)
    _account(source, target, shared, rival, partner, -1.0)
    _account(source, target, shared, node, partner, 1.0)
    _account(source, target, shared, rival, former, 1.0)
    if (former < 0) != (partner < 0):
        sign = 1.0 if former < 0 else -1.0
        _charge(source, node, sign)
        _charge(source, rival, -sign)
    if rival < 0:
        _charge(target, former, -1.0)
        _charge(target, partner, 1.0)


@kernel
def _draw(source: Side, target: Side, shared: Shared, node: int, exact: bool) -> None:
    """Make one of the moves of `node`, or none, in proportion to the likelihoods that they give."""
    count = _list_choices(source, target, shared, node)
    best, total = _weigh(shared, count)
    shared.unrest[node] += 0.3 * (1 - np.exp(-best) / total - shared.unrest[node])
    left, choice = total * uniform(shared), 0
    while choice < count and left >= shared.gains[choice]:
        left -= shared.gains[choice]
        choice += 1
    if choice == count:
        return
    former = source.partner[node]
    rival, partner = shared.choices[choice, 0], shared.choices[choice, 1]
    gain, share = best + np.log(shared.gains[choice]), shared.gains[choice] / total
    _move(source, target, shared, node, rival, partner)
    if exact and gain < _HOPELESS:
        # Metropolis and Hastings: the choices differ from the new matching.
        count = _list_choices(source, target, shared, node)
        best, total = _weigh(shared, count)
        back = 0.0
        for choice in range(count):
            if shared.choices[choice, 0] == rival and shared.choices[choice, 1] == former:
                back = np.exp(-best) / total
        if share * uniform(shared) > back:
            _move(source, target, shared, node, rival, former)


@kernel
def _join_or_leave(source: Side, target: Side, shared: Shared, node: int) -> None:
    """Propose to unmatch `node`, or to match it to any target, with or without support."""
    layer, former = source.layer_of[node], source.partner[node]
    first = target.layer_starts[layer]
    targets = target.layer_starts[layer + 1] - first
    partner = former if former >= 0 else first + int(uniform(shared) * targets)
    if targets == 0 or (former < 0 and target.partner[partner] >= 0):
        return
    gain = match_odds(source, target, shared, layer, shared.matched[layer] - (former >= 0))
    gain += np.log(targets) - source.load[node] - target.load[partner]
    if former >= 0:
        if -gain - shared.support[former] > np.log(uniform(shared)):
            _move(source, target, shared, node, NOBODY, NOBODY)
    elif gain + support_of(source, target, shared, node, partner, 0.0) > np.log(uniform(shared)):
        _move(source, target, shared, node, NOBODY, partner)


@kernel
def move_nodes(
    source: Side, target: Side, shared: Shared, pool: np.ndarray, work: int, exact: bool
) -> None:
    """Move nodes drawn from `pool`, for about `work` visits to edges."""
    for side in (source, target):
        for node in range(len(side.load)):
            side.load[node] = load_of(side, node)
    for node, partner in enumerate(source.partner):
        if partner >= 0:
            shared.support[partner] = support_of(source, target, shared, node, partner, 0.0)
    end = shared.clock[0] + work
    while shared.clock[0] < end:
        shared.clock[0] += 30
        node = pool[int(uniform(shared) * len(pool))]
        if not source.held[node]:
            _join_or_leave(source, target, shared, node)
            _draw(source, target, shared, node, exact)
