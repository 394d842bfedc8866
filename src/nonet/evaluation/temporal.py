"""`temporal`: predict, from what was known at an earlier date, what experiments found later."""

import numpy as np
from scipy import sparse

from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.evaluation.folds import deal, group_hashes
from nonet.evaluation.measures import FAIR_METRICS
from nonet.evaluation.problem import Answers, Labelled, Problem
from nonet.features import Settings
from nonet.graph.annotations import annotation_matrix, term_labels
from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN
from nonet.seeds import derive_seed

# The experiment behind an IPI annotation is often an edge of the network too.
_FROM_INTERACTIONS = "IPI"
_HALVES = 2
# A term that hardly any node had cannot be learnt.
_LEAST_EARLIER_POSITIVES = 3


def temporal(data: Dataset, settings: Settings) -> tuple[list[Problem], Answers]:
    """Test each half of the nodes; what the other half gained may teach settings and weights."""
    earlier, hierarchy, fair = data.earlier, data.hierarchy, settings["fair"]
    if earlier is None:
        raise InputError("`temporal` needs `sources.earlier_annotations`.")
    before = earlier.term_sizes
    usable = hierarchy.in_aspect(settings["labels"]["aspect"]) & ~hierarchy.is_root
    usable &= before >= _LEAST_EARLIER_POSITIVES
    gained = _pairs(earlier, data)[0].sum(0) * usable
    columns = np.flatnonzero(gained >= fair["temporal_positives"])
    if not len(columns):
        raise InputError(
            f"`temporal` has nothing to test: no term gained {fair['temporal_positives']} proteins "
            "by experiment between `sources.earlier_annotations` and `sources.annotations`; the "
            f"most is {gained.max()}. Are they swapped? If not, lower `fair.temporal_positives`."
        )
    commonest = np.argsort(-before[columns], kind="stable")[: fair["temporal_terms"]]
    terms = hierarchy.terms[np.sort(columns[commonest])]

    groups, nodes = data.proteins, np.flatnonzero(data.mapped)
    labels = term_labels(earlier.known.trusted[nodes], hierarchy, terms, propagate=True)
    inferred = term_labels(earlier.known.weak[nodes], hierarchy, terms, propagate=True)
    labels[(labels == NEGATIVE) & (inferred == POSITIVE)] = UNKNOWN
    later = Labelled(nodes, additions(earlier, data, terms)[nodes])
    hashes = group_hashes(data.names, groups, settings["seed"], "half")
    half_of = np.where(data.mapped, deal(groups[nodes], hashes, _HALVES)[groups], -1)
    problems = [
        Problem(
            "all",
            half,
            terms,
            exclusive=False,
            train=Labelled(nodes, labels),
            validation=later.among(half_of != half),
            test=np.flatnonzero(half_of == half),
            annotations=earlier.known,
            propagated=True,
            forecast=True,
            seed=derive_seed(settings["seed"], "temporal", half),
        )
        for half in range(_HALVES)
    ]
    answers = [later.among(half_of == half).labels for half in range(_HALVES)]
    return problems, Answers.of(problems, answers, groups, FAIR_METRICS)


def additions(earlier: Dataset, later: Dataset, terms: np.ndarray) -> np.ndarray:
    """Return `(nodes, terms)` labels: POSITIVE where an experiment added the term or a descendant.

    A pair is UNKNOWN if it was listed or denied earlier under any evidence, if it was added on
    IPI alone, or if its node is unmapped.
    """
    columns = later.hierarchy.index(terms)
    added, closed = _pairs(earlier, later)
    labels = np.full((len(later.nodes), len(terms)), NEGATIVE, np.int8)
    labels[closed[:, columns].nonzero()] = UNKNOWN
    labels[added[:, columns].nonzero()] = POSITIVE
    labels[~later.mapped] = UNKNOWN
    return labels


def _pairs(earlier: Dataset, later: Dataset) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Return the propagated pairs that count as discoveries, and those that are no negatives."""
    ancestors, rows = later.hierarchy.ancestors, later.annotations
    found = rows[rows["trusted"] & ~rows["negated"] & (rows["evidence"] != _FROM_INTERACTIONS)]
    settled = earlier.known.listed @ ancestors + earlier.known.negated @ ancestors.T
    added = annotation_matrix(found, len(later.nodes), later.hierarchy) @ ancestors > settled
    return added, settled + later.known.trusted @ ancestors
