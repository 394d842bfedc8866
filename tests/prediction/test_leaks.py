"""Random labels must be predicted at chance, above all where nodes look alike."""

from functools import cache

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import roc_auc_score
from toy_study import AMINO_ACIDS, NODES, changed, toy_data, toy_model

import nonet
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.records import ANNOTATION_COLUMNS
from nonet.prediction.statuses import KNOWN

SIZE = 120
GRAPHS = {
    "one family": nx.gnm_random_graph(SIZE, 2 * SIZE, seed=0),
    "star": nx.star_graph(SIZE - 1),
    "two cliques": nx.barbell_graph(SIZE // 2, 0),
    "complete": nx.complete_graph(SIZE),
}


@cache
def unlabelled(shape):
    rng, sequences = np.random.default_rng(0), None
    data = nonet.Dataset.from_networkx(GRAPHS[shape])
    if shape != "one family":
        return data
    sequences = ["".join(rng.choice(list(AMINO_ACIDS), 40)) for _ in range(SIZE)]
    bits = np.triu(rng.normal(200, 5, (SIZE, SIZE)), 1)
    hits = {"bits": sparse.csr_array(bits + bits.T), "self_bits": np.full(SIZE, 250.0)}
    return changed(data, nodes=data.nodes.assign(sequence=sequences), sequence_hits=hits)


def random_rows(nodes, terms, rng):
    held = rng.random((len(nodes), terms)) < 0.4
    rows = [(nodes[row], f"noise{term}", "", "", True, False) for row, term in np.argwhere(held)]
    return pd.DataFrame(rows, columns=ANNOTATION_COLUMNS)


def areas(model):
    """Each term's AUROC, over all nodes that have some label."""
    known = model.statuses() == KNOWN
    rows = known.any(1)
    found = map(roc_auc_score, known[rows].T, model.scores()[rows].T)
    return pd.Series(found, model.terms["term"])


@pytest.mark.parametrize("shape", GRAPHS)
def test_random_labels_are_predicted_at_chance(shape):
    found = []
    for repeat in range(4):
        rows = random_rows(np.arange(SIZE), 8, np.random.default_rng(repeat))
        data = changed(unlabelled(shape), annotations=rows, hierarchy=Hierarchy.flat(rows["term"]))
        found += areas(nonet.Model.fit(data, threads=1)).tolist()
    assert np.mean(found) == pytest.approx(0.5, abs=0.05)


def test_a_single_random_label_is_at_chance_where_all_nodes_look_alike():
    found = []
    for repeat in range(12):
        rows = random_rows(np.arange(SIZE), 1, np.random.default_rng(repeat))
        data = changed(
            unlabelled("complete"), annotations=rows, hierarchy=Hierarchy.flat(rows["term"])
        )
        model = nonet.Model.fit(data, threads=1)
        found.append(roc_auc_score(model.statuses()[:, 0] == KNOWN, model.scores()[:, 0]))
    assert np.mean(found) == pytest.approx(0.5, abs=0.05)


def test_random_labels_are_at_chance_in_a_forecast_too():
    rng = np.random.default_rng(0)
    rows = random_rows(np.arange(4, NODES), 12, rng)
    parts = {"annotations": rows, "earlier/annotations": rows[rng.random(len(rows)) < 0.6]}
    data = changed(toy_data(dated=True), hierarchy=Hierarchy.flat(rows["term"]), **parts)
    model = nonet.Model.fit(data, threads=1)
    assert "annotations" in model.explain("G000", "noise0").sources
    assert areas(model).mean() == pytest.approx(0.5, abs=0.05)


def test_uninformative_labels_do_not_hurt_real_ones():
    real = toy_data().annotations.query("trusted and not negated")
    noise = random_rows(real["node"].unique(), 30, np.random.default_rng(0))
    alone, among_noise = (
        areas(nonet.Model.fit(changed(toy_data(), annotations=rows, hierarchy=flat), threads=1))
        for rows in (real, pd.concat([real, noise]))
        for flat in [Hierarchy.flat(rows["term"])]
    )
    assert among_noise[alone.index].mean() > alone.mean() - 0.015


def test_a_nodes_own_labels_move_only_the_terms_shared_base_rate():
    data, model = toy_data(), toy_model()
    rows = data.annotations.copy()
    node = rows.query("term == 'module2'")["node"].iloc[0]
    rows.loc[(rows["node"] == node) & (rows["term"] == "module2"), "term"] = "module3"
    other = nonet.Model.fit(changed(data, annotations=rows), threads=1)
    for term in ("module2", "module3"):
        before, after = (one.explain(data.names[node], term) for one in (model, other))
        assert before.status != after.status
        assert before.parts | {"base rate": 0} == pytest.approx(
            after.parts | {"base rate": 0}, abs=1e-5
        )
