"""GO annotations of the network's proteins."""

import logging
from collections.abc import Collection

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.graph.records import ANNOTATION_COLUMNS
from nonet.io.atomic import PathLike
from nonet.providers.go import Ontology, read_annotations
from nonet.providers.ledger import Ledger

# Releases a few years apart differ in some 2% of rows.
_STALE_SHARE = 0.1


def node_annotations(
    gaf: PathLike,
    keys: pd.DataFrame,
    ontology: Ontology,
    *,
    taxon: int,
    aspect: str,
    evidence: Collection[str],
    ledger: Ledger,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the dataset's annotation table, and each node's codes: `node evidence date`.

    The codes cover rows with obsolete terms too, as these also show that a protein was studied.
    """
    rows = read_annotations(gaf, taxon=taxon, aspect=aspect, ledger=ledger)
    ours = rows.merge(keys, on="gene")
    if ours.empty:
        raise InputError(
            f"{gaf}: it annotates none of the network's proteins. Its ids look like "
            f"{rows['gene'].iloc[0]}; use GO's file that is keyed by UniProt accession."
        )
    ledger.tally("annotation of no mapped protein in the network", len(rows) - len(ours))
    current = ours["term"].map(ontology.current)
    for term, count in ours["term"][current.isna()].value_counts().items():
        kind = "an obsolete term" if term in ontology.obsolete else "a term not in the ontology"
        ledger.tally(f"annotation to {kind}", count, str(term))
    if (stale := current.isna().mean()) > _STALE_SHARE:
        logging.warning(
            "%s: %.0f%% of the annotations are to terms that are obsolete or unknown in "
            "`sources.ontology`, and are left out. Take both from one release.",
            gaf,
            100 * stale,
        )
    live = ours.assign(
        node=ours["node"].astype(np.int32),
        term=current.astype(str),
        trusted=ours["evidence"].isin(evidence),
    )[current.notna()]
    table = live[list(ANNOTATION_COLUMNS)].drop_duplicates()
    ledger.tally("repeat of an annotation", len(live) - len(table))
    ledger.remain("Of this aspect and network", "rows", len(table))
    codes = ours.sort_values(["node", "evidence", "date"])[["node", "evidence", "date"]]
    return (
        table.sort_values(list(ANNOTATION_COLUMNS), ignore_index=True),
        codes.drop_duplicates(["node", "evidence"], keep="last", ignore_index=True),
    )


def check_precedes(earlier: pd.DataFrame, later: pd.DataFrame, name: PathLike) -> None:
    """A newer file in the place of the earlier one would hand the answers to the models."""
    if (first := earlier["date"].max()) > (second := later["date"].max()):
        raise InputError(
            f"{name}: `sources.earlier_annotations` runs to {first}, past `sources.annotations` "
            f"({second}). Name an older release, or set it to null."
        )
