"""A user's folder with one file a node. The workflow imports this, so it stays light."""

import hashlib
import os
from pathlib import Path

from nonet.errors import InputError
from nonet.io.atomic import PathLike


def files_in(folder: PathLike) -> list[Path]:
    """The files of `folder` and its subfolders, sorted, without hidden ones."""
    if not Path(folder).is_dir():
        raise InputError(f"{folder}: not a folder. `own.structures` needs one file a node.")
    found = []
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(parent, name) for name in files if not name.startswith(".")]
    return sorted(found)


def fingerprint(folder: PathLike) -> str:
    """A hash that changes when a file is added, removed or edited."""
    files = [path for path in files_in(folder) if path.exists()] if Path(folder).is_dir() else []
    facts = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]
