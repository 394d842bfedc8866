"""Named dense and sparse arrays in one NPZ file, without pickles."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from scipy import sparse

from nonet.errors import InputError
from nonet.io.atomic import PathLike, atomic_path

# Values are numpy arrays or scipy CSR arrays.
Arrays = dict[str, Any]

_CSR_PARTS = ("data", "indices", "indptr", "shape")


def save_arrays(arrays: Mapping[str, Any], path: PathLike, *, compress: bool = False) -> None:
    """Text and truth values shrink tenfold in no time, so they are always compressed.

    Numbers take a second for each 100 MB, and are compressed only on request.
    """
    with (
        atomic_path(path) as partial,
        partial.open("wb") as file,
        zipfile.ZipFile(file, "w", compresslevel=1) as archive,
    ):
        for name, array in _dense(arrays):
            shrinks = compress or array.dtype.kind in "SUb"
            archive.compression = zipfile.ZIP_DEFLATED if shrinks else zipfile.ZIP_STORED
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.lib.format.write_array(member, array, allow_pickle=False)


def _dense(arrays: Mapping[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in arrays.items():
        if not sparse.issparse(value):
            yield name, np.asarray(value)
            continue
        matrix = value.tocsr()
        # scipy widens them again, to the type of `indptr`.
        indices = matrix.indices.astype(np.uint16) if matrix.shape[1] <= 2**16 else matrix.indices
        parts = (matrix.data, indices, matrix.indptr, np.array(matrix.shape))
        yield from ((f"{name}:{key}", part) for key, part in zip(_CSR_PARTS, parts, strict=True))


def load_arrays(path: PathLike) -> Arrays:
    try:
        with np.load(path) as archive:
            arrays = dict(archive)
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, TypeError) as error:
        raise InputError(f"{path}: damaged, or not an NPZ file of plain arrays.") from error
    for name in [key.removesuffix(":indptr") for key in arrays if key.endswith(":indptr")]:
        *parts, shape = (arrays.pop(f"{name}:{part}") for part in _CSR_PARTS)
        arrays[name] = sparse.csr_array(tuple(parts), shape=tuple(shape))
    return arrays


def group(arrays: Mapping[str, Any], prefix: str) -> Arrays:
    """Return the arrays named `prefix/name`, by `name`."""
    start = f"{prefix}/"
    return {key.removeprefix(start): arrays[key] for key in arrays if key.startswith(start)}


def prefixed(arrays: Mapping[str, Any], prefix: str) -> Arrays:
    """The inverse of `group`."""
    return {f"{prefix}/{name}": value for name, value in arrays.items()}
