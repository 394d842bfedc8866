"""Alignment without a table of all pairs: match the best connected nodes, then spread outwards.

Each node keeps a few candidates, scored as in `annealing` by their matched neighbours.
"""

import numpy as np
from numba import njit
from scipy import sparse

from nonet.multilayer.consensus.annealing import Schedule, anneal
from nonet.multilayer.consensus.matching import best_matching, filled
from nonet.multilayer.consensus.resemblance import Resemblance
from nonet.multilayer.network import MultilayerNetwork

_CORE_NODES = 1500
_MOST_ROUNDS = 30
_ODDS = 300
_NEGLIGIBLE = 0.04
_CANDIDATES = 8


def spread(
    source: MultilayerNetwork,
    target: MultilayerNetwork,
    resemblance: Resemblance,
    prior: sparse.csr_array,
    schedule: Schedule,
    rng: np.random.Generator,
) -> np.ndarray:
    """Return each source node's match. `prior` holds log odds."""
    beliefs = _core_beliefs(source, target, resemblance, prior, schedule, rng)
    matched = 0
    for _ in range(_MOST_ROUNDS):
        costs = target.flat @ beliefs.sum(axis=0)
        candidates, scores = _candidates(source, target, beliefs, prior, costs)
        scores -= (source.flat @ beliefs.sum(axis=1))[:, None]
        beliefs = _balanced(candidates, scores, len(target))
        sure = int(np.count_nonzero(beliefs.data > 0.5))
        if abs(sure - matched) <= 0.002 * sure:
            break
        matched = sure
    # Nodes with few edges lose to noise in the open, but not among the targets that are left.
    beliefs = (beliefs > 0.5).astype(np.float32)
    taken = np.where(beliefs.sum(axis=0), np.inf, 0)
    candidates, scores = _candidates(source, target, beliefs, prior, taken)
    scores[beliefs.sum(axis=1) > 0] = 0
    rest = _sparse(candidates, np.log1p(scores.clip(0)), len(target))
    return filled(best_matching(beliefs + rest), source, target)


def _candidates(
    source: MultilayerNetwork,
    target: MultilayerNetwork,
    beliefs: sparse.csr_array,
    prior: sparse.csr_array,
    costs: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each source node's best targets and their scores, less each target's `costs`."""
    edges = sparse.hstack(list(source.adjacency.values()), format="csr")
    support = sparse.vstack([beliefs @ matrix for matrix in target.adjacency.values()], "csr")
    support.data = np.log1p(_ODDS * support.data)
    candidates = np.zeros((len(source), _CANDIDATES), np.int32)
    scores = np.full(candidates.shape, -np.inf)
    scratch = np.zeros(len(target), np.float32), np.zeros(len(target) + 1, np.int32)
    parts = _parts(edges), _parts(support), _parts(prior)
    layers = source.layer_of, target.layer_of
    _best_candidates(*parts, costs.astype(float), *layers, *scratch, candidates, scores)
    return candidates, scores


def _core_beliefs(
    source: MultilayerNetwork,
    target: MultilayerNetwork,
    resemblance: Resemblance,
    prior: sparse.csr_array,
    schedule: Schedule,
    rng: np.random.Generator,
) -> sparse.csr_array:
    share = min(1, _CORE_NODES / np.sqrt(source.sizes @ target.sizes))
    rows, columns = _best_connected(source, share), _best_connected(target, share)
    cores = source.select(rows), target.select(columns)
    hints = [
        resemblance.log_odds(rows[own], columns[other])
        for own, other in zip(cores[0].spans, cores[1].spans, strict=True)
    ]
    match, probability = anneal(*cores, hints, prior[rows][:, columns], schedule, rng)
    found = match >= 0
    pairs = rows[found], columns[match[found]]
    beliefs = sparse.csr_array((probability[found], pairs), shape=prior.shape)
    # The prior's odds are against a background of one for each target.
    from_prior = prior.copy()
    from_prior.data = np.exp(from_prior.data.clip(max=50))
    from_prior /= from_prior.sum(axis=1)[:, None] + len(target)
    return _pruned(beliefs.maximum(from_prior))


def _best_connected(network: MultilayerNetwork, share: float) -> np.ndarray:
    return np.concatenate(
        [
            span.start
            + np.argsort(-network.degrees[span], kind="stable")[: int(np.ceil(share * size))]
            for span, size in zip(network.spans, network.sizes, strict=True)
        ]
    )


_Parts = tuple[np.ndarray, np.ndarray, np.ndarray]


def _parts(matrix: sparse.csr_array) -> _Parts:
    return (
        matrix.indptr.astype(np.uint32),
        matrix.indices.astype(np.uint32),
        matrix.data.astype(np.float32),
    )


@njit(cache=True, nogil=True)
def _best_candidates(
    edges: _Parts,
    support: _Parts,
    prior: _Parts,
    costs: np.ndarray,
    source_layers: np.ndarray,
    target_layers: np.ndarray,
    totals: np.ndarray,
    touched: np.ndarray,
    candidates: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Keep the largest entries in each row of `edges @ support + prior - costs`."""
    for node in range(len(candidates)):
        count = 0
        for edge in range(edges[0][node], edges[0][node + 1]):
            row = edges[1][edge]
            for entry in range(support[0][row], support[0][row + 1]):
                touched[count] = support[1][entry]
                count += totals[support[1][entry]] == 0
                totals[support[1][entry]] += support[2][entry]
        for entry in range(prior[0][node], prior[0][node + 1]):
            touched[count] = prior[1][entry]
            count += totals[prior[1][entry]] == 0
            totals[prior[1][entry]] += prior[2][entry]
        for other in touched[:count]:
            score, place = totals[other] - costs[other], _CANDIDATES - 1
            totals[other] = 0
            if score > scores[node, place] and source_layers[node] == target_layers[other]:
                while place and score > scores[node, place - 1]:
                    scores[node, place] = scores[node, place - 1]
                    candidates[node, place] = candidates[node, place - 1]
                    place -= 1
                scores[node, place], candidates[node, place] = score, other


def _balanced(candidates: np.ndarray, scores: np.ndarray, targets: int) -> sparse.csr_array:
    """Make probabilities that sum to at most one a node, by belief propagation over the pairs."""
    # Many neighbours repeat one another, so large scores are tempered.
    tempered = scores * (20 / scores[:, :1].clip(20)) ** 0.75
    odds = np.exp(tempered.clip(max=30)) / np.sqrt(targets)
    room = np.ones_like(odds)
    for _ in range(10):
        wanted = odds * room
        bids = odds / (1 + (wanted.sum(axis=1, keepdims=True) - wanted))
        room = 1 / (1 + (np.bincount(candidates.ravel(), bids.ravel(), targets)[candidates] - bids))
    wanted = odds * room
    probabilities = wanted / (1 + wanted.sum(axis=1, keepdims=True))
    return _sparse(candidates, probabilities, targets)


def _sparse(candidates: np.ndarray, values: np.ndarray, targets: int) -> sparse.csr_array:
    parts = values.ravel(), candidates.ravel(), np.arange(len(candidates) + 1) * _CANDIDATES
    return _pruned(sparse.csr_array(parts, (len(candidates), targets), copy=True))


def _pruned(beliefs: sparse.csr_array) -> sparse.csr_array:
    beliefs = beliefs.tocsr().astype(np.float32)
    beliefs.data[beliefs.data < _NEGLIGIBLE] = 0
    beliefs.eliminate_zeros()
    return beliefs
