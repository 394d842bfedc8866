import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nonet.errors import InputError
from nonet.evaluation.folds import stratified_parts
from nonet.evaluation.paper import paper_problems
from nonet.graph.tasks import Tasks

TERMS = Tasks(np.array(list("abc")), np.random.default_rng(0).integers(-1, 2, (240, 3), np.int8))


def split(tasks):
    shares = {"term_training_share": 1 / 3, "class_training_share": 0.8}
    return paper_problems(
        tasks, np.arange(len(tasks.labels)), seed=1, dataset="d", splits=3, **shares
    )


@given(st.lists(st.integers(3, 40), min_size=1, max_size=4), st.sampled_from([1, 8]))
def test_each_part_has_its_share_of_each_stratum(sizes, training):
    strata = np.repeat(np.arange(len(sizes)), sizes)
    shares = np.array([training, 1, 1])
    parts = stratified_parts(strata, shares, np.random.default_rng(0))
    for stratum, size in enumerate(sizes):
        counts = np.bincount(parts[strata == stratum], minlength=3)
        assert counts.min() >= 1
        assert size < 10 or np.abs(counts - size * shares / shares.sum()).max() < 1


def test_splits_are_disjoint():
    problems = split(TERMS)
    assert len({problem.test.tobytes() for problem in problems}) == 9
    for problem in problems:
        labels = TERMS.labels[:, "abc".index(problem.name)]
        nodes = np.concatenate([problem.train.nodes, problem.validation.nodes, problem.test])
        assert sorted(nodes) == np.flatnonzero(labels >= 0).tolist()
        assert problem.known is problem.train
        assert (problem.train.labels[:, 0] == labels[problem.train.nodes]).all()


def test_a_class_too_small_to_split_is_named():
    with pytest.raises(InputError, match="Only 2 nodes are labelled `rare`"):
        split(Tasks.from_classes(np.array([0, 0, 0, 1, 1]), np.array(["common", "rare"])))
