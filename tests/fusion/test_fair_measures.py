import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nonet.evaluation.fair.answers import Answers
from nonet.evaluation.fair.measures import auroc, fmax, weighted_aupr
from nonet.evaluation.fair.scores import interval_table, score_table
from sklearn.metrics import average_precision_score, roc_auc_score

from nonet.evaluation.problem import Labelled


@given(st.integers(0, 10**6))
def test_auroc_and_resampled_aupr_equal_sklearn_with_ties(seed):
    rng = np.random.default_rng(seed)
    labels = np.r_[1, 0, rng.integers(-1, 2, 38)]
    scores, groups = rng.integers(0, 6, 40) / 5, rng.integers(0, 9, 40)
    weights = rng.integers(0, 4, (9, 2)).astype(np.float32)
    weights[groups[0]] += 1
    known = labels >= 0

    assert auroc(labels, scores) == pytest.approx(roc_auc_score(labels[known], scores[known]))
    expected = [
        average_precision_score(labels[known], scores[known], sample_weight=column[groups][known])
        for column in weights.T
    ]
    assert weighted_aupr(labels, scores, groups, weights) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_fmax_equals_cafaeval(seed, tmp_path):
    from cafaeval.evaluation import cafa_eval

    rng = np.random.default_rng(seed)
    labels = (rng.random((60, 8)) < 0.2).astype(np.int8)
    # Between cafaeval's thresholds, so that its grid holds every distinct cut.
    scores = (rng.integers(1, 60, labels.shape) + 25 * labels + 0.5) / 100
    terms = [f"GO:{number:07d}" for number in range(8)]
    stanzas = (f"[Term]\nid: {term}\nname: a\nnamespace: process\n\n" for term in terms)
    (tmp_path / "go.obo").write_text("".join(stanzas))
    truth = (f"P{node}\t{terms[term]}\n" for node, term in np.argwhere(labels))
    (tmp_path / "truth.tsv").write_text("".join(truth))
    (tmp_path / "scores").mkdir()
    rows = (f"P{node}\t{terms[term]}\t{score}\n" for (node, term), score in np.ndenumerate(scores))
    (tmp_path / "scores/ours.tsv").write_text("".join(rows))

    _, best = cafa_eval(*(str(tmp_path / name) for name in ("go.obo", "scores", "truth.tsv")))

    assert fmax(labels, scores) == pytest.approx(best["f"]["f"].item())


def test_fmax_skips_unknown_pairs():
    assert fmax(np.array([[-1, 1, 0]]), np.array([[0.9, 0.5, 0.1]])) == 1


def test_intervals_are_paired_and_agree_with_the_scores():
    rng = np.random.default_rng(0)
    labels = (rng.random((600, 4)) < 0.15).astype(np.int8)
    halves = np.split(np.arange(600), 2)
    answers = Answers(np.array(list("abcd")), [Labelled(h, labels[h]) for h in halves], np.r_[:600])
    noise = rng.normal(size=labels.shape)
    strengths = {"good": 1.05, "close": 1.0}
    scores = {name: np.split(gain * labels + noise, 2) for name, gain in strengths.items()}

    table = interval_table(answers, scores, rng, 300).set_index(["approach", "versus", "quantity"])
    rows = score_table(answers, scores, dataset="own", protocol="strict")

    good, close = table.loc["good", "", "aupr"], table.loc["close", "", "aupr"]
    mean = rows.query("approach == 'good' and metric == 'aupr'")["value"].mean()
    assert good["value"] == pytest.approx(mean, abs=1e-6)
    assert good["low"] < close["value"] < good["value"] < close["high"]
    assert table.loc["good", "close", "difference"]["low"] > 0
    assert table.loc["chance", "", "aupr"]["value"] == pytest.approx(labels.mean(), abs=1e-6)
