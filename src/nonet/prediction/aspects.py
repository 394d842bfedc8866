"""Fusion, fitted to the terms of one aspect. A user's labels are one aspect."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.special import expit, logit

from nonet.approaches.fusion.labels import Labels, forecast_labels, term_likeness
from nonet.approaches.fusion.scoring import Scorer
from nonet.approaches.fusion.stacking import Stacker
from nonet.approaches.fusion.training import FOLDS, learn_from_folds
from nonet.dataset.dataset import Dataset
from nonet.features.views import Views, lacking, without_hindsight
from nonet.graph.annotations import only_columns
from nonet.graph.evidence import HINDSIGHT
from nonet.io.arrays import Arrays, group, prefixed
from nonet.parallel import map_threads
from nonet.prediction.statuses import NEW, pair_statuses

# Forecasts are put on the scale of the other scores by matching these two quantiles.
_ANCHORS = (0.5, 0.999)


@dataclass(frozen=True)
class Aspect:
    """Scores the hierarchy's `columns`. Its methods take `terms` as positions among those.

    `weights` holds all that was learnt. The stacking model `folds/k` scores the labelled nodes of
    fold k, and never saw their labels; `folds/5` scores the unlabelled nodes. `forecast`, if there
    is one, scores the new pairs.
    """

    data: Dataset
    views: Views
    folds: np.ndarray
    weights: Arrays

    def fitted(self, seed: int, threads: int | None) -> "Aspect":
        """Learn all but the forecast, given the `columns` among the weights."""
        bare = replace(self, weights=self.weights | {"likeness": self._likeness()})
        lessons = {
            f"folds/{fold}": (without_hindsight(self.views), bare._hiding(fold))
            for fold in range(FOLDS + 1)
        }

        def learn(name: str) -> Arrays:
            return prefixed(vars(learn_from_folds(*lessons[name], self.folds, seed)), name)

        for learnt in map_threads(learn, lessons, threads):
            bare.weights.update(learnt)
        return bare

    @property
    def columns(self) -> np.ndarray:
        return self.weights["columns"]

    @cached_property
    def labels(self) -> Labels:
        """A node counts as a negative only if it has some other term of the aspect."""
        hierarchy = self.data.hierarchy
        aspect = hierarchy.aspects == hierarchy.aspects[self.columns[0]]
        trusted = only_columns(self.data.known.trusted, aspect)
        labels = Labels.of(trusted @ self._implies, trusted, self.weights["likeness"])
        if (np.diff(labels.positives.indptr) == labels.labelled.sum()).all():
            # With a single label, all there is to learn is what sets its nodes apart from the rest.
            return replace(labels, labelled=self.data.mapped | labels.labelled, counts=None)
        return labels

    def scorers(
        self, nodes: np.ndarray, left_out: Collection[str] = ()
    ) -> Iterator[tuple[np.ndarray, Scorer]]:
        """Yield places among `nodes`, each with a scorer that knows nothing of their labels."""
        folds = np.where(self.labels.labelled, self.folds, FOLDS)[nodes]
        views = without_hindsight(self.views)
        for fold in np.unique(folds):
            scorer = self._scorer(f"folds/{fold}", views, self._hiding(fold), left_out)
            yield np.flatnonzero(folds == fold), scorer

    def forecaster(self, left_out: Collection[str] = ()) -> Scorer | None:
        """There is none without earlier annotations, or if all that only it reads is left out."""
        if "forecast/first" not in self.weights:
            return None
        views = {name: self.views[name] for name in self.weights["forecast_views"]}
        if left_out and all(
            view.groups.isdisjoint(HINDSIGHT) for view in lacking(views, left_out).values()
        ):
            return None
        return self._scorer("forecast", views, self._listed, left_out)

    def cross_validated(
        self, nodes: np.ndarray, terms: np.ndarray, left_out: Collection[str], threads: int | None
    ) -> np.ndarray:
        """Return `(terms, nodes)` log-odds.

        The folds give only the lift. Their own base rates would be lowest where most positives are
        hidden, and so rank the positives below the negatives.
        """
        log_odds = np.empty((len(terms), len(nodes)), np.float32)
        for places, scorer in self.scorers(nodes, left_out):
            log_odds[:, places] = scorer.lifts(nodes[places], terms, threads)
        log_odds += self.labels.base[terms, None]
        return log_odds

    def scores(
        self, nodes: np.ndarray, terms: np.ndarray, left_out: Collection[str], threads: int | None
    ) -> np.ndarray:
        """Return `(terms, nodes)` probabilities."""
        tied, forecaster = self.tied_to(terms), self.forecaster(left_out)
        scores, rest = np.zeros((len(tied), len(nodes)), np.float32), tied
        if forecaster:
            new = pair_statuses(self.data, nodes, self.columns[tied]).T == NEW
            rest = self.tied_to(tied[~new.all(1)])
        if len(rest):
            log_odds = self.cross_validated(nodes, rest, left_out, threads)
            scores[np.searchsorted(tied, rest)] = self.consistent(log_odds, rest)
        if forecaster:
            self.put_forecasts(scores, forecaster.lifts(nodes, tied, threads), new, tied)
        return scores[np.searchsorted(tied, terms)]

    def tied_to(self, terms: np.ndarray | None) -> np.ndarray:
        """Return the terms on whose raw scores those of `terms` depend, themselves included."""
        if terms is None or self.data.exclusive:
            return np.arange(len(self.columns))
        return np.unique(self._implies[self.columns[terms]].indices)

    def consistent(self, log_odds: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """Turn log-odds into probabilities, in place: classes sum to 1, and parents cap terms."""
        scores = expit(log_odds, out=log_odds)
        if self.data.exclusive:
            scores /= scores.sum(0)
        for term, parent in self._descending(terms):
            np.minimum(scores[term], scores[parent], out=scores[term])
        return scores

    def put_forecasts(
        self, scores: np.ndarray, lifts: np.ndarray, new: np.ndarray, terms: np.ndarray
    ) -> None:
        """Replace the `scores` of the `new` pairs.

        A parent that the node already has caps nothing, as its score was made without knowing so.
        """
        for row, (level, slope) in enumerate(self.weights["scale"][terms]):
            np.copyto(scores[row], expit(level + slope * lifts[row]), where=new[row])
        for term, parent in self._descending(terms):
            np.minimum(
                scores[term], scores[parent], out=scores[term], where=new[term] & new[parent]
            )

    def forecast_log_odds(self, scores: np.ndarray) -> np.ndarray:
        """Turn all terms' scores of new pairs, in place, into the log-odds of being added next."""
        level, slope = self.weights["scale"].T[..., None]
        log_odds = logit(scores.clip(1e-30, 1 - 1e-7, out=scores), out=scores)
        log_odds -= level - slope * self._listed.base[:, None]
        log_odds /= slope
        return log_odds

    def _descending(self, terms: np.ndarray) -> Iterator[tuple[int, int]]:
        """Yield the places among `terms` of each child and parent, from the top down."""
        hierarchy, columns = self.data.hierarchy, self.columns[terms]
        children, parents = hierarchy.parents[columns][:, columns].nonzero()
        order = np.argsort(np.diff(hierarchy.ancestors.indptr)[columns[children]], kind="stable")
        return zip(children[order].tolist(), parents[order].tolist(), strict=True)

    @cached_property
    def _implies(self) -> sparse.csr_array:
        return self.data.hierarchy.ancestors[:, self.columns]

    @cached_property
    def _listed(self) -> Labels:
        likeness = self.weights["likeness"]
        return forecast_labels(
            self.views, self.data.known, self._implies, likeness, self.data.mapped
        )

    def _likeness(self) -> sparse.csr_array:
        return term_likeness(self.data.hierarchy, self.columns)

    def _hiding(self, fold: int) -> Labels:
        return replace(self.labels, labelled=self.labels.labelled & (self.folds != fold))

    def _scorer(
        self, name: str, views: Views, labels: Labels, left_out: Collection[str] = ()
    ) -> Scorer:
        silent = views.keys() - lacking(views, left_out).keys()
        return Scorer(views, labels, Stacker(**group(self.weights, name)), silent)


def forecast_scale(scores: np.ndarray, lifts: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Return each term's level and slope, which take forecast lifts to the log-odds of `scores`.

    Only the `new` pairs count. They so keep their place among a term's known pairs, and the
    forecast only reorders them.
    """
    scale = np.ones((len(scores), 2), np.float32)
    for row in np.flatnonzero(new.any(1)):
        middle, top = logit(np.clip(_anchors(scores[row][new[row]]), 1e-12, 1 - 1e-6))
        low, high = _anchors(lifts[row][new[row]])
        slope = max(top - middle, 0.01) / max(high - low, 0.01)
        scale[row] = middle - slope * low, slope
    return scale


def _anchors(values: np.ndarray) -> np.ndarray:
    """Sorting is several times quicker than the partitions of `np.quantile`."""
    places = np.multiply(_ANCHORS, len(values) - 1)
    return np.interp(places, np.arange(len(values)), np.sort(values))
