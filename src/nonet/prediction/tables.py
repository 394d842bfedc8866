"""The tables of predictions: all pairs, calibration, and new candidates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from nonet.approaches.fusion.scoring import batches
from nonet.io.atomic import PathLike, atomic_path
from nonet.prediction.candidates import best_pairs, candidate_table, gains
from nonet.prediction.folder import Model
from nonet.prediction.statuses import KNOWN, NEW, STATUSES

_CALIBRATION_EDGES = np.array([0, 0.001, 0.003, 0.01, 0.03, *np.arange(0.05, 1, 0.1).round(2), 1])


@dataclass(frozen=True)
class Predictions:
    """`scores` and `status` are `(terms, nodes)`."""

    model: Model
    scores: np.ndarray
    status: np.ndarray

    @property
    def terms(self) -> pd.DataFrame:
        return self.model.terms

    def save(self, path: PathLike) -> None:
        """Write all pairs as Parquet, a few terms at a time: text is stored once, as categories."""
        nodes = self.model.data.nodes
        text = {name: pa.array(nodes[name]).dictionary_encode() for name in ("accession", "symbol")}
        text |= {n: pa.array(self.terms[n]).dictionary_encode() for n in ("term", "term_name")}
        precision = self.terms["term_precision"].to_numpy(np.float32)

        def rows(some: np.ndarray) -> pa.Table:
            node, term = np.tile(np.arange(len(nodes)), len(some)), np.repeat(some, len(nodes))
            status = self.status[some].ravel()
            return pa.table(
                {
                    "accession": text["accession"].take(node),
                    "symbol": text["symbol"].take(node),
                    "term": text["term"].take(term),
                    "score": self.scores[some].ravel(),
                    "known": status == KNOWN,
                    "status": pa.DictionaryArray.from_arrays(status, list(STATUSES)),
                    "term_name": text["term_name"].take(term),
                    "term_precision": precision[term],
                }
            )

        schema = rows(np.arange(1)).schema
        options = {
            "compression": "zstd",
            "use_dictionary": [name for name in schema.names if name != "score"],
            "use_byte_stream_split": ["score"],
            "write_statistics": False,
            "max_rows_per_page": 2**20,  # Long pages let the repeated names compress away.
        }
        with (
            atomic_path(path) as partial,
            parquet.ParquetWriter(partial, schema, **options) as file,
        ):
            for some in batches(np.arange(len(self.terms)), len(nodes)):
                file.write_table(rows(some))

    def calibration(self) -> pd.DataFrame:
        """Return, for bands of score, labelled nodes' pairs, their mean score and share known."""
        bands = len(_CALIBRATION_EDGES) - 1
        sums = np.zeros((3, bands))
        for aspect, terms, _ in self.model.by_aspect(np.arange(len(self.scores))):
            labelled = np.flatnonzero(aspect.labels.labelled)
            for term in terms:
                scores, known = self.scores[term, labelled], self.status[term, labelled] == KNOWN
                band = np.searchsorted(_CALIBRATION_EDGES[1:-1], scores)
                sums += [np.bincount(band, weights, bands) for weights in (None, scores, known)]
        pairs, score, known = sums
        table = pd.DataFrame({"low": _CALIBRATION_EDGES[:-1], "high": _CALIBRATION_EDGES[1:]})
        table = table.assign(pairs=pairs.astype(int), score=score, known=known)[pairs > 0]
        table[["score", "known"]] = table[["score", "known"]].div(table["pairs"], axis=0).round(6)
        return table

    def candidates(self, per_term: int = 20) -> pd.DataFrame:
        """Return each term's and each node's best new pairs, the most informative first."""
        chance = self.terms["chance"].to_numpy(np.float32)[:, None]
        pairs = best_pairs(gains(self.scores, chance) * (self.status == NEW), per_term)
        return candidate_table(
            self.model, pairs.assign(score=self.scores[pairs["term"], pairs["node"]])
        )

    def hit_rates(self) -> pd.DataFrame:
        return pd.DataFrame(columns=["top", "candidates", "confirmed", "hit_rate", "chance"])
