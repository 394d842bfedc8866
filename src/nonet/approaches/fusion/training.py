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
_MOST_TERMS, _POSITIVES_A_TERM, _MOST_POSITIVES = 500, 150, 12_000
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
    base, rng, parts = labels.base[terms], generator(seed, "stacking"), []
    for fold in range(FOLDS):
        rows = np.flatnonzero(visible & (folds == fold))
        targets = labels.positives[terms][:, rows].toarray().astype(np.int8)
        if unknown is not None:
            targets[unknown[terms][:, rows].nonzero()] = UNKNOWN
        panel = Panel(views, labels, visible & (folds != fold), rows)
        share = len(rows) / max(visible.sum(), 1)
        parts += _sample(panel, terms, targets, base, sizes[terms], share, rng)
    return _train(parts, panel, _PENALTY, rng)


def learn_from_additions(
    views: Views, labels: Labels, rows: np.ndarray, additions: np.ndarray, seed: int
) -> Stacker:
    """Learn to predict the `(terms, rows)` labels that were added later from the earlier ones."""
    terms = _spread(np.arange(len(additions)), np.diff(labels.positives.indptr))
    targets, rng = additions[terms], generator(seed, "forecast")
    panel = Panel(views, labels, labels.labelled, rows)
    base, sizes = labels.base[terms], (targets == POSITIVE).sum(1)
    return _train(
        _sample(panel, terms, targets, base, sizes, 1, rng), panel, _FORECAST_PENALTY, rng
    )


def _spread(terms: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Choose up to _MOST_TERMS of `terms`, evenly from the largest to the smallest."""
    by_size = terms[np.argsort(-sizes[terms], kind="stable")]
    return by_size[np.linspace(0, len(terms) - 1, min(len(terms), _MOST_TERMS)).astype(int)]


def _sample(
    panel: Panel,
    terms: np.ndarray,
    targets: np.ndarray,
    base: np.ndarray,
    sizes: np.ndarray,
    share: float,
    rng: np.random.Generator,
) -> list[Examples]:
    """Draw each term's positives, and negatives with a leaning to those that experts favour.

    The panel's rows are a `share` of the nodes, among which the terms have `sizes` positives.
    """
    if not targets.size:
        return []
    most = max(_POSITIVES_A_TERM, _MOST_POSITIVES / len(terms))
    positive_rates = np.minimum(most / np.maximum(sizes, 1), 1)
    wanted = share * np.maximum(_NEGATIVES_A_POSITIVE * sizes * positive_rates, _LEAST_NEGATIVES)
    wanted *= max(1, _MOST_TERMS / len(terms) / 10)
    parts = []
    for some in batches(np.arange(len(terms)), len(panel.rows)):
        inputs = panel.inputs(terms[some])
        positive, negative = targets[some] == POSITIVE, targets[some] == NEGATIVE
        favour = 1 + 8 * np.maximum(inputs.opinions.mean(0), 0) ** 2
        scale = wanted[some] / np.maximum((favour * negative).sum(1), 1)
        rates = np.minimum(favour * scale[:, None], 1)
        chances = positive * positive_rates[some, None] + negative * rates
        term, row = (rng.random(chances.shape, np.float32) < chances).nonzero()
        offsets = base[some][term] + np.log(positive_rates[some][term] / rates[term, row])
        parts.append(Examples(inputs.of_pairs(term, row), positive[term, row], offsets.astype("f")))
    return parts


def _train(
    parts: list[Examples], panel: Panel, penalty: float, rng: np.random.Generator
) -> Stacker:
    channels = len(panel.labels.channels)
    opinions = len(panel.experts) * channels
    values = np.empty((opinions + len(panel.traits) + channels, 0), np.float32)
    parts = [Examples(values, np.empty(0, bool), np.empty(0, np.float32)), *parts]
    fields = zip(*(vars(part).values() for part in parts), strict=True)
    return train(Examples(*map(np.hstack, fields)), opinions, penalty, rng)
