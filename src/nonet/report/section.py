"""One section of the report."""

from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from nonet.io.atomic import PathLike
from nonet.report.html import render as render


@dataclass(frozen=True)
class Section:
    """`answers` are plain, computed sentences that go to the top of the page."""

    title: str
    answers: list[str]
    body: Markup


def figures_in(folder: PathLike) -> dict[str, PathLike]:
    """Return a folder's PNG files, by name."""
    return {path.stem: path for path in sorted(Path(folder).glob("*.png"))}
