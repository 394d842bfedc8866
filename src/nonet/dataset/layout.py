"""Where each part lies in a dataset's folder."""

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
    "earlier/facts": "earlier/dataset.json",
    "earlier/network": "earlier/network.npz",
    "earlier/annotations": "earlier_annotations.parquet",
}
_SOURCES = ("evidence", "earlier/evidence")


def part_file(name: str) -> str:
    return _FILES.get(name, f"{name}.npz")


def part_name(file: PurePath) -> str | None:
    """Return the part that a file in the folder holds, or None if it holds none."""
    if file.parent.as_posix() in _SOURCES and file.suffix == ".npz" and file.name[0] != ".":
        return file.with_suffix("").as_posix()
    return next((name for name, path in _FILES.items() if path == file.as_posix()), None)
