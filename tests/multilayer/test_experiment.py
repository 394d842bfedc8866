import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from nonet.config.study import load_config
from nonet.io.tables import write_table
from nonet.multilayer.conservation import conservation
from nonet.multilayer.experiment.measures import (
    calibration_error,
    classification,
    significance,
    summarise,
)
from nonet.multilayer.experiment.samples import generated, subnetwork
from nonet.multilayer.experiment.trials import run_experiment
from nonet.multilayer.noise import disguised, rewired
from nonet.report.alignment import sections
from nonet.report.study import Study

NETWORK = generated(40, 2, 0.5, 0.4, 10, np.random.default_rng(0))


@pytest.mark.parametrize("anywhere", [False, True])
def test_noise_moves_a_share_of_every_kind_of_edge(anywhere):
    copy = rewired(NETWORK, 0.2, np.random.default_rng(0), anywhere=anywhere)
    for relation, edges in NETWORK.edges().items():
        old, new = set(map(tuple, edges)), set(map(tuple, copy.edges()[relation]))
        assert len(old - new) == len(new - old) == round(0.2 * len(old))
        assert {tuple(NETWORK.layer_of[[u, v]]) for u, v in new} == {relation[1:]}
    target, truth = disguised(copy, np.random.default_rng(1))
    assert conservation(NETWORK, target, truth)["edge_correctness"] == pytest.approx(0.8, abs=0.01)


def test_a_subnetwork_has_n_nodes_a_layer():
    assert subnetwork(NETWORK, 7, np.random.default_rng(0)).sizes.tolist() == [7, 7]


def test_measures_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.random(300) < 0.2
    scores = (rng.random(300) + truth / 3).round(1)
    called = scores > 0.8
    found = classification(scores, called, truth)
    cells = metrics.confusion_matrix(truth, called).ravel().tolist()
    assert [found[key] for key in ("tn", "fp", "fn", "tp")] == cells
    assert found["auc"] == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert found["f1"] == pytest.approx(metrics.f1_score(truth, called))
    assert found["precision"] == pytest.approx(metrics.precision_score(truth, called))
    assert found["specificity"] == pytest.approx(metrics.recall_score(~truth, ~called))


def test_worked_cases():
    truth, called = np.repeat([[0, 0, 1, 1], [0, 1, 0, 1]], [40, 4, 2, 13], axis=1).astype(bool)
    log_odds, z, _ = significance(called * 1.0, called, truth)["wald"]
    assert log_odds == pytest.approx(np.log(40.5 * 13.5 / (4.5 * 2.5)))
    assert z == pytest.approx(4.574, abs=0.001)
    assert np.isnan(significance(called * 1.0, called & False, truth)["wald"][2])
    confidence, right = np.array([1, 1, 0.25, 0.25]), np.array([1, 1, 1, 0])
    assert calibration_error(confidence, right) == 0.125


def test_the_experiment_reaches_the_report(tmp_path):
    config = load_config(
        {
            "studies": ["alignment"],
            "alignment": {"experiment": {"networks": 2, "noise": [0, 20], "n": 20}},
        }
    )
    settings = dict(config["alignment"]["experiment"])
    del settings["methods"]
    runs = [run_experiment(method, **settings, seed=0) for method in ("features", "node2vec")]
    tables = {name: pd.concat(run[name] for run in runs) for name in runs[0]}
    tables["summary"] = summarise(tables["correctness"])
    assert (
        tables["correctness"].query("method == 'features' and noise == 0")["edge_correctness"].min()
        > 0.9
    )
    assert (tables["classification"].query("noise == 'all'").eval("tp + fn") == 2 * 2 * 40).all()
    assert tables["summary"]["method"].tolist() == ["features", "node2vec"]
    for name, table in tables.items():
        write_table(table, tmp_path / f"tables/alignment_{name}.tsv")
    (page,) = sections(Study(tmp_path, [tmp_path / "tables"], {"config": config}))
    assert f"{tables['summary']['mean'][0]:.3f}" in page.body
    assert "simulated" in page.answers[0]
