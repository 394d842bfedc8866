"""The experts that a dataset or a model has, and the usual trust in each."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from nonet.dataset.dataset import Dataset
from nonet.features.views import Views
from nonet.io.arrays import Arrays, group, prefixed
from nonet.prediction.groups import Choice, chosen_groups
from nonet.prediction.lists.enrichment import term_arrays
from nonet.prediction.lists.experts import Expert, SetsExpert, ViewsExpert, set_arrays
from nonet.prediction.lists.network import NetworkExpert, network_arrays
from nonet.prediction.lists.stacking import Prior

_LINKS = {"literature": "cited together", "annotations": "similar annotations"}


@dataclass(frozen=True)
class Source:
    name: str
    group: str
    expert: Expert


def list_arrays(data: Dataset, without: Collection[str] = ()) -> Arrays:
    """Return all that lists need of a dataset and that takes time to compute."""
    found = {"terms": term_arrays(data), "network/network/network": network_arrays(data.network.top.weighted)}
    if data.curated:  # A user's labels are left out, since a list is often one of them.
        found["sets/annotations/annotations"] = set_arrays(found["terms"]["members"], False)
    for name, source in data.evidence.items():
        key = f"{source.kind}/{source.group}/{name}"
        if source.kind == "network" and source.values.nnz:
            found[key] = network_arrays(source.values)
        elif source.kind == "sets":
            found[key] = set_arrays(source.values, source.group == "literature")
    names = [key for key in found if "/" in key and {*key.split("/")[1:]}.isdisjoint(without)]
    arrays: Arrays = {"sources": np.array(names)}
    for key in ["terms", *names]:
        arrays |= prefixed(found[key], key)
    return arrays


def sources_of(
    data: Dataset, arrays: Arrays, views: Views, listed: np.ndarray, evidence: Choice
) -> list[Source]:
    """Return the sources in the groups that `evidence` names, ready for lists of `listed` nodes."""
    stored = [key.split("/") for key in arrays["sources"].tolist()]
    by_source: dict[tuple[str, str], list] = {}
    for view in views.values():
        (name, kind), *others = view.sources.items()
        if not others and name not in {name for *_, name in stored} and kind not in ("network", "annotations", "literature"):
            by_source.setdefault((name, kind), []).append(view)
    groups = chosen_groups(evidence, [key[1] for key in (*stored, *by_source)])
    sources = []
    for kind, of, name in stored:
        if of in groups:
            own = group(arrays, f"{kind}/{of}/{name}")
            if kind == "network":
                top = name == "network"
                weights = data.network.top.weighted if top else data.parts[f"evidence/{name}"].values
                sources.append(Source(name, of, NetworkExpert(weights, own, listed)))
            else:
                link = _LINKS.get(of, f"shared {name}" if of == "sequence" else "shared sets")
                sources.append(Source(name, of, SetsExpert(own, link, listed)))
    for (name, of), own_views in by_source.items():
        if of in groups:
            sources.append(Source(name, of, ViewsExpert(own_views)))
    return sources
