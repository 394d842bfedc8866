"""Fusion as an approach. It has no settings to choose, so it learns from all labels it may know."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
from scipy import sparse

from nonet.approaches.fusion.labels import Labels, forecast_labels, term_likeness
from nonet.approaches.fusion.scoring import Scorer
from nonet.approaches.fusion.training import (
    LEAST_POSITIVES,
    added_examples,
    learn_from_additions,
    learn_from_folds,
    node_folds,
)
from nonet.approaches.problem import Inputs, Outcome
from nonet.evaluation.problem import Problem
from nonet.features.evidence_views import all_views
from nonet.features.views import Views, without_hindsight
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.tasks import POSITIVE, UNKNOWN


def fit_score(
    inputs: Inputs, problems: Sequence[Problem], fusion: Mapping[str, Collection[str]]
) -> Iterator[Outcome]:
    hierarchy, folds = inputs["hierarchy"], node_folds(inputs["nodes"], 0)
    earlier = next((problem.annotations for problem in problems if problem.forecast), None)
    views = all_views(inputs, earlier, fusion["without"])
    for problem in problems:
        if problem.forecast:
            yield Outcome(_forecast(views, hierarchy, problem).T)
        else:
            yield Outcome(_predict(without_hindsight(views), hierarchy, problem, folds).T)


def _predict(views: Views, hierarchy: Hierarchy, problem: Problem, folds: np.ndarray) -> np.ndarray:
    if problem.annotations:
        trusted, tasks = problem.annotations.trusted, hierarchy.index(problem.tasks)
        implied = trusted @ hierarchy.ancestors
        held = implied if problem.propagated else trusted
        columns = np.union1d(np.flatnonzero(held.sum(0) >= LEAST_POSITIVES), tasks)
        labels = Labels.of(held[:, columns], trusted, term_likeness(hierarchy, columns))
        if not problem.propagated and hierarchy.parents.nnz:
            labels = labels.with_channel(implied[:, columns])
        unknown, tasks = (implied > held)[:, columns].T.tocsr(), np.searchsorted(columns, tasks)
    else:
        known, tasks = problem.known, np.arange(len(problem.tasks))
        states = np.zeros((len(tasks), len(folds)), np.int8)
        states[:, known.nodes] = known.labels.T
        labelled = np.isin(np.arange(len(folds)), known.nodes)
        labels = Labels((sparse.csr_array(states == POSITIVE, dtype=np.float32),), labelled)
        unknown = sparse.csr_array(states == UNKNOWN)
    scorer = Scorer(views, labels, learn_from_folds(views, labels, folds, problem.seed, unknown))
    return labels.base[tasks, None] + scorer.lifts(problem.test, tasks)


def _forecast(views: Views, hierarchy: Hierarchy, problem: Problem) -> np.ndarray:
    assert problem.annotations
    known, later, columns = problem.annotations, problem.validation, hierarchy.index(problem.tasks)
    mapped = np.isin(np.arange(known.trusted.shape[0]), problem.train.nodes)
    likeness = term_likeness(hierarchy, columns)
    labels = forecast_labels(views, known, hierarchy.ancestors[:, columns], likeness, mapped)
    examples = added_examples(views, labels, later.nodes, later.labels.T, problem.seed)
    stacker = learn_from_additions(examples, problem.seed)
    lifts = Scorer(views, labels, stacker).lifts(problem.test, np.arange(len(columns)))
    return labels.base[:, None] + lifts
