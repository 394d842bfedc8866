"""Every protocol: what the workflow knows of them without importing them."""

from dataclasses import dataclass

from nonet.dataset.contents import EARLIER_ANNOTATIONS, SEQUENCES

_LABELS = ("facts", "nodes", "with_inner", "annotations", "hierarchy")
_TERMS = (
    "seed",
    "labels.aspect",
    "labels.min_positives",
    "labels.terms",
    "labels.propagate",
    "own.min_label_size",
)


@dataclass(frozen=True)
class Protocol:
    """A `function(dataset, settings, **features)` that returns problems and their answers.

    It alone picks the tasks, the labels that may be learnt from, and the measures. It reads the
    dataset's `parts` and the config keys in `settings`. If it is a `forecast`, approaches get their
    inputs as of the earlier date.
    """

    function: str
    parts: tuple[str, ...]
    settings: tuple[str, ...]
    features: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    forecast: bool = False


PROTOCOLS = {
    "paper": Protocol(
        "nonet.evaluation.paper:paper",
        _LABELS,
        (
            *_TERMS,
            "labels.negatives_may_have",
            "evaluation.splits",
            "evaluation.term_training_share",
            "evaluation.class_training_share",
        ),
    ),
    "strict": Protocol("nonet.evaluation.strict:strict", _LABELS, (*_TERMS, "fair.folds")),
    "strict_grouped": Protocol(
        "nonet.evaluation.strict:strict",
        _LABELS,
        (*_TERMS, "fair.folds", "fair.homologue_similarity"),
        features=("sequence_hits",),
        requires=(SEQUENCES,),
    ),
    "temporal": Protocol(
        "nonet.evaluation.temporal:temporal",
        ("facts", "nodes", "annotations", "earlier/annotations", "hierarchy"),
        ("seed", "labels.aspect", "fair.temporal_terms", "fair.temporal_positives"),
        requires=(EARLIER_ANNOTATIONS,),
        forecast=True,
    ),
}
