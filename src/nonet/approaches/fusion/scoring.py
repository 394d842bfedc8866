"""Run a stacking model over many pairs, and say what raised its scores."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from nonet.approaches.fusion.experts import Panel
from nonet.approaches.fusion.labels import Labels
from nonet.approaches.fusion.stacking import Stacker
from nonet.features.views import Views
from nonet.parallel import map_threads

_PAIRS_A_BATCH = 2**19


@dataclass(frozen=True)
class Scorer:
    """A stacking model with its views and labels. Experts on the `silent` views say nothing."""

    views: Views
    labels: Labels
    stacker: Stacker
    silent: Collection[str] = ()

    def panel(self, nodes: np.ndarray) -> Panel:
        return Panel(self.views, self.labels, self.labels.labelled, nodes, self.silent)

    def lifts(
        self,
        nodes: np.ndarray,
        terms: np.ndarray,
        threads: int | None = 1,
    ) -> np.ndarray:
        """Return the `(terms, nodes)` rise in log-odds over each term's base rate."""
        found = np.empty((len(terms), len(nodes)), np.float32)
        if found.size:
            panel = self.panel(nodes)

            def fill(some: np.ndarray) -> None:
                found[some] = self.stacker.lifts(panel.inputs(terms[some]))

            map_threads(fill, batches(np.arange(len(terms)), len(nodes)), threads)
        return found

    def shares(self, panel: Panel, terms: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Return what each view and channel adds to the lift, as `(views, channels, pairs)`.

        A pair is one of `terms`, and one of the `places` among the panel's rows.
        """
        distinct, which = np.unique(terms, return_inverse=True)
        inputs = panel.inputs(distinct)
        shares = self.stacker.shares(inputs.of_pairs(which, places), len(inputs.opinions))
        return shares.reshape(len(self.views), -1, len(terms))


def batches(terms: np.ndarray, nodes: int) -> list[np.ndarray]:
    """Cut `terms` so that the inputs of one batch take some 100 MB."""
    size = max(_PAIRS_A_BATCH // max(nodes, 1), 1)
    return np.split(terms, range(size, len(terms), size))
