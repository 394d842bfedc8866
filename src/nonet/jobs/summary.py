"""The tables that gather a target's scores."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from nonet.evaluation.comparison import COLUMNS, compare_terms
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.tasks import Tasks


def summarise(
    scores: pd.DataFrame,
    *,
    runs: Sequence[Sequence[str]],
    terms: Mapping[str, Mapping[str, str]],
    rules: Mapping[str, Any],
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the rows of `scores` that `runs` ask for, and the paper's comparison on each term.

    `terms` names the tasks and the hierarchy of each dataset that has such a comparison.
    """
    tables = [pd.DataFrame(columns=["dataset", *COLUMNS])]
    for dataset, files in terms.items():
        rows = scores[(scores["dataset"] == dataset) & (scores["protocol"] == "paper")]
        tasks, hierarchy = Tasks.load(files["tasks"]), Hierarchy.load(files["hierarchy"])
        tables.append(compare_terms(rows, tasks, hierarchy, **rules).assign(dataset=dataset))
    asked = pd.DataFrame(runs, columns=["dataset", "protocol", "approach"])
    return scores.merge(asked), pd.concat(tables).infer_objects()
