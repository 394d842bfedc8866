"""The one reader of delimited tables that users type or export.

A column gets its role from a known heading, from the user's `columns`, or from its position when
there is only one way to read the table. What is left in doubt is refused. Cells stay text.
"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
import pandas as pd

from nonet.errors import InputError
from nonet.io import headings as words
from nonet.io.atomic import PathLike
from nonet.io.cells import SPACES, Cells
from nonet.io.headings import BLANK, MISSING, NUMBER, Roles, Row
from nonet.io.names import NOT_UTF8, UNDECODED
from nonet.io.streams import read_text

# As one text or a list: the file's headings or column numbers, in the order of the roles; or
# `role=heading` pairs; or, for a file without headings, each column's role, with `-` for none.
Columns = str | Sequence[str | int] | None

MAX_ROWS = 20_000_000
_SAMPLE_ROWS, _SAMPLE_COLUMNS, _TITLE_ROWS = 300, 100, 40
# Comments of scripts, KONECT, GAF, Markdown and Excel; not #N/A, #REF!, #VALUE! or #DIV/0!.
_COMMENT = r"#($|[^NRVD]|.[^/EAI])|[%!]($|[ %!]|[a-z-]+:)|> |```|sep=.?$|\|[-:| ]*$"
_OTHER_FORMAT = re.compile(r'\s*(<[?!a-z]|\[?\s*\{\s*"|%%MatrixMarket|>\w.*\n[A-Za-z]+\n>?)')
_TRUTH = {
    case(word): number
    for word, number in {"true": "1", "false": "0", "yes": "1", "no": "0"}.items()
    for case in (str.lower, str.title, str.upper)
}


@dataclass(frozen=True)
class Table:
    """The data rows of a file. `headings` is empty if it has none, and "" stands above row names.

    `found` holds the position of each role that a heading named, or the user if `is_chosen`.
    R `quotes_names`, so that a bare NA is then a missing value.
    """

    path: PathLike
    cells: Cells
    separator: str
    roles: Roles
    required: int
    option: str
    first_lines: list[str]
    headings: Row = field(default_factory=list)
    found: dict[str, int] = field(default_factory=dict)
    is_chosen: bool = False
    quotes_names: bool = False

    @classmethod
    def read(
        cls,
        path: PathLike,
        roles: Roles,
        required: int,
        columns: Columns = None,
        *,
        text: str | None = None,
        option: str = "--columns",
        nodes: Collection[str] = (),
    ) -> "Table":
        """Read a table in which at least the first `required` of `roles` are expected.

        `text` is the file's, if it has been read. Messages call `columns` by the name `option`,
        which is empty where users have none.
        If the rows are about known `nodes`, those tell a first row of data from headings.
        """
        text = read_text(path) if text is None else text
        if text.count("\n") > MAX_ROWS:
            raise InputError(f"{path}: more than {MAX_ROWS:,} lines, the limit for a table.")
        if _OTHER_FORMAT.match(text):
            raise InputError(f"{path}: JSON, XML, HTML, FASTA or the like, where a table belongs.")
        text = text.replace("“", '"').replace("”", '"')
        filled = re.finditer(rf"^(?!{_COMMENT})[^\n]*[^\s,;|\"][^\n]*", text, re.MULTILINE)
        lines = [match[0] for match in islice(filled, _SAMPLE_ROWS)]
        separator = _separator(lines, required)
        cells = Cells.split(_without_remarks(text, separator), separator, path)
        if not lines or not len(cells):
            raise InputError(f"{path}: the file is empty.")
        quotes_names = '"NA"' not in text and all('"' in line for line in lines)
        table = cls(
            path, cells, separator, roles, required, option, lines[:4], quotes_names=quotes_names
        )
        chosen = _entries(columns)
        table = table._with_headings(text, chosen, nodes)._with_row_names()
        found = table._chosen(chosen) if chosen else words.named_columns(table.headings, roles)
        for at in [] if chosen else list(found.values())[:required]:
            twin = len(table.headings) - 1 - table.headings[::-1].index(table.headings[at])
            if twin != at and not table.column(at).equals(table.column(twin)):
                raise table.doubt(f"two columns are headed {table.title(at)}")
        return replace(table, found=found, is_chosen=bool(chosen))

    @property
    def width(self) -> int:
        return max(len(self.headings), int(self.cells.widths.max()))

    @property
    def _needed(self) -> set[str]:
        return set(list(self.roles)[: self.required])

    def column(self, at: int) -> pd.Series:
        """The cells at a position, indexed by line number."""
        return self.cells.column(at)

    def where(self, kept: pd.Series) -> "Table":
        return replace(self, cells=self.cells.select(kept.to_numpy()))

    def headed(self, *patterns: str) -> list[int]:
        """The positions of the headings that fit one of `patterns`, in the patterns' order."""
        return words.matches(self.headings, patterns)

    def title(self, at: int) -> str:
        if not self.headings:
            return f"column {at + 1}"
        return f"`{self.headings[at]}`" if self.headings[at] else "the row names"

    def is_numeric(self, at: int) -> bool:
        cells, others = self.column(at), [*MISSING, *_TRUTH]
        parts = (part[~part.isin(others)] for part in (cells.head(), cells))
        return all(part.str.fullmatch(NUMBER.pattern).all() for part in parts)

    def is_yes_or_no(self, at: int) -> bool:
        return bool(self.column(at).isin(["", "0", "1", "0.0", "1.0", *_TRUTH]).all())

    def is_row_numbers(self, at: int) -> bool:
        cells = self.column(at).str.rstrip(".)")
        if not cells.str.fullmatch(r"\d{1,9}").all():
            return False
        numbers = np.sort(cells.astype(int))
        return bool(numbers[0] <= 1 and (np.diff(numbers) == 1).all())

    def numbers(self, at: int) -> pd.Series:
        """A column as floats, with NaN for a missing value. Other text is refused."""
        given = self.column(at)
        with suppress(ValueError):  # Plain numbers, as nearly always.
            return given.astype("float64[pyarrow]").astype(float)
        cells = given.mask(given.isin(MISSING)).str.lstrip("<").str.replace("−", "-")
        cells = cells.replace(_TRUTH) if cells.isin(_TRUTH).any() else cells
        commas = cells[cells.str.contains(",", regex=False, na=False)]
        # 1,250 alone could be either 1250 or 1.25.
        if not commas.str.fullmatch(r"-?[1-9]\d{0,2},\d{3}").all():
            cells = cells.str.replace(",", ".")
        bad = cells.notna() & (~cells.str.fullmatch(NUMBER.pattern) | cells.str.contains(","))
        if bad.any():
            cause = f"`{given[bad].iloc[0]}` in {self.title(at)} is not a plain number such as 1.5"
            raise self.doubt(cause, line=bad.idxmax())
        return cells.astype("float64[pyarrow]").astype(float)

    def names(self, at: int, *, filled: bool = True) -> pd.Series:
        """A column of names; if `filled`, every row must have one."""
        cells = self.column(at)
        if cells.str.startswith("'").any():
            cells = cells.str.replace("^'(.+)'$", r"\1", regex=True)
        if cells.str.endswith(".0").any():  # As pandas writes ids.
            cells = cells.str.replace(r"^(\d+)\.0$", r"\1", regex=True)
        gaps = cells.isin(BLANK | {"NA"} if self.quotes_names else BLANK)
        if filled and gaps.any():
            cause = f"{cells[gaps].iloc[0] or 'nothing'} in {self.title(at)}, where a name belongs"
            raise InputError(f"{self.path}, line {gaps.idxmax()}: {cause}. Correct the row.")
        if (broken := cells.str.contains("\n", regex=False)).any():
            raise InputError(f"{self.path}, line {broken.idxmax()}: a quoted name spans two lines.")
        if (undecoded := cells.str.contains(UNDECODED, regex=False)).any():
            raise InputError(f"{self.path}, line {undecoded.idxmax()}: {NOT_UTF8}")
        return cells

    def complete(self, required: int) -> dict[str, int]:
        """`found`, with the `required` roles that it lacks if just enough columns are left."""
        lacking = [role for role in list(self.roles)[:required] if role not in self.found]
        free = [at for at in range(self.width) if at not in self.found.values()]
        if lacking and self.headings[:1] == [""] and 0 in free:
            may_name = lacking[0] == next(iter(self.roles)) and not self.is_row_numbers(0)
            is_named = may_name and not self.is_numeric(0) and len(lacking) == 1
            free = [0] if is_named else free if may_name and len(free) == len(lacking) else free[1:]
        if lacking and len(free) != len(lacking):
            if not self.headings and self.width > required:
                raise self.doubt(f"{self.width} columns without headings")
            raise self.doubt(f"no column is headed {' or '.join(f'`{r}`' for r in lacking)}")
        return self.found | dict(zip(lacking, free, strict=False))

    def doubt(
        self, cause: str, *, line: int | None = None, advice: str = "", overrule: str = ""
    ) -> InputError:
        """The refusal that shows the first rows, and the option that settles it.

        `overrule` is the value of the option with which the table is read as it stands.
        """
        roles = list(self.roles)[: self.required]
        columns = f"column{'s' * (len(roles) > 1)}"
        if not advice and self.option:
            advice = (
                f"Name the {columns} of {' and '.join(roles)}, by heading or number, with "
                f"`{self.option}`, as in `{','.join('123'[: len(roles)])}`."
            )
        advice = advice or f"Head the {columns} `{'` and `'.join(roles)}`."
        if overrule and self.option:
            advice += f" To read it as it stands, give `{overrule}` with `{self.option}`."
        rows = "".join(f"\n    {row[:100]}" for row in self.first_lines)
        place = f"{self.path}, line {line}" if line else self.path
        return InputError(f"{place}: {cause}. {advice} The file begins:{rows}")

    def _with_headings(
        self, text: str, chosen: list[tuple[str, str]], nodes: Collection[str]
    ) -> "Table":
        """Set the headings apart from the data, and drop the titles above them."""
        rows = [row[:_SAMPLE_COLUMNS] for row in self.cells.head(_SAMPLE_ROWS)]
        width = Counter(map(len, reversed(rows))).most_common(1)[0][0]
        wanted = {words.key(column) for _, column in chosen if not column.isdigit()}
        first = next((at for at in range(len(rows)) if not self._is_title(rows, at, width)), 0)
        best = self._row_of_known_headings(rows, first, width, wanted, nodes)
        if best is None:
            if headings := self._commented_headings(text, wanted):
                return replace(self, headings=headings)
            untitled = replace(self, cells=self.cells.select(slice(first, None)))
            if not untitled._starts_with_headings(rows[first:], nodes, has_roles=bool(wanted)):
                return untitled
            best = first
        shapes = {words.shape(row[0]) for row in rows[best + 1 :]}
        for line, row in zip(self.cells.lines, rows[:best], strict=False):
            fits = len(row) == width and " " not in row[0] and words.shape(row[0]) in shapes
            if fits and not words.known_headings(row, [], self.roles) and row[0][-1:] not in ":":
                raise self.doubt("data above the headings", line=line, advice="Move them up.")
        headings, cells = self.cells.head(best + 1)[best], self.cells.select(slice(best + 1, None))
        if (cells.column(0) == headings[0]).any():  # Files that were joined repeat their headings.
            same = [cells.column(at) == heading for at, heading in enumerate(headings)]
            cells = cells.select(~np.all(same, axis=0))
        if not len(cells):
            raise InputError(f"{self.path}: the table has headings but no rows.")
        return replace(self, cells=cells, headings=headings)

    def _row_of_known_headings(
        self, rows: list[Row], first: int, width: int, wanted: set[str], nodes: Collection[str]
    ) -> int | None:
        """The row with the `wanted` headings, or with most known ones. Titles end at `first`."""

        def known(at: int) -> int:
            row, keys = rows[at], set(map(words.key, rows[at]))
            names_roles = at == first and self.required > 1 and self._needed <= keys
            if names_roles or (wanted and wanted <= keys):
                return _SAMPLE_COLUMNS
            others = [other for other in rows[:at] if len(other) == width] + rows[at + 1 :]
            count = words.known_headings(row, others, self.roles)
            if count != 1:
                return count
            is_data = row[0] in nodes or words.recurs(row, others)
            is_named = len(words.named_columns(row, self.roles)) == len(row) == width
            return (at == first or is_named) and not is_data

        top = [at for at in range(min(len(rows), _TITLE_ROWS)) if len(rows[at]) >= self.required]
        top = [at for at in top if at >= first or len(rows[at]) >= width - 1]
        # A title may use the same words, so it counts for little.
        best = max(top, key=lambda at: known(at) / (1 if at >= first else 10), default=first)
        return best if known(best) else None

    def _starts_with_headings(
        self, rows: list[Row], nodes: Collection[str], *, has_roles: bool
    ) -> bool:
        """Judge a first row of no known heading. A user who gave the roles has left no doubt."""
        row, needed = rows[0], list(self.roles)[: self.required]
        verdict = words.is_heading(row, rows[1:], self.roles, max(self.required, 1))
        is_unique = self.cells.count(row) <= len(row)
        if nodes:
            spellings = {cell.casefold() for cell in row}
            is_foreign = is_unique and spellings.isdisjoint(map(str.casefold, nodes))
            verdict = row[0] not in nodes and bool(verdict or is_foreign)
        is_in_doubt = (verdict is None and is_unique) or (not verdict and words.are_numbered(row))
        if is_in_doubt and self.required > 1 and not has_roles:
            raise self.doubt(
                "this row may be headings",
                line=self.cells.lines[0],
                advice=f"If it is, change them to `{'` and `'.join(needed)}`"
                + (f", or give them with `{self.option}`." if self.option else "."),
                overrule=",".join(needed),
            )
        return bool(verdict)

    def _is_title(self, rows: list[Row], at: int, width: int) -> bool:
        row, below = rows[at], rows[at + 1 :]
        if self.separator != SPACES:
            return len(row) == 1 < width and SPACES in row[0] and not re.search("[,;]", row[0][:9])
        if len(row) <= width or NUMBER.fullmatch(row[width]) or words.recurs(row, below):
            return False
        # Some organisms' genes look like words too.
        are_words = any(re.fullmatch("[a-z]+", cell) for other in below for cell in other)
        return any(re.fullmatch("[Mm]y|of|the|from" if are_words else "[a-z]+", x) for x in row)

    def _commented_headings(self, text: str, wanted: set[str]) -> Row:
        """Providers start their heading row with `#`."""
        above = text.split("\n", self.cells.lines[0] - 1)[:-1]
        for line in [line for line in above if re.match(r'"?#.*\w', line)][::-1]:
            row = Cells.split(line.replace("#", "", 1), self.separator, self.path).head(1)[0]
            named = words.named_columns(row, self.roles).keys() >= self._needed
            if len(row) >= self.width and (
                named or (wanted and wanted <= set(map(words.key, row)))
            ):
                return row
        return []

    def _with_row_names(self) -> "Table":
        """R puts no heading above row names. Other cells beyond the headings are an error."""
        headings, widths = self.headings, self.cells.widths
        if headings and re.fullmatch(r"Unnamed: 0|\.\.\.1|X|index|[Rr]ow\.?names?|rn", headings[0]):
            headings = ["", *headings[1:]]
        if headings and widths.max() > len(headings):
            longer, names = widths > len(headings), self.column(0)
            fits = widths.max() == len(headings) + 1 and longer.mean() > 0.5 and names.is_unique
            # Otherwise an unheaded weight or an unquoted comma would shift every column.
            is_plain = words.named_columns(headings, self.roles).keys() >= self._needed
            is_plain &= len(headings) <= self.required or self.separator == ","
            is_from_r = self.quotes_names or self.is_numeric(0) or names.equals(self.column(1))
            if not fits or not headings[0] or (is_plain and not is_from_r):
                raise self.doubt(
                    f"{widths[longer][0]} cells under {len(headings)} headings",
                    line=self.cells.lines[longer][0],
                    advice="Head every column, and quote the cells that hold a separator.",
                )
            headings = ["", *headings]
        return replace(self, headings=headings)

    def _chosen(self, chosen: list[tuple[str, str]]) -> dict[str, int]:
        keys, given = list(map(words.key, self.headings)), [column for _, column in chosen]
        is_there = [words.key(column) in keys and column != "-" for column in given]
        if not all(is_there) and not any(role for role, _ in chosen) and set(given) & {*self.roles}:
            found = {role: at for at, role in enumerate(given) if role in self.roles}
        else:
            found, others = {}, (role for role in self.roles if role not in given)
            for (role, column), is_heading in zip(chosen, is_there, strict=True):
                role = role or (column if column in self.roles else next(others, column))
                if role not in self.roles:
                    raise InputError(f"`{self.option}` has the roles {', '.join(self.roles)}.")
                if column.isdigit():
                    found[role] = int(column) - 1
                elif is_heading:
                    found[role] = keys.index(words.key(column))
                else:
                    raise self.doubt(f"no column is headed `{column}`")
        if len(set(found.values()) & set(range(self.width))) < len(found):
            raise self.doubt(f"`{self.option}` needs different columns from 1 to {self.width}")
        return found


def read_table(
    path: PathLike,
    roles: Roles,
    required: int,
    columns: Columns = None,
    *,
    option: str = "--columns",
) -> pd.DataFrame:
    """Return a column of text for each role that the file has, indexed by line number.

    The first `required` roles must be filled in every row. Without headings, roles go by position.
    """
    table = Table.read(path, roles, required, columns, option=option)
    if not table.headings and not columns and required <= table.width <= len(roles):
        found = dict(zip(roles, range(table.width), strict=False))
    else:
        found = table.complete(required)
    needed = list(roles)[:required]
    return pd.DataFrame({r: table.names(found[r], filled=r in needed) for r in roles if r in found})


def _entries(columns: Columns) -> list[tuple[str, str]]:
    """Each entry's role, which may be empty, and its column."""
    entries = columns.split(",") if isinstance(columns, str) and columns else columns or []
    pairs = (str(entry).rpartition("=") for entry in entries)
    return [(role.strip(), column.strip()) for role, _, column in pairs]


def _without_remarks(text: str, separator: str) -> str:
    """Blank the comments, which may hold a lone quote, and a spreadsheet's last row of totals."""
    if any(mark in text for mark in "#%!`=>|"):  # Far quicker than the search.
        text = re.sub(rf'(?m)^"?({_COMMENT}).*', "", text)
    if separator == SPACES and "#" in text:
        text = re.sub(r"[ \t]#.*", "", text)
    return text[:-999] + re.sub(r'(?i)\n"?(grand )?total\b.*[\s,;]*\Z', "", text[-999:])


def _separator(lines: list[str], required: int) -> str:
    """The mark that ends the first cell of most lines. Titles may fill a tiny table's top half."""
    votes: Counter[str] = Counter()
    for line in lines[min(len(lines) // 2, _TITLE_ROWS) :]:
        line = re.sub(r'"[^"]*"', "q", line).strip(" ")
        if len(line.split()) > 2:
            line = re.sub(r"(?<= )(-?\d+),(\d\S*)$", r"\1", line)  # A decimal comma.
        has_bars = required > 1 and (" | " in line or SPACES not in line)
        marks = ["\t"] * ("\t" in line.rstrip()) + re.findall("[,;]", line)
        votes.update((marks + re.findall(r"\|", line) * has_bars + re.findall(r"\s", line))[:1])
    return next((mark for mark, _ in votes.most_common(1) if mark in "\t,;|"), SPACES)
