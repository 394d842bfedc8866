"""Where each part lies in a dataset's folder."""

import re
from collections.abc import Iterable
from pathlib import PurePath

_FILES = {
    "facts": "dataset.json",
    "nodes": "nodes.parquet",
    "outsiders": "outsiders.parquet",
    "network": "network.npz",
    "non": "non.npz",
    "with_inner": "with_inner.parquet",
    "annotations": "annotations.parquet",
    "hierarchy": "hierarchy.npz",
    "residues": "residues.npz",
    "earlier/facts": "earlier/dataset.json",
    "earlier/network": "earlier/network.npz",
    "earlier/annotations": "earlier_annotations.parquet",
}
_SOURCES = ("evidence", "earlier/evidence")
PROVIDED = r"publications|domains|genetic|string_\w+|language_model"


def check_source_names(names: Iterable[str]) -> None:
    """Raise a ValueError unless each of a user's sources of evidence can have a file of its own."""
    seen = set()
    for name in names:
        if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,49}", name):
            raise ValueError(f"`{name}` cannot name a source. Use letters, digits, _ and -")
        if re.fullmatch(PROVIDED, name.lower()):
            raise ValueError(f"`{name}` is the name of a built-in source. Call yours `my_{name}`")
        if name.lower() in seen:
            raise ValueError(f"`{name}` names two of `networks`, `sets` and `vectors`")
        seen.add(name.lower())


def part_file(name: str) -> str:
    return _FILES.get(name, f"{name}.npz")


def part_name(file: PurePath) -> str | None:
    """Return the part that a file in the folder holds, or None if it holds none."""
    if file.parent.as_posix() in _SOURCES and file.suffix == ".npz" and file.name[0] != ".":
        return file.with_suffix("").as_posix()
    return next((name for name, path in _FILES.items() if path == file.as_posix()), None)
