"""Which datasets, protocols and approaches a config asks for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from nonet.approaches.catalog import APPROACHES
from nonet.approaches.selection import approach_obstacle, default_approaches, protocol_obstacle
from nonet.config.synthetic import dataset_names
from nonet.dataset import contents
from nonet.errors import InputError
from nonet.evaluation.protocols import PROTOCOLS

# The families that an early target stops at. Degree and random are there to compare with.
EARLY_TARGETS = {"graphlet_scores": {"graphlet"}, "paper_scores": {"graphlet", "deep"}}


@dataclass(frozen=True)
class Plan:
    """Making one refuses a config that names a protocol or an approach that could never run."""

    config: Mapping[str, Any]

    def __post_init__(self) -> None:
        if not self.datasets:
            return
        runs = self.runs()
        for protocol in self.config["protocols"] or ():
            _refuse(protocol_obstacle(protocol, self.has(dataset)) for dataset in self.datasets)
        possible = [(d, protocol) for d in self.datasets for protocol in self.protocols(d)]
        for approach in self.config["approaches"] or ():
            _refuse(self._obstacle(dataset, protocol, approach) for dataset, protocol in possible)
        for protocol in self.config["protocols"] or ():
            if not any(run[1] == protocol for run in runs):
                first = self.config["approaches"][0]
                _refuse(self._obstacle(d, p, first) for d, p in possible if p == protocol)

    @property
    def datasets(self) -> list[str]:
        studies = self.config["studies"]
        synthetic = dataset_names(self.config["synthetic"]) if "synthetic" in studies else ()
        return [*(name for name in ("biological", "own") if name in studies), *synthetic]

    def has(self, dataset: str) -> set[str]:
        """Return what `Dataset.has` will say, once the dataset is built."""
        sources, own = self.config["sources"], self.config["own"]
        present = {
            "biological": {
                contents.INNER_NETWORKS: True,
                contents.SEQUENCES: True,
                contents.EARLIER_ANNOTATIONS: sources["earlier_annotations"],
                contents.PUBLICATIONS: sources.get("publications"),
            },
            "own": {
                contents.INNER_NETWORKS: own["structures"],
                contents.SEQUENCES: own["sequences"],
            },
        }.get(dataset, {contents.INNER_NETWORKS: True, contents.PLANTED_CLASSES: True})
        return {content for content, there in present.items() if there}

    def protocols(self, dataset: str) -> list[str]:
        names = self.config["protocols"] or PROTOCOLS
        return [name for name in names if not protocol_obstacle(name, self.has(dataset))]

    def approaches(self, dataset: str, protocol: str, target: str = "all") -> list[str]:
        names = self.config["approaches"] or default_approaches(protocol, self.has(dataset), True)
        names = [name for name in names if not self._obstacle(dataset, protocol, name)]
        if target not in EARLY_TARGETS:
            return names
        return [
            name
            for name in names
            if name in ("random", "degree") or APPROACHES[name].family in EARLY_TARGETS[target]
            if protocol == "paper"
        ]

    def runs(self, target: str = "all") -> list[tuple[str, str, str]]:
        """Return each (dataset, protocol, approach) that a target of the workflow scores."""
        return [
            (dataset, protocol, approach)
            for dataset in self.datasets
            for protocol in self.protocols(dataset)
            for approach in self.approaches(dataset, protocol, target)
        ]

    def keys(self, paths: Iterable[str]) -> dict[str, Any]:
        """Return the part of the config that has these keys, such as `seed` and `fair.folds`."""
        part: dict[str, Any] = {}
        for section, _, key in (path.partition(".") for path in paths):
            value = self.config[section]
            part[section] = part.get(section, {}) | {key: value[key]} if key else value
        return part

    def chunks(self, dataset: str, approach: str) -> int:
        """Only deep approaches are slow enough for several jobs, and `random` needs none."""
        if APPROACHES[approach].family != "deep":
            return 1 if APPROACHES[approach].function else 0
        chunks: int = self.config["training"]["chunks"]
        planted = contents.PLANTED_CLASSES in self.has(dataset)
        return min(chunks, self.config["evaluation"]["splits"]) if planted else chunks

    def _obstacle(self, dataset: str, protocol: str, approach: str) -> str | None:
        obstacle = approach_obstacle(approach, protocol, self.has(dataset))
        slow = APPROACHES[approach].family == "deep"
        if not obstacle and slow and protocol not in self.config["deep_protocols"]:
            return (
                f"The approach `{approach}` is slow, and runs only under the protocols in "
                f"`deep_protocols`. Add `{protocol}` there."
            )
        return obstacle


def _refuse(obstacles: Iterable[str | None]) -> None:
    """Stop with the first obstacle, if every way to meet a request has one."""
    found = list(obstacles)
    if all(found):
        raise InputError(found[0])
