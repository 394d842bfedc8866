"""Logistic regression on feature blocks, with its one hyperparameter chosen on validation."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from nonet.approaches.newton import fit_logistic
from nonet.approaches.problem import Inputs, Outcome
from nonet.approaches.tuning import Choice, tuned
from nonet.evaluation.problem import Labelled, Problem
from nonet.features import Settings
from nonet.features.blocks import design_matrices


def fit_score(
    inputs: Inputs, problems: Sequence[Problem], *, logistic: Settings
) -> Iterator[Outcome]:
    described = np.any([block["present"] for block in inputs.values()], axis=0)
    for whole in problems:
        problem = whole.among(described)
        if logistic["solver"] == "adam":
            yield _with_adam(inputs, problem, logistic)
        else:
            grid = [{"penalty": penalty} for penalty in logistic["penalties"]]
            yield tuned(partial(_converged, inputs, problem.exclusive), grid, problem)


def _converged(
    blocks: Inputs, exclusive: bool, train: Labelled, choices: Sequence[Choice], nodes: np.ndarray
) -> Iterator[np.ndarray]:
    """Yield log-odds, or for classes log-probabilities. A penalty counts against the mean loss."""
    rows, scored = design_matrices(blocks.values(), train.nodes, nodes)
    penalties = [choice["penalty"] * len(rows) for choice in choices]
    if exclusive:
        yield from _softmax(rows, train.labels, penalties, scored)
        return
    rows, weights = np.c_[rows, np.ones(len(rows), np.float32)], None
    for penalty in penalties:
        weights = fit_logistic(rows, train.labels, penalty, weights)
        yield scored @ weights[:-1] + weights[-1]


def _softmax(
    rows: np.ndarray, labels: np.ndarray, penalties: Sequence[float], scored: np.ndarray
) -> Iterator[np.ndarray]:
    from sklearn.linear_model import LogisticRegression  # A second that yes-or-no tasks are spared.

    model = LogisticRegression(max_iter=1000, warm_start=True)
    for penalty in penalties:
        scores = np.zeros((len(scored), labels.shape[1]))
        if np.count_nonzero(labels.any(0)) > 1:
            model.set_params(C=1 / penalty).fit(rows, labels.argmax(1))
            scores[:, model.classes_] = model.predict_proba(scored)
        yield np.log(np.maximum(scores, 1e-30))


def _with_adam(blocks: Inputs, problem: Problem, settings: Settings) -> Outcome:
    """The paper's solver: a network with no hidden layer, trained like the deep approaches."""
    from nonet.approaches.neural.concatenated import linear_model
    from nonet.approaches.neural.search import search

    points = [{"learning_rate": rate} for rate in settings["learning_rates"]]
    stopping = {key: settings[key] for key in ("epochs", "patience")}
    return search(linear_model(list(blocks.values()), problem), problem, points, stopping)
