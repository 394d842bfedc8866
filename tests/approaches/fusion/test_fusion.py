from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import Ridge as PlainRidge
from toy_study import MODULE, NODES, changed, toy_data

import nonet
from nonet.approaches.fusion.experts import Inputs, Ridge
from nonet.approaches.fusion.stacking import Stacker
from nonet.approaches.in_memory import InMemory
from nonet.benchmarking import settings_for
from nonet.evaluation.measures import accuracy, average_precision
from nonet.evaluation.problem import Labelled, Problem
from nonet.features.fusion_views import scaled
from nonet.features.views import View
from nonet.synthetic.generator import generate
from nonet.synthetic.recipe import Recipe, Size


def by_term(data, metric, protocol="strict", **config):
    rows = nonet.evaluate(data, "fusion", protocol=protocol, threads=1, **config)
    return rows[rows["metric"] == metric].groupby("task")["value"].mean()


def fusion_scores(data, problem):
    (outcome,) = InMemory.of(data, settings_for(data, {})).fit_score("fusion", [problem])
    return outcome.scores


def test_a_ridge_expert_is_sklearns_without_the_nodes_weight_on_itself():
    rng = np.random.default_rng(0)
    block, labels = rng.normal(size=(30, 6)), (rng.random((2, 30)) < 0.3).astype(np.float32)
    expert = Ridge(View(scaled(block, 2), {}, ""), np.ones(30, np.float32), np.arange(30))
    ours = np.empty((2, 30), np.float32)

    expert.estimate(sparse.csr_array(labels), labels.mean(1), ours)

    centred = block - block.mean(0)
    hat = PlainRidge(2, fit_intercept=False).fit(centred, np.eye(30)).predict(centred)
    np.fill_diagonal(hat, 0)
    assert ours == pytest.approx((labels - labels.mean(1, keepdims=True)) @ hat, abs=1e-4)


def test_the_shares_of_opinions_sum_to_what_they_add():
    rng = np.random.default_rng(0)
    stacker = Stacker(rng.normal(size=(4, 9)), rng.normal(size=3))
    inputs = Inputs(rng.normal(size=(5, 1, 7)), rng.normal(size=(2, 7)), np.ones((1, 1)))
    added = stacker.lifts(inputs) - stacker.lifts(replace(inputs, opinions=0 * inputs.opinions))
    shares = stacker.shares(inputs.of_pairs(np.zeros(7, int), np.arange(7)), 5)
    assert shares.sum(0) == pytest.approx(added[0], abs=1e-4)


def test_cross_validation_finds_the_terms_of_three_sources_and_never_reads_papers():
    found = by_term(toy_data(), "auroc")
    assert (found[["module0", "family", "shape"]] > 0.8).all()
    assert found["cited"] == pytest.approx(0.5, abs=0.12)


def test_a_forecast_reads_papers_unless_they_are_switched_off():
    data = toy_data(dated=True)
    assert by_term(data, "auroc", "temporal")["cited"] > 0.85
    without = by_term(data, "auroc", "temporal", fusion={"without": ["publications"]})
    assert without["cited"] < 0.7 < without["module0"]


def test_shuffled_labels_give_chance():
    data, other = toy_data(), np.random.default_rng(0).permutation(NODES)
    shuffled = data.annotations.assign(node=other[data.annotations["node"]])
    found = by_term(changed(data, annotations=shuffled), "auroc")
    assert found.mean() == pytest.approx(0.5, abs=0.05)


def test_one_small_task():
    labels = (MODULE == 0).astype(np.int8)[:, None]
    train, validation = (Labelled(part, labels[part]) for part in (np.r_[:70], np.r_[70:90]))
    problem = Problem("a", 0, np.array(["a"]), False, train, validation, np.r_[90:NODES], True)
    assert average_precision(labels[90:], fusion_scores(toy_data(), problem)) > 0.6


def test_classes_that_need_both_levels():
    recipe = Recipe(regions=2, nodes=640, edges=6400, inner=(Size(30, 90),), across=5, rewire=0)
    made = generate(recipe, seed=0, threads=1)
    labels, nodes = made.tasks.labels, np.random.default_rng(0).permutation(640)
    train, validation, test = (Labelled(n, labels[n]) for n in np.split(nodes, [400, 480]))
    problem = Problem("classes", 0, made.tasks.names, True, train, validation, test.nodes, True)
    assert accuracy(test.labels, fusion_scores(made.dataset(), problem)) > 0.97
