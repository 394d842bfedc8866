"""Experts: each estimates a node's label as a weighted sum of other nodes' centred labels.

A graph gives a vote among neighbours, and a block a ridge regression. Since labels are centred,
an expert to whom all nodes look alike says exactly nothing.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from nonet.approaches.fusion.labels import Labels
from nonet.features.similarity import scaled_columns
from nonet.features.views import View, Views
from nonet.simd.products import MANY, Factor, add_product, times

# A few labels may each rest on another source, so trust is then measured term by term. Over the
# thousands of terms of an ontology, that gained nothing.
_FEW_TERMS, _MOST_WITNESSES = 64, 4000
_CELLS_IN_CACHE, _SIGN = 2**15, 2**31


@dataclass(frozen=True)
class Inputs:
    """What the stacking model sees of each pair of a term and a node.

    `opinions` is `(experts × channels, terms, nodes)`, and 0 where an expert has nothing to say.
    `traits` is `(traits, nodes)`. `sizes` is `(channels, terms)`, and says how common a term is.
    """

    opinions: np.ndarray
    traits: np.ndarray
    sizes: np.ndarray

    def of_pairs(self, terms: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        """Return `(inputs, pairs)`."""
        parts = self.opinions[:, terms, nodes], self.traits[:, nodes], self.sizes[:, terms]
        return np.vstack(parts, dtype=np.float32)


class Vote:
    """The weighted mean over a node's visible neighbours, with a pseudocount."""

    def __init__(self, links: sparse.csr_array, visible: np.ndarray) -> None:
        support = links @ visible
        self.support = np.log1p(support)
        self._weights = (sparse.diags_array(1 / (support + 1)) @ links).T.tocsr()
        self._total = support / (support + 1)

    def estimate(self, labels: sparse.csr_array, means: np.ndarray, out: np.ndarray) -> None:
        np.outer(-means, self._total, out=out)
        if out.shape[1] == 1:  # A dense column is several times quicker.
            out += labels @ self._weights.toarray()
        else:
            add_product(labels, self._weights, out)

    def weights(self) -> sparse.csr_array:
        """Return `(nodes, rows)`."""
        return self._weights


class Ridge:
    """Ridge regression on a block, in which a node has no weight on itself.

    The visible nodes' Gram matrix is taken to be their share of all nodes'. That is diagonal, so
    there is no system to solve, however many folds there are.
    """

    def __init__(self, view: View, visible: np.ndarray, rows: np.ndarray) -> None:
        share = np.float32(visible @ view.present / max(view.present.sum(), 1))
        self._view, self._block, self._rows = view, view.values, rows
        own = view.values[rows]
        self._solved = own / (share * view.strengths + 1)
        self._own = np.einsum("ij,ij->i", self._solved, own) * visible[rows]
        self._weights: np.ndarray | None = None
        if len(rows) == 1:  # One pass over the block, and not two.
            self._total = visible @ self.weights()
        else:
            self._total = self._solved @ _visible_sum(view.values, visible) - self._own
        # With minus the total weight as a last column, one product also centres the labels.
        self._factor = Factor(np.column_stack([self._solved, -self._total]))
        self._solved = self._factor.matrix[:, :-1]

    def estimate(self, labels: sparse.csr_array, means: np.ndarray, out: np.ndarray) -> None:
        if self._weights is not None or len(self._rows) * len(self._block) < labels.nnz:
            out[:] = labels @ self.weights() - np.outer(means, self._total)
            return
        summed = self._view.sums(labels) if len(self._rows) >= MANY else labels @ self._block
        self._factor.multiply(np.column_stack([summed, means]), out)
        if self._own.any():
            own = labels[:, self._rows].tocoo()
            out[own.row, own.col] -= own.data * self._own[own.col]

    def weights(self) -> np.ndarray:
        if self._weights is None:
            weights = self._block @ self._solved.T
            weights[self._rows, np.arange(len(self._rows))] = 0
            self._weights = weights
        return self._weights


def _visible_sum(block: np.ndarray, visible: np.ndarray) -> np.ndarray:
    seen = np.flatnonzero(visible)
    return block[seen].sum(0) if 8 * len(seen) < len(block) else visible @ block


class Rules:
    """Each of a node's sets speaks for the labels of its visible members, by their share squared.

    So one telling set outweighs many vague ones. Only a forecast has such an expert, since its
    labels are not centred.
    """

    def __init__(self, view: View, visible: np.ndarray, rows: np.ndarray) -> None:
        members = view.values.astype(np.float32)
        own = members[rows]
        used = np.unique(own.indices)
        self._shares = scaled_columns(members[:, used], 1 / (visible @ members + 3)[used])
        self._own = sparse.diags_array(0.03 * (own.sum(1) + 1) ** -0.3) @ own[:, used]

    def estimate(self, labels: sparse.csr_array, means: np.ndarray, out: np.ndarray) -> None:
        shares = np.zeros((len(out), self._shares.shape[1]), np.float32)
        add_product(labels, self._shares, shares)
        out[:] = times(self._own, np.square(shares.T, order="C")).T

    def weights(self) -> sparse.csr_array:
        return self._shares @ self._own.T


Expert = Vote | Ridge | Rules


class Panel:
    """An expert for each view, who speaks about the nodes `rows` from the `visible` nodes' labels.

    The experts on the views in `silent` say nothing.
    """

    def __init__(
        self,
        views: Views,
        labels: Labels,
        visible: np.ndarray,
        rows: np.ndarray,
        silent: Collection[str] = (),
    ) -> None:
        self.labels, self.rows, self.visible = labels, rows, visible.astype(np.float32)
        self._views, self._silent = views, silent
        self.experts = self._consult(rows)
        traits = [
            trait * (name not in silent)
            for name, view in views.items()
            if view.traits is not None
            for trait in view.traits[rows].T
        ]
        if labels.counts is not None:
            # How much a vote rests on, and how many annotations each expert expects a node to have.
            votes = [self.experts[name] for name, view in views.items() if view.is_graph]
            traits += [vote.support for vote in votes if isinstance(vote, Vote)]
            counts = sparse.csr_array(3 * labels.counts[None] * self.visible)
            traits += list(_estimates(self.experts, counts, self._means(counts), rows)[:, 0])
        self.traits = np.array(traits, np.float32).reshape(len(traits), len(rows))
        self._trust = self._trust_by_term() if labels.positives.shape[0] <= _FEW_TERMS else None

    def inputs(self, terms: np.ndarray) -> Inputs:
        labels, means, rates = self.standardised(terms)
        estimates = _estimates(self.experts, labels, means, self.rows)
        _signed_log1p(estimates.reshape(-1))
        if self._trust is not None:
            estimates *= np.tile(self._trust[:, terms], len(self.labels.channels))[..., None]
        planes = len(self.experts) * len(self.labels.channels)
        opinions = estimates.reshape(planes, len(terms), len(self.rows))
        sizes = (np.log(rates) / 2 + 2).reshape(len(self.labels.channels), len(terms))
        return Inputs(opinions, self.traits, sizes)

    def standardised(self, terms: np.ndarray) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
        """Return the visible labels of each channel and term, scaled so that rare terms count as
        much as common ones, with their means after and before that."""
        labels = sparse.vstack([channel[terms] for channel in self.labels.channels], format="csr")
        # The same in every fold: one that hides many positives must not show it by a lower rate.
        labelled = self.labels.labelled.astype(np.float32)
        rates = (labels @ labelled + 0.5) / (labelled.sum() + 1)
        labels.data *= self.visible[labels.indices]
        labels.eliminate_zeros()
        labels.data *= np.repeat(10 / np.sqrt(rates), np.diff(labels.indptr))
        return labels, self._means(labels), rates

    def _means(self, labels: sparse.csr_array) -> np.ndarray:
        return (labels.sum(1, dtype=float) / max(self.visible.sum(), 1)).astype(np.float32)

    def _consult(self, rows: np.ndarray) -> dict[str, Expert]:
        experts: dict[str, Expert] = {}
        for name, view in self._views.items():
            if name in self._silent:
                nothing = sparse.csr_array((len(rows), len(self.visible)), dtype=np.float32)
                experts[name] = Vote(nothing, self.visible)
            elif view.is_graph:
                experts[name] = Vote(view.values[rows], self.visible)
            else:
                experts[name] = (Ridge if view.kind == "block" else Rules)(view, self.visible, rows)
        return experts

    def _trust_by_term(self) -> np.ndarray:
        """Return `(experts, terms)` factors, from how well each term's positives agree."""
        terms = np.arange(self.labels.positives.shape[0])
        labels, means, _ = self.standardised(terms)
        labels, means = labels[terms], means[terms]
        rows = np.unique(labels.indices)
        rows = rows[:: 1 + len(rows) // _MOST_WITNESSES]
        positive = labels[:, rows].toarray() > 0
        estimates = _estimates(self._consult(rows), labels, means, rows)
        skill = np.log1p(np.maximum((estimates * positive).sum(2) / (positive.sum(1) + 2), 0)) + 0.1
        return np.sqrt(skill / skill.mean(0), dtype=np.float32)


def _signed_log1p(values: np.ndarray) -> None:
    """In place. Written out, as numpy vectorises neither `log1p` nor `copysign`."""
    for start in range(0, len(values), _CELLS_IN_CACHE):
        some = values[start : start + _CELLS_IN_CACHE]
        size, bits = np.abs(some), some.view(np.uint32)
        size += 1
        bits &= _SIGN
        bits |= np.log(size, out=size).view(np.uint32)


def _estimates(
    experts: dict[str, Expert], labels: sparse.csr_array, means: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    estimates = np.empty((len(experts), len(means), len(rows)), np.float32)
    for plane, expert in zip(estimates, experts.values(), strict=True):
        expert.estimate(labels, means, plane)
    return estimates
