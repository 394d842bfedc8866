"""Delimited text as one flat array of cells, so that no Python loop runs over a large table."""

import csv
import io
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from nonet.errors import InputError
from nonet.io.atomic import PathLike
from nonet.io.tables import unguarded

# As a separator: any run of blanks.
SPACES = " "


@dataclass(frozen=True)
class Cells:
    """Row i, from line `lines[i]`, has the stripped `values[starts[i]:][:widths[i]]`."""

    values: pa.Array
    starts: np.ndarray
    widths: np.ndarray
    lines: np.ndarray
    _columns: dict[int, pd.Series] = field(default_factory=dict, init=False)

    @classmethod
    def split(cls, text: str, separator: str, path: PathLike) -> "Cells":
        """Split `text`, without empty rows and the empty columns that spreadsheets leave around."""
        rows = _quoted_rows(text, separator, path) if '"' in text else _plain_rows(text, separator)
        values = compute.utf8_trim_whitespace(rows.values)
        offsets = rows.offsets.to_numpy()
        filled = np.flatnonzero(compute.binary_length(values).to_numpy() > 0)
        bounds = np.searchsorted(filled, offsets)
        kept = np.flatnonzero(np.diff(bounds))
        first, last = filled[bounds[kept]], filled[bounds[kept + 1] - 1]
        starts = offsets[kept] + (first - offsets[kept]).min(initial=len(values))
        return cls(values, starts, last + 1 - starts, kept + 1)

    def __len__(self) -> int:
        return len(self.lines)

    def select(self, rows: np.ndarray | slice) -> "Cells":
        return replace(
            self, starts=self.starts[rows], widths=self.widths[rows], lines=self.lines[rows]
        )

    def head(self, rows: int) -> list[list[str]]:
        starts, stops = self.starts[:rows], self.starts[:rows] + self.widths[:rows]
        values = self.values[: stops[-1]].to_numpy(zero_copy_only=False).tolist()
        return [values[a:b] for a, b in zip(starts.tolist(), stops.tolist(), strict=True)]

    def count(self, cells: list[str]) -> int:
        """How often any of `cells` stands in the file."""
        return compute.sum(compute.is_in(self.values, pa.array(cells, pa.string()))).as_py()

    def column(self, position: int) -> pd.Series:
        """Return one cell a row, by line number; empty where the row is shorter."""
        if position not in self._columns:
            at = pa.array(self.starts + position, mask=self.widths <= position)
            cells = pd.array(self.values.take(at).fill_null(""), dtype="str")
            lines = pd.Index(self.lines, name="line")
            self._columns[position] = unguarded(pd.Series(cells, lines))
        return self._columns[position].copy(deep=False)

    def melt(self, start: int) -> pd.DataFrame:
        """Return each filled `cell` from the position `start` on, beside the `first` of its row."""
        counts = np.maximum(self.widths - start, 0)
        row = np.repeat(np.arange(len(self)), counts)
        at = self.starts[row] + start + np.arange(len(row)) - (counts.cumsum() - counts)[row]
        columns = {"first": self.values.take(self.starts[row]), "cell": self.values.take(at)}
        cells = pa.table(columns).to_pandas().set_axis(pd.Index(self.lines[row], name="line"))
        return cells[cells["cell"] != ""]


def _plain_rows(text: str, separator: str) -> pa.ListArray:
    lines = compute.split_pattern(pa.array([text]), "\n").values
    if separator == SPACES:
        return compute.utf8_split_whitespace(compute.utf8_trim_whitespace(lines))
    return compute.split_pattern(lines, separator)


def _quoted_rows(text: str, separator: str, path: PathLike) -> pa.ListArray:
    text = text.replace("\t", SPACES) if separator == SPACES else text
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    cells: list[str] = []
    are_paired = text.count('"') % 2 == 0
    offsets, width = [0], 0
    try:
        for row in reader:
            spanned = reader.line_num + 1 - len(offsets)
            # A spreadsheet's cell may hold line ends, but a stray quote would swallow rows.
            if spanned > 1 and (len(row) != width or not are_paired):
                raise csv.Error
            cells += row
            width = len(row)
            offsets += [len(cells)] * spanned
    except csv.Error:
        raise InputError(f"{path}, line {len(offsets)}: a quote is not closed there.") from None
    return pa.ListArray.from_arrays(offsets, pa.array(cells, pa.string()))
