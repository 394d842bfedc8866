"""The page of `nonet annotate --report`."""

from collections.abc import Mapping

import pandas as pd

from nonet.report.html import page, render
from nonet.report.words import ASPECTS, STATUSES, listed
from nonet.wording import counted

_NAMED_IN_HEADING = 3


def annotation_page(
    table: pd.DataFrame, trust: Mapping[str, str], *, simulated: bool = False
) -> str:
    """Return a page of the rows `query term term_name aspect score status because`.

    `trust` gives each query, in order, a sentence on how far to trust its rows, which may be none.
    """
    rows: dict[str, dict[str, list]] = {query: {} for query in trust}
    for row in table.fillna({"aspect": "", "because": ""}).itertuples():
        rows[str(row.query)].setdefault(str(row.aspect), []).append(row)
    few = len(trust) <= _NAMED_IN_HEADING
    heading = listed(list(trust)) if few else counted(len(trust), "protein")
    body = render("annotation.html", rows=rows, trust=trust, aspects=ASPECTS, statuses=STATUSES)
    return page(f"Functions of {heading}", body, kind="annotation", simulated=simulated)
