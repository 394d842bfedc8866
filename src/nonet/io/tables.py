"""The tables that nonet writes: Parquet, CSV or TSV, and compressed, as their names say."""

import re
from collections.abc import Collection

import pandas as pd
from xopen import xopen

from nonet.io.atomic import PathLike, atomic_path
from nonet.io.streams import format_suffix

# Spreadsheets run a cell that starts like this, unless an apostrophe comes first.
_FORMULA = r"[=@]|[+-].*[^\d.]"


def write_table(table: pd.DataFrame, path: PathLike) -> None:
    with atomic_path(path) as partial:
        if format_suffix(path) == ".parquet":
            table.to_parquet(partial, index=False)
        else:
            with xopen(partial, "wt", encoding="utf-8", newline="", threads=0) as file:
                _guarded(table).to_csv(file, sep=_separator(path), index=False, lineterminator="\n")


def load_table(path: PathLike, *, numbers: Collection[str] = ()) -> pd.DataFrame:
    """Read what `write_table` wrote. TSV columns are text unless listed in `numbers`."""
    if str(path).endswith(".parquet"):
        return pd.read_parquet(path)
    with xopen(path, "rb", threads=0) as file:
        table = pd.read_csv(file, sep=_separator(path), dtype=str, na_filter=False)
    for name in table:
        table[name] = pd.to_numeric(table[name]) if name in numbers else unguarded(table[name])
    return table


def unguarded(cells: pd.Series) -> pd.Series:
    """Remove the apostrophes that keep spreadsheets from running cells."""
    if not cells.str.startswith("'").any():
        return cells
    return cells.mask(cells.str.match(f"'(?:{_FORMULA})"), cells.str[1:])


def _separator(path: PathLike) -> str:
    return "," if format_suffix(path) == ".csv" else "\t"


def _guarded(table: pd.DataFrame) -> pd.DataFrame:
    """Only what a spreadsheet would run is changed; Parquet holds even that as it is."""
    table = table.copy()
    for name, cells in table.select_dtypes(exclude=["number", "bool"]).astype("string").items():
        runs = cells.str.match(f"(?:{_FORMULA})", na=False)
        if runs.any():
            table[name] = cells.mask(runs & pd.to_numeric(cells, "coerce").isna(), "'" + cells)
    return table.rename(columns=lambda name: re.sub(f"^(?={_FORMULA})", "'", str(name)))
