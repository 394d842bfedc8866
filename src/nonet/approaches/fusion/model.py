"""Fusion as an approach. It has nothing to choose, so it trains on the validation labels too."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from nonet.approaches.fusion.evidence import Evidence, Inputs, TermEvidence
from nonet.approaches.fusion.judge import FOLDS, Examples, Judge, sample, train
from nonet.approaches.fusion.terms import Terms
from nonet.approaches.problem import Inputs as Dataset
from nonet.approaches.problem import Outcome
from nonet.evaluation.problem import Labelled, Problem
from nonet.graph.annotations import term_labels
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.tasks import POSITIVE, UNKNOWN
from nonet.io.arrays import Arrays
from nonet.parallel import map_threads
from nonet.seeds import generator

_LESSON_TERMS, _LEAST_POSITIVES, _MOST_POSITIVES = 800, 8, 200
_PAIRS_A_BATCH = 2**19


def fit_score(inputs: Dataset, problems: Sequence[Problem]) -> Iterator[Outcome]:
    views = inputs["fusion_views"]
    for problem in problems:
        if problem.annotations:
            yield Outcome(_score_terms(views, inputs["hierarchy"], problem))
        else:
            yield Outcome(score_labels(views, problem.known, problem.test, problem.seed))


def score_labels(views: Arrays, known: Labelled, test: np.ndarray, seed: int) -> np.ndarray:
    """Learn from these labels alone, and return log-odds: out of fold for labelled `test` nodes."""
    rows = np.union1d(known.nodes, test)
    inputs = Evidence(views, known.nodes, rows).inputs({"term": known.labels == POSITIVE})
    labels = np.full((len(rows), known.labels.shape[1]), UNKNOWN, np.int8)
    labels[np.searchsorted(rows, known.nodes)] = known.labels
    folds = np.where(np.isin(rows, known.nodes), node_folds(len(rows), seed), -1)
    rng = generator(seed, "judge")
    judge = train([sample(inputs, labels, folds, rng)], inputs.opinions, rng)
    return judge.log_odds(inputs.values, folds)[np.searchsorted(rows, test)]


def node_folds(nodes: int, seed: int) -> np.ndarray:
    return generator(seed, "folds").permutation(nodes) % FOLDS


def batches(columns: np.ndarray, rows: int) -> list[np.ndarray]:
    """Cut `columns` so that the inputs of one batch take some 150 MB."""
    size = max(_PAIRS_A_BATCH // rows, 1)
    return np.split(columns, range(size, len(columns), size))


def teach(
    lesson: Callable[[np.ndarray], tuple[Inputs, np.ndarray]],
    columns: np.ndarray,
    folds: np.ndarray,
    seed: int,
    threads: int | None = 1,
    most_positives: int = _MOST_POSITIVES,
) -> Judge:
    """Train a judge on a sample of `columns`; `lesson` gives the inputs and labels of some."""

    def examples(batch: np.ndarray) -> tuple[Examples, int]:
        inputs, labels = lesson(batch)
        rng = generator(seed, "pairs", batch[0])
        return sample(inputs, labels, folds, rng, most_positives), inputs.opinions

    rng = generator(seed, "judge")
    chosen = np.sort(rng.permutation(columns)[:_LESSON_TERMS])
    parts, opinions = zip(*map_threads(examples, batches(chosen, len(folds)), threads), strict=True)
    return train(list(parts), opinions[0], rng)


def _score_terms(views: Arrays, hierarchy: Hierarchy, problem: Problem) -> np.ndarray:
    """Learn from every term in the context, and score the problem's own."""
    assert problem.annotations
    terms = Terms(problem.annotations.trusted, hierarchy)
    rows = np.union1d(terms.labelled, problem.test)
    # Where annotated nodes are tested for what they still lack, unannotated ones are examples too.
    teaches = np.isin(rows, terms.labelled) | problem.forecast
    folds = np.where(teaches, node_folds(len(rows), problem.seed), -1)
    evidence = TermEvidence(views, terms, rows)

    def lesson(columns: np.ndarray) -> tuple[Inputs, np.ndarray]:
        labels = term_labels(
            terms.trusted[rows], hierarchy, hierarchy.terms[columns], problem.propagated
        )
        labels[~teaches] = UNKNOWN
        return evidence.of(columns), labels

    tasks = hierarchy.index(problem.tasks)
    common = np.union1d(np.flatnonzero(terms.trusted.sum(0) >= _LEAST_POSITIVES), tasks)
    judge = teach(lesson, common, folds, problem.seed)
    test = np.searchsorted(rows, problem.test)
    return np.hstack(
        [
            judge.log_odds(evidence.of(columns).values[:, test], folds[test])
            for columns in batches(tasks, len(rows))
        ]
    )
