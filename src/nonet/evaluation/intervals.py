"""95% intervals for each approach's mean AUPR or accuracy, and for its lead over each other."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.evaluation.measures import CLASS_METRICS, guesses, random_aupr
from nonet.evaluation.problem import Answers
from nonet.evaluation.scores import RANDOM, Scores, rankings
from nonet.graph.tasks import POSITIVE, UNKNOWN

INTERVAL_COLUMNS = ["approach", "versus", "quantity", "value", "low", "high"]
_BOUNDS = (0.025, 0.975)
# Below this rank, the number of negatives above a positive hardly varies between resamples.
_RESAMPLED_RANKS = 256
# One split's test labels are another's training labels, so a chance likeness of two nodes counts
# twice. That doubles the variance that shuffling each split's test labels shows.
_NULL_SPREAD = np.sqrt(2)


def interval_table(
    answers: Answers, scores: Scores, rng: np.random.Generator, resamples: int
) -> pd.DataFrame:
    """Return INTERVAL_COLUMNS for the mean of the protocol's first metric over tasks and splits.

    `quantity` is that metric, or its `difference` from or `ratio` to that of `versus`. All
    approaches see the same bootstrap resamples of the groups. With few positives the bootstrap is
    too sure of itself, so an interval also covers all that shuffled labels would move the measure.
    """
    weights = _bootstrap_weights(answers, rng, resamples)
    measure = _accuracies if answers.metrics == CLASS_METRICS else _auprs
    total, counted, shuffled, tasks = 0.0, 0, 0.0, 0
    for resampled, null in measure(answers, scores, weights, rng):
        total, counted = total + np.nan_to_num(resampled), counted + np.isfinite(resampled)
        shuffled, tasks = shuffled + null, tasks + 1
    if not tasks:
        return pd.DataFrame(columns=INTERVAL_COLUMNS)
    with np.errstate(invalid="ignore"):
        means = dict(zip([*scores, RANDOM], np.divide(total, counted), strict=True))
    nulls = dict(zip(scores, np.divide(shuffled, tasks), strict=True))
    chance = means[RANDOM][0]

    levels = {RANDOM: (chance, chance, chance)}
    for approach, null in nulls.items():
        value, low, high = _interval(means[approach])
        below, above = null.mean() + _NULL_SPREAD * (np.quantile(null, _BOUNDS) - null.mean())
        low, high = np.fmin(low, value - (above - chance)), np.fmax(high, value + (chance - below))
        levels[approach] = value, max(low, 0), min(high, 1)
    rows: list[tuple] = [(name, "", answers.metrics[0], *levels[name]) for name in means]
    for ours, theirs in permutations(means, 2):
        with np.errstate(divide="ignore", invalid="ignore"):
            if theirs == RANDOM:
                difference, ratio = np.array(levels[ours]) - chance, np.array(levels[ours]) / chance
            elif ours == RANDOM:
                flipped = np.array(levels[theirs])[[0, 2, 1]]
                difference, ratio = chance - flipped, chance / flipped
            else:
                difference = _interval(means[ours] - means[theirs])
                ratio = np.exp(_interval(np.log(means[ours] / means[theirs])))
        rows += [(ours, theirs, "difference", *difference), (ours, theirs, "ratio", *ratio)]
    return pd.DataFrame(rows, columns=INTERVAL_COLUMNS)


def weighted_aupr(
    labels: np.ndarray, scores: np.ndarray, groups: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    """Return one ranking's AUPR for each column of the `(groups, resamples)` `weights`.

    Precision matters only at the positives' scores, so the pairs are counted once, by group and
    by the first of those thresholds that they reach, and all resamples take one matrix product.
    """
    positive = labels == POSITIVE
    thresholds = np.unique(-scores[positive])
    step = np.searchsorted(thresholds, -scores)

    def totals(chosen: np.ndarray) -> np.ndarray:
        where = (step[chosen], groups[chosen])
        shape = (len(thresholds), len(weights))
        return sparse.csr_array((np.ones(len(where[0]), np.float32), where), shape=shape) @ weights

    negative = ~positive & (labels != UNKNOWN) & (step < len(thresholds))
    counts = np.bincount(step[negative], minlength=len(thresholds))
    deep = np.append(counts.cumsum() > _RESAMPLED_RANKS, True)
    hits = totals(positive)
    seen = (hits + totals(negative & ~deep[step]) + (counts * deep[:-1])[:, None]).cumsum(0)
    with np.errstate(invalid="ignore"):
        return (hits * hits.cumsum(0) / np.maximum(seen, 1)).sum(0) / hits.sum(0)


def _bootstrap_weights(answers: Answers, rng: np.random.Generator, resamples: int) -> np.ndarray:
    """Return how often each group is drawn; the first column is the sample itself."""
    tested = np.unique(answers.groups[np.concatenate([test.nodes for test in answers.tests])])
    weights = np.ones((answers.groups.max() + 1, resamples + 1), np.float32)
    draws = rng.multinomial(len(tested), np.full(len(tested), 1 / len(tested)), resamples)
    weights[tested, 1:] = draws.T
    return weights


def _auprs(
    answers: Answers, scores: Scores, weights: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each ranking, yield the approaches' AUPRs in each resample, and under each shuffle."""
    resamples = weights.shape[1] - 1
    # A node draws one lot for all tasks, as tasks that share positives are lucky together.
    lots = rng.random((len(answers.groups), resamples), np.float32)
    for number, test in enumerate(answers.tests):
        places = lots[test.nodes].argsort(0).argsort(0).astype(np.int32)
        for column, rows in rankings(test.labels):
            labels, groups = test.labels[rows, column], answers.groups[test.nodes[rows]]
            ranked = [arrays[number][rows, column] for arrays in scores.values()]
            drawn = np.sort(places[rows[labels == POSITIVE]], axis=0) * (len(rows) / len(places))
            # Scaled down to the labelled rows, two places may meet.
            order = np.arange(len(drawn))[:, None]
            drawn = np.maximum.accumulate(drawn.astype(np.int32) - order, axis=0)
            drawn = np.minimum(drawn, len(rows) - len(drawn)) + order
            chance = np.full(resamples + 1, random_aupr(len(drawn), len(rows)))
            yield (
                np.array([*(weighted_aupr(labels, s, groups, weights) for s in ranked), chance]),
                np.array([_aupr_at(drawn, s) for s in ranked]).reshape(-1, resamples),
            )


def _aupr_at(places: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The AUPR of a ranking if the positives had each column's ascending `places` in it."""
    rising = np.sort(-scores)
    seen = np.searchsorted(rising, rising, "right").astype(np.int32)[places]
    hits = np.arange(1, len(places) + 1, dtype=np.float32)[:, None]
    if (tied := seen[1:] == seen[:-1]).any():
        closing = np.where(np.vstack([tied, np.zeros_like(tied[:1])]), np.float32(np.inf), hits)
        hits = np.minimum.accumulate(closing[::-1], axis=0)[::-1]
    return (hits / seen).mean(0)


def _accuracies(
    answers: Answers, scores: Scores, weights: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The same as `_auprs`, for each split of a task with classes."""
    resamples = weights.shape[1] - 1
    for number, test in enumerate(answers.tests):
        classes, drawn = test.labels.argmax(1), weights[answers.groups[test.nodes]]
        shuffled = rng.permuted(np.tile(classes[:, None], resamples), axis=0)
        guessed = [guesses(arrays[number]) for arrays in scores.values()]
        with np.errstate(invalid="ignore"):
            right = [(guess * test.labels).sum(1) @ drawn / drawn.sum(0) for guess in guessed]
        by_chance = [np.take_along_axis(guess, shuffled, 1).mean(0) for guess in guessed]
        yield (
            np.array([*right, np.full(resamples + 1, test.labels.mean(0).max())]),
            np.array(by_chance).reshape(-1, resamples),
        )


def _interval(values: np.ndarray) -> np.ndarray:
    # Drawing a positive twice inflates AUPR, so the resamples are centred on the sample's value.
    resampled = values[1:][np.isfinite(values[1:])]
    if not resampled.size:
        return np.array([values[0], np.nan, np.nan])
    return values[0] + np.r_[0, np.quantile(resampled - resampled.mean(), _BOUNDS)]
