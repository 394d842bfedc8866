"""What a section of the report is given, and what it gives back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
from markupsafe import Markup
from matplotlib.figure import Figure

from nonet.dataset.contents import PLANTED_CLASSES
from nonet.dataset.dataset import Dataset
from nonet.dataset.layout import part_name
from nonet.evaluation.verdicts import Standing, score_means
from nonet.io.atomic import PathLike
from nonet.io.tables import unguarded, write_table
from nonet.jobs.plan import Plan
from nonet.report.captions import caption
from nonet.report.html import picture
from nonet.report.style import save_figure

# Columns that stay text, even if all their cells look like numbers or are empty.
_TEXT = (
    *("name", "symbol", "accession", "term", "term_name", "task", "title", "aspect", "versus"),
    *("source", "because", "paralogues"),
)


@dataclass(frozen=True)
class Section:
    """A part of the page. `answers` are plain sentences that sum it up, and stand at its top."""

    title: str
    answers: Sequence[str]
    body: Markup


class Study:
    """A study's results. Only the given `files` are in it, so no leftover can reach the page."""

    def __init__(
        self, folder: PathLike, files: Iterable[PathLike], provenance: Mapping[str, Any]
    ) -> None:
        self.folder, self.provenance = Path(folder), provenance
        self.config = provenance["config"]
        self.plan = Plan(self.config)
        paths = (path for file in map(Path, files) for path in (file, *file.rglob("[!.]*")))
        self.files = sorted(path.relative_to(folder).as_posix() for path in paths)

    def __contains__(self, name: str) -> bool:
        return name in self.files

    def below(self, folder: str) -> dict[PurePosixPath, str]:
        """Return the names of the files in a folder, by their paths from there."""
        names = (name for name in self.files if name.startswith(f"{folder}/"))
        return {PurePosixPath(name).relative_to(folder): name for name in names}

    def table(self, name: str) -> pd.DataFrame:
        text = dict.fromkeys(_TEXT, str)
        missing = {"keep_default_na": False, "na_values": [""]}
        table = pd.read_csv(self.folder / name, sep="\t", dtype=text, **missing)
        return table.assign(**{c: unguarded(table[c].fillna("")) for c in _TEXT if c in table})

    @cached_property
    def datasets(self) -> dict[str, Dataset]:
        """The datasets that were observed. Those with planted classes only serve as a grid."""
        return {
            name: Dataset.open(
                {
                    part: self.folder / file
                    for path, file in self.below(f"datasets/{name}").items()
                    if (part := part_name(path))
                }
            )
            for name in self.plan.datasets
            if PLANTED_CLASSES not in self.plan.has(name)
        }

    def standings(self, dataset: str) -> dict[str, Standing]:
        """How the approaches stand on a dataset, under each protocol that scored any."""
        names = {p: f"tables/intervals/{p}/{dataset}.tsv" for p in self.plan.protocols(dataset)}
        tables = {protocol: self.table(name) for protocol, name in names.items() if name in self}
        return {protocol: Standing(table) for protocol, table in tables.items() if len(table) > 1}

    @cached_property
    def means(self) -> pd.DataFrame:
        return score_means(self.table("scores.tsv"))

    def titled(self, title: str, dataset: str) -> str:
        """Add the dataset's name to a title, if there are several."""
        return f"{title} ({dataset})" if len(self.datasets) > 1 else title

    def figure(self, name: str, figure: Figure, *, simulated: bool = False) -> Markup:
        """Save a figure under `figures/`, and return it with its caption, for the page."""
        png = save_figure(figure, self.folder / "figures" / name, simulated=simulated)
        return picture(png, caption(name))

    def save_table(self, name: str, table: pd.DataFrame) -> None:
        write_table(table, self.folder / f"tables/{name}.tsv")
