from dataclasses import replace

import numpy as np
import pytest
from fusion.toy_study import NODES, TERMS, views_of
from nonet.evaluation.fair.protocols import strict
from sklearn.linear_model import Ridge as PlainRidge

from nonet.approaches import adjacency, homology, propagation
from nonet.approaches.fusion import model as fusion
from nonet.approaches.fusion.experts import Ridge
from nonet.evaluation.measures import accuracy, auroc, average_precision
from nonet.evaluation.problem import Labelled, Problem
from nonet.graph.annotations import by_evidence
from nonet.synthetic.generator import generate
from nonet.synthetic.recipe import Recipe, Size


def run_strict(study, views, annotations, approach=fusion, folds=slice(1)):
    trusted = by_evidence(annotations, NODES, study.hierarchy).trusted
    problems, answers = strict(
        study.non, trusted, study.hierarchy, TERMS, np.arange(NODES), folds=3, seed=0
    )
    inputs = {"fusion_views": views, "hierarchy": study.hierarchy}
    inputs |= {"network": study.non, "sequence_hits": study.hits}
    scores = [outcome.scores for outcome in approach.fit_score(inputs, problems[folds])]
    return answers.splits[folds], scores


def test_closed_form_leave_one_out_equals_refitting():
    rng = np.random.default_rng(0)
    block, labels = rng.normal(size=(30, 6)), rng.normal(size=(20, 2)).astype(np.float32)
    labelled, rows = rng.permutation(30)[:20], np.arange(5, 30)
    expert = Ridge(block, 2.0, labelled, rows)

    for place, (row, ours) in enumerate(zip(rows, expert.estimate(labels), strict=True)):
        others = labelled != row
        plain = PlainRidge(2.0, fit_intercept=False).fit(block[labelled[others]], labels[others])
        assert ours == pytest.approx(plain.predict(block[[row]])[0], abs=1e-4)
        assert ours == pytest.approx(expert.weights(place) @ labels, abs=1e-4)


def test_one_model_finds_network_sequence_and_structure_terms(study, views):
    (test,), (scores,) = run_strict(study, views, study.annotations)
    assert (average_precision(test.labels, scores) > 0.65).all()


@pytest.mark.parametrize("approach", [fusion, adjacency, propagation, homology])
def test_a_test_nodes_labels_change_no_strict_score(study, views, approach):
    (test,), (before,) = run_strict(study, views, study.annotations, approach)
    changed = study.annotations.copy()
    changed.loc[changed["node"].isin(test.nodes[::2]), "term"] = "module1"

    (altered,), (after,) = run_strict(study, views, changed, approach)

    assert (altered.labels != test.labels).any()
    assert (after == before).all()


def test_shuffled_labels_give_chance(study, views):
    other = np.random.default_rng(0).permutation(NODES)
    shuffled = study.annotations.assign(node=other[study.annotations["node"]])
    tests, scores = run_strict(study, views, shuffled, folds=slice(None))
    areas = [
        auroc(*columns)
        for test, values in zip(tests, scores, strict=True)
        for columns in zip(test.labels.T, values.T, strict=True)
    ]
    assert np.mean(areas) == pytest.approx(0.5, abs=0.06)


def test_one_small_task_on_a_bare_network(study):
    labels = (study.module == 0).astype(np.int8)[:, None]
    train, validation = (Labelled(part, labels[part]) for part in (np.r_[:70], np.r_[70:90]))
    problem = Problem("a", 0, np.array(["a"]), False, train, validation, np.r_[90:NODES])

    (outcome,) = fusion.fit_score({"fusion_views": views_of(study.non.top_only())}, [problem])

    assert average_precision(labels[90:], outcome.scores) > 0.6


def test_classes_that_need_both_levels():
    recipe = Recipe(regions=2, nodes=640, edges=6400, inner=(Size(30, 90),), across=5, rewire=0)
    made = generate(recipe, seed=0, threads=1)
    labels, nodes = made.tasks.labels, np.random.default_rng(0).permutation(640)
    train, validation, test = (Labelled(n, labels[n]) for n in np.split(nodes, [400, 480]))
    problem = Problem("classes", 0, made.tasks.names, True, train, validation, test.nodes)

    (outcome,) = fusion.fit_score({"fusion_views": views_of(made.non)}, [problem])

    assert accuracy(test.labels, outcome.scores) > 0.97


def test_views_depend_on_neither_threads_nor_names(study, views):
    names = study.non.names[::-1]
    renamed = study.nodes.assign(name=names, symbol=names, accession=names)
    again = views_of(replace(study.non, names=names), renamed, study.hits, threads=2)
    assert again.keys() == views.keys()
    assert all(abs(again[name] - view).max() == 0 for name, view in views.items())
