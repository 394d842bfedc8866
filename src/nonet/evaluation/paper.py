"""The paper's protocol: each task on its own, in repeated stratified splits."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.evaluation.folds import stratified_parts
from nonet.evaluation.measures import CLASS_METRICS, RANKING_METRICS
from nonet.evaluation.problem import CLASSES, Answers, Labelled, Problem
from nonet.evaluation.terms import Benchmark
from nonet.features import Settings
from nonet.graph.annotations import term_labels
from nonet.graph.tasks import NEGATIVE, POSITIVE, UNKNOWN, Tasks
from nonet.seeds import derive_seed, generator

_PARTS = ("training", "validation", "test")


def paper(data: Dataset, settings: Settings) -> tuple[list[Problem], Answers]:
    """As in the paper, the validation labels choose settings and are never trained on."""
    Benchmark.of(data, settings).check(data)
    tasks = paper_tasks(data, settings)
    negatives = len(np.unique(data.proteins[tasks.labels[:, 0] == NEGATIVE]))
    if data.curated and negatives < len(_PARTS):
        raise InputError(
            f"The protocol `paper` cannot run: {negatives} proteins with a structure have no "
            f"annotation, and it needs {len(_PARTS)} as negatives. Leave it out of `protocols`, or "
            "let weak evidence pass, as with `labels.negatives_may_have: [ND, IEA]`."
        )
    keys = ("splits", "term_training_share", "class_training_share")
    splitting = {key: settings["evaluation"][key] for key in keys}
    problems = paper_problems(
        tasks, data.proteins, seed=settings["seed"], dataset=data.name, **splitting
    )
    labels = [tasks.labels[p.test][:, np.isin(tasks.names, p.tasks)] for p in problems]
    metrics = CLASS_METRICS if tasks.exclusive else RANKING_METRICS
    return problems, Answers.of(problems, labels, data.proteins, metrics)


def paper_tasks(data: Dataset, settings: Settings) -> Tasks:
    """One task a term, which may be none.

    In curated data the negatives are the nodes that have an inner network and no annotation in the
    aspect. Otherwise they are the labelled nodes that lack the term.
    """
    benchmark, hierarchy, keys = Benchmark.of(data, settings), data.hierarchy, settings["labels"]
    terms = hierarchy.terms[benchmark.chosen]
    labels = term_labels(benchmark.trusted, hierarchy, terms, keys["propagate"])
    labels[~benchmark.tested] = UNKNOWN
    if data.curated:
        rows = data.annotations
        counted = hierarchy.in_aspect(keys["aspect"])[hierarchy.index(rows["term"].to_numpy())]
        counted &= ~rows["evidence"].isin(keys["negatives_may_have"]).to_numpy()
        studied = np.isin(np.arange(len(labels)), rows["node"][counted])
        labels[labels != POSITIVE] = UNKNOWN
        labels[data.with_inner & data.mapped & ~studied] = NEGATIVE
    return Tasks(terms, labels, data.exclusive)


def paper_problems(
    tasks: Tasks,
    proteins: np.ndarray,
    *,
    seed: int,
    dataset: str,
    splits: int,
    term_training_share: float,
    class_training_share: float,
) -> list[Problem]:
    """Split each task's labelled nodes `splits` times. Validation and test halve what is left.

    Nodes with one number in `proteins` stay together: they share their labels and their structure.
    """
    training_share = class_training_share if tasks.exclusive else term_training_share
    rest = (1 - training_share) / 2
    problems = []
    for name, columns in _columns(tasks):
        labels = tasks.labels[:, columns]
        nodes = np.flatnonzero(labels[:, 0] != UNKNOWN)
        protein = pd.factorize(proteins[nodes])[0]
        cases = labels[nodes[np.unique(protein, return_index=True)[1]]]
        strata = cases.argmax(1) if tasks.exclusive else cases[:, 0]
        kinds = tasks.names if tasks.exclusive else [f"{name}, negative", name]
        _refuse_small_strata(strata, list(kinds))
        for split in range(splits):
            rng = generator(seed, "paper", dataset, name, split)
            part = stratified_parts(strata, (training_share, rest, rest), rng)[protein]
            train, validation, test = (nodes[part == number] for number in range(len(_PARTS)))
            known = Labelled(train, labels[train]), Labelled(validation, labels[validation])
            own_seed = derive_seed(seed, "training", dataset, name, split)
            problems.append(
                Problem(
                    name, split, tasks.names[columns], tasks.exclusive, *known, test, seed=own_seed
                )
            )
    return problems


def _columns(tasks: Tasks) -> Iterator[tuple[str, slice]]:
    if tasks.exclusive:
        yield CLASSES, slice(None)
    else:
        yield from ((str(name), slice(i, i + 1)) for i, name in enumerate(tasks.names))


def _refuse_small_strata(strata: np.ndarray, kinds: list[str]) -> None:
    sizes = np.bincount(strata, minlength=len(kinds))
    if sizes.min() < len(_PARTS):
        raise InputError(
            f"Only {sizes.min()} nodes are labelled `{kinds[sizes.argmin()]}`: too few to split "
            f"into {', '.join(_PARTS)} sets. Each label needs at least {len(_PARTS)}."
        )
