"""Run the catalogs' features, protocols and approaches from Python, without the workflow."""

import json
from collections import ChainMap
from collections.abc import Collection, Iterator, MutableMapping, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from nonet.approaches.catalog import APPROACHES
from nonet.approaches.problem import Outcome, checked
from nonet.dataset.dataset import Dataset
from nonet.evaluation.problem import Problem
from nonet.features import Settings
from nonet.features.arguments import arguments
from nonet.features.catalog import FEATURES, stored_as


@dataclass(frozen=True)
class InMemory:
    """`contents` holds a dataset's parts by name, and gains each feature once it is computed.

    `config` is a study's whole config, as plain values, and `has` what the dataset has.
    """

    contents: MutableMapping[str, Any]
    config: Settings
    threads: int = 1
    has: Collection[str] = ()

    @classmethod
    def of(cls, data: Dataset, config: Settings, threads: int = 1) -> "InMemory":
        """Features stay with `data`, for later calls with the same settings."""
        keys = sorted({key for feature in FEATURES.values() for key in feature.settings})
        made = data.features.setdefault(json.dumps([config[key] for key in keys]), {})
        return cls(ChainMap(made, data.parts), config, threads, data.has)  # type: ignore[arg-type]

    def inputs(self, needs: Sequence[str], earlier: bool = False) -> dict[str, Any]:
        """Return parts and features by name: as they stood at the `earlier` date, if asked."""
        values = {}
        for name, stored in stored_as(needs, self.contents, earlier).items():
            if stored not in self.contents:
                feature = FEATURES[name]
                settings = {key: self.config[key] for key in feature.settings}
                self.contents[stored] = resolve_name(feature.function)(
                    **self.inputs(feature.needs, earlier), **settings, threads=self.threads
                )
            values[name] = self.contents[stored]
        return arguments(needs, values)

    def fit_score(
        self, approach: str, problems: Sequence[Problem], **changes: Any
    ) -> Iterator[Outcome]:
        """`changes` replace the approach's options and sections of its config."""
        entry = APPROACHES[approach]
        inputs = self.inputs(entry.needs, earlier=any(problem.forecast for problem in problems))
        settings = entry.arguments(self.config, self.has) | changes
        return checked(problems, resolve_name(entry.function)(inputs, problems, **settings))
