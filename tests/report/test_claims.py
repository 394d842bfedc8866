import numpy as np
import pytest
from made_scores import intervals
from small_data import CONFIG, small_dataset

from nonet.evaluation.intervals import interval_table
from nonet.evaluation.strict import strict
from nonet.evaluation.verdicts import Standing, level_contest
from nonet.report import claims

PICKED = "picked among"


def summary(levels, **options):
    return claims.summary(Standing(intervals(levels, **options)))


def test_a_clear_lead_is_claimed_with_its_interval_and_the_chance_level():
    assert summary({"degree": 0.2, "adjacency": 0.5, "fusion": 0.6}) == (
        "Fusion has an AUPR of 0.600 (95% interval 0.550 to 0.650), where random guessing scores "
        "0.100. It is clearly ahead of the 2 other approaches. It scores 1.20 times as high as the "
        "best simple baseline, Adjacency (95% interval 1.10 to 1.30)."
    )


@pytest.mark.parametrize("fusion", [0.37, 0.43])
def test_a_gap_inside_the_interval_is_no_lead_either_way(fusion):
    said = summary({"degree": 0.2, "adjacency": 0.4, "fusion": fusion})
    assert said.startswith("Fusion has")
    assert said.endswith(
        "It cannot be told apart from Adjacency, and is clearly ahead of the rest."
    )


def test_a_winner_picked_on_test_scores_says_so():
    said = summary({"degree": 0.2, "adjacency": 0.6, "fusion": 0.4})
    assert said.startswith("Adjacency has")
    assert f"{PICKED} 3 on these same test scores" in said


def test_the_best_of_many_needs_a_wider_margin_over_chance():
    assert "not clearly" not in summary({"adjacency": 0.155})
    assert "not clearly" not in summary({"adjacency": 0.1, "degree": 0.1, "fusion": 0.155})
    said = summary({"adjacency": 0.155, "degree": 0.1, "fusion": 0.1})
    assert "For the best of 3, that is not clearly above chance." in said


def test_classes_stand_beside_the_largest_class():
    said = summary({"l2_gdv": 0.72}, chance=0.7, metric="accuracy")
    assert said.endswith("the largest class scores 0.700. That is not clearly above chance.")


def test_small_scores_keep_two_digits():
    assert "0.0044 (95% interval 0.0034 to 0.0054)" in summary({"fusion": 0.0044}, margin=0.001)


@pytest.mark.parametrize(
    ("combined", "verdict", "by_tie", "by_interval"),
    [
        (0.9, "Combining the levels beats", "win", "win"),
        (0.73, "Combining the levels makes no clear", "win", "tie"),
        (0.69, "Combining the levels makes no clear", "tie", "tie"),
        (0.5, "One level alone beats", "loss", "loss"),
    ],
)
def test_whether_combining_levels_helps(combined, verdict, by_tie, by_interval):
    standing = Standing(intervals({"l1_gcm": 0.3, "l2_sign": 0.7, "gcn2": combined, "fusion": 1}))
    (said,) = claims.on_levels(standing)
    assert said.startswith(verdict)
    assert "best of 1 combined and 2 single-level approaches, picked on the test scores" in said
    row = level_contest(standing, ["l1_gcm", "l2_sign"], ["gcn2"], tie=0.01)
    assert (row["by_tie"], row["by_interval"]) == (by_tie, by_interval)


def test_no_comparison_is_claimed_that_did_not_run():
    assert claims.on_levels(Standing(intervals({"l2_sign": 0.7, "fusion": 0.9}))) == []


def test_pure_noise_is_seldom_called_better_than_chance():
    _, answers = strict(small_dataset(), CONFIG)
    rng, names = np.random.default_rng(0), ["degree", "adjacency", "l2_gdv", "homology", "gcn2"]
    claimed = 0
    for _ in range(20):
        scores = {name: [rng.random(test.labels.shape) for test in answers.tests] for name in names}
        said = claims.summary(Standing(interval_table(answers, scores, rng, 100)))
        claimed += "not clearly above chance" not in said
    assert claimed <= 2
