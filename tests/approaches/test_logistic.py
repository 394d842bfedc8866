import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from nonet.approaches import logistic
from nonet.config.evaluation import Logistic
from nonet.evaluation.measures import merit
from nonet.evaluation.paper import paper_problems
from nonet.features.blocks import design_matrices
from nonet.graph.tasks import Tasks

NODES = 240
RNG = np.random.default_rng(0)
VALUES = RNG.normal(size=(NODES, 6))
BLOCKS = {"block": {"values": VALUES.astype(np.float32), "present": np.ones(NODES, bool)}}
NOISY = VALUES[:, :3] + 0.5 * RNG.normal(size=(NODES, 3))
CLASSES = Tasks.from_classes(NOISY.argmax(1), np.array(["a", "b", "c"]))
TERMS = Tasks(
    CLASSES.names, np.where(RNG.random((NODES, 3)) < [0, 0.2, 0.5], -1, NOISY > 0).astype(np.int8)
)


def split(tasks):
    shares = {"term_training_share": 1 / 3, "class_training_share": 0.8}
    return paper_problems(
        tasks, np.arange(len(tasks.labels)), seed=1, dataset="d", splits=3, **shares
    )


def fitted(problems, **settings):
    return list(logistic.fit_score(BLOCKS, problems, logistic=Logistic(**settings).model_dump()))


def test_yes_or_no_tasks_equal_scikit_learn():
    problems = split(TERMS)
    for problem, outcome in zip(problems, fitted(problems), strict=True):
        train, test = design_matrices(BLOCKS.values(), problem.train.nodes, problem.test)
        oracle = LogisticRegression(C=1 / (outcome.details["penalty"] * len(train)), tol=1e-8)
        oracle.fit(train, problem.train.labels[:, 0])
        assert outcome.scores[:, 0] == pytest.approx(oracle.decision_function(test), 0.02, 0.05)


@pytest.mark.parametrize("solver", ["converged", "adam"])
@pytest.mark.parametrize("tasks", [TERMS, CLASSES], ids=["terms", "classes"])
def test_both_solvers_learn_a_noisy_linear_rule(tasks, solver):
    (problem, *_) = split(tasks)
    (outcome,) = fitted([problem], solver=solver)
    labels = tasks.labels[problem.test, : len(problem.tasks)]
    assert merit(labels, outcome.scores, tasks.exclusive) > 0.7
