"""How good a ranking is. Tied scores count as one block, so no order among them can help."""

import numpy as np

from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN

RANKING_METRICS = ("aupr", "precision", "recall", "f_score")
CLASS_METRICS = ("accuracy",)
FAIR_METRICS = ("aupr", "aupr_ratio", "auroc", "fmax")


def average_precision(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the AUPR of each column of `(nodes, columns)` arrays; NaN without a positive.

    UNKNOWN labels are skipped. One-dimensional input is one column, and gives a scalar.
    """
    labels, scores = np.broadcast_arrays(labels, scores)
    ranked, ends = _ranked(labels.T, scores.T)
    positive = ranked == POSITIVE
    hits, seen = positive.cumsum(-1), (ranked != UNKNOWN).cumsum(-1)
    precision = np.take_along_axis(hits / np.maximum(seen, 1), ends, -1)
    with np.errstate(invalid="ignore"):
        return (precision * positive).sum(-1).T / positive.sum(-1).T


def best_cut(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return each column's precision, recall and F-score at its best k, as `(3, columns)`.

    The best k has the highest F-score among those with precision above recall. A cut through tied
    scores takes its share of their positives. All three are 0 if there is no such k.
    """
    labels, scores = np.broadcast_arrays(labels, scores)
    ranked, ends = _ranked(labels.T, scores.T)
    nodes = ranked.shape[-1]
    k = np.arange(1, nodes + 1)
    opens_block = np.diff(ends, prepend=-1) > 0
    starts = np.maximum.accumulate(np.where(opens_block, k - 1, 0), axis=-1)
    total = np.pad((ranked == POSITIVE).cumsum(-1), [(0, 0), (1, 0)])
    before, after = (np.take_along_axis(total, at, -1) for at in (starts, ends + 1))
    hits = before + (after - before) * (k - starts) / (ends + 1 - starts)
    positives = total[:, -1:]
    hits = np.where(k < positives, hits, 0)  # hits / k > hits / positives
    measures = np.stack([hits / k, hits / np.maximum(positives, 1), 2 * hits / (k + positives)])
    return np.take_along_axis(measures, measures[2].argmax(-1)[None, :, None], -1)[..., 0]


def ranking_measures(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return RANKING_METRICS for each fully labelled column, as `(4, columns)`."""
    return np.vstack([average_precision(labels, scores), best_cut(labels, scores)])


def random_measures(
    positives: int, nodes: int, rng: np.random.Generator, shuffles: int = 2000
) -> np.ndarray:
    """Return the mean of each of RANKING_METRICS over random rankings."""
    labels = (np.arange(nodes) < positives).astype(np.int8)[:, None]
    cuts = best_cut(labels, rng.random((shuffles, nodes)).T).mean(1)
    return np.r_[random_aupr(positives, nodes), cuts]


def random_aupr(positives: int, nodes: int) -> float:
    """Return the mean AUPR of all orders. With few positives it is well above their share."""
    harmonic = (1 / np.arange(1, nodes + 1)).sum()
    return float((harmonic + (nodes - harmonic) * (positives - 1) / max(nodes - 1, 1)) / nodes)


def accuracy(labels: np.ndarray, scores: np.ndarray) -> float:
    """Return the share of nodes whose class has the top score; a tie earns its share."""
    return float((guesses(scores) * (labels == POSITIVE)).sum(1).mean())


def guesses(scores: np.ndarray) -> np.ndarray:
    """Give each node's best class 1, or share that among the classes that tie."""
    top = scores == scores.max(1, keepdims=True)
    return top / top.sum(1, keepdims=True)


def merit(labels: np.ndarray, scores: np.ndarray, exclusive: bool) -> float:
    """The measure that every protocol reports first: accuracy for classes, else the mean AUPR."""
    if not (labels == POSITIVE).any():
        return 0.0
    if exclusive:
        return accuracy(labels, scores)
    return float(np.nanmean(average_precision(labels, scores)))


def auroc(labels: np.ndarray, scores: np.ndarray) -> float:
    """Return the chance that a positive outscores a negative; NaN without both."""
    positives, negatives = scores[labels == POSITIVE], np.sort(scores[labels == NEGATIVE])
    if not (positives.size and negatives.size):
        return np.nan
    below = np.searchsorted(negatives, positives) + np.searchsorted(negatives, positives, "right")
    return float(below.mean() / (2 * negatives.size))


def fmax(labels: np.ndarray, scores: np.ndarray) -> float:
    """Return the best protein-centric F-score of `(nodes, terms)` arrays over all thresholds.

    As in CAFA, only nodes with a positive count; precision is the mean over those with a
    prediction, and recall the mean over all.
    """
    counted = (labels == POSITIVE).any(1)
    if not counted.any():
        return np.nan
    labels, scores = labels[counted], np.where(labels == UNKNOWN, -np.inf, scores)[counted]
    order = np.argsort(-scores, axis=1)
    falling, hit = (np.take_along_axis(a, order, 1) for a in (scores, labels == POSITIVE))
    place = np.broadcast_to(np.arange(1, labels.shape[1] + 1), labels.shape)
    # What each pair adds to the three sums when the threshold passes it.
    steps = np.stack(
        [np.diff(hit.cumsum(1) / place, prepend=0), hit / hit.sum(1, keepdims=True), place == 1]
    )
    known = falling > -np.inf
    overall = np.argsort(-falling[known], kind="stable")
    closes_block = np.diff(falling[known][overall], append=-np.inf) != 0
    precision, recall, covered = steps[:, known][:, overall].cumsum(1)[:, closes_block]
    precision, recall = precision / covered, recall / len(labels)
    return float(np.max(2 * precision * recall / np.maximum(precision + recall, 1e-300)))


def _ranked(labels: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Sort `labels` by falling score along the last axis, and find where each one's tie ends."""
    order = np.argsort(-scores, axis=-1)
    falling = np.take_along_axis(scores, order, -1)
    last = order.shape[-1] - 1
    closes_block = np.ones(order.shape, bool)
    closes_block[..., :-1] = falling[..., :-1] != falling[..., 1:]
    ends = np.where(closes_block, np.arange(last + 1), last)
    ends = np.minimum.accumulate(ends[..., ::-1], axis=-1)[..., ::-1]
    return np.take_along_axis(labels, order, -1), ends
