"""The two ways in which a stacking model learns. The benchmark and `Model` both call these."""

from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from nonet.approaches.fusion.experts import Panel
from nonet.approaches.fusion.labels import Labels
from nonet.approaches.fusion.scoring import batches
from nonet.approaches.fusion.stacking import Examples, Stacker, train
from nonet.dataset.dataset import Dataset
from nonet.evaluation.folds import deal, group_hashes
from nonet.features.views import Views
from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN
from nonet.seeds import generator

if TYPE_CHECKING:
    import pandas as pd

FOLDS = 5
# A term teaches the stacking model if it has this many positives, or if no term has.
LEAST_POSITIVES = 8
_MOST_TERMS, _POSITIVES_A_TERM, _MOST_POSITIVES = 300, 200, 12_000
_ADDITIONS_A_TERM = 60
_NEGATIVES_A_POSITIVE, _LEAST_NEGATIVES = 8, 250
# What one protein gains reaches many terms at once, so additions say less than their number.
_PENALTY, _FORECAST_PENALTY = 60.0, 300.0


def node_folds(nodes: "pd.DataFrame", seed: int) -> np.ndarray:
    """Deal all nodes into FOLDS by the hashes of their names. One protein has one fold."""
    data = Dataset({"nodes": nodes})
    hashes = group_hashes(data.names, data.proteins, seed, "fusion")
    return deal(np.arange(len(hashes)), hashes, FOLDS)[data.proteins]


def learn_from_folds(
    views: Views,
    labels: Labels,
    folds: np.ndarray,
    seed: int,
    unknown: sparse.csr_array | None = None,
) -> Stacker:
    """Learn to predict each fold of the labelled nodes from the others. No other label is read.

    Whole folds are hidden, since an estimate that leaves out only the node itself is the lower for
    each of the node's own labels. `unknown` marks `(terms, nodes)` pairs that are no negatives.
    """
    visible = labels.labelled
    sizes = labels.positives @ visible.astype(np.float32)
    usable = (sizes > 0) & (sizes < visible.sum())
    enough = usable & (sizes >= LEAST_POSITIVES)
    terms = _spread(np.flatnonzero(enough if enough.any() else usable), sizes)
    most = max(_POSITIVES_A_TERM, _MOST_POSITIVES / max(len(terms), 1))
    rates, rng, parts = np.minimum(most / sizes[terms], 1), generator(seed, "stacking"), []
    for fold in range(FOLDS):
        rows = np.flatnonzero(visible & (folds == fold))
        targets = labels.positives[terms][:, rows].toarray().astype(np.int8)
        if unknown is not None:
            targets[unknown[terms][:, rows].nonzero()] = UNKNOWN
        panel = Panel(views, labels, visible & (folds != fold), rows)
        share = len(rows) / max(visible.sum(), 1)
        parts += _sample(panel, terms, targets, sizes[terms], rates, share, rng)
    return train(parts, _PENALTY, rng)


def added_examples(
    views: Views, labels: Labels, rows: np.ndarray, additions: np.ndarray, seed: int
) -> list[Examples]:
    """Pair the `(terms, rows)` labels that were added later with opinions from the earlier ones."""
    gained = (additions == POSITIVE).sum(1)
    terms = _spread(np.flatnonzero(gained), np.diff(labels.positives.indptr))
    panel, rng = Panel(views, labels, labels.labelled, rows), generator(seed, "additions")
    rates = np.minimum(_ADDITIONS_A_TERM / gained[terms], 1)
    return _sample(panel, terms, additions[terms], gained[terms], rates, 1, rng)


def learn_from_additions(examples: list[Examples], seed: int) -> Stacker:
    return train(examples, _FORECAST_PENALTY, generator(seed, "forecast"))


def _spread(terms: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Choose up to _MOST_TERMS of `terms`, of all sizes. The few large ones teach the most."""
    by_size, steps = terms[np.argsort(-sizes[terms], kind="stable")], min(len(terms), _MOST_TERMS)
    skipped = (len(terms) - steps) * np.linspace(0, 1, steps) ** 2
    return by_size[np.arange(steps) + skipped.astype(int)]


def _sample(
    panel: Panel,
    terms: np.ndarray,
    targets: np.ndarray,
    sizes: np.ndarray,
    positive_rates: np.ndarray,
    share: float,
    rng: np.random.Generator,
) -> list[Examples]:
    """Draw each term's positives, and negatives with a leaning to those that experts favour.

    The panel's rows are a `share` of the nodes, among which the terms have `sizes` positives.
    """
    wanted = share * np.maximum(_NEGATIVES_A_POSITIVE * sizes * positive_rates, _LEAST_NEGATIVES)
    wanted *= max(1, _MOST_TERMS / max(len(terms), 1) / 6)
    base, parts = panel.labels.base[terms], []
    for some in batches(np.arange(len(terms)), len(panel.rows)):
        inputs = panel.inputs(terms[some])
        positive, negative = targets[some] == POSITIVE, targets[some] == NEGATIVE
        favour = 1 + 8 * np.maximum(inputs.opinions.mean(0), 0) ** 2
        scale = wanted[some] / np.maximum((favour * negative).sum(1), 1)
        rates = np.minimum(favour * scale[:, None], 1)
        chances = positive * positive_rates[some, None] + negative * rates
        term, row = (rng.random(chances.shape, np.float32) < chances).nonzero()
        offsets = base[some][term] + np.log(positive_rates[some][term] / rates[term, row])
        values, opinions = inputs.of_pairs(term, row), len(inputs.opinions)
        parts.append(Examples(values, opinions, positive[term, row], offsets.astype(np.float32)))
    return parts
