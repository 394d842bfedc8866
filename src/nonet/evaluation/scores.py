"""From approaches' scores for the test nodes to the rows of scores.tsv, `random` among them."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from nonet.evaluation import measures
from nonet.evaluation.measures import CLASS_METRICS, RANKING_METRICS
from nonet.evaluation.problem import CLASSES, Answers
from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN
from nonet.seeds import generator

SCORE_COLUMNS = ["dataset", "protocol", "task", "approach", "split", "metric", "value"]
RANDOM = "random"
ALL_TERMS = "all"
_FMAX_SHUFFLES = 5

# For each approach, a `(test nodes, tasks)` array for each problem.
Scores = Mapping[str, Sequence[np.ndarray]]


def score_table(
    answers: Answers, scores: Scores, *, dataset: str, protocol: str, random: str = "shuffles"
) -> pd.DataFrame:
    """Measure each approach, and `random`, whose rows hold what chance scores on average.

    For rankings that is the mean over all orders, or under the paper's protocol with `random` set
    to `prevalence`, the share of positives. For classes it is the share of the largest one, which
    an approach reaches without looking at the data. `aupr_ratio` divides by the AUPR of `random`.
    """
    rows = []
    for number, (test, split) in enumerate(zip(answers.tests, answers.splits, strict=True)):
        values = {approach: arrays[number] for approach, arrays in scores.items()}
        for task, approach, measured in _measured(answers, number, values, random):
            rows += [(task, approach, split, *measure) for measure in measured.items()]
        if "fmax" in answers.metrics:
            rows += [
                (ALL_TERMS, approach, split, "fmax", measures.fmax(test.labels, array))
                for approach, array in values.items()
            ]
            rows.append((ALL_TERMS, RANDOM, split, "fmax", _random_fmax(test.labels)))
    table = pd.DataFrame([(dataset, protocol, *row) for row in rows], columns=SCORE_COLUMNS)
    return table.dropna().sort_values(
        ["approach", "task", "split"], kind="stable", ignore_index=True
    )


def rankings(labels: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Yield each column that has both positives and negatives, and the rows with a label there."""
    for column in np.flatnonzero((labels == POSITIVE).any(0) & (labels == NEGATIVE).any(0)):
        yield int(column), np.flatnonzero(labels[:, column] != UNKNOWN)


def _measured(
    answers: Answers, number: int, values: Mapping[str, np.ndarray], random: str
) -> Iterator[tuple[str, str, dict[str, float]]]:
    labels = answers.tests[number].labels
    if answers.metrics == CLASS_METRICS:
        for approach, array in values.items():
            yield CLASSES, approach, {"accuracy": measures.accuracy(labels, array)}
        yield CLASSES, RANDOM, {"accuracy": labels.mean(0).max()}
        return
    for column, rows in rankings(labels):
        task, truth = str(answers.tasks[number][column]), labels[rows, column]
        ranked = {approach: array[rows, column] for approach, array in values.items()}
        if answers.metrics == RANKING_METRICS:
            found = {
                approach: measures.ranking_measures(truth[:, None], array[:, None])[:, 0]
                for approach, array in ranked.items()
            }
            found[RANDOM] = _random_measures(int(truth.sum()), len(truth), random)
            for approach, figures in found.items():
                yield task, approach, dict(zip(RANKING_METRICS, figures, strict=True))
            continue
        chance = measures.random_aupr(truth.sum(), len(truth))
        for approach, array in ranked.items():
            aupr = float(measures.average_precision(truth, array))
            auroc = measures.auroc(truth, array)
            yield task, approach, {"aupr": aupr, "aupr_ratio": aupr / chance, "auroc": auroc}
        yield task, RANDOM, {"aupr": chance, "aupr_ratio": 1.0, "auroc": 0.5}


@cache
def _random_measures(positives: int, nodes: int, random: str) -> np.ndarray:
    if random == "prevalence":
        return np.full(len(RANKING_METRICS), positives / nodes)
    return measures.random_measures(positives, nodes, generator(0, "chance", positives, nodes))


def _random_fmax(labels: np.ndarray) -> float:
    counted, rng = labels[(labels == POSITIVE).any(1)], generator(0, "chance")
    shuffled = [measures.fmax(counted, rng.random(counted.shape)) for _ in range(_FMAX_SHUFFLES)]
    return float(np.mean(shuffled))
