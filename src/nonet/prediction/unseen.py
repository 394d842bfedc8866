"""Score sequences that are no node, from their homologues among the nodes and their own letters.

Such a protein has no partners, so fusion's weights do not fit it. A logistic regression, shared by
an aspect's terms, learns instead from whole folds of nodes that are treated as unseen.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit

from nonet.approaches.fusion.training import FOLDS
from nonet.dataset.dataset import Dataset
from nonet.features.similarity import leading_components, scaled_columns, unit_rows
from nonet.graph.annotations import only_rows
from nonet.graph.evidence import Evidence
from nonet.io.arrays import Arrays, prefixed
from nonet.prediction.sequence_space import SequenceSpace, projection
from nonet.prediction.specific import Specificity
from nonet.seeds import generator

# The bit score of the best hit from which a homologue counts as remote, and as close.
BANDS = (1, 150)
JUDGED_TERMS = 3
# A model keeps what was learnt with its language model under this name.
EMBEDDED = "embedded"
_LEAST_LISTED, _LEAST_IN_PROFILE = 3, 10
_COMPONENTS, _PENALTY = 160, 10.0
_NEGLIGIBLE = 0.004
_HIDDEN_A_FOLD, _QUERIES_A_BATCH = 1200, 200

# For each aspect, an expert from whom some nodes are hidden, and some of those that are labelled.
_Trial = dict[str, tuple["_Expert", np.ndarray]]


@dataclass(frozen=True)
class Queries:
    """`bits` holds the `(queries, nodes)` bit scores, and `letters` rows of a `SequenceSpace`."""

    bits: sparse.csr_array
    letters: np.ndarray
    lengths: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Queries":
        return Queries(self.bits[rows], self.letters[rows], self.lengths[rows])

    def batches(self) -> list[np.ndarray]:
        count = len(self.lengths)
        return np.split(np.arange(count), range(_QUERIES_A_BATCH, count, _QUERIES_A_BATCH))

    @property
    def bands(self) -> np.ndarray:
        return np.searchsorted(BANDS, self.bits.max(1).toarray(), "right")


class Unseen:
    """`weights` holds each aspect's `coefficients`, and a `record` of hidden nodes.

    The record has a row for each of the bands of homology: how many nodes were hidden, and for how
    many one of the first JUDGED_TERMS terms was right.
    """

    def __init__(self, data: Dataset, homologues: sparse.csr_array, weights: Arrays) -> None:
        self.data, self.homologues, self.weights = data, homologues, weights
        self.specificity = Specificity(data)

    @classmethod
    def learn(
        cls,
        data: Dataset,
        homologues: sparse.csr_array,
        folds: np.ndarray,
        seed: int,
        language_model: Evidence | None = None,
    ) -> "Unseen":
        """Learn without a language model and, if there is one, with it."""
        plain, rng = cls(data, homologues, {}), generator(seed, "unseen")
        # Two folds suffice if they are large.
        used = 2 if len(folds) > FOLDS * _HIDDEN_A_FOLD else FOLDS
        trials = [plain._hiding(folds == fold, rng) for fold in range(used)]
        plain._fit(trials, deepcopy(rng))
        if language_model:
            embedded = cls(data, homologues, projection(language_model))
            embedded._fit(trials, rng)
            plain.weights |= prefixed(embedded.weights, EMBEDDED)
        return plain

    def queries(self, sequences: list[str], bits: sparse.csr_array) -> Queries:
        return Queries(bits, self._space.place(sequences), np.array(list(map(len, sequences))))

    def best_terms(self, queries: Queries, count: int) -> Iterator[tuple[int, int, float]]:
        """Yield `query, term, probability`, with each query's best of an aspect first."""
        for aspect, expert in self._experts(np.ones(len(self.data.nodes), bool)).items():
            if (coefficients := self.weights.get(f"{aspect}/coefficients")) is not None:
                yield from expert.best_terms(queries, coefficients, self.specificity, count)

    @cached_property
    def _space(self) -> SequenceSpace:
        return SequenceSpace(self.data.nodes["sequence"].tolist(), self.weights)

    @cached_property
    def _nodes(self) -> Queries:
        lengths = self.data.nodes["sequence"].str.len().to_numpy()
        return Queries(self.homologues, self._space.nodes, lengths)

    def _experts(self, visible: np.ndarray) -> dict[str, "_Expert"]:
        known, hierarchy, nodes = self.data.known, self.data.hierarchy, self._nodes
        visible = visible & (nodes.lengths > 0)
        trusted, listed = (
            (only_rows(matrix, visible) @ hierarchy.ancestors).astype(np.float32)
            for matrix in (known.trusted, known.listed)
        )
        sizes = listed.sum(0)
        common = np.flatnonzero((sizes >= min(_LEAST_IN_PROFILE, sizes.max())) & (sizes > 0))
        rarity = np.log((visible.sum() + 1) / sizes[common])
        profiles = unit_rows(scaled_columns(listed[:, common], rarity))
        functions = leading_components(profiles, _COMPONENTS)
        experts = {}
        for aspect in np.unique(hierarchy.aspects).tolist():
            own = (hierarchy.aspects == aspect) & ~hierarchy.is_root
            columns = np.flatnonzero(own & (sizes >= _LEAST_LISTED) & self.specificity.is_specific)
            labels = [(matrix[:, columns], matrix @ own > 0) for matrix in (trusted, listed)]
            experts[aspect] = _Expert(columns, labels, functions, nodes)
        return experts

    def _hiding(self, hidden: np.ndarray, rng: np.random.Generator) -> _Trial:
        hierarchy, found = self.data.hierarchy, {}
        for aspect, expert in self._experts(~hidden).items():
            own = (hierarchy.aspects == aspect) & ~hierarchy.is_root
            labelled = self.data.known.trusted @ own
            nodes = np.flatnonzero(hidden & labelled & (self._nodes.lengths > 0))
            found[aspect] = expert, rng.permutation(nodes)[: _HIDDEN_A_FOLD * expert.can_speak]
        return found

    def _fit(self, trials: list[_Trial], rng: np.random.Generator) -> None:
        """Learn from all trials but the last, and keep a record of that one."""
        for aspect in trials[0]:
            *lessons, test = (
                (replace(expert, nodes=self._nodes), hidden)
                for expert, hidden in (trial[aspect] for trial in trials)
            )
            examples = [part for lesson in lessons for part in self._sample(*lesson, rng)]
            if (coefficients := _regression(examples)) is not None:
                self.weights[f"{aspect}/coefficients"] = coefficients
                self.weights[f"{aspect}/record"] = self._record(*test, coefficients)

    def _truth(self, nodes: np.ndarray) -> sparse.csr_array:
        return self.data.known.trusted[nodes] @ self.data.hierarchy.ancestors

    def _sample(
        self, expert: "_Expert", nodes: np.ndarray, rng: np.random.Generator
    ) -> Iterator[tuple[np.ndarray, ...]]:
        """Yield the inputs, labels and weights of all positives and the likelier negatives."""
        queries = self._nodes[nodes]
        for some in filter(len, queries.batches()):
            shares, traits = expert.opinions(queries[some])
            truth = self._truth(nodes[some])[:, expert.columns].toarray()
            rates = np.maximum(np.clip(shares.max(0), _NEGLIGIBLE, 1), truth / 2)
            pairs = (rng.random(rates.shape, np.float32) < rates).nonzero()
            yield expert.inputs(shares, traits, *pairs), truth[pairs], 1 / rates[pairs]

    def _record(self, expert: "_Expert", nodes: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
        queries, truth = self._nodes[nodes], self._truth(nodes).toarray()
        right = np.zeros(len(nodes), bool)
        for row, term, _ in expert.best_terms(
            queries, coefficients, self.specificity, JUDGED_TERMS
        ):
            right[row] |= truth[row, term]
        counts = (np.bincount(queries.bands, w, len(BANDS) + 1) for w in (None, right))
        return np.column_stack(list(counts)).astype(int)


@dataclass(frozen=True)
class _Expert:
    """Speaks on the hierarchy's `columns`, which are of one aspect.

    `labels` holds the `(nodes, columns)` annotations and the nodes that have any in the aspect,
    first by trusted evidence, then by all. `functions` sums up each node's annotations.
    """

    columns: np.ndarray
    labels: list[tuple[sparse.csr_array, np.ndarray]]
    functions: np.ndarray
    nodes: Queries

    @property
    def can_speak(self) -> bool:
        return bool(len(self.columns) and self.labels[0][1].any())

    @cached_property
    def chances(self) -> np.ndarray:
        rates = [(terms.sum(0) + 0.5) / (labelled.sum() + 1) for terms, labelled in self.labels]
        return np.array(rates, np.float32)

    def opinions(self, queries: Queries) -> tuple[np.ndarray, np.ndarray]:
        """Return `(7, queries, columns)` estimates of a label, and `(3, queries)` traits."""
        bits = queries.bits / np.float32(100)
        best = np.maximum(bits.max(1).toarray(), 1e-6)
        # A hit that leaves much of either protein out may lack the domain that has the function.
        whole, own_lengths = bits.copy(), np.repeat(queries.lengths, np.diff(bits.indptr))
        whole.data *= 100 / np.maximum(own_lengths, self.nodes.lengths[bits.indices])
        votes = (bits, 0.5), ((sparse.diags_array(1 / best) @ bits).power(4), 0.1), (whole**2, 0.1)
        shares = np.empty((7, len(best), len(self.columns)), np.float32)
        planes = iter(shares)
        for weights, pseudocount in votes:
            for (terms, labelled), chance in zip(self.labels, self.chances, strict=True):
                share, total = next(planes), weights @ labelled.astype(np.float32) + pseudocount
                (weights.astype(np.float32) @ terms).toarray(out=share)
                share += pseudocount * chance
                share /= total[:, None]
        mean, slopes = self._ridge
        estimate = (self._coordinates(queries) - mean) @ slopes + self.chances[0]
        shares[-1] = estimate.clip(0, 1) + self.chances[0] / 2
        return shares, np.log1p([best, bits.sum(1), (whole**2).sum(1)], dtype=np.float32)

    def inputs(
        self, shares: np.ndarray, traits: np.ndarray, rows: np.ndarray, terms: np.ndarray
    ) -> np.ndarray:
        chosen = shares[:, rows, terms]
        return np.vstack(
            [np.log(chosen), chosen, traits[:, rows], np.log(self.chances[:, terms])]
        ).T

    def best_terms(
        self, queries: Queries, coefficients: np.ndarray, specificity: Specificity, count: int
    ) -> Iterator[tuple[int, int, float]]:
        above = specificity.data.hierarchy.ancestors[self.columns][:, self.columns]
        for some in filter(len, queries.batches()):
            shares, traits = self.opinions(queries[some])
            scores = np.zeros(shares.shape[1:], np.float32)
            highest = shares.max(0)
            pairs = (highest > _NEGLIGIBLE).nonzero()
            scores[pairs] = expit(
                self.inputs(shares, traits, *pairs) @ coefficients[:-1] + coefficients[-1]
            )
            # For a query unlike any that it learnt from, the regression alone could be too sure.
            np.minimum(scores, highest, out=scores)
            for row, raw in zip(some.tolist(), scores, strict=True):
                capped = np.minimum.reduceat(raw[above.indices], above.indptr[:-1])
                information = -capped * np.log(self.chances[0])
                for place in specificity.best(information, self.columns, count):
                    yield row, int(self.columns[place]), float(capped[place])

    @cached_property
    def _ridge(self) -> tuple[np.ndarray, np.ndarray]:
        """Learn what goes with what: a protein whose homologues are kinases often binds one."""
        terms, labelled = self.labels[0]
        rows = self._coordinates(self.nodes[np.flatnonzero(labelled)])
        rows -= (mean := rows.mean(0))
        inverse = np.linalg.inv(rows.T @ rows + _PENALTY * np.eye(rows.shape[1], dtype=np.float32))
        return mean, inverse @ (terms[np.flatnonzero(labelled)].T @ rows).T

    def _coordinates(self, queries: Queries) -> np.ndarray:
        seen = self.functions.any(1).astype(np.float32)
        inherited = queries.bits @ self.functions / (queries.bits @ seen + 30)[:, None]
        return np.hstack([2 * inherited, queries.letters], dtype=np.float32)


def _regression(examples: list[tuple[np.ndarray, ...]]) -> np.ndarray | None:
    """Return the coefficients and then the intercept, or None if there is nothing to tell apart."""
    from sklearn.linear_model import LogisticRegression  # A second that queries need not spend.

    if not examples:
        return None
    inputs, labels, weights = map(np.concatenate, zip(*examples, strict=True))
    if labels.all() or not labels.any():
        return None
    fit = LogisticRegression(solver="newton-cholesky").fit(inputs.astype(float), labels, weights)
    return np.r_[fit.coef_[0], fit.intercept_].astype(np.float32)
