"""Tell the separator, the headings and the title lines of a table that a person saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from nonet.io.cells import SPACES

Row = list[str]
Columns = Mapping[str, Sequence[str]]

# Title lines and headings are looked for in this many rows.
TOP_ROWS = 12
NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?")
# A weight, or the start of networkx's {...}, rather than a name.
ATTRIBUTE = re.compile(r"\{.*|" + NUMBER.pattern)


def find_separator(lines: Sequence[str], required: int) -> str:
    """Return the first separator that splits most of the sample `lines` well enough."""
    # Titles may outnumber the rows of a tiny table, so the later half decides.
    body = "\n".join(lines[len(lines) // 2 :] if len(lines) < 2 * TOP_ROWS else lines[TOP_ROWS:])
    candidates = ["\t", ";", ","]
    if " | " in body or SPACES not in body:
        candidates.append("|")  # Otherwise bars are part of names, as in sp|P02144|MYG_HUMAN.
    if required > 1 and not re.search(r"^\S*,|\D,|,\D", body, re.MULTILINE):
        candidates.remove(",")  # Decimal commas, after other columns.
    for separator in candidates:
        widths = [len(row) for row in csv_rows(body, separator)]
        if 2 * sum(width >= max(required, 2) for width in widths) >= len(widths):
            return separator
    return SPACES if required > 1 else "\t"


def find_headings(
    rows: Sequence[Row], columns: Columns, required: int
) -> tuple[int, dict[str, int]] | None:
    """Return which of the first `rows` holds the headings, and each named column's position.

    A row that names all `required` columns wins; failing that, a full row that names some.
    """
    needed = list(columns)[:required]
    partial = None
    for number, row in enumerate(rows[:TOP_ROWS]):
        row = row[1:] if row[0] == "#" else row  # As in "# source target".
        positions = dict(_named_positions(row, columns))
        found = [positions[name] for name in needed if name in positions]
        if found and not _recurs(row, found, rows[number + 1 :]):
            if len(found) == required:
                return number, positions
            if not partial and len(row) == usual_width(rows) and len(row[found[0]]) > 2:
                partial = number, positions
    return partial


def count_title_rows(rows: Sequence[Row], separator: str, required: int) -> int:
    """Count the first `rows` that cannot be data, in a table without known headings."""
    width = usual_width(rows)
    for number, row in enumerate(rows[:TOP_ROWS]):
        prose = separator == SPACES and len(row) > width and not ATTRIBUTE.fullmatch(row[width])
        short = len(row) < required <= width
        if not (row[0].startswith("#") or short or prose or _stands_out(row, rows[number + 1 :])):
            return number
    return 0


def usual_width(rows: Sequence[Row]) -> int:
    return Counter(map(len, reversed(rows))).most_common(1)[0][0]


def _recurs(row: Row, positions: Sequence[int], rest: Sequence[Row]) -> bool:
    """A toy network may really have nodes called u and v, or node1 and node2."""
    body = (other for other in rest if list(map(_key, other)) != list(map(_key, row)))
    names = {_stem(cell) for other in body for cell in other}
    return any(_stem(row[position]) in names for position in positions)


def _stands_out(row: Row, rest: Sequence[Row]) -> bool:
    """Whether `row` has words above a column of numbers, or above nothing but upper-case ids."""
    body = rest[TOP_ROWS:] if len(rest) > 2 * TOP_ROWS else rest[len(rest) // 3 :]
    keys = set(map(_key, row))
    if len(body) < 2 or any(_key(cell) in keys for other in rest for cell in other):
        return False
    for position, cell in enumerate(row):
        below = [other[position] for other in body if _has(other, position)]
        if position and below and not NUMBER.fullmatch(cell) and all(map(NUMBER.fullmatch, below)):
            return True
    if SPACES in row[0] and len(row) == 1:
        return not any(SPACES in other[0] for other in body)
    numbered = len({_stem(cell) for cell in row}) < len(row)  # As in partner1, partner2.
    word = r"\D*[a-z]{3}\D*" + (r"\d?" if numbered else "")
    words = len(row) > 1 and all(re.fullmatch(word, cell) for cell in row)
    return words and not any(re.search("[a-z]", other[0]) for other in body)


def _named_positions(row: Row, columns: Columns) -> Iterator[tuple[str, int]]:
    keys = [_key(cell) for cell in row]
    for name, aliases in columns.items():
        known = next((key for key in map(_key, (name, *aliases)) if key in keys), None)
        if known is not None:
            position = keys.index(known)
            keys[position] = ""
            yield name, position


def _has(row: Row, position: int) -> bool:
    return position < len(row) and bool(row[position])


@lru_cache(4096)
def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _stem(name: str) -> str:
    return re.sub(r"\d+$", "0", name)


def csv_rows(text: str, separator: str) -> list[list[str]]:
    text = text.replace("\t", SPACES) if separator == SPACES else text
    return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
