import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from nonet.approaches import logistic
from nonet.approaches.problem import load_problems, save_problems
from nonet.config.evaluation import Logistic
from nonet.errors import InputError
from nonet.evaluation.folds import stratified_parts
from nonet.evaluation.paper import paper_problems
from nonet.evaluation.scores import paper_scores
from nonet.features.blocks import design_matrices
from nonet.graph.tasks import Tasks
from nonet.io.tables import load_table
from nonet.jobs.training import record, seeded_chunk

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
    return paper_problems(tasks, seed=1, dataset="d", splits=3, **shares)


def fitted(problems, **settings):
    return list(logistic.fit_score(BLOCKS, problems, logistic=Logistic(**settings).model_dump()))


@given(st.lists(st.integers(3, 40), min_size=1, max_size=4), st.sampled_from([1, 8]))
def test_each_part_has_its_share_of_each_stratum(sizes, training):
    strata = np.repeat(np.arange(len(sizes)), sizes)
    shares = np.array([training, 1, 1])
    parts = stratified_parts(strata, shares, np.random.default_rng(0))
    for stratum, size in enumerate(sizes):
        counts = np.bincount(parts[strata == stratum], minlength=3)
        assert counts.min() >= 1
        assert size < 10 or np.abs(counts - size * shares / shares.sum()).max() < 1


def test_splits_are_disjoint_and_survive_saving(tmp_path):
    save_problems(split(TERMS), tmp_path / "problems.npz")
    problems = load_problems(tmp_path / "problems.npz")
    assert len({problem.test.tobytes() for problem in problems}) == 9
    for problem in problems:
        labels = TERMS.labels[:, "abc".index(problem.name)]
        nodes = np.concatenate([problem.train.nodes, problem.validation.nodes, problem.test])
        assert sorted(nodes) == np.flatnonzero(labels >= 0).tolist()
        assert (problem.train.labels[:, 0] == labels[problem.train.nodes]).all()


def test_a_class_too_small_to_split_is_named():
    with pytest.raises(InputError, match="Only 2 nodes are labelled `rare`"):
        split(Tasks.from_classes(np.array([0, 0, 0, 1, 1]), np.array(["common", "rare"])))


@pytest.mark.parametrize("tasks", [TERMS, CLASSES], ids=["terms", "classes"])
def test_the_converged_solver_equals_scikit_learn(tasks):
    problems = split(tasks)
    for problem, outcome in zip(problems, fitted(problems), strict=True):
        train, test = design_matrices(BLOCKS.values(), problem.train.nodes, problem.test)
        labels = problem.train.labels
        inverse = 1 / (outcome.details["penalty"][0] * len(train))
        oracle = LogisticRegression(C=inverse, tol=1e-10, max_iter=5000)
        oracle.fit(train.astype(float), labels.argmax(1) if tasks.exclusive else labels[:, 0])
        expected = oracle.predict_proba(test) if tasks.exclusive else oracle.decision_function(test)
        assert outcome.scores.squeeze() == pytest.approx(expected, abs=5e-3)


def test_the_adam_solver_equals_torch():
    problem = split(TERMS)[0]
    (outcome,) = fitted([problem], solver="adam", learning_rates=[0.01], epochs=15)
    train, test = design_matrices(BLOCKS.values(), problem.train.nodes, problem.test)
    model = torch.nn.Linear(6, 1)
    torch.nn.init.zeros_(model.weight), torch.nn.init.zeros_(model.bias)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(15):
        optimiser.zero_grad()
        targets = torch.tensor(problem.train.labels).float()
        torch.nn.BCEWithLogitsLoss()(model(torch.tensor(train)), targets).backward()
        optimiser.step()
    assert outcome.scores == pytest.approx(model(torch.tensor(test)).detach().numpy(), abs=1e-5)


@pytest.mark.parametrize("solver", ["converged", "adam"])
def test_a_model_does_not_depend_on_its_companions(solver):
    problems = split(TERMS)
    for problem, together in zip(problems, fitted(problems, solver=solver), strict=True):
        (alone,) = fitted([problem], solver=solver)
        assert alone.scores == pytest.approx(together.scores, abs=1e-4)


@pytest.mark.parametrize(("tasks", "metric"), [(TERMS, "aupr"), (CLASSES, "accuracy")])
def test_chunks_cover_all_problems_and_their_scores_meet_the_right_labels(tmp_path, tasks, metric):
    problems = split(tasks)
    chunks = [seeded_chunk(problems, chunk=c, chunks=4, seed=0, names=["x"]) for c in range(4)]
    seeded = [problem for chunk in chunks for problem in chunk]
    whole = seeded_chunk(problems, chunk=0, chunks=1, seed=0, names=["x"])
    assert [problem.seed for problem in seeded] == [problem.seed for problem in whole]
    record(seeded, fitted(seeded), tmp_path / "scores.parquet", tmp_path / "details.jsonl")
    trained = load_table(tmp_path / "scores.parquet").sample(frac=1, random_state=0)
    values = paper_scores(tasks, trained).query("metric == @metric")["value"]
    assert len(values) == len(problems)
    assert 0.7 < values.mean() < 1
