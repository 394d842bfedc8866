"""The PDB chains among which proteins look for their structure."""

import math
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from nonet.io.ledger import Ledger


def resolved_entries(
    listed: pd.DataFrame,
    resolutions: Mapping[str, float],
    *,
    below: float,
    keep_missing: bool,
    ledger: Ledger,
) -> pd.Series:
    """Return the resolution of each `listed` entry that passes the filter; NaN if it has none."""
    entries = pd.Index(listed["entry"].unique()).sort_values()
    values = pd.Series([resolutions.get(entry, math.nan) for entry in entries], entries, float)
    coarse = values >= below
    unresolved = values.isna() & (not keep_missing)
    ledger.drop(f"entry with a resolution of {below} Å or worse", entries[coarse])
    ledger.drop("entry without a resolution", set(entries[unresolved]) & resolutions.keys())
    ledger.drop("entry not in the resolution index", set(entries[unresolved]) - resolutions.keys())
    passed = values[~coarse & ~unresolved]

    proteins = set(listed["accession"])
    served = set(listed["accession"][listed["entry"].isin(passed.index)])
    ledger.drop("protein with no entry that passes the resolution filter", proteins - served)
    ledger.remain("Any PDB entry", "proteins", len(proteins))
    ledger.remain("An entry of good resolution", "proteins", len(served))
    return passed


def proteins_with_entries(
    nodes: pd.DataFrame, listed: pd.DataFrame, entries: Collection[str]
) -> pd.DataFrame:
    """Return the proteins to search: those for which UniProt lists one of `entries`."""
    solved = nodes["accession"].isin(listed["accession"][listed["entry"].isin(entries)])
    table = nodes.assign(node=np.arange(len(nodes)))
    return table.loc[solved & (nodes["sequence"] != ""), ["node", "accession", "sequence"]]


def candidate_chains(chains: pd.DataFrame, passed: pd.Series, *, ledger: Ledger) -> pd.DataFrame:
    """Return `entry chain resolution sequence`, sorted, from the chains of the `passed` entries."""
    ledger.drop(
        "entry with no protein chain in the sequence index",
        set(passed.index) - set(chains["entry"]),
    )
    ledger.remain("Candidates for a best hit", "chains", len(chains))
    table = chains.assign(resolution=passed.reindex(chains["entry"]).to_numpy())
    columns = ["entry", "chain", "resolution", "sequence"]
    return table[columns].sort_values(["entry", "chain"], ignore_index=True)
