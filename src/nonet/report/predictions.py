"""The report's section on predictions: a search of the candidates, and their track record."""

import base64
import gzip
import json
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nonet.dataset.dataset import Dataset
from nonet.report.html import render
from nonet.report.study import Section, Study
from nonet.report.style import GREY, new_figure, styled
from nonet.report.words import ASPECTS, Nouns, colour, percent, score

# At about 20 bytes a pair, the page stays small enough to mail.
_MOST_PAIRS = 100_000
_QUOTED_TOP = 1000


def sections(study: Study) -> Iterator[Section]:
    if "candidates.tsv" not in study:
        return
    name, data = next(iter(study.datasets.items()))
    terms = study.table("tables/predicted_terms.tsv")
    index = search_index(data, terms, study.table("candidates.tsv"))
    packed = gzip.compress(json.dumps(index, separators=(",", ":")).encode(), 6, mtime=0)
    figure = calibration_figure(study.table("tables/calibration.tsv"))
    body = render(
        "predictions.html",
        index=base64.b64encode(packed).decode(),
        nouns=Nouns.of(data),
        curated=data.curated,
        aspects={
            key: words for key, words in ASPECTS.items() if key in set(data.hierarchy.aspects)
        },
        terms=terms,
        records=track_record(study),
        figure=study.figure("calibration", figure, simulated=data.simulated),
        elsewhere=list(study.datasets)[1:],
    )
    yield Section(study.titled("Predictions", name), [], body)


def track_record(study: Study) -> dict[tuple[bool, bool], str]:
    """Say how the earlier data's candidates fared, under each setting of the two filters."""
    if "tables/hit_rates.tsv" not in study or (rates := study.table("tables/hit_rates.tsv")).empty:
        return {}
    rates = rates.sort_values("top")
    quoted = rates[rates["top"] <= max(_QUOTED_TOP, rates["top"].min())]
    sentences = {}
    for row in quoted.to_dict("records"):
        filters = row["understudied_only"], row["no_paralogues"]
        rate, low, high, chance = (percent(row[k]) for k in ("hit_rate", "low", "high", "chance"))
        sentences[filters] = (
            f"Of the {row['top']:,} best {'such ' * any(filters)}candidates that the "
            f"earlier data gave, experiments have since confirmed {row['confirmed']:,}, or {rate} "
            f"(95% interval {low} to {high}; by chance {chance}). The others may just be untested."
        )
    return sentences


def search_index(data: Dataset, terms: pd.DataFrame, candidates: pd.DataFrame) -> dict[str, Any]:
    """What the page searches, as columns, which compress well.

    Beside the candidates it has all names and annotations, so it can say why a search finds none.
    """
    hierarchy, proteins = data.hierarchy, pd.concat([data.nodes, data.outsiders])
    predicted = hierarchy.index(terms["term"].to_numpy())
    annotated = np.concatenate([pairs.indices for pairs in data.known])
    kept = np.unique(hierarchy.ancestors[np.union1d(predicted, annotated)].indices)
    figures = terms[["term_size", "term_precision", "chance"]].itertuples(index=False)
    merits = {
        at: (size, *map(score, rest)) for at, (size, *rest) in zip(predicted, figures, strict=True)
    }
    shown = candidates.head(_MOST_PAIRS)
    nodes = {key: node for node, key in enumerate(_keys(data.nodes))}
    node = [nodes[key] for key in _keys(shown)]
    source, sources = pd.factorize(shown["source"])
    papers, understudied = np.full(len(data.nodes), -1), np.zeros(len(data.nodes), int)
    papers[node], understudied[node] = shown["papers"].fillna(-1), shown["understudied"]
    renamed = proteins["name"].where(proteins["name"] != proteins["symbol"], "")
    return {
        "proteins": {
            "symbol": proteins["symbol"].tolist(),
            "accession": proteins["accession"].tolist(),
            "aliases": (renamed + "|" + proteins["synonyms"]).str.strip("|").tolist(),
            "description": data.nodes["description"].tolist(),
            "papers": papers.tolist(),
            "understudied": understudied.tolist(),
            **{kind: _rows(pairs[:, kept]) for kind, pairs in data.known._asdict().items()},
        },
        "terms": {
            "id": hierarchy.terms[kept].tolist(),
            "name": hierarchy.titles[kept].tolist(),
            "aspect": hierarchy.aspects[kept].tolist(),
            "parents": _rows(hierarchy.parents[kept][:, kept]),
            "predicted": [merits.get(term, 0) for term in kept.tolist()],
        },
        "pairs": {
            "protein": node,
            "term": np.searchsorted(kept, hierarchy.index(shown["term"].to_numpy())).tolist(),
            "percent": (100 * shown["score"]).round().astype(int).tolist(),
            "rank": shown["rank"].tolist(),
            "source": source.tolist(),
            "because": shown["because"].tolist(),
            "folded": shown["paralogues"].tolist(),
            "paralogue": shown["paralogue"].astype(int).tolist(),
        },
        "sources": sources.tolist(),
    }


def _keys(table: pd.DataFrame) -> Iterator[tuple[str, str]]:
    return zip(table["symbol"].tolist(), table["accession"].tolist(), strict=True)


def _rows(matrix: Any) -> list[list[int]]:
    """Each row's columns, as steps from one to the next: small numbers compress better."""
    rows = matrix.tocsr().sorted_indices()
    steps, starts = np.diff(rows.indices, prepend=0), rows.indptr[:-1][np.diff(rows.indptr) > 0]
    steps[starts] = rows.indices[starts]
    return [row.tolist() for row in np.split(steps, rows.indptr[1:-1])]


@styled()
def calibration_figure(bands: pd.DataFrame) -> Figure:
    figure = new_figure(7, 3.2)
    curve, counts = figure.subplots(1, 2)
    curve.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    curve.plot(bands["score"], bands["known"], "o-", color=colour("fusion"), markersize=4)
    curve.set(title="Calibration", xlabel="Out-of-fold score", ylabel="Share already known")
    widths = bands["high"] - bands["low"]
    counts.bar(bands["low"], bands["pairs"], widths, align="edge", color=GREY, log=True)
    counts.minorticks_off()
    counts.yaxis.set_major_formatter("{x:,.0f}")
    counts.set(title="Pairs in each band", xlabel="Out-of-fold score")
    return figure
