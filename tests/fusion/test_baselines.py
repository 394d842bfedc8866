import networkx as nx
import numpy as np
import pytest
from fusion.toy_study import NODES, TERMS
from nonet.evaluation.fair.protocols import strict
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from nonet.approaches import adjacency, homology, propagation
from nonet.evaluation.measures import average_precision
from nonet.evaluation.problem import Labelled


def test_the_batched_solver_equals_sklearn(study):
    rows = study.non.top.adjacency.astype(np.float32) / 3
    labels = np.c_[study.module == 0, study.family % 7 == 0].astype(np.int8)
    labels[::5, 1] = -1
    with_constant = sparse.hstack([rows, np.ones((NODES, 1), np.float32)], format="csr")

    weights = adjacency.fit_logistic(with_constant, labels, 0.5)

    for column, ours in zip(labels.T, weights.T, strict=True):
        model = LogisticRegression(C=2, tol=1e-8).fit(rows[column >= 0], column[column >= 0])
        assert ours == pytest.approx(np.r_[model.coef_[0], model.intercept_], abs=0.02)


def test_the_walk_is_personalised_pagerank(study):
    network = study.non.top.adjacency.astype(np.float32)
    seeds, others = np.arange(10), np.arange(10, NODES)
    train, choice = Labelled(seeds, np.ones((10, 1))), {"damping": 0.0, "restart": 0.4}

    (scores,) = propagation.walk_scores(network, train, [choice], others)

    start = dict.fromkeys(seeds, 1)
    ranks = nx.pagerank(nx.from_scipy_sparse_array(network), 0.6, start, tol=1e-10)
    assert scores[:, 0] / 10 == pytest.approx([ranks[node] for node in others], abs=2e-5)


def test_transfer_weighs_hits_by_score():
    bits = sparse.csr_array([[0, 300, 100, 900, 0], [0] * 5])
    train = Labelled(np.array([1, 2, 3, 4]), np.array([[1], [0], [-1], [0]]))
    (scores,) = homology.transfer_scores(bits, train, [{"power": 1, "prior": 3}], np.array([0, 1]))
    assert scores[:, 0] == pytest.approx([(3 + 3 / 3) / (3 + 1 + 3), 1 / 3])


@pytest.mark.parametrize(
    ("baseline", "found"), [(adjacency, "module0"), (propagation, "module0"), (homology, "family")]
)
def test_each_baseline_finds_its_own_kind_of_term(study, baseline, found):
    problems, answers = strict(
        study.non, study.evidence.trusted, study.hierarchy, TERMS, np.r_[:NODES], folds=3, seed=0
    )
    inputs = {"network": study.non, "hierarchy": study.hierarchy, "sequence_hits": study.hits}

    (outcome,) = baseline.fit_score(inputs, problems[:1])

    auprs = average_precision(answers.splits[0].labels, outcome.scores)
    by_term = dict(zip(TERMS, auprs, strict=True))
    assert by_term[found] > 0.65 > 0.45 > by_term["shape"]
