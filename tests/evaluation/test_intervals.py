from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score, roc_auc_score

from nonet.evaluation.intervals import interval_table, weighted_aupr
from nonet.evaluation.measures import CLASS_METRICS, FAIR_METRICS, auroc, fmax, random_aupr
from nonet.evaluation.problem import Answers, Labelled
from nonet.evaluation.scores import score_table


def answers_of(labels, folds, metrics=FAIR_METRICS):
    nodes, tasks = np.arange(len(labels)), np.arange(labels.shape[1]).astype(str)
    tests = [Labelled(part, labels[part]) for part in np.array_split(nodes, folds)]
    return Answers(tests, [tasks] * folds, np.arange(folds), nodes, metrics)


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


@pytest.mark.parametrize("positives", [1, 2, 4])
def test_chance_is_the_mean_over_all_orders(positives):
    labels = np.arange(5) < positives
    orders = [average_precision_score(labels, order) for order in permutations(range(5))]
    assert random_aupr(positives, 5) == pytest.approx(np.mean(orders))


def test_intervals_are_paired_and_agree_with_the_scores():
    rng = np.random.default_rng(0)
    labels = (rng.random((600, 4)) < 0.15).astype(np.int8)
    answers, noise = answers_of(labels, 2), rng.normal(size=labels.shape)
    strengths = {"good": 1.05, "close": 1.0}
    scores = {name: np.split(gain * labels + noise, 2) for name, gain in strengths.items()}

    table = interval_table(answers, scores, rng, 300).set_index(["approach", "versus", "quantity"])
    rows = score_table(answers, scores, dataset="own", protocol="strict")

    means = rows.query("metric == 'aupr'").groupby("approach")["value"].mean()
    for approach in ("good", "close", "random"):
        assert table.loc[approach, "", "aupr"]["value"] == pytest.approx(means[approach], abs=1e-6)
    good, close = table.loc["good", "", "aupr"], table.loc["close", "", "aupr"]
    assert good["low"] < close["value"] < good["value"] < close["high"]
    assert table.loc["good", "close", "difference"]["low"] > 0
    assert table.loc["good", "random", "ratio"]["low"] > 1.5


@pytest.mark.parametrize(
    ("nodes", "tasks", "share", "classes"),
    [(60, 1, 0.2, False), (400, 6, 0.03, False), (90, 3, 0.3, True)],
    ids=["tiny", "rare", "classes"],
)
def test_one_null_interval_in_twenty_or_fewer_excludes_random(nodes, tasks, share, classes):
    """The vote is trained on the other folds' labels, which ties the folds' luck together."""
    rng, excluded = np.random.default_rng(0), []
    fold = np.arange(nodes) * 5 // nodes
    for _ in range(60):
        labels = (rng.random((nodes, tasks)) < share).astype(np.int8)
        if classes:
            labels = np.eye(tasks, dtype=np.int8)[rng.choice(tasks, nodes, p=[0.5, 0.3, 0.2])]
        likeness = rng.normal(size=(nodes, nodes))
        scores = {
            "noise": rng.random(labels.shape),
            "tied": rng.random(labels.shape) < 0.1,
            "vote": ((likeness + likeness.T) * (fold[:, None] != fold)) @ labels,
        }
        answers = answers_of(labels, 5, CLASS_METRICS if classes else FAIR_METRICS)
        split = {name: np.split(values.astype(float), 5) for name, values in scores.items()}
        table = interval_table(answers, split, rng, 200)
        leads = table.query("versus == 'random' and quantity == 'difference'")
        excluded.append((leads["low"] > 0) | (leads["high"] < 0))
    assert np.mean(excluded, axis=0).max() <= 0.07
