"""A user's vector for each node: a table, word2vec's text format, Parquet or NPZ."""

import os
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.io.arrays import load_arrays
from nonet.io.atomic import PathLike
from nonet.io.delimited import Table
from nonet.io.gene_lists import GENE_HEADINGS
from nonet.io.streams import format_suffix, read_parquet, read_text


def read_vectors(source: PathLike | pd.DataFrame | Mapping[Any, Any]) -> pd.DataFrame:
    """Return finite float32 rows, indexed and sorted by node name."""
    if isinstance(source, str | os.PathLike):
        read = {".npz": _from_npz, ".parquet": _from_parquet}.get(format_suffix(source), _from_text)
        path, (names, values) = str(source), read(source)
    else:
        table = source if isinstance(source, pd.DataFrame) else pd.DataFrame(dict(source)).T
        path, names, values = "the vectors", table.index.to_numpy(), table.to_numpy()
    if values.ndim != 2 or not values.size or values.dtype.kind not in "fiub":
        raise InputError(f"{path}: each node needs a name and the same number of numbers.")
    vectors = pd.DataFrame(values.astype(np.float32), pd.Index(names.astype(str), name="node"))
    for bad, cause in (
        (vectors.index.duplicated(), "has two vectors"),
        (~np.isfinite(vectors.to_numpy()).all(axis=1), "has a missing or infinite value"),
    ):
        if bad.any():
            raise InputError(f"{path}: {vectors.index[bad][0]} {cause}.")
    return vectors.sort_index()


def _from_text(path: PathLike) -> tuple[np.ndarray, np.ndarray]:
    text = read_text(path)
    counts = re.match(r"\d+ (\d+)\n(.*)", text)
    if counts and len(counts[2].split()) == int(counts[1]) + 1 > 2:
        text = text[counts.end(1) :]
    table = Table.read(path, {"node": GENE_HEADINGS}, 1, text=text, option="")
    has_row_names, at = table.headings[:1] == [""], table.found.get("node", 0)
    if has_row_names and table.width > 1 and table.is_numeric(at):
        at = 0 if not table.is_numeric(0) else at if table.is_numeric(1) else 1
    if table.is_numeric(at) and not table.column(at).str.isdigit().all():
        raise table.doubt("the rows have no names", advice="Put each node's name first.")
    columns = [other for other in range(has_row_names, table.width) if other != at]
    return table.names(at).to_numpy(), np.array([table.numbers(other) for other in columns]).T


def _from_parquet(path: PathLike) -> tuple[np.ndarray, np.ndarray]:
    table = read_parquet(path)
    texts = [name for name in table if pd.api.types.is_string_dtype(table[name])]
    names = table.pop(texts[0] if texts else table.columns[0]).to_numpy()
    try:
        return names, np.column_stack([np.stack(table[name].tolist()) for name in table])
    except ValueError:
        return names, np.empty(0)


def _from_npz(path: PathLike) -> tuple[np.ndarray, np.ndarray]:
    """One array of names and one matrix, or one vector under each node's name."""
    arrays = load_arrays(path)
    by_rank = sorted(arrays.values(), key=np.ndim)
    if [np.ndim(array) for array in by_rank] == [1, 2] and len(by_rank[0]) == len(by_rank[1]):
        return by_rank[0], by_rank[1]
    is_even = len({np.shape(array) for array in by_rank}) == 1
    return np.array(list(arrays)), np.array(list(arrays.values()) if is_even else [])
