import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from small_data import CONFIG, FAMILY, MODULE, NODES, small_dataset

import nonet
from nonet.approaches import cocitation, homology, propagation
from nonet.approaches.catalog import APPROACHES
from nonet.approaches.in_memory import InMemory
from nonet.approaches.newton import fit_logistic
from nonet.approaches.tuning import tuned
from nonet.evaluation.problem import Labelled, Problem
from nonet.evaluation.strict import strict

DATA = small_dataset()


def test_the_batched_solver_equals_sklearn():
    rows = DATA.network.top.adjacency.astype(np.float32) / 3
    labels = np.c_[MODULE == 0, FAMILY % 7 == 0].astype(np.int8)
    labels[::5, 1] = -1
    with_constant = sparse.hstack([rows, np.ones((NODES, 1), np.float32)], format="csr")

    weights = fit_logistic(with_constant, labels, 0.5)

    for column, ours in zip(labels.T, weights.T, strict=True):
        model = LogisticRegression(C=2, tol=1e-8).fit(rows[column >= 0], column[column >= 0])
        assert ours == pytest.approx(np.r_[model.coef_[0], model.intercept_], abs=0.02)


def test_the_walk_is_personalised_pagerank():
    network = DATA.network.top.adjacency.astype(np.float32)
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


def test_cocitation_is_a_vote_weighted_by_shared_papers():
    papers = sparse.csr_array(np.array([[1, 1, 1], [1, 0, 1], [0, 1, 1], [0, 0, 1]], bool))
    train = Labelled(np.array([1, 2]), np.array([[1], [0]]))
    choices = [{"largest": 3, "power": 0, "damping": damping} for damping in (0, 1)]
    summed, shared = cocitation.vote_scores(papers, train, choices, np.array([0, 3]))
    assert summed[:, 0].tolist() == [1, 0]
    assert shared[:, 0] == pytest.approx([1 / 3, 0])


def mean_aupr(approaches, protocol):
    scores = nonet.evaluate(DATA, approaches, protocol=protocol).query("metric == 'aupr'")
    return scores.pivot_table("value", "approach", "task")


def test_each_baseline_finds_its_own_kind_of_term():
    found = (
        mean_aupr(["adjacency", "propagation", "homology", "adjacency+homology"], "strict") > 0.6
    )
    assert {name: found.columns[row].tolist() for name, row in found.iterrows()} == {
        "adjacency": ["module"],
        "propagation": ["module"],
        "homology": ["family"],
        "adjacency+homology": ["family", "module"],
    }
    later = mean_aupr(["cocitation"], "temporal").iloc[0]
    assert later["cited"] > 0.8 > 0.4 > later.drop("cited").max()


@pytest.mark.parametrize("refit", [False, True])
def test_the_tuner_takes_the_best_choice_and_the_labels_that_the_protocol_allows(refit):
    labels, trained_on = np.array([[1], [0]] * 4, np.int8), []

    def scorer(train, choices, nodes):
        trained_on.append(train.nodes.tolist())
        return (choice["sign"] * labels[nodes] for choice in choices)

    train, validation = (Labelled(part, labels[part]) for part in (np.r_[:3], np.r_[3:6]))
    problem = Problem("a", 0, np.array(["a"]), False, train, validation, np.r_[6:8], refit)
    outcome = tuned(scorer, [{"sign": -1}, {"sign": 1}, {"sign": 0}], problem)

    assert outcome.details["sign"] == 1
    assert trained_on == [[0, 1, 2], list(range(6 if refit else 3))]


LEARNERS = ["l1_gcm", "l2_gdv", "l2_sign", "gcn2", "combined_gcm", "adjacency+homology"]


@pytest.mark.parametrize("approach", [*LEARNERS, "propagation", "fusion"])
def test_under_strict_an_approach_learns_from_every_label_but_the_tested(approach):
    """One grid point and one epoch, so that validation labels can count only by being learnt."""
    brief = {"early_stopping": {"epochs": 1, "patience": 1}}
    brief["logistic"] = CONFIG["logistic"] | {"penalties": [0.1]}
    brief |= {k: CONFIG[k] | {"learning_rate": [0.01]} for k in ("sign", "gcn", "diffpool")}

    def scores(relabelled):
        rows = DATA.annotations.copy()
        rows.loc[rows["node"].isin(relabelled) & (rows["term"] == "root"), "term"] = "module"
        data = small_dataset(annotations=rows)
        data.features = DATA.features
        study = InMemory.of(data, CONFIG | brief)
        return next(study.fit_score(approach, strict(data, CONFIG)[0][:1])).scores

    problem, before = strict(DATA, CONFIG)[0][0], scores([])
    assert (scores(problem.test[::2]) == before).all()
    assert (scores(problem.validation.nodes[::2]) != before).any()
    if APPROACHES[approach].levels != (1,):
        assert (scores(np.arange(0, NODES, 8)) != before).any()
