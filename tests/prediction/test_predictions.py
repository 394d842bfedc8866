import json
import shutil
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from toy_study import FIELD, MODULE, NODES, changed, toy_data, toy_model

import nonet
from nonet.graph.hierarchy import Hierarchy
from nonet.prediction.statuses import KNOWN, NEW

FORMAT_1 = Path(__file__).parent / "data/model-format-1"


def row_of(model, term):
    return model.terms["term"].tolist().index(term)


def test_the_table_has_all_pairs_consistent_with_the_hierarchy(tmp_path):
    toy_model().predictions().save(tmp_path / "predictions.parquet")
    table = pd.read_parquet(tmp_path / "predictions.parquet")
    score, status = (
        table.pivot(index="symbol", columns="term", values=v) for v in ("score", "status")
    )

    terms = toy_model().terms["term"]
    assert score[terms].to_numpy() == pytest.approx(toy_model().scores(), rel=2e-4, abs=2e-5)
    assert score[terms].to_numpy() == pytest.approx(toy_model().scores(), rel=4e-3)
    assert score.shape == (NODES, 10)
    assert (score["module0"] <= score["pair"]).all()
    assert status[["module0", "module1", "pair"]].head(4).values.tolist() == [
        ["new", "electronic", "electronic"],
        ["new", "curated", "curated"],
        ["NOT", "NOT", "NOT"],
        ["unmapped", "unmapped", "unmapped"],
    ]
    assert (table["known"] == (table["status"] == "known")).all()


def test_scores_are_calibrated():
    bands = toy_model().predictions().calibration().query("pairs >= 150")
    assert len(bands) >= 4
    assert bands["known"].to_numpy() == pytest.approx(bands["score"].to_numpy(), abs=0.1)


def test_unlabelled_nodes_do_not_deflate_scores():
    graph = nx.planted_partition_graph(3, 100, 0.15, 0.005, seed=0)
    labels = {node: f"class{node // 100}" for node in graph if node % 5 == 0}
    model = nonet.Model.fit(nonet.Dataset.from_networkx(graph, labels=labels), threads=1)
    nodes = model.data.names.astype(int)

    assert model.scores().sum(1) == pytest.approx(1)
    assert model.scores()[np.arange(300), nodes // 100].mean() > 0.85
    assert (model.predictions().candidates()["symbol"].astype(int) % 5 > 0).all()


def test_a_single_label_is_learnt_against_all_other_nodes():
    rows = toy_data().annotations.query("term == 'module2'")
    data = changed(toy_data(), annotations=rows, hierarchy=Hierarchy.flat(rows["term"]))
    best = nonet.Model.fit(data, threads=1).predictions().candidates(10).head(10)
    assert (MODULE[best["symbol"].str[1:].astype(int)] == 2).sum() >= 8


def test_a_fold_with_nothing_to_learn_from_still_scores_its_nodes():
    labels = {0: ["a"], 1: ["a"], 2: ["a", "b"], 33: ["b"]}
    data = nonet.Dataset.from_networkx(
        nx.karate_club_graph(), labels=labels, label_kind="many", min_label_size=3
    )
    assert np.isfinite(nonet.Model.fit(data, threads=1).scores()).all()


def test_only_new_pairs_are_scored_with_hindsight():
    plain, dated = toy_model(), toy_model(dated=True)
    new, row = plain.statuses() == NEW, row_of(plain, "cited")
    assert (dated.scores()[~new] == plain.scores()[~new]).all()
    best = [np.argsort(-model.scores()[:, row] * new[:, row])[:15] for model in (plain, dated)]
    assert (FIELD[best[0]] == 0).sum() <= 5 < 12 <= (FIELD[best[1]] == 0).sum()


def test_scores_do_not_depend_on_threads():
    data = toy_data(dated=True)
    again = nonet.Model.fit(nonet.Dataset(data.parts, data.config), threads=2)
    assert (again.scores() == toy_model(dated=True).scores()).all()


def test_a_saved_model_gives_the_same_scores_in_whole_and_in_part(tmp_path):
    model = toy_model(dated=True)
    model.save(tmp_path / "model")
    loaded = nonet.Model.load(tmp_path)
    assert loaded.scores() == pytest.approx(model.scores(), abs=1e-4)
    assert loaded.scores([9, 2], [4]) == pytest.approx(model.scores()[[9, 2], 4:5], abs=1e-4)
    pd.testing.assert_frame_equal(loaded.terms, model.terms)
    assert repr(loaded.data) == repr(model.data)


def test_a_model_of_format_1_opens_whole(tmp_path, caplog):
    """The folder was written by commit 1deedda, from 48 simulated nodes."""
    model = nonet.Model.load(FORMAT_1)

    assert "refitted" in caplog.text
    pd.testing.assert_frame_equal(
        model.data.annotations, pd.read_parquet(FORMAT_1 / "annotations.parquet")
    )
    old = np.load(FORMAT_1 / "views.npz")
    assert model.views.keys() == {name.split(":")[0].split("/")[1] for name in old}
    assert model.data.network.top.edges == len(old["graphs/partners:data"]) / 2
    assert model.columns.tolist() == np.load(FORMAT_1 / "judges.npz")["columns"].tolist()
    assert model.terms.set_index("term").loc["module0", "term_precision"] > 0.7
    members = model.data.names[model.statuses()[:, row_of(model, "module0")] == KNOWN]
    assert model.explain(members[0], "module0").parts["network"] > 0.5
    assert len(model.rank_genes(members).table) == 48
    model.save(tmp_path)
    assert nonet.Model.load(tmp_path).scores() == pytest.approx(model.scores(), abs=1e-4)


def test_too_few_labels_get_a_message():
    with pytest.raises(nonet.InputError, match="no term has 1000 labelled nodes"):
        nonet.Model.fit(toy_data(), min_positives=1000)


def test_a_folder_that_holds_no_usable_model_is_refused(tmp_path):
    toy_model().save(tmp_path / "whole")
    newer, damaged, partial, no_lists = (
        shutil.copytree(tmp_path / "whole", tmp_path / name) for name in "abcd"
    )
    (newer / "model.json").write_text(json.dumps({"format_version": 99}))
    (damaged / "nodes.parquet").write_bytes(b"PAR1")
    (partial / "evidence/publications.npz").unlink()
    (no_lists / "lists.npz").unlink()
    for folder, message in [
        (tmp_path, "no model here"),
        (newer, "a model of format 99"),
        (damaged, "incomplete or damaged"),
        (partial, "incomplete or damaged"),
        (no_lists, "incomplete or damaged"),
    ]:
        with pytest.raises(nonet.InputError, match=message):
            nonet.Model.load(folder)


def test_sources_are_switched_off_by_name_or_group():
    model = nonet.Model.fit(toy_data(dated=True), without=["structure", "publications"], threads=1)
    assert list(model.sources) == ["network", "sequence", "annotations"]
    for names, message in [
        (["papers"], "`papers` is none of network, structure"),
        (["network", "structure", "sequence"], "leaves no source"),
    ]:
        with pytest.raises(nonet.InputError, match=message):
            nonet.Model.fit(toy_data(), without=names)


def test_users_networks_sets_and_vectors_each_have_their_own_share():
    rng, names = np.random.default_rng(0), [f"N{number:03d}" for number in range(240)]
    kinds = {kind: rng.permutation(240) // 60 for kind in ("weights", "linked", "grouped", "near")}
    top = nx.Graph()
    for first, second in rng.integers(0, 240, (5000, 2)):
        same = kinds["weights"][first] == kinds["weights"][second]
        top.add_edge(names[first], names[second], weight=10.0 if same else 0.1)
    linked = nx.Graph(
        (names[a], names[b])
        for a, b in rng.integers(0, 240, (3000, 2))
        if kinds["linked"][a] == kinds["linked"][b]
    )
    grouped = {
        f"set{n}": rng.choice(np.array(names)[kinds["grouped"] == n % 4], 12, False).tolist()
        for n in range(60)
    }
    near = pd.DataFrame(np.eye(4)[kinds["near"]] + rng.normal(0, 0.2, (240, 4)), names)
    labels = {
        name: ["any", *(k for k in kinds if kinds[k][n] == 0)] for n, name in enumerate(names)
    }
    sources = {
        "networks": {"linked": linked},
        "sets": {"grouped": grouped},
        "vectors": {"near": near},
    }
    model = nonet.Model.fit(nonet.Dataset.from_networkx(top, labels=labels, **sources), threads=1)

    for term, kind in kinds.items():
        assert model.terms["term_precision"][row_of(model, term)] > 0.8
        why = model.explain(names[kind.argmin()], term)
        assert max(why.sources, key=why.parts.get) == {"weights": "network"}.get(term, term)
