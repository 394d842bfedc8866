"""A dataset's parts as files. All that refers to nodes is stamped with a digest of their names."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from nonet.dataset.layout import part_name
from nonet.errors import InputError
from nonet.graph.evidence import Evidence
from nonet.graph.hierarchy import Hierarchy
from nonet.graph.non import NetworkOfNetworks
from nonet.io.arrays import load_arrays, save_arrays
from nonet.io.atomic import PathLike, atomic_path, write_text

_STAMP = "nodes_digest"


def nodes_digest(names: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(names).encode()).hexdigest()[:16]


def save_part(value: Any, path: PathLike, nodes: Iterable[str] | str) -> None:
    """Write a part or a feature. `nodes` are the top nodes' names, or their digest."""
    stamp = {_STAMP: nodes if isinstance(nodes, str) else nodes_digest(nodes)}
    if isinstance(value, NetworkOfNetworks | Hierarchy):
        value.save(path)
    elif Path(path).suffix == ".json":
        write_text(json.dumps(value, indent=2) + "\n", path)
    elif Path(path).suffix == ".parquet":
        table = value.copy(deep=False)
        table.attrs = stamp
        with atomic_path(path) as partial:
            table.to_parquet(partial, index=False, compression="zstd")
    else:
        save_arrays((vars(value) if isinstance(value, Evidence) else value) | stamp, path)


class Parts(Mapping[str, Any]):
    """Parts and features by name, each read when first used. All must be about the same nodes."""

    def __init__(self, files: Mapping[str, PathLike]) -> None:
        self.files = {name: Path(path) for name, path in files.items()}
        self.digest = ""
        self._first: Path | None = None
        self._loaded: dict[str, Any] = {}

    @classmethod
    def in_folder(cls, folder: Path) -> "Parts":
        names = ((part_name(path.relative_to(folder)), path) for path in folder.rglob("*"))
        return cls({name: path for name, path in names if name})

    def __getitem__(self, name: str) -> Any:
        if name not in self._loaded:
            path = self.files[name]
            value, digest = _read(name.removeprefix("earlier/"), path)
            if digest and not self.digest:
                self.digest, self._first = digest, path
            if digest and digest != self.digest:
                raise InputError(
                    f"{path} and {self._first} are about different nodes, so they come from "
                    "different versions of the dataset. Run the study again."
                )
            self._loaded[name] = value
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self.files

    def __iter__(self) -> Iterator[str]:
        return iter(self.files)

    def __len__(self) -> int:
        return len(self.files)


def _read(name: str, path: Path) -> tuple[Any, str]:
    """Return a part, and the digest of its nodes if it has any."""
    if name in ("network", "non"):
        non = NetworkOfNetworks.load(path)
        return non, nodes_digest(non.names)
    if name == "hierarchy":
        return Hierarchy.load(path), ""
    if path.suffix == ".json":
        return json.loads(path.read_bytes()), ""
    if path.suffix == ".parquet":
        import pandas as pd  # Half a second that most feature jobs need not spend.

        table = pd.read_parquet(path)
        stamp = table.attrs.pop(_STAMP, "")
        return table, nodes_digest(table["name"]) if name == "nodes" else stamp
    arrays = load_arrays(path)
    stamp = str(arrays.pop(_STAMP, ""))
    if name.startswith("evidence/"):
        words = {key: arrays[key].item() for key in ("kind", "group")}
        return Evidence(**arrays | words), stamp
    return arrays, stamp
