import numpy as np
import pandas as pd
import pytest
from made_scores import compared

from nonet.evaluation.term_tables import group_tests


@pytest.fixture(scope="module")
def tables():
    return compared()[1]


def test_each_group_has_its_term(tables):
    assert tables["groups"].to_numpy().tolist() == [
        [group, 1, 1] for group in ("S only", "S > C", "S = C", "S < C", "C only", "No sig.")
    ]
    raw = tables["terms_aupr"]
    assert raw["task"].tolist()[:5] == [
        "single",
        "single-ahead",
        "tie",
        "combined-ahead",
        "combined",
    ]
    assert raw["l2_sign"].tolist() == pytest.approx([0.8, 0.9, 0.8, 0.5, 0.4, 0.4])


def test_ranks_leave_out_baselines(tables):
    assert tables["ranks"].drop(columns="metric").to_numpy().tolist() == [
        ["l1_gcm", 0, 0, 2, 0, 4],
        ["l2_sign", 3, 0, 0, 1, 2],
        ["l1_gcm+l2_gdv", 3, 1, 0, 0, 2],
        ["gcn2", 1, 0, 0, 0, 5],
    ]


def test_overlaps(tables):
    assert tables["overlap_sign"].drop(columns="metric").to_numpy().tolist() == [
        ["l1_gcm+l2_gdv", 2, 1, 2, 0.2],
        ["gcn2", 3, 0, 1, 0],
    ]
    assert tables["overlap_combined"].drop(columns="metric").to_numpy().tolist() == [
        ["S < C", "l1_gcm+l2_gdv|gcn2", 1],
        ["C only", "l1_gcm+l2_gdv", 1],
    ]


def test_groups_of_different_sizes_but_one_depth():
    rows = pd.DataFrame({"task": range(8), "title": "", "depth": 3, "random": 0.4})
    rows = rows.assign(positives=np.arange(20, 28), group=["C only"] * 4 + ["S only"] * 4)
    # Of the 70 ways to split eight terms in halves, two are this extreme.
    assert group_tests(rows)["q"].tolist() == pytest.approx([2 / 70, 1])
