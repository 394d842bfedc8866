"""GO annotations of the network's proteins, today and in an earlier release."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.graph.records import ANNOTATION_COLUMNS
from nonet.io.atomic import PathLike
from nonet.io.ledger import Ledger
from nonet.proteins.identifiers import ELSEWHERE
from nonet.providers.go import Ontology, read_annotations

# An ontology that is a year older than the annotations lacks the terms of under 1% of them.
_MAX_UNKNOWN = 0.1
_PAPER = r"PMID:(\d{1,9})\b"


@dataclass(frozen=True)
class Release:
    """A GAF's annotation `table`, and the rows in it whose own term is `gone` from the ontology.

    `date` (ISO) is that of its newest annotation, and `last_paper` the highest PubMed id that it
    cites, or 0.
    """

    table: pd.DataFrame
    gone: pd.DataFrame
    date: str
    last_paper: int


def node_annotations(
    gaf: PathLike,
    keys: pd.DataFrame,
    ontology: Ontology,
    *,
    taxon: int,
    evidence: Collection[str],
    ledger: Ledger,
) -> Release:
    """Attach a GAF's rows to nodes by their `keys`. Those with the codes `evidence` are trusted.

    A row whose term is gone still shows that the protein was studied, so it becomes an untrusted
    row on the root of its aspect.
    """
    rows = read_annotations(gaf, taxon=taxon, ledger=ledger)
    unknown = ~rows["gene"].isin(keys["gene"]) & rows["gene"].str.startswith("UniProtKB:")
    keyed = rows.assign(gene=rows["gene"].mask(unknown, "symbol:" + rows["symbol"]))
    keys = keys[keys["node"] != ELSEWHERE].astype({"node": np.int32})
    ours = keyed.merge(keys, on="gene")
    if ours.empty:
        raise InputError(
            f"{gaf}: it annotates none of the network's proteins. Its ids look like "
            f"{rows['gene'].iloc[0]}; use GO's file that is keyed by UniProt accession."
        )
    unplaced = ~keyed["gene"].isin(keys["gene"])
    ledger.tally("annotation of no mapped protein in the network", unplaced.sum())

    current = ours["term"].map(ontology.current)
    live = current.notna()
    _account_for_gone_terms(ours["term"][~live], len(ours), ontology, gaf, ledger)
    placed = ours.assign(
        term=current.where(live, ours["aspect"].map(ontology.roots)),
        trusted=live & ours["evidence"].isin(evidence),
        negated=live & ours["negated"],
    ).dropna(subset="term")
    table = _table(placed)
    ledger.tally("repeat of an annotation", len(placed) - len(table))
    papers = rows["reference"].drop_duplicates().str.findall(_PAPER).explode().dropna()
    return Release(
        table,
        ours[~live & ~ours["negated"]],
        _last_date(rows, gaf),
        max(map(int, papers), default=0),
    )


def earlier_table(
    earlier: Release, later: Release, ontology: Ontology, name: PathLike
) -> pd.DataFrame:
    """The `earlier` table, with untrusted rows for what its rows to retired terms may now mean.

    These are the terms that GO suggests instead, and those that the protein now has from the same
    paper. Without them, a curator's rewording would count as a discovery.
    """
    # A newer file in the place of the earlier one would hand the answers to the models.
    if earlier.date > later.date:
        raise InputError(
            f"{name}: `sources.earlier_annotations` runs to {earlier.date}, past "
            f"`sources.annotations` ({later.date}). Name an older release, or set it to null."
        )
    gone = earlier.gone
    suggested = gone.assign(term=gone["term"].map(ontology.obsolete)).explode("term").dropna()
    hierarchy, today = ontology.hierarchy, later.table[~later.table["negated"]]
    today = today.assign(aspect=hierarchy.aspects[hierarchy.index(today["term"].to_numpy(str))])
    today = _by_paper(today[today["node"].isin(gone["node"])])[["node", "aspect", "paper", "term"]]
    reworded = _by_paper(gone).drop(columns="term").merge(today)
    implied = pd.concat([suggested, reworded]).assign(trusted=False)
    return _table(pd.concat([earlier.table, implied]))


def _account_for_gone_terms(
    terms: pd.Series, rows: int, ontology: Ontology, gaf: PathLike, ledger: Ledger
) -> None:
    unknown = terms[~terms.isin(ontology.obsolete.keys())]
    if len(unknown) > max(1, _MAX_UNKNOWN * rows):
        raise InputError(
            f"{gaf}: {len(unknown) / rows:.0%} of its annotations are to terms that "
            f"`sources.ontology` lacks, such as {unknown.iloc[0]}. Take both from one release."
        )
    for term, count in terms.value_counts().items():
        kind = "an obsolete term" if term in ontology.obsolete else "a term not in the ontology"
        ledger.tally(f"annotation to {kind}, kept only as a sign of study", count, str(term))


def _by_paper(rows: pd.DataFrame) -> pd.DataFrame:
    papers = rows.assign(paper=rows["reference"].str.findall(_PAPER)).explode("paper")
    return papers.dropna(subset="paper").astype({"paper": str})


def _last_date(rows: pd.DataFrame, gaf: PathLike) -> str:
    days = pd.to_datetime(rows["date"].drop_duplicates(), format="%Y%m%d", errors="coerce")
    if days.isna().all():
        raise InputError(f"{gaf}: its column 14 has no dates like 20260131, so it has been edited.")
    return str(days.max().date())


def _table(rows: pd.DataFrame) -> pd.DataFrame:
    columns = list(ANNOTATION_COLUMNS)
    table = rows[columns].astype({"node": np.int32, "term": str, "trusted": bool, "negated": bool})
    return table.drop_duplicates().sort_values(columns, ignore_index=True)
