"""The one object that protocols, approaches and models are given."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from nonet.dataset import contents
from nonet.dataset.layout import part_file
from nonet.dataset.parts import Parts, save_part
from nonet.errors import InputError
from nonet.graph.annotations import Annotations, by_evidence
from nonet.graph.evidence import Evidence
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import NetworkOfNetworks
from nonet.io.atomic import PathLike

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

# Imported by name, so that the code digest of a job that only opens a dataset has no readers in it.
_BUILDING = "nonet.dataset.building"


class Dataset:
    """Nodes, their network of networks, their annotations, and any further evidence.

    Make one with `load`, `from_files` or `from_networkx`. `parts` holds its contents by name, and
    `config` the keys of a study's config that serve as defaults for what is done with it.
    """

    def __init__(self, parts: Mapping[str, Any], config: Mapping[str, Any] | None = None) -> None:
        self.parts = parts
        self.config = dict(config or {})
        # Features are kept here once they are computed, under the settings that made them.
        self.features: dict[str, dict[str, Any]] = {}

    @classmethod
    def load(cls, path: PathLike, name: str | None = None) -> "Dataset":
        """Open the dataset in a study's results, or a folder that `save` wrote.

        Of a study with several datasets it is the one called `name`, or else the one of real data.
        """
        folder = Path(path)
        if not (folder / part_file("facts")).is_file():
            found = sorted(file.parent.name for file in folder.glob("datasets/*/dataset.json"))
            if not found:
                raise InputError(
                    f"{path}: no dataset here. Give results/<name> of a study, after running its "
                    "target `data`."
                )
            real = [other for other in ("biological", "own") if other in found]
            name = name or next(iter(real or found * (len(found) == 1)), None)
            if name not in found:
                raise InputError(f"{path}: name one of its datasets: {', '.join(found)}.")
            folder = folder / "datasets" / str(name)
        record = folder.resolve().parent.parent / "provenance.json"
        config = json.loads(record.read_bytes())["config"] if record.is_file() else {}
        return cls(Parts.in_folder(folder), config)

    @classmethod
    def open(
        cls, files: Mapping[str, PathLike], config: Mapping[str, Any] | None = None
    ) -> "Dataset":
        """Open only some parts, as a job of the workflow does."""
        return cls(Parts(files), config)

    @classmethod
    def from_files(
        cls,
        edges: PathLike,
        *,
        labels: PathLike | None = None,
        structures: PathLike | None = None,
        sequences: PathLike | None = None,
        **options: Any,
    ) -> "Dataset":
        """Read the files of the study `own`.

        `options` are the config's other keys for them: those under `own`, such as `label_kind`,
        and `contact_cutoff`, `min_plddt`, `networks`, `sets`, `vectors` and `language_model`.
        """
        building = import_module(_BUILDING)
        return cls(*building.build(edges, labels, structures, sequences, **options))

    @classmethod
    def from_networkx(
        cls,
        graph: "nx.Graph",
        *,
        labels: Mapping[Any, Any] | None = None,
        inner: Mapping[Any, "nx.Graph | PathLike"] | None = None,
        sequences: Mapping[Any, str] | None = None,
        **options: Any,
    ) -> "Dataset":
        """Take a graph, and for any of its nodes a label or a list of labels, the graph or the
        structure file inside it, and its protein sequence. `options` are those of `from_files`.
        """
        building = import_module(_BUILDING)
        return cls(*building.build(graph, labels, inner, sequences, **options))

    def save(self, folder: PathLike) -> None:
        # `load` would take what another dataset left there for a part of this one.
        stored = Parts.in_folder(Path(folder)).files
        if others := sorted(stored.keys() - self.parts.keys()):
            raise InputError(
                f"{stored[others[0]]} is no part of this dataset. Delete it, or save elsewhere."
            )
        for name, value in self.parts.items():
            save_part(value, Path(folder, part_file(name)), self.names)

    @property
    def name(self) -> str:
        """Random splits follow this name."""
        return self.parts["facts"]["name"]

    @property
    def exclusive(self) -> bool:
        """Whether the terms are classes, of which a labelled node has exactly one."""
        return self.parts["facts"].get("exclusive", False)

    @property
    def simulated(self) -> bool:
        return self.parts["facts"].get("simulated", False)

    @property
    def nodes(self) -> "pd.DataFrame":
        return self.parts["nodes"]

    @cached_property
    def names(self) -> np.ndarray:
        return self.nodes["name"].to_numpy(str)

    @property
    def outsiders(self) -> "pd.DataFrame":
        """The organism's proteins that are not in the network, with the columns of `nodes`."""
        return self.parts["outsiders"] if "outsiders" in self.parts else self.nodes.iloc[:0]

    @property
    def network(self) -> NetworkOfNetworks:
        """The top level alone."""
        return self.parts["network"]

    @property
    def non(self) -> NetworkOfNetworks:
        return self.parts["non"]

    @property
    def annotations(self) -> "pd.DataFrame":
        return self.parts["annotations"]

    @property
    def hierarchy(self) -> Hierarchy:
        return self.parts["hierarchy"]

    @property
    def evidence(self) -> dict[str, Evidence]:
        sources = sorted(name for name in self.parts if name.startswith("evidence/"))
        return {name.removeprefix("evidence/"): self.parts[name] for name in sources}

    @cached_property
    def known(self) -> Annotations:
        return by_evidence(self.annotations, len(self.nodes), self.hierarchy)

    @cached_property
    def term_sizes(self) -> np.ndarray:
        """How many nodes have each term, or a descendant, by trusted evidence."""
        return (self.known.trusted @ self.hierarchy.ancestors).sum(0)

    @cached_property
    def curated(self) -> bool:
        """Whether annotations have evidence codes. A node with none was then seen by curators,
        whereas a node that a user did not label is simply unknown."""
        return bool((self.annotations["evidence"] != "").any())

    @cached_property
    def mapped(self) -> np.ndarray:
        """Mark the nodes that were identified. Nothing is known of the others' labels."""
        return (self.nodes["accession"] != "").to_numpy()

    @cached_property
    def proteins(self) -> np.ndarray:
        """Number the nodes by protein. Genes for one protein share annotations, and so a fold."""
        keys = np.where(self.mapped, self.nodes["accession"], self.nodes["name"])
        return np.unique(keys.astype(str), return_inverse=True)[1]

    @cached_property
    def with_inner(self) -> np.ndarray:
        """Mark the nodes that hold a network."""
        if "with_inner" in self.parts:
            return np.isin(np.arange(len(self.nodes)), self.parts["with_inner"]["node"])
        return np.diff(self.non.inner_offsets) > 0

    @cached_property
    def earlier(self) -> "Dataset | None":
        """The dataset as it stood at the date of its earlier annotations, if it has those."""
        if "earlier/annotations" not in self.parts:
            return None
        return Dataset(_Earlier(self.parts), self.config)

    @property
    def has(self) -> set[str]:
        """What it has of `nonet.dataset.contents`."""
        present = {
            contents.INNER_NETWORKS: self.with_inner.any(),
            contents.SEQUENCES: (self.nodes["sequence"] != "").any(),
            contents.EARLIER_ANNOTATIONS: "earlier/annotations" in self.parts,
            contents.PUBLICATIONS: "evidence/publications" in self.parts,
            contents.PLANTED_CLASSES: self.parts["facts"].get("planted", False),
        }
        return {name for name, there in present.items() if there}

    def __repr__(self) -> str:
        counts = {
            "nodes": len(self.nodes),
            "edges": self.network.top.edges,
            "inner networks": self.with_inner.sum(),
            "sequences": (self.nodes["sequence"] != "").sum(),
            "classes" if self.exclusive else "terms": self.annotations["term"].nunique(),
        }
        sizes = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        return f"<Dataset {self.name}{' (simulated)' * self.simulated}: {sizes}>"


class _Earlier(Mapping[str, Any]):
    """Each part's earlier version, where there is one."""

    def __init__(self, parts: Mapping[str, Any]) -> None:
        self.parts = parts
        self.names = [name for name in parts if not name.startswith("earlier/")]

    def __getitem__(self, name: str) -> Any:
        if name == "facts":
            return self.parts[name] | self.parts.get("earlier/facts", {})
        if name == "non" and "earlier/network" in self.parts:
            non = self.parts[name]
            return NetworkOfNetworks((*non.levels[:-1], self["network"].top), non.names)
        return self.parts[f"earlier/{name}" if f"earlier/{name}" in self.parts else name]

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)
