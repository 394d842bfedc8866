"""The tables of predictions: all pairs, calibration, and new candidates."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from scipy.stats import binomtest

from nonet.io.atomic import PathLike, atomic_path
from nonet.prediction.candidates import choose, forecast_gains, gains
from nonet.prediction.folder import Model
from nonet.prediction.statuses import KNOWN, NEW, STATUSES

CANDIDATE_COLUMNS = [
    *("accession", "symbol", "term", "term_name", "score", "gain", "term_size", "term_precision"),
    *("description", "aspect", "rank", "source", "because", "paralogue", "paralogues"),
    *("papers", "annotations", "understudied", "hit_rate"),
]
HIT_RATE_COLUMNS = [
    *("understudied_only", "no_paralogues", "top", "confirmed"),
    *("hit_rate", "low", "high", "chance"),
]
_TOPS = (100, 1000, 10_000)
# Each row group spells the nodes' names once, and within a page their repeats compress away.
_ROWS_A_GROUP = 2**22
_SMALL_SCORE = 2**-7
_CALIBRATION_EDGES = np.array([0, 0.001, 0.003, 0.01, 0.03, *np.arange(0.05, 1, 0.1).round(2), 1])


@dataclass(frozen=True)
class Predictions:
    """`scores` and `status` are `(terms, nodes)`."""

    model: Model
    scores: np.ndarray
    status: np.ndarray
    threads: int | None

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
                    "score": _rounded(self.scores[some].ravel()),
                    "known": status == KNOWN,
                    "status": pa.DictionaryArray.from_arrays(status, list(STATUSES)),
                    "term_name": text["term_name"].take(term),
                    "term_precision": precision[term],
                }
            )

        schema = rows(np.arange(1)).schema
        options = {
            "compression": "zstd",
            "compression_level": 3,
            "use_dictionary": [name for name in schema.names if name != "score"],
            "use_byte_stream_split": ["score"],
            "write_statistics": False,
            "max_rows_per_page": _ROWS_A_GROUP,
            "data_page_size": 4 * _ROWS_A_GROUP,
        }
        terms, step = np.arange(len(self.terms)), max(_ROWS_A_GROUP // len(nodes), 1)
        with (
            atomic_path(path) as partial,
            parquet.ParquetWriter(partial, schema, **options) as file,
        ):
            for some in np.split(terms, terms[step::step]):
                file.write_table(rows(some), _ROWS_A_GROUP)

    def calibration(self) -> pd.DataFrame:
        """Return, for bands of score, labelled nodes' pairs, their mean score and share known."""
        bands = len(_CALIBRATION_EDGES) - 1
        sums = np.zeros((3, bands))
        for aspect, terms, _ in self.model.by_aspect(np.arange(len(self.scores))):
            labelled = np.flatnonzero(aspect.labels.labelled)
            for term in terms:
                scores, known = self.scores[term][labelled], self.status[term][labelled] == KNOWN
                band = np.searchsorted(_CALIBRATION_EDGES[1:-1], scores)
                sums += [np.bincount(band, weights, bands) for weights in (None, scores, known)]
        pairs, score, known = sums
        table = pd.DataFrame({"low": _CALIBRATION_EDGES[:-1], "high": _CALIBRATION_EDGES[1:]})
        table = table.assign(pairs=pairs.astype(int), score=score, known=known)[pairs > 0]
        table[["score", "known"]] = table[["score", "known"]].div(table["pairs"], axis=0).round(6)
        return table

    def candidates(self, per_term: int = 20) -> pd.DataFrame:
        """Return the best new pairs of each term and node, the most informative first."""
        model, nodes = self.model, self.model.data.nodes
        chance, gain = self.terms["chance"].to_numpy(np.float32), np.empty_like(self.scores)
        for aspect, terms, _ in model.by_aspect(np.arange(len(gain))):
            scores, new = self.scores[terms], self.status[terms] == NEW
            if aspect.forecaster():
                gain[terms] = forecast_gains(aspect.forecast_log_odds(scores), new)
            else:
                gain[terms] = gains(scores, chance[terms, None]) * new
        pairs = choose(model.data, model.columns, gain, chance, model.homologues, per_term)
        term, node = pairs["term"].to_numpy(), pairs["node"].to_numpy()
        score, rank = self.scores[term, node], np.empty(len(pairs), int)
        for row, same in pairs.groupby("term").indices.items():
            rivals = np.sort(self.scores[row][self.status[row] == NEW])
            rank[same] = 1 + len(rivals) - np.searchsorted(rivals, score[same], "right")
        pairs["score"], pairs["rank"] = score, rank
        symbols = nodes["symbol"].to_numpy(object)
        pairs["paralogues"] = [", ".join(symbols[folded]) for folded in pairs["paralogues"]]
        pairs["hit_rate"] = _own_hit_rates(pairs, model.past_candidates)
        why = model.reasons(node, term, threads=self.threads)
        parts = [nodes.iloc[node], self.terms.iloc[term], why]
        parts.append(pairs.drop(columns="term").astype({"score": float, "gain": float}))
        table = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
        return table[CANDIDATE_COLUMNS].round({"score": 4, "gain": 5, "hit_rate": 4})

    def hit_rates(self) -> pd.DataFrame:
        """Say how many of the `top` candidates of the earlier date were confirmed since.

        `low` and `high` are a 95% interval, and `chance` the rate of random pairs of their terms.
        """
        past, rows = self.model.past_candidates, []
        for understudied, unrelated in product((False, True), repeat=2):
            kind = past[(past["understudied"] >= understudied) & ~(past["paralogue"] & unrelated)]
            for top in (*_TOPS[: np.searchsorted(_TOPS, len(kind))], len(kind))[: len(kind)]:
                hits, chance = kind["confirmed"].head(top).sum(), kind["chance"].head(top).mean()
                interval = binomtest(hits, top).proportion_ci()
                rows.append((understudied, unrelated, top, hits, hits / top, *interval, chance))
        return pd.DataFrame(rows, columns=HIT_RATE_COLUMNS).round(6)


def _rounded(scores: np.ndarray) -> np.ndarray:
    """Keep 12 bits of a score, and 7 of a small one. The rest is noise, and most of the file."""
    dropped = np.where(scores < _SMALL_SCORE, np.uint32(16), np.uint32(11))
    return ((scores.view(np.uint32) + (1 << dropped - 1)) >> dropped << dropped).view(np.float32)


def _own_hit_rates(pairs: pd.DataFrame, past: pd.DataFrame) -> np.ndarray:
    """Give each pair the hit rate of past candidates that were as well studied and ranked alike."""

    def kinds(table: pd.DataFrame) -> pd.Series:
        place = table.groupby("understudied").cumcount()
        return 2 * np.searchsorted(_TOPS, place, "right") + table["understudied"]

    return kinds(pairs).map(past["confirmed"].groupby(kinds(past)).mean()).to_numpy(float)
