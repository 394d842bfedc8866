"""Alignments and similarities as tables."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.delimited import Columns
from nonet.multilayer.methods import Comparison, comparable, compare
from nonet.multilayer.network import UNMATCHED, MultilayerNetwork
from nonet.multilayer.reading.evidence import Pairs, known_matches, prior_scores
from nonet.multilayer.reading.networks import as_network
from nonet.multilayer.result import Alignment, pair_table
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

    `known` matches are kept. `prior` scores pairs, higher if alike, or is a pair of FASTA files.
    `complete` matches each layer's smaller side in full. `effort` multiplies the time for
    annealing and sampling. `threads` never changes the result.
    """

    source: Any
    target: Any
    _: KW_ONLY
    method: str = "consensus"
    known: Pairs | None = None
    prior: Pairs | Sequence[PathLike | Mapping] | None = None
    prior_columns: Columns = None
    prior_weight: float = 1
    complete: bool = False
    effort: float = 1
    seed: int = 0
    threads: int | None = None

    def alignment(self, min_confidence: float = 0) -> pd.DataFrame:
        """Match nodes one to one within layers. Return `layer source target confidence`.

        A confidence is the probability of being right, and a node without a partner has no row.
        Methods other than `consensus` match all that they can, and give a `similarity` instead.
        """
        return self.result(min_confidence).matches

    def result(self, min_confidence: float = 0) -> Alignment:
        """The alignment with its measures, its conserved subnetwork and its modules."""
        source, target = self.networks
        largest = (source.sizes * target.sizes).max()
        if self.method != "consensus" and largest > MAX_HUNGARIAN_PAIRS:
            raise InputError(
                f"A layer has {largest:,} pairs of nodes, and `{self.method}` aligns at most "
                f"{MAX_HUNGARIAN_PAIRS:,}. The method `consensus` has no such limit."
            )
        if self.method != "consensus" and min_confidence:
            raise InputError(
                f"`{self.method}` gives no confidences. Filter its column `similarity`, or use the "
                "method `consensus`."
            )
        match = self._comparison.match(self.complete).copy()
        rows, scores = np.flatnonzero(match >= 0), np.zeros(len(source))
        scores[rows] = self._comparison.score(rows, match[rows]).astype(float).round(6)
        match[scores < min_confidence] = UNMATCHED
        return Alignment(source, target, match, scores, self._comparison.kinship, self._scores)

    def similarities(self, top: int | None = 10) -> pd.DataFrame:
        """Return `layer source target similarity`, for each source's `top` targets or for all."""
        source, target = self.networks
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
        return pair_table(source, target, rows, columns, values, "similarity")

    @cached_property
    def networks(self) -> tuple[MultilayerNetwork, MultilayerNetwork]:
        """The source and the target as they are compared, with their nodes in a random order."""
        return comparable(as_network(self.source), as_network(self.target), self.seed)

    @cached_property
    def _scores(self) -> sparse.csr_array | None:
        if self.prior is None:
            return None
        return prior_scores(self.prior, *self.networks, self.prior_columns, self.threads)

    @cached_property
    def _comparison(self) -> Comparison:
        if not (0 < self.effort <= 1000 and 0 <= self.prior_weight <= 10):
            raise InputError("The effort must lie between 0 and 1000, the prior's weight 0 and 10.")
        return compare(
            *self.networks,
            self.method,
            known=None if self.known is None else known_matches(self.known, *self.networks),
            prior=self._scores,
            prior_weight=self.prior_weight,
            effort=self.effort,
            seed=self.seed,
            threads=self.threads,
        )
