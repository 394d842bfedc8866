"""Learn from what experiments added since the earlier annotations, and try the candidates on it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nonet.approaches.fusion.labels import forecast_labels
from nonet.approaches.fusion.scoring import Scorer
from nonet.approaches.fusion.training import added_examples, learn_from_additions
from nonet.dataset.dataset import Dataset
from nonet.evaluation.temporal import additions
from nonet.features.fusion_views import homologue_bits
from nonet.features.views import Views
from nonet.graph.tasks import POSITIVE
from nonet.io.arrays import prefixed
from nonet.parallel import map_threads
from nonet.prediction.aspects import Aspect
from nonet.prediction.candidates import choose, forecast_gains, too_common_to_test
from nonet.prediction.statuses import NEW, pair_statuses

# With fewer added pairs, cross-validated weights are the better guess.
_LEAST_ADDITIONS = 100
_PER_TERM = 20


class Past(NamedTuple):
    """The `(columns, nodes)` gains of the earlier date, and the pairs that were `added` since.

    `chance` is each term's share of the labelled nodes, and `rates` that of its new pairs added.
    """

    columns: np.ndarray
    chance: np.ndarray
    gains: np.ndarray
    added: np.ndarray
    rates: np.ndarray


def learn_forecast(aspect: Aspect, earlier_views: Views, seed: int, threads: int) -> Past | None:
    """Add a forecast to the aspect's weights, unless too little was added to learn from.

    Each half of the nodes gets its earlier gains from a forecast that only the other half taught.
    """
    data, earlier, columns = aspect.data, aspect.data.earlier, aspect.columns
    assert earlier
    added = additions(earlier, data, data.hierarchy.terms[columns]).T
    found = added == POSITIVE
    if found.sum() < _LEAST_ADDITIONS:
        return None
    views = {name: view for name, view in earlier_views.items() if name in aspect.views}
    implies = data.hierarchy.ancestors[:, columns]
    labels = forecast_labels(views, earlier.known, implies, aspect.weights["likeness"], data.mapped)
    nodes, half = np.arange(len(data.nodes)), aspect.folds % 2 == 0
    lessons = map_threads(
        lambda rows: added_examples(views, labels, rows, added[:, rows], seed),
        [nodes[~half], nodes[half]],
        threads,
    )
    *halves, whole = map_threads(
        lambda some: learn_from_additions(some, seed), [*lessons, lessons[0] + lessons[1]], threads
    )
    aspect.weights.update(prefixed(vars(whole), "forecast"), forecast_views=np.array(list(views)))

    # A term that is only now large enough to be predicted is sure to have gained nodes.
    large = earlier.term_sizes[columns] >= aspect.weights["sizes"].min()
    common = too_common_to_test(data.hierarchy, columns, aspect.weights["chance"])
    terms = np.flatnonzero(large & ~common)
    log_odds = np.empty((len(terms), len(nodes)), np.float32)
    for rows, stacker in zip((nodes[half], nodes[~half]), halves, strict=True):
        log_odds[:, rows] = Scorer(views, labels, stacker).lifts(rows, terms, threads)
    log_odds += labels.base[terms, None]
    new = pair_statuses(earlier, nodes, columns[terms]).T == NEW
    rates = found[terms].sum(1) / np.maximum(new.sum(1), 1)
    return Past(
        columns[terms],
        aspect.weights["chance"][terms],
        forecast_gains(log_odds, new),
        found[terms],
        rates,
    )


def past_candidates(data: Dataset, pasts: list[Past], views: Views) -> pd.DataFrame:
    """Choose the candidates of the earlier date, and say which were `confirmed` since."""
    if not (pasts and data.earlier):
        flags = dict.fromkeys(["understudied", "paralogue", "confirmed"], np.empty(0, bool))
        return pd.DataFrame(flags | {"chance": np.empty(0)})
    columns, chance, gains, added, rates = map(np.concatenate, zip(*pasts, strict=True))
    pairs = choose(data.earlier, columns, gains, chance, homologue_bits(views), _PER_TERM)
    term, node = pairs["term"], pairs["node"]
    return pairs[["understudied", "paralogue"]].assign(
        confirmed=added[term, node], chance=rates[term]
    )
