"""Named dense and sparse arrays in one NPZ file, without pickles."""

import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse

from nonet.errors import InputError
from nonet.io.atomic import PathLike, atomic_path

# Values are numpy arrays or scipy CSR arrays.
Arrays = dict[str, Any]

_CSR_PARTS = ("data", "indices", "indptr")


def save_arrays(arrays: Mapping[str, Any], path: PathLike) -> None:
    flat: Arrays = {}
    for name, value in arrays.items():
        if sparse.issparse(value):
            matrix = value.tocsr()
            flat |= {f"{name}:{part}": getattr(matrix, part) for part in (*_CSR_PARTS, "shape")}
        else:
            flat[name] = value
    with atomic_path(path) as partial, partial.open("wb") as file:
        # Text is padded to its longest entry, so it shrinks tenfold. Numbers hardly do.
        sizes = [(a.nbytes, a.dtype.kind in "SU") for a in map(np.asarray, flat.values())]
        mostly_text = sum(size if text else -size for size, text in sizes) > 2**20
        (np.savez_compressed if mostly_text else np.savez)(file, allow_pickle=False, **flat)


def load_arrays(path: PathLike) -> Arrays:
    try:
        with np.load(path) as archive:
            flat = dict(archive)
    except (zipfile.BadZipFile, EOFError, ValueError, TypeError) as error:
        raise InputError(f"{path}: damaged, or not an NPZ file that nonet wrote.") from error
    arrays = {name: value for name, value in flat.items() if ":" not in name}
    for name in (key.removesuffix(":indptr") for key in flat if key.endswith(":indptr")):
        parts = tuple(flat[f"{name}:{part}"] for part in _CSR_PARTS)
        arrays[name] = sparse.csr_array(parts, shape=tuple(flat[f"{name}:shape"]))
    return arrays


def group(arrays: Mapping[str, Any], prefix: str) -> Arrays:
    """Return the arrays named `prefix/name`, by `name`."""
    start = f"{prefix}/"
    return {key.removeprefix(start): arrays[key] for key in arrays if key.startswith(start)}


def prefixed(arrays: Mapping[str, Any], prefix: str) -> Arrays:
    """The inverse of `group`."""
    return {f"{prefix}/{name}": value for name, value in arrays.items()}
