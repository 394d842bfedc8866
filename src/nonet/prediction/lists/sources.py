"""The experts that a dataset or a model has for each source of evidence."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from nonet.dataset.dataset import Dataset
from nonet.features.views import View, Views
from nonet.graph.evidence import OWN_SUFFIX, source_name
from nonet.io.arrays import Arrays, group, prefixed
from nonet.prediction.groups import Choice, chosen_groups
from nonet.prediction.lists.enrichment import term_arrays
from nonet.prediction.lists.experts import Expert, Links, SetsExpert, ViewsExpert, set_arrays
from nonet.prediction.lists.geometry import network_arrays
from nonet.prediction.lists.network import NetworkExpert


@dataclass(frozen=True)
class Source:
    name: str
    group: str
    experts: list[Expert]

    def links(self, genes: np.ndarray, nodes: np.ndarray) -> Links:
        return {w: ties for e in self.experts for w, ties in e.links(genes, nodes).items()}


@threadpool_limits.wrap(1)  # The order of sums must not depend on the cores.
def list_arrays(data: Dataset, without: Collection[str] = ()) -> Arrays:
    """Return all that lists need of a dataset and that takes time to compute."""
    found = {
        "terms": term_arrays(data),
        "network/network/network": network_arrays(data.network.top.weighted),
    }
    if data.curated:  # A user's labels are left out, since a list is often one of them.
        found["sets/annotations/annotations"] = set_arrays(found["terms"]["members"], False)
    for name, source in data.evidence.items():
        key = f"{source.kind}/{source.group}/{source_name(name)}"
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
    stored = {
        (name, of): kind
        for kind, of, name in (key.split("/") for key in arrays["sources"].tolist())
    }
    own_views: dict[tuple[str, str], list[View]] = {key: [] for key in stored}
    for view in views.values():
        key, *others = view.sources.items()
        # Networks and sets have experts of their own, to which only the papers' block adds.
        adds = key[1] == "literature" and view.kind == "block"
        if not others and view.kind != "sets" and (key not in stored or adds):
            own_views.setdefault(key, []).append(view)
    groups = chosen_groups(evidence, [of for _, of in own_views])
    sources = []
    for (name, of), some in own_views.items():
        if of in groups:
            experts: list[Expert] = [ViewsExpert(some, of == "literature")] if some else []
            kind = stored.get((name, of))
            own = group(arrays, f"{kind}/{of}/{name}")
            if kind == "network":
                part = f"evidence/{name.removesuffix(OWN_SUFFIX)}"
                weights = data.network.top.weighted if name == of else data.parts[part].values
                experts.append(NetworkExpert(weights, own, listed))
            elif kind == "sets":
                experts.append(SetsExpert(own, name))
            sources.append(Source(name, of, experts))
    return sources
