"""The tables that gather a target's scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nonet.evaluation.comparison import COLUMNS, compare_terms
from nonet.evaluation.scores import SCORE_COLUMNS
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.tasks import Tasks
from nonet.io.tables import load_table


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


def holds(path: Path, scores: pd.DataFrame) -> bool:
    """Say whether the table at `path` has all of these rows already."""
    if not path.is_file():
        return False
    stored = load_table(path, numbers=["split", "value"])
    both = scores.merge(stored, on=SCORE_COLUMNS[:-1], how="left")
    return np.allclose(both["value_x"], both["value_y"], rtol=0, atol=1e-9)
