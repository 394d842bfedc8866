"""Weigh the experts for one list, and score its genes without having seen them.

The weights start from what serves most lists, and move as far as the list's own genes justify.
Each fold of the list is scored from the other folds alone, with weights learnt inside those.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from nonet.prediction.lists.experts import Votes
from nonet.prediction.lists.folds import FOLDS, Seeds

# Row i leaves fold i out, and the last row is the whole list.
_MIXES = 1 - np.eye(FOLDS + 1, FOLDS, dtype=np.float32)
_SAMPLED, _STEPS, _LEAST_UNLABELLED = 200, 8, 20


@dataclass(frozen=True)
class Prior:
    """The usual weight of each input, its spread among lists, and whether it may be negative.

    An input without a spread is not used, unless no input has one.
    """

    means: np.ndarray
    spreads: np.ndarray
    signed: np.ndarray


class Stack:
    """The inputs are all `votes`' opinions in order, and then the `traits`."""

    def __init__(
        self,
        votes: Sequence[Votes],
        traits: np.ndarray,
        prior: Prior,
        genes: Seeds,
        negatives: Seeds | None,
        rng: np.random.Generator,
    ) -> None:
        self._votes, self._traits, self._prior, self._genes = votes, traits, prior, genes
        self._has_negatives, count = negatives is not None, traits.shape[1]
        self._fold, self._is_gene = np.full(count, FOLDS), np.zeros(count, bool)
        for seeds in filter(None, (genes, negatives)):
            self._fold[seeds.nodes] = seeds.folds
        self._is_gene[genes.nodes] = True
        self._inputs = self._opinions(_MIXES, None)
        self._order = rng.permutation(count)
        self._examples = [self._inside(fold) for fold in range(FOLDS + 1) if prior.spreads.any()]

    def fit(self, prior: Prior) -> tuple[np.ndarray, np.ndarray]:
        """Return each node's log-odds and `(inputs, nodes)`, what each input added to them."""
        weights, free = np.tile(prior.means, (FOLDS + 1, 1)).astype(np.float32), prior.spreads > 0
        own = Prior(prior.means[free], prior.spreads[free], prior.signed[free])
        for fold, (values, *rest) in enumerate(self._examples):
            weights[fold, free] = _fitted(values[free], *rest, own)
        by_fold = np.einsum("fi,ifn->fn", weights, self._inputs).astype(float)
        listed, usual = np.flatnonzero(self._fold < FOLDS), self._inputs[:, :, self._order[:2000]]
        usual, fold = usual.mean(2), self._fold[listed]
        shares = weights[-1, :, None] * (self._inputs[:, -1] - usual[:, -1:])
        shares[:, listed] = weights[fold].T * (self._inputs[:, fold, listed] - usual[:, fold])
        for number, scores in enumerate(by_fold):
            # The odds of the nodes that were not learnt from add up to the length of the list.
            unseen = scores[(self._fold == number) | (self._fold == FOLDS) | self._has_negatives]
            total = np.exp(unseen - unseen.max()).sum()
            scores += np.log(len(self._genes.nodes) / total) - unseen.max()
        return self._merged(by_fold), shares

    def _opinions(self, mix: np.ndarray, nodes: np.ndarray | None) -> np.ndarray:
        traits = self._traits if nodes is None else self._traits[:, nodes]
        traits = np.broadcast_to(traits[:, None], (len(traits), len(mix), traits.shape[1]))
        return np.vstack([*(v.opinions(mix, nodes) for v in self._votes), traits], dtype=np.float32)

    def _inside(self, outer: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """Cross-validate without the fold `outer`, whose genes are then like any unlisted node.

        Return the examples' `(inputs, examples)` values, targets, counts and inner folds.
        """
        is_learnt = (self._fold != outer) & (self._fold < FOLDS)
        nodes = np.flatnonzero(is_learnt)
        counts = np.ones(len(nodes), np.float32)
        if not self._has_negatives:
            # Most of what there is to learn lies in the best others, so all of those are taken.
            others = self._order[~is_learnt[self._order]]
            rough = (self._prior.means @ self._inputs[:, outer])[others]
            is_top = rough > np.partition(rough, at := max(len(rough) - _SAMPLED, 0))[at]
            rest = others[~is_top][:_SAMPLED]
            nodes = np.r_[nodes, others[is_top], rest]
            counts = np.r_[counts, np.ones(is_top.sum()), [(~is_top).sum() / len(rest)] * len(rest)]
        inner = np.delete(np.arange(FOLDS + 1), [outer, FOLDS])
        if outer == FOLDS:
            values = self._inputs[:, :FOLDS, nodes]
        else:
            values = self._opinions(_MIXES[inner] * _MIXES[outer], nodes)
        is_unseen = (self._fold[nodes] == inner[:, None]) | ~is_learnt[nodes]
        fold, at = np.nonzero(is_unseen)
        targets = (self._is_gene & is_learnt)[nodes[at]]
        return values[:, fold, at], targets, counts[at], fold

    def _merged(self, by_fold: np.ndarray) -> np.ndarray:
        """Give each listed node the score that stands where it stood among the unlisted ones.

        A shorter list gives other scores, so its own would tell listed nodes from the others.
        """
        merged = by_fold[self._fold, np.arange(by_fold.shape[1])]
        unlisted = np.sort(by_fold[:, self._fold == FOLDS], axis=1)
        if unlisted.shape[1] < _LEAST_UNLABELLED and self._has_negatives:
            return merged
        final = unlisted[-1]
        for fold, scores in enumerate(unlisted[:-1]):
            own = merged[self._fold == fold]
            place = (np.searchsorted(scores, own) + np.searchsorted(scores, own, "right") - 1) / 2
            beyond = own - np.clip(own, scores[0], scores[-1])
            merged[self._fold == fold] = np.interp(place, np.arange(len(final)), final) + beyond
        return merged


def _fitted(
    values: np.ndarray, targets: np.ndarray, counts: np.ndarray, folds: np.ndarray, prior: Prior
) -> np.ndarray:
    """Return the most probable weights of a logistic regression with a level for each fold."""
    levels = (folds == np.unique(folds)[:, None]).astype(float)
    size, extra = len(values), len(levels)
    centred = values - (values @ levels.T / levels.sum(1)) @ levels
    inputs = np.vstack([centred, levels], dtype=float)
    start, usual = np.zeros(extra), prior.means @ centred
    for _ in range(5):
        expected = levels @ (counts * expit(usual + start @ levels))
        start += np.log((levels @ targets + 0.1) / expected)
    weights = means = np.r_[prior.means, start]
    stiffness = np.r_[prior.spreads**-2.0, [0.01] * extra]
    lowest = np.where(np.r_[prior.signed, [True] * extra], -np.inf, 0)

    def loss(point: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = np.clip(point @ inputs, -40, 40)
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
        if current - lower < 0.05:
            break
        current = lower
    return weights[:size]
