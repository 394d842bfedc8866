"""Fit fusion to all common terms of a dataset."""

from collections.abc import Collection, Iterable
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from nonet.approaches.fusion.training import node_folds
from nonet.approaches.in_memory import InMemory
from nonet.benchmarking import settings_for
from nonet.dataset.dataset import Dataset
from nonet.errors import InputError
from nonet.evaluation.measures import average_precision
from nonet.features.catalog import FUSION_NEEDS
from nonet.features.evidence_views import all_views
from nonet.features.fusion_views import homologue_bits
from nonet.features.views import Views
from nonet.io.arrays import Arrays
from nonet.parallel import side_by_side
from nonet.prediction.aspects import Aspect, forecast_scale
from nonet.prediction.folder import Model
from nonet.prediction.forecast import Past, learn_forecast, past_candidates
from nonet.prediction.lists.sources import list_arrays
from nonet.prediction.statuses import NEW, pair_statuses
from nonet.prediction.unseen import Unseen

MAX_PAIRS = 1_500_000_000


def fit(
    data: Dataset,
    min_positives: int | None,
    seed: int | None,
    without: Iterable[str] | None,
    threads: int,
) -> Model:
    config = settings_for(data, {})
    if min_positives is None:
        min_positives = config["predictions"]["min_positives"]
        if not data.curated:  # A label that is large enough to be tested is predicted too.
            min_positives = min(min_positives, config["own"]["min_label_size"])
    columns = _common_terms(data, min_positives)
    study = InMemory.of(data, config, threads)
    left_out = config["fusion"]["without"] if without is None else list(without)
    with threadpool_limits(1):  # The order of sums must not depend on the cores.
        known = data.known if data.earlier else None
        views = all_views(study.inputs(FUSION_NEEDS), known, left_out, threads)
        earlier = None
        if data.earlier:
            inputs = study.inputs(FUSION_NEEDS, earlier=True)
            earlier = all_views(inputs, data.earlier.known, left_out, threads)
    seed = config["seed"] if seed is None else seed
    return fit_views(data, views, columns, seed, threads, earlier, left_out)


def fit_views(
    data: Dataset,
    views: Views,
    columns: np.ndarray,
    seed: int,
    threads: int,
    earlier_views: Views | None = None,
    without: Collection[str] = (),
) -> Model:
    """Fit the terms in `columns`, one aspect at a time, and score all pairs.

    Gene lists leave out the sources in `without`, as the views do.
    """
    folds, letters = node_folds(data.nodes, seed), data.hierarchy.aspects[columns]
    nodes, weights, pasts = np.arange(len(folds)), [], list[Past]()
    scores = np.empty((len(columns), len(nodes)), np.float32)
    with threadpool_limits(1):
        for letter in np.unique(letters):
            aspect = Aspect(data, views, folds, {"columns": columns[letters == letter]})
            aspect = aspect.fitted(seed, threads)
            terms = aspect.tied_to(None)
            found = aspect.consistent(aspect.cross_validated(nodes, terms, (), threads), terms)
            aspect.weights.update(_accuracy(aspect, found))
            if earlier_views:
                pasts += filter(None, [learn_forecast(aspect, earlier_views, seed, threads)])
            if forecaster := aspect.forecaster():
                lifts = forecaster.lifts(nodes, terms, threads)
                new = pair_statuses(data, nodes, aspect.columns).T == NEW
                aspect.weights["scale"] = forecast_scale(found, lifts, new)
                aspect.put_forecasts(found, lifts, new, terms)
            scores[letters == letter] = found
            weights.append(aspect.weights)
        past, for_unseen = side_by_side(
            partial(past_candidates, data, pasts, views),
            partial(_learn_unseen, data, views, folds, seed),
            threads=threads,
        )
    for_lists = partial(list_arrays, data, without)
    return Model(data, views, folds, weights, seed, past, for_unseen, for_lists, scores)


def _learn_unseen(data: Dataset, views: Views, folds: np.ndarray, seed: int) -> Arrays:
    homologues = homologue_bits(views)
    if homologues is None or not (data.nodes["sequence"] != "").any():
        return {}
    is_embedded = any("language_model" in view.sources for view in views.values())
    language_model = data.evidence["language_model"] if is_embedded else None
    return Unseen.learn(data, homologues, folds, seed, language_model).weights


def _accuracy(aspect: Aspect, scores: np.ndarray) -> Arrays:
    """Return each term's size and cross-validated AUPR, among the labelled nodes."""
    labelled, positives = aspect.labels.labelled, aspect.labels.positives
    precision = [
        average_precision(positives[[row]].toarray()[0, labelled].astype(np.int8), values[labelled])
        for row, values in enumerate(scores)
    ]
    sizes = np.diff(positives.indptr)
    return {"sizes": sizes, "precision": np.array(precision), "chance": sizes / labelled.sum()}


def _common_terms(data: Dataset, min_positives: int) -> np.ndarray:
    """Return the terms that enough nodes have, themselves or through a descendant."""
    sizes = data.term_sizes * ~data.hierarchy.is_root
    columns = np.flatnonzero(sizes >= (1 if data.exclusive else min_positives))
    if not len(columns):
        raise InputError(
            f"no term has {min_positives} labelled nodes (the commonest has "
            f"{sizes.max(initial=0)}), so there is nothing to predict. Label more nodes, or lower "
            "`predictions.min_positives`."
        )
    if len(data.nodes) * len(columns) > MAX_PAIRS:
        raise InputError(
            f"{len(data.nodes):,} nodes and {len(columns):,} terms make more than {MAX_PAIRS:,} "
            "predictions. Raise `predictions.min_positives`."
        )
    return columns
