from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import average_precision_score

from nonet.evaluation.comparison import compare, tied_ranks
from nonet.evaluation.measures import accuracy, average_precision, best_cut, random_measures

rankings = st.lists(st.tuples(st.integers(-1, 1), st.integers(0, 4)), min_size=1, max_size=20)


def cut(labels, scores):
    return best_cut(np.array(labels)[:, None], np.array(scores, float)[:, None])[:, 0]


@given(rankings)
def test_aupr_equals_scikit_learns_on_the_known_labels(pairs):
    labels, scores = np.array([(1, 2), *pairs]).T
    known = labels >= 0
    expected = average_precision_score(labels[known], scores[known])
    assert average_precision(labels, scores) == pytest.approx(expected)
    both = average_precision(np.c_[labels, labels], np.c_[-scores, scores])
    assert both[1] == pytest.approx(expected)


def test_best_cut_keeps_precision_above_recall():
    # k = 4 has precision = recall and k = 5 the best F-score; neither is allowed.
    assert cut([1, 1, 0, 1, 1, 0], [6, 5, 4, 3, 2, 1]) == pytest.approx([1, 0.5, 2 / 3])
    assert cut([0, 0, 1, 1], [4, 3, 2, 1]).tolist() == [0, 0, 0]
    assert cut([1, 0], [2, 1]).tolist() == [0, 0, 0]


def test_a_cut_through_a_tie_takes_its_share_in_any_order():
    for tied in set(permutations([1, 1, 0, 0])):
        assert cut([1, *tied], [2, 1, 1, 1, 1]) == pytest.approx([0.75, 0.5, 0.6])


def test_tied_classes_earn_their_share():
    labels = np.array([[1, 0, 0], [0, 1, 0]])
    assert accuracy(labels, np.array([[2, 2, 0], [0, 1, 0]])) == 0.75


def test_random_is_the_mean_over_all_rankings():
    orders = set(permutations([1, 1, 1, 0, 0, 0, 0]))
    exact = np.mean([average_precision_score(order, range(7)) for order in orders])
    measured = random_measures(3, 7, np.random.default_rng(0))[0]
    assert measured == pytest.approx(exact, abs=0.01)
    assert measured > 3 / 7 + 0.1


def test_ranks_tie_within_one_percent_of_their_leader():
    assert tied_ranks(np.array([0.5, 0.9, 0.89, 0.885, 0.88]), 0.01).tolist() == [5, 1, 1, 3, 3]


def compared(values):
    rows = [
        (task, approach, "aupr", value)
        for task, approaches in values.items()
        for approach, splits in approaches.items()
        for value in splits
    ]
    scores = pd.DataFrame(rows, columns=["task", "approach", "metric", "value"])
    chance = pd.DataFrame({"task": list(values), "metric": "aupr", "random": 0.5})
    table = compare(scores, chance, single=["s"], combined=["c"], alpha=0.05, tie=0.01)
    return table.set_index(["task", "approach"])


def test_significance_ranks_and_the_six_groups():
    high, good, noise = [0.9, 0.91, 0.92], [0.7, 0.71, 0.72], [0.3, 0.5, 0.8]
    cases = {
        "S only": (good, noise),
        "S > C": (high, good),
        "S = C": (good, good),
        "S < C": (good, high),
        "C only": (noise, good),
        "No sig.": (noise, noise),
    }
    table = compared({n: {"s": s, "c": c, "degree": [1, 1, 1]} for n, (s, c) in cases.items()})
    assert (table["group"] == table.index.get_level_values("task")).all()
    assert table.xs("degree", level="approach")["rank"].isna().all()
    single = table.xs("s", level="approach").loc[list(cases)]
    p = [stats.ttest_1samp(s, 0.5, alternative="greater").pvalue for s, _ in cases.values()]
    assert single["p"].tolist() == pytest.approx(p)
    assert single["q"].iloc[0] == pytest.approx(p[0] * 6 / 4)  # The fourth smallest of six.


def test_equal_scores_and_single_splits_have_defined_p_values():
    table = compared({"t": {"s": [0.7] * 3, "c": [0.5] * 3, "once": [1.0]}})
    assert table["p"].droplevel("task").to_dict() == {"c": 1, "once": 1, "s": 0}
