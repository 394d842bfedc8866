"""`strict` and `strict_grouped`: cross-validation in which negatives have other annotations."""

import numpy as np
from scipy import sparse

from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.evaluation.folds import deal, group_hashes, homology_clusters
from nonet.evaluation.measures import FAIR_METRICS
from nonet.evaluation.problem import Answers, Labelled, Problem
from nonet.evaluation.terms import Benchmark
from nonet.features import Settings
from nonet.graph.annotations import Annotations, annotated, only_rows, term_labels
from nonet.io.arrays import Arrays
from nonet.seeds import derive_seed

_VALIDATION_PARTS = 5


def strict(
    data: Dataset, settings: Settings, sequence_hits: Arrays | None = None
) -> tuple[list[Problem], Answers]:
    """Test each fold of the benchmark's nodes; with `sequence_hits`, homologues share a fold.

    Folds come from names, not from labels, so a test node's labels cannot steer anything. All
    annotations are offered but those of the test nodes and of the other members of their groups.
    """
    benchmark = Benchmark.of(data, settings)
    benchmark.check(data)
    seed, folds = settings["seed"], settings["fair"]["folds"]
    propagate = settings["labels"]["propagate"]
    trusted, tested = benchmark.trusted, benchmark.tested
    terms = data.hierarchy.terms[benchmark.chosen]
    groups = data.proteins
    if sequence_hits is not None:
        groups = homology_clusters(sequence_hits, settings["fair"]["homologue_similarity"])
    if (count := len(np.unique(groups[tested]))) < 2 * folds:
        raise InputError(
            f"only {count} labelled nodes or groups of homologues: too few for {folds} folds. "
            "Lower `fair.folds`, or leave the strict protocols out of `protocols`."
        )
    fold_of = deal(groups[tested], group_hashes(data.names, groups, seed, "fold"), folds)[groups]
    labels = term_labels(trusted, data.hierarchy, terms, propagate)
    nothing = sparse.csr_array(trusted.shape, dtype=bool)

    problems = []
    for fold in range(folds):
        visible = only_rows(trusted, fold_of != fold)
        nodes = annotated(visible)
        order = group_hashes(data.names, groups, seed, f"validation {fold}")
        validating = _validating(nodes, tested, groups, order)
        known = Labelled(nodes, labels[nodes])
        problems.append(
            Problem(
                "all",
                fold,
                terms,
                exclusive=False,
                train=known.among(~validating),
                validation=known.among(validating),
                test=np.flatnonzero(tested & (fold_of == fold)),
                refit=True,
                annotations=Annotations(visible, nothing, nothing),
                propagated=propagate,
                seed=derive_seed(seed, "strict", fold),
            )
        )
    return problems, Answers.of(problems, [labels[p.test] for p in problems], groups, FAIR_METRICS)


def _validating(
    nodes: np.ndarray, tested: np.ndarray, groups: np.ndarray, order: np.ndarray
) -> np.ndarray:
    """Mark a fifth of the groups of `nodes`, inside and outside the benchmark, in hash `order`."""
    inside, outside = groups[nodes[tested[nodes]]], groups[nodes[~tested[nodes]]]
    part = deal(inside, order, _VALIDATION_PARTS)
    part = np.where(part < 0, deal(outside, order, _VALIDATION_PARTS), part)
    # The first part starts with the largest group, which would be a lopsided validation set.
    return part[groups] == min(_VALIDATION_PARTS, len(np.unique(inside))) - 1
