import numpy as np
import pandas as pd
import pytest
from fusion.toy_study import NODES, TERMS
from nonet.evaluation.fair.answers import Answers
from nonet.evaluation.fair.protocols import strict, temporal

from nonet.errors import InputError
from nonet.evaluation.folds import homology_clusters
from nonet.graph.annotations import annotated, by_evidence, term_labels


def split(study, groups):
    return strict(
        study.non, study.evidence.trusted, study.hierarchy, TERMS, groups, folds=5, seed=0
    )


def test_a_descendant_makes_a_pair_unknown(study):
    rows = pd.DataFrame({"node": [0, 1, 2], "term": ["pair", "module0", "shape"]})
    matrix = by_evidence(rows.assign(trusted=True, negated=False), 3, study.hierarchy).trusted
    labels = term_labels(matrix, study.hierarchy, np.array(["pair", "module0"]))
    assert labels.tolist() == [[1, 0], [-1, 1], [0, 0]]


@pytest.mark.parametrize("grouped", [False, True])
def test_folds_cover_the_benchmark_and_hide_their_groups(study, grouped, tmp_path):
    groups = homology_clusters(study.hits, 0.1 if grouped else 0.9)
    assert len(set(groups)) == (len(set(study.family)) if grouped else NODES)
    problems, answers = split(study, groups)

    labelled = annotated(study.evidence.trusted)
    tested = np.concatenate([problem.test for problem in problems])
    assert sorted(tested) == [node for node in labelled if node % 4]
    for problem in problems:
        train, validation = (annotated(problem.context[part]) for part in ("train", "validation"))
        assert set(problem.train.nodes) < set(train)
        assert set(problem.validation.nodes) <= set(validation)
        assert len(problem.validation.nodes) > len(problem.train.nodes) / 6
        assert not set(groups[train]) & set(groups[validation])
        assert not set(groups[problem.test]) & set(groups[np.r_[train, validation]])
    answers.save(tmp_path / "answers.npz")
    assert (
        Answers.load(tmp_path / "answers.npz").splits[3].labels == answers.splits[3].labels
    ).all()


def test_one_family_cannot_be_split(study):
    with pytest.raises(InputError, match="too few for 5 folds"):
        split(study, np.zeros(NODES, int))


def test_temporal_tests_only_pairs_unknown_under_any_evidence(study):
    later = study.annotations
    new, electronic, denied = later.index[later["term"] == "shape"][:3]
    earlier = later.drop(new)
    earlier.loc[electronic, "trusted"] = False
    earlier.loc[denied, "negated"] = True
    before, after = by_evidence(earlier, NODES, study.hierarchy), study.evidence.trusted

    (problem,), answers = temporal(study.non, before, after, study.hierarchy, terms=50, seed=0)

    labels, shape = answers.splits[0].labels, list(answers.terms).index("shape")
    assert np.argwhere(labels == 1).tolist() == [[later.at[new, "node"], shape]]
    assert (labels == -1).sum() == len(later) - 1
    assert (problem.context["train"] + problem.context["validation"] != before.trusted).nnz == 0
    with pytest.raises(InputError, match="nothing to test"):
        temporal(study.non, study.evidence, before.trusted, study.hierarchy, terms=50, seed=0)
