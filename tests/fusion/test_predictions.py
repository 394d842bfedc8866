import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from fusion.toy_study import NODES
from scipy.special import expit

from nonet.cli.main import main
from nonet.errors import InputError
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.records import plain_nodes
from nonet.io.tables import load_table
from nonet.prediction.all_terms import fit, probabilities
from nonet.prediction.explanation import explain
from nonet.prediction.folder import Dataset, Model
from nonet.prediction.gene_list import rank_genes
from nonet.prediction.tables import Predictions
from nonet.proteins.names import place

OTHER_ROWS = [
    (0, "module1", "IEA", "", False, False),
    (1, "module1", "TAS", "", False, False),
    (2, "pair", "IDA", "", True, True),
]


@pytest.fixture(scope="module")
def model(study, views):
    rows = study.annotations[study.annotations["node"] > 2]
    annotations = pd.concat([rows, pd.DataFrame(OTHER_ROWS, columns=rows.columns)])
    return fit(Dataset(study.nodes, annotations, study.hierarchy, views))


@pytest.fixture(scope="module")
def predictions(model):
    return Predictions.of(model, probabilities(model))


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    results = tmp_path_factory.mktemp("results")
    model.save(results / "model")
    return results


def nonet(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_the_table_has_all_pairs_consistent_with_the_hierarchy(predictions, tmp_path):
    predictions.save(tmp_path / "predictions.parquet")
    table = load_table(tmp_path / "predictions.parquet")
    score, status = (
        table.pivot(index="symbol", columns="term", values=v) for v in ("score", "status")
    )

    assert score.shape == (NODES, 10)
    assert ((score["module0"] <= score["pair"]) & (score["pair"] <= score["root"])).all()
    assert status.loc[["G000", "G001", "G002"], ["module0", "module1", "pair"]].values.tolist() == [
        ["new", "electronic", "electronic"],
        ["new", "curated", "curated"],
        ["NOT", "NOT", "NOT"],
    ]
    assert (table["known"] == (table["status"] == "known")).all()


def test_scores_are_calibrated(predictions):
    bands = predictions.calibration().query("pairs >= 150")
    assert len(bands) >= 4
    assert bands["known"].to_numpy() == pytest.approx(bands["score"].to_numpy(), abs=0.1)


def test_a_nodes_own_annotations_do_not_make_its_scores(model, predictions):
    rows = model.data.annotations
    node = rows.query("term == 'module0'")["node"].iloc[0]
    without = replace(model, data=replace(model.data, annotations=rows[rows["node"] != node]))
    assert probabilities(without)[:, node] == pytest.approx(predictions.scores[:, node], abs=0.01)


def test_the_best_candidates_are_the_members_left_unannotated(study, predictions):
    candidates = predictions.candidates(5).query("term == 'module3'").head(5)
    nodes = candidates["symbol"].str[1:].astype(int)
    assert (study.module[nodes] == 3).sum() >= 4
    assert not set(nodes) & set(study.annotations.query("term == 'module3'")["node"])


def test_scores_do_not_depend_on_threads(model, predictions):
    assert (probabilities(fit(model.data, threads=2), threads=2) == predictions.scores).all()


def test_classes_sum_to_one_and_only_unlabelled_nodes_are_candidates(study, views):
    rows = study.annotations[study.annotations["term"].str.startswith("module")]
    model = fit(Dataset(study.nodes, rows, Hierarchy.flat(rows["term"]), views, exclusive=True))
    predictions = Predictions.of(model, probabilities(model))

    assert predictions.scores.sum(0) == pytest.approx(1)
    assert (predictions.scores.argmax(0) == study.module).mean() > 0.85
    assert not set(predictions.candidates(5)["symbol"]) & set(study.non.names[rows["node"]])
    assert explain(model, "G007", "module2").score == pytest.approx(predictions.scores[2, 7], 1e-3)


def test_too_few_labels_get_a_message(model):
    with pytest.raises(InputError, match="no term has 1000 labelled nodes"):
        fit(model.data, min_positives=1000)


@pytest.mark.parametrize(
    ("term", "source"), [("module0", "network"), ("family", "sequence"), ("shape", "structure")]
)
def test_an_explanation_adds_up_and_names_the_true_source(study, folder, predictions, term, source):
    row = predictions.terms["term"].tolist().index(term)
    model, best = Model.load(folder), np.argsort(-predictions.scores[row])[:8]

    found = [explain(model, f"g{node:03d}", f"The {term}") for node in best]

    parts, scores = pd.DataFrame([one.parts for one in found]), [one.score for one in found]
    assert scores == pytest.approx(predictions.scores[row, best], abs=1e-4)
    assert expit(parts.sum(axis=1)).tolist() == pytest.approx(scores)
    assert parts[["network", "sequence", "structure"]].mean().idxmax() == source
    driver = found[0].drivers.query("source == @source").iloc[0]
    assert driver["symbol"] != found[0].symbol
    assert (driver["term"], driver["reference"]) == (term, f"PMID:{int(driver['symbol'][1:])}")


def test_a_root_is_explained_with_the_score_that_its_children_gave_it(model, predictions):
    row = predictions.terms["term"].tolist().index("root")
    scores = [explain(model, f"G{node:03d}", "root").score for node in range(4)]
    assert scores == pytest.approx(predictions.scores[row, :4], abs=1e-4)


def test_the_explain_command(folder, tmp_path):
    result = nonet("explain", folder, "G004", "module0", "--picture", tmp_path / "why.svg")
    assert "base rate" in result.output
    assert "G004: the module0" in (tmp_path / "why.svg").read_text()
    for arguments, message in [
        (("G0044", "module0"), "is not in the network. Did you mean G044?"),
        (("G004", "the shap"), "Did you mean `the shape`?"),
    ]:
        result = nonet("explain", folder, *arguments)
        assert result.exit_code == 2
        assert message in result.output


def test_names_are_placed_but_never_guessed():
    nodes = plain_nodes(np.array(["TP53", "NA", "C1", "c1"])).assign(
        accession=["P04637", "", "", ""],
        synonyms=["p53|LFS1|shared", "shared|TP53", "", ""],
        identifiers=["7157|ENSG00000141510", "007", "", ""],
    )
    same = ["tp53", "P53", "p04637-2", "7157", "7157.0", "ensg00000141510.18", "UniProtKB:P04637"]
    assert place(same, nodes)["node"].tolist() == [0] * len(same)
    assert place(["NA", "007", "c1", "Shared", "2-Sep", "7", ""], nodes).values.tolist() == [
        ["NA", "symbol", 1, "NA"],
        ["007", "identifier", 1, "NA"],
        ["c1", "symbol", 3, "c1"],
        ["Shared", "ambiguous", -1, "TP53, NA"],
        ["2-Sep", "spreadsheet date", -1, ""],
        ["7", "unknown", -1, ""],
        ["", "unknown", -1, ""],
    ]


@pytest.mark.parametrize(("separator", "with_negatives"), [("\n", False), (", ", True)])
def test_predict_completes_a_module(study, folder, tmp_path, separator, with_negatives):
    members, outsiders = study.non.names[study.module == 4], study.non.names[study.module != 4]
    (tmp_path / "genes").write_text(separator.join([*members[:53], "NOSUCH1"]).lower())
    (tmp_path / "others").write_text("\n".join(outsiders[:80]))
    copy = shutil.copytree(folder / "model", tmp_path / "from a colleague")
    options = ["--network", tmp_path / "network.tsv", "--top", 5]
    options += ["--negatives", tmp_path / "others"] * with_negatives

    result = nonet(
        "predict", copy, "--genes", tmp_path / "genes", "-o", tmp_path / "o.tsv", *options
    )

    assert "Placed 53 of 54 genes" in result.output
    assert "1 left out, unknown: nosuch1" in result.output
    assert "like the list:\n  module4 the module4" in result.output
    ranked = load_table(tmp_path / "o.tsv")
    assert list(ranked)[:5] == ["rank", "accession", "symbol", "score", "known"]
    assert len(ranked) == NODES
    hits = ranked.query("known == 'False'")["symbol"]
    assert hits.head(27).isin(members).sum() >= 18
    edges = load_table(tmp_path / "network.tsv")
    assert {*edges["source"], *edges["target"]} - {""} == {*members[:53], *hits.head(5)}


def test_a_random_list_is_cross_validated_at_chance(study, model):
    names = np.random.default_rng(0).permutation(study.non.names)
    for negatives in None, names[60:180]:
        aupr = rank_genes(model, names[:60], negatives).aupr
        assert aupr["ranking"] == pytest.approx(aupr["chance"], abs=0.08)


def test_predict_refuses_bad_input(folder, tmp_path):
    genes, output = tmp_path / "genes.txt", tmp_path / "out.tsv"
    newer = shutil.copytree(folder / "model", tmp_path / "newer")
    (newer / "model.json").write_text(json.dumps({"format_version": 99}))
    damaged = shutil.copytree(folder / "model", tmp_path / "damaged")
    (damaged / "nodes.parquet").write_bytes(b"PAR1")
    for text, results, options, message in [
        ("G001 G002 XYZ", folder, [], "only 2 of the 3 genes could be placed"),
        ("G001 G002 G003", folder, ["--negatives", genes], "both a gene and a negative: G001"),
        ("G001 G002 G003", folder, ["--names", genes], "none may be an input"),
        ("G001 G002 G003", tmp_path, [], "no model here"),
        ("G001 G002 G003", newer, [], "a model of format 99"),
        ("G001 G002 G003", damaged, [], "incomplete or damaged"),
    ]:
        genes.write_text(text)
        result = nonet("predict", results, "--genes", genes, "-o", output, *options)
        assert (result.exit_code, output.exists()) == (2, False)
        assert message in result.output
