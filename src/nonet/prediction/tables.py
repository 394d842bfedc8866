"""The tables of predictions: all pairs, the terms' precision, calibration, and new candidates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from nonet.approaches.fusion.model import batches
from nonet.evaluation.measures import average_precision
from nonet.graph.annotations import annotation_matrix
from nonet.io.atomic import PathLike, atomic_path
from nonet.prediction.folder import Dataset, Model

# In rising order of precedence. `curated` is any evidence that is neither trusted nor IEA.
STATUSES = ("new", "electronic", "curated", "NOT", "known")
NEW, ELECTRONIC, CURATED, NEGATED, KNOWN = range(len(STATUSES))
BEST_OF_NODE = 3
_CALIBRATION_EDGES = np.array([0, 0.001, 0.003, 0.01, 0.03, *np.arange(0.05, 1, 0.1).round(2), 1])


def pair_statuses(data: Dataset, columns: np.ndarray) -> np.ndarray:
    """Return `(columns, nodes)` STATUSES. Annotations reach up the hierarchy, and NOT down."""
    rows, ancestors = data.annotations, data.hierarchy.ancestors
    affirmed = rows[~rows["negated"]]
    curated = annotation_matrix(
        affirmed[affirmed["evidence"] != "IEA"], len(data.nodes), data.hierarchy
    )
    status = np.full((len(columns), len(data.nodes)), NEW, np.int8)
    status.T[(data.evidence.weak @ ancestors[:, columns]).nonzero()] = ELECTRONIC
    status.T[(curated @ ancestors[:, columns]).nonzero()] = CURATED
    status.T[(data.evidence.negated @ ancestors[columns].T).nonzero()] = NEGATED
    if data.exclusive:
        status[:, data.terms.labelled] = NEGATED
    status.T[data.terms.implied[:, columns].nonzero()] = KNOWN
    return status


@dataclass(frozen=True)
class Predictions:
    """`scores` and `status` are `(terms, nodes)`; `terms` has a row for each term."""

    model: Model
    scores: np.ndarray
    status: np.ndarray
    terms: pd.DataFrame

    @classmethod
    def of(cls, model: Model, scores: np.ndarray) -> "Predictions":
        status, judged = pair_statuses(model.data, model.columns), _judged(model.data)
        known = [np.count_nonzero(row == KNOWN) for row in status]
        precision = [
            average_precision((row[judged] == KNOWN).astype(np.int8), values[judged])
            for row, values in zip(status, scores, strict=True)
        ]
        terms = {
            "term": model.data.hierarchy.terms[model.columns],
            "term_name": model.data.hierarchy.titles[model.columns],
            "term_size": known,
            "term_precision": np.round(precision, 4),
            "chance": np.round(np.divide(known, len(judged)), 6),
        }
        return cls(model, scores, status, pd.DataFrame(terms))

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
        """Return, for bands of score, the pairs, their mean score, and the share that is known."""
        judged, bands = _judged(self.model.data), len(_CALIBRATION_EDGES) - 1
        sums = np.zeros((3, bands))
        for status, scores in zip(self.status, self.scores, strict=True):
            band = np.searchsorted(_CALIBRATION_EDGES[1:-1], scores[judged])
            for row, weights in enumerate((None, scores[judged], status[judged] == KNOWN)):
                sums[row] += np.bincount(band, weights, bands)
        pairs, score, known = sums
        table = pd.DataFrame({"low": _CALIBRATION_EDGES[:-1], "high": _CALIBRATION_EDGES[1:]})
        table = table.assign(pairs=pairs.astype(int), score=score, known=known)[pairs > 0]
        table[["score", "known"]] = table[["score", "known"]].div(table["pairs"], axis=0).round(6)
        return table

    def candidates(self, per_term: int) -> pd.DataFrame:
        """Return each term's and each node's best new pairs, the most informative first.

        `gain` is score × log2(score / chance): high only if a pair is both likely and specific.
        """
        chance = np.maximum(self.terms["chance"].to_numpy(np.float32), 1e-6)[:, None]
        nodes = self.model.data.nodes

        def gains(term: np.ndarray | slice, node: np.ndarray | slice) -> np.ndarray:
            scores = np.maximum(self.scores[term][:, node], 1e-30)
            gain = scores * np.log2(scores / chance[term])
            return np.where(self.status[term][:, node] == NEW, gain, 0)

        found = []
        for some in batches(np.arange(len(chance)), len(nodes)):
            term, node, gain = _best(gains(some, slice(None)), per_term)
            found.append(pd.DataFrame({"term": some[term], "node": node, "gain": gain}))
        for some in batches(np.arange(len(nodes)), len(chance)):
            node, term, gain = _best(gains(slice(None), some).T, BEST_OF_NODE)
            found.append(pd.DataFrame({"term": term, "node": some[node], "gain": gain}))
        pairs = pd.concat(found).drop_duplicates(["term", "node"])
        pairs = pairs.sort_values(["gain", "term", "node"], ascending=[False, True, True])
        term, node = pairs["term"].to_numpy(), pairs["node"].to_numpy()
        who, what = nodes.iloc[node].reset_index(), self.terms.iloc[term].reset_index()
        figures = {"score": self.scores[term, node], "gain": pairs["gain"].to_numpy()}
        parts = [
            who[["accession", "symbol"]],
            what[["term", "term_name"]],
            pd.DataFrame(figures, dtype=float).round(4),
            what[["term_size", "term_precision"]],
            who[["description"]],
        ]
        return pd.concat(parts, axis=1)


def _judged(data: Dataset) -> np.ndarray:
    """The nodes whose labels can show a prediction right or wrong."""
    return data.terms.labelled if data.exclusive else np.arange(len(data.nodes))


def _best(values: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the row, column and value of each row's `count` highest positive values."""
    best = np.argpartition(-values, min(count, values.shape[1] - 1), axis=1)[:, :count]
    kept = np.take_along_axis(values, best, 1)
    return (kept > 0).nonzero()[0], best[kept > 0], kept[kept > 0]
