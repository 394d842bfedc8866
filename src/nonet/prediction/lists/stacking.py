"""Weigh the experts for one list, and score its genes without having seen them.

The weights start from what serves most lists, and move as far as the list's own genes justify.
Each fold of the list is scored from the other folds alone, with weights learnt inside those.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logsumexp

from nonet.prediction.lists.experts import Votes
from nonet.prediction.lists.folds import FOLDS, Seeds

_ALL, _WITHOUT = np.ones(FOLDS, np.float32), 1 - np.eye(FOLDS, dtype=np.float32)
_FIRST, _SECOND = np.triu_indices(FOLDS, 1)
_BEST, _SAMPLED, _STEPS, _LEAST_UNLISTED = 200, 250, 8, 20
# Rounding depends on a node's place in the pool, so it must not order equal nodes.
_TIE = 1e-4


@dataclass(frozen=True)
class Prior:
    """The usual weight of each input, its spread among lists, and whether it may be negative.

    An input without a spread is not used, unless no input has one.
    """

    means: np.ndarray
    spreads: np.ndarray
    signed: np.ndarray


class Stack:
    """The inputs are all `votes`' opinions in order, and then the `traits`.

    Only the whole list scores every node. Parts of it score a pool: the listed nodes, the best
    others by any of the `priors`, and samples of the rest, in which each counts for several.
    """

    def __init__(
        self,
        votes: Sequence[Votes],
        traits: np.ndarray,
        priors: Sequence[Prior],
        genes: Seeds,
        negatives: Seeds | None,
        rng: np.random.Generator,
    ) -> None:
        def inputs(mix: np.ndarray, nodes: np.ndarray | None) -> np.ndarray:
            own = traits if nodes is None else traits[:, nodes]
            own = np.broadcast_to(own[:, None], (len(own), len(mix), own.shape[1]))
            return np.vstack([*(v.opinions(mix, nodes) for v in votes), own], dtype=np.float32)

        self._whole, self._size = inputs(_ALL[None], None)[:, 0], len(genes.nodes)
        listed = [genes] if negatives is None else [genes, negatives]
        self._listed = np.concatenate([seeds.nodes for seeds in listed])
        self._others = np.delete(np.arange(traits.shape[1]), self._listed)
        others, learning, ranking = self._sampled(priors, rng)
        once = np.ones(len(self._listed))
        self._learning, self._counts = (np.r_[once, c].astype("f4") for c in (learning, ranking))
        self._fold = np.concatenate(
            [*(seeds.folds for seeds in listed), [FOLDS] * len(others)]
        ).astype(int)
        self._has_negatives = negatives is not None
        # The middle of a tie may lie high in another, so listed nodes spread evenly over theirs.
        places = [(rng.permutation(len(s.nodes)) + 0.5) / len(s.nodes) for s in listed]
        self._within_tie = np.concatenate(places)
        pool = np.r_[self._listed, others]
        self._parts = inputs(_WITHOUT, pool)
        self._examples = []
        if any(prior.spreads.any() for prior in priors):
            pairs = inputs(
                _WITHOUT[_FIRST] * _WITHOUT[_SECOND],
                pool[: len(once if negatives else self._learning)],
            )
            for outer in range(FOLDS):
                inner = np.flatnonzero((outer == _FIRST) | (outer == _SECOND))
                self._examples.append(self._inside(pairs[:, inner], outer))
            self._examples.append(self._inside(self._parts[:, :, : pairs.shape[2]], FOLDS))

    def fit(self, prior: Prior) -> tuple[np.ndarray, np.ndarray]:
        """Return each node's log-odds, and `(inputs, nodes)`, what each input added to them."""
        weights, free = np.tile(prior.means, (FOLDS + 1, 1)).astype(np.float32), prior.spreads > 0
        own = Prior(prior.means[free], prior.spreads[free], prior.signed[free])
        for number, (values, targets, counts, folds) in enumerate(self._examples):
            weights[number, free] = _fitted(values[free], targets, counts, folds, own)
        log_odds = (weights[-1] @ self._whole).astype(float)
        by_fold = np.einsum("fi,ifn->fn", weights[:-1], self._parts).astype(float)
        if len(self._others) < _LEAST_UNLISTED and self._has_negatives:
            by_fold -= by_fold.mean(1, keepdims=True)
            log_odds -= log_odds.mean()
            log_odds[self._listed] = by_fold[
                self._fold[: len(self._listed)], range(len(self._listed))
            ]
        else:
            # The odds of the unlisted nodes add up to the length of the list.
            log_odds += np.log(self._size) - logsumexp(log_odds[self._others])
            log_odds[self._listed] = self._matched(by_fold, np.sort(log_odds[self._others]))

        shares = weights[-1, :, None] * (self._whole - self._whole.mean(1, keepdims=True))
        fold, usual = self._fold[: len(self._listed)], self._parts @ self._counts / len(log_odds)
        left_out = self._parts[:, fold, range(len(fold))]
        shares[:, self._listed] = weights[fold].T * (left_out - usual[:, fold])
        return log_odds, shares

    def _sampled(
        self, priors: Sequence[Prior], rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the pool's unlisted nodes, and how many each counts for in learning and in ranks.

        Those are two samples, since learning pushes its own down, which would flatter the list.
        """
        others = rng.permutation(self._others)
        sizes = _SAMPLED + np.array([2, 15]) * len(self._listed)
        if len(others) <= len(priors) * _BEST + sizes.sum():
            return others, np.ones(len(others)), np.ones(len(others))
        rough = (np.array([prior.means for prior in priors], np.float32) @ self._whole)[:, others]
        is_best = (rough > np.partition(rough, -_BEST)[:, -_BEST, None]).any(0)
        best, rest = others[is_best], others[~is_best]
        learning, ranking = len(rest) / sizes
        return (
            np.r_[best, rest[: sizes.sum()]],
            np.repeat([1, learning], [len(best), sizes[0]]),
            np.repeat([1, 0, ranking], [len(best), *sizes]),
        )

    def _inside(self, values: np.ndarray, outer: int) -> tuple[np.ndarray, ...]:
        """Cross-validate without the fold `outer`, whose nodes are then like any unlisted one.

        `values` is `(inputs, inner folds, pool)`. Return the examples' `(inputs, examples)` values,
        targets, counts and inner folds.
        """
        fold = self._fold[: values.shape[2]]
        is_hidden = fold == np.setdiff1d(range(FOLDS), outer)[:, None]
        inner, at = np.nonzero(is_hidden | (~is_hidden.any(0) & (not self._has_negatives)))
        return (
            values[:, inner, at],
            is_hidden[inner, at] & (at < self._size),
            self._learning[at],
            inner,
        )

    def _matched(self, by_fold: np.ndarray, final: np.ndarray) -> np.ndarray:
        """Give each listed node the `final` score that stands where it stood among the unlisted.

        A shorter list gives other scores, so its own would tell listed nodes from the others.
        """
        matched, is_other = np.empty(len(self._listed)), self._fold == FOLDS
        for fold, scores in enumerate(by_fold):
            listed, order = np.flatnonzero(self._fold == fold), np.argsort(scores[is_other])
            own, others = scores[listed], scores[is_other][order]
            below = np.r_[0, self._counts[is_other][order].cumsum(dtype=float)]
            low, high = (below[np.searchsorted(others, own + gap)] for gap in (-_TIE, _TIE))
            place = low + (high - low) * self._within_tie[listed]
            beyond = own - np.clip(own, others[0] - _TIE, others[-1] + _TIE)
            matched[listed] = np.interp(place - 0.5, np.arange(len(final)), final) + beyond
        return matched


def _fitted(
    values: np.ndarray, targets: np.ndarray, counts: np.ndarray, folds: np.ndarray, prior: Prior
) -> np.ndarray:
    """Return the most probable weights of a logistic regression with a level for each fold."""
    levels = (folds == np.unique(folds)[:, None]).astype(np.float32)
    size, extra, targets = len(values), len(levels), targets.astype(np.float32)
    centred = values - (values @ levels.T / levels.sum(1)) @ levels
    inputs = np.vstack([centred, levels])
    start, usual = np.zeros(extra, np.float32), prior.means.astype(np.float32) @ centred
    for _ in range(5):
        expected = levels @ (counts * expit(usual + start @ levels))
        start += np.log((levels @ targets + 0.1) / expected)
    weights = means = np.r_[prior.means, start]
    stiffness = np.r_[prior.spreads**-2.0, [0.01] * extra]
    lowest = np.where(np.r_[prior.signed, [True] * extra], -np.inf, 0)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = np.clip(point.astype(np.float32) @ inputs, -40, 40)
        odds = np.exp(log_odds)
        total = counts @ np.log(1 + odds) - log_odds @ targets
        return total + stiffness @ (point - means) ** 2 / 2, odds / (1 + odds)

    current, chances = loss(weights)
    for _ in range(_STEPS):
        slope = inputs @ (counts * chances - targets) + stiffness * (weights - means)
        curvature = inputs * (counts * chances * (1 - chances)) @ inputs.T + np.diag(stiffness)
        free, step = (weights > lowest) | (slope < 0), np.zeros(len(weights))
        step[free] = np.linalg.solve(curvature[free][:, free], slope[free])
        for length in 0.5 ** np.arange(12):
            lower, chances = loss(tried := np.maximum(weights - length * step, lowest))
            if lower < current:
                weights = tried
                break
        if current - lower < 0.1:
            break
        current = lower
    return weights[:size]
