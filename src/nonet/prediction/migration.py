"""Open a model folder of format 1.

Its stacking models could see a node's own label, so they are fitted again, from its views and
annotations. The folder is left as it is.
"""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nonet.dataset.dataset import Dataset
from nonet.features.fusion_views import as_views
from nonet.features.views import pack, unpack
from nonet.graph.hierarchy import ASPECTS, Hierarchy
from nonet.graph.non import Level, NetworkOfNetworks
from nonet.io.arrays import load_arrays
from nonet.parallel import thread_count
from nonet.prediction.all_terms import fit_views
from nonet.prediction.folder import Model


def from_format_1(folder: Path, facts: dict[str, Any]) -> Model:
    logging.warning(
        "%s is of format 1, and is refitted each time that it is opened. To do that once, run "
        "`nonet.Model.load(OLD).save(NEW)` in Python, or make `predictions` again, which also "
        "keeps aliases from standing for genes that are outside the network.",
        folder,
    )
    stored = load_arrays(folder / "views.npz")
    found = {name.partition("/")[2]: values for name, values in stored.items()}
    nodes = pd.read_parquet(folder / "nodes.parquet").assign(sequence="")
    top = Level.single(found["partners"].astype(bool))
    has_structure = found["structure"].any(1) if "structure" in found else []
    parts = {
        "facts": {"name": "model", "exclusive": facts["exclusive"]},
        "nodes": nodes,
        "network": NetworkOfNetworks((top,), nodes["name"].to_numpy(str)),
        "with_inner": pd.DataFrame({"node": np.flatnonzero(has_structure)}),
        "annotations": pd.read_parquet(folder / "annotations.parquet"),
        "hierarchy": _with_aspects(Hierarchy.load(folder / "hierarchy.npz")),
    }
    columns = load_arrays(folder / "judges.npz")["columns"]
    views = unpack(pack(as_views(found)))
    return fit_views(Dataset(parts), views, columns, facts["seed"], thread_count())


def _with_aspects(hierarchy: Hierarchy) -> Hierarchy:
    """Give each term the letter of the root above it, if that is one of GO's."""
    aspects = np.full(len(hierarchy.terms), "")
    for root in np.flatnonzero(np.isin(hierarchy.titles, list(ASPECTS))):
        aspects[hierarchy.ancestors[:, [root]].nonzero()[0]] = ASPECTS[hierarchy.titles[root]]
    return replace(hierarchy, aspects=aspects)
