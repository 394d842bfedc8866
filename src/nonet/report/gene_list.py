"""The page of `nonet predict`: how far to trust a ranking, its picture, its hits and its terms."""

from collections.abc import Mapping

import pandas as pd
from markupsafe import Markup

from nonet.dataset.dataset import Dataset
from nonet.prediction.gene_list import Ranking
from nonet.prediction.lists.placing import SPECIES_ADVICE, looks_foreign
from nonet.report.html import page, picture, render, table
from nonet.report.list_picture import MOST_GENES, draw_list
from nonet.report.style import image

HITS, TERMS, MOST_SECTIONS = 100, 50, 10
_ROWS = {"rank": "Rank", "symbol": "Gene", "score": "Score", "because": "Supported by"}
_ROWS |= {"link": "Through", "source": "Source", "description": "Description"}
_TERMS = {"term_name": "Term", "term": "Id", "shared": "Listed", "term_size": "Of"}
_TERMS |= {"fdr": "FDR", "genes": "Genes"}


def list_page(data: Dataset, rankings: Mapping[str, Ranking], title: str, hits: int = 20) -> str:
    """Return one self-contained page. Of several sets, the best ranked are shown in full."""
    best = sorted(rankings, key=lambda name: -rankings[name].aupr["ranking"])[:MOST_SECTIONS]
    body = render(
        "gene_list.html",
        overview=_overview(rankings) if len(rankings) > 1 else None,
        lists=[_section(data, name, rankings[name], hits) for name in best],
    )
    return page(f"Genes that belong with {title}", body, kind="gene list", simulated=data.simulated)


def _overview(rankings: Mapping[str, Ranking]) -> Markup:
    rows = [
        {
            "Set": name,
            "Genes": ranking.summary["genes"],
            "AUPR": ranking.aupr["ranking"],
            "By degree": ranking.aupr["degree"],
            "Better than degree": "yes" if ranking.beats_degree else "no",
            "Best new hits": ", ".join(ranking.hits["symbol"].head(5)),
            "Most enriched term": ", ".join(ranking.enriched["term_name"].head(1)),
        }
        for name, ranking in rankings.items()
    ]
    formats = dict.fromkeys(["AUPR", "By degree"], "{:.3f}")
    return table(pd.DataFrame(rows), search="Search the sets", formats=formats)


def _section(data: Dataset, name: str, ranking: Ranking, hits: int) -> dict[str, object]:
    listed, names = ranking.table[ranking.table["known"]], ranking.placements
    odd = names[names["given"] != names["symbol"]]
    part = f"{MOST_GENES} of the {len(listed):,}" if len(listed) > MOST_GENES else "The"
    words = (
        f"{part} listed genes, and the best new hits. Solid lines are interactions. A dashed line "
        "joins a gene to a listed gene that supports it in another way."
    )
    drawn = image(draw_list(data, ranking, hits), "svg")
    terms = ranking.enriched.head(TERMS)
    terms = terms.assign(
        genes=terms["genes"].astype("str").str.replace(r"^((?:[^,]*, ){8}).*", r"\1…", regex=True)
    )
    return {
        "name": name,
        "ranking": ranking,
        "advice": SPECIES_ADVICE * looks_foreign(names),
        "given": (names["list"] == "genes").sum(),
        "picture": picture(drawn, words, suffix="svg", download="gene-list.svg"),
        "hits": _table(ranking.hits.head(HITS), _ROWS, "Search the hits"),
        "listed": _table(listed, _ROWS, "Search the list"),
        "terms": _table(terms, _TERMS, "Search the terms"),
        "names": _table(odd, {"given": "Name", "symbol": "Read as", "how": "How"}, ""),
    }


def _table(rows: pd.DataFrame, headings: Mapping[str, str], search: str) -> Markup | None:
    filled = [name for name in headings if (rows[name] != "").any()]
    formats = {"Score": "{:.3f}", "FDR": "{:.1e}"}
    shown = rows[filled].rename(columns=headings)
    return table(shown, search=search, formats=formats) if len(rows) else None
