"""Alignments and similarities as tables."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.io.delimited import Columns
from nonet.multilayer.methods import Comparison, comparable, compare
from nonet.multilayer.network import MultilayerNetwork
from nonet.multilayer.reading.evidence import Pairs, known_matches, prior_scores
from nonet.multilayer.reading.networks import as_network
from nonet.parallel import map_threads

MAX_ROWS = 25_000_000
MAX_HUNGARIAN_PAIRS = 100_000_000
_BLOCK_PAIRS = 250_000


def align(source: Any, target: Any, *, min_confidence: float = 0, **options: Any) -> pd.DataFrame:
    """Return `NetworkPair(source, target, **options).alignment(min_confidence)`."""
    return NetworkPair(source, target, **options).alignment(min_confidence)


def similarity(source: Any, target: Any, *, top: int | None = 10, **options: Any) -> pd.DataFrame:
    """Return `NetworkPair(source, target, **options).similarities(top)`."""
    return NetworkPair(source, target, **options).similarities(top)


@dataclass(frozen=True)
class NetworkPair:
    """Two networks, compared once: files, `MultilayerNetwork`s, networkx graphs or dicts of them.

    `known` matches are kept, and `prior` scores pairs, higher if alike. `effort` multiplies the
    time for sampling. `threads` never changes the result.
    """

    source: Any
    target: Any
    _: KW_ONLY
    method: str = "consensus"
    known: Pairs | None = None
    prior: Pairs | None = None
    prior_columns: Columns = None
    prior_weight: float = 1
    effort: float = 1
    seed: int = 0
    threads: int | None = None

    def alignment(self, min_confidence: float = 0) -> pd.DataFrame:
        """Match nodes one to one within layers. Return `layer source target confidence`.

        Each layer's smaller side is matched in full, less the matches under `min_confidence`. With
        `consensus` a confidence is the probability of being right; otherwise it is the similarity.
        """
        source, target = self._networks
        largest = (source.sizes * target.sizes).max()
        if self.method != "consensus" and largest > MAX_HUNGARIAN_PAIRS:
            raise InputError(
                f"A layer has {largest:,} pairs of nodes, and `{self.method}` aligns at most "
                f"{MAX_HUNGARIAN_PAIRS:,}. The method `consensus` has no such limit."
            )
        match = self._comparison.match()
        rows = np.flatnonzero(match >= 0)
        confidence = self._comparison.confidence(rows, match[rows])
        table = self._table(rows, match[rows], confidence, "confidence")
        return table[table["confidence"] >= min_confidence].reset_index(drop=True)

    def similarities(self, top: int | None = 10) -> pd.DataFrame:
        """Return `layer source target similarity`, for each source's `top` targets or for all."""
        source, target = self._networks
        if top is not None and top < 1:
            raise InputError("`top` must be at least 1, or None for all pairs.")
        size = source.sizes @ target.sizes.clip(max=top or len(target))
        if size > MAX_ROWS:
            raise InputError(f"That makes {size:,} rows; the limit is {MAX_ROWS:,}. Lower --top.")
        comparison = self._comparison

        def best(block: tuple[slice, slice]) -> tuple[np.ndarray, ...]:
            values = comparison.similarity(*block)
            count = min(top or values.shape[1], values.shape[1])
            columns = np.argpartition(-values, count - 1, axis=1)[:, :count].ravel()
            rows = np.repeat(np.arange(len(values)), count)
            return block[0].start + rows, block[1].start + columns, values[rows, columns]

        blocks = []
        for own, other in zip(source.spans, target.spans, strict=True):
            height = 1 + _BLOCK_PAIRS // (other.stop - other.start)
            starts = range(own.start, own.stop, height)
            blocks += [(slice(start, min(start + height, own.stop)), other) for start in starts]
        parts = zip(*map_threads(best, blocks, self.threads), strict=True)
        rows, columns, values = map(np.concatenate, parts)
        return self._table(rows, columns, values, "similarity")

    @cached_property
    def _networks(self) -> tuple[MultilayerNetwork, MultilayerNetwork]:
        return comparable(as_network(self.source), as_network(self.target), self.seed)

    @cached_property
    def _comparison(self) -> Comparison:
        if not (0 < self.effort <= 1000 and 0 <= self.prior_weight <= 10):
            raise InputError("The effort must lie between 0 and 1000, the prior's weight 0 and 10.")
        networks, known, prior = self._networks, self.known, self.prior
        return compare(
            *networks,
            self.method,
            known=None if known is None else known_matches(known, *networks),
            prior=None if prior is None else prior_scores(prior, *networks, self.prior_columns),
            prior_weight=self.prior_weight,
            effort=self.effort,
            seed=self.seed,
            threads=self.threads,
        )

    def _table(
        self, rows: np.ndarray, columns: np.ndarray, values: np.ndarray, heading: str
    ) -> pd.DataFrame:
        """Name the pairs, and sort them by layer, source and falling value."""
        source, target = self._networks
        rank = np.argsort(np.lexsort((source.names, source.layer_of)))
        order = np.lexsort((columns, -values, rank[rows]))
        return pd.DataFrame(
            {
                "layer": pd.array(source.layers, dtype="str").take(source.layer_of[rows[order]]),
                "source": pd.array(source.names, dtype="str").take(rows[order]),
                "target": pd.array(target.names, dtype="str").take(columns[order]),
                heading: values[order].astype(float).round(6),
            }
        )
