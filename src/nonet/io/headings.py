"""Tell a table's heading row from its data, and find the columns that the headings name."""

import re
from collections.abc import Mapping, Sequence

Row = list[str]
# For each role, patterns of its headings as `key` writes them, the preferred one first.
Roles = Mapping[str, Sequence[str]]

NUMBER = re.compile(r"[+−<-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?|[+-]?[Ii]nf")
BLANK = {"", "-", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "<NA>"}
MISSING = BLANK | {"NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "?"}
# What R, pandas and spreadsheets put above a column that has no name.
PLACEHOLDER = re.compile(r"(V|X|X\.|\.\.\.|Var|[Cc]ol(umn)?[ _]?|_c|level_|Unnamed: )?\d+|X")

_NOUNS = (
    "gene|protein|node|vertex|symbol|name|identifier|accession|entry|source|target|from|bait|prey"
    "|interactor|partner|participant|entity|regulator|ligand|receptor|ensembl|entrez|uniprot"
    "|weight|score|value|label|class|cluster|column|first|second|index|description|kinase|prot"
    "|relation|start|host|virus|sender|receiver|origin|destination"
    "|substrate|mirna|mrna|drug|disease|parent|child|list|candidate|query|(up|down)regulated"
)
_QUALIFIERS = r"id|to|official|preferred|human|mouse|yeast|up|down|[absxy]|(?<!\d)[12]"
_HEADING = re.compile(f"({_QUALIFIERS})*({_NOUNS})({_NOUNS}|{_QUALIFIERS})*|hits?|degs?")
# Two columns of one kind, such as `p1 p2`, `ID_A ID_B` and `x y`.
_TWINS = re.compile(r"(?i)(\D*)(1\t\1(?:2)|a\t\1b|x\t\1y)")
# Shorter headings, such as src, dst, id1 and tf, are genes' names too.
_SHORTEST_SURE = 5


def key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def matches(headings: Row, patterns: Sequence[str]) -> list[int]:
    """The positions of the `headings` that fit one of `patterns`, in the patterns' order."""
    fits = re.compile("|".join(patterns)).fullmatch
    keys = [(at, word) for at, word in enumerate(map(key, headings)) if fits(word)]
    found = (at for pattern in patterns for at, word in keys if re.fullmatch(pattern, word))
    return list(dict.fromkeys(found))


def named_columns(headings: Row, roles: Roles) -> dict[str, int]:
    found: dict[str, int] = {}
    for role, patterns in roles.items():
        free = [at for at in matches(headings, [key(role), *patterns]) if at not in found.values()]
        if free:
            found[role] = free[0]
    return found


def known_headings(row: Row, others: list[Row], roles: Roles) -> int:
    """Count the cells that can only be headings. A toy network may have nodes gene1 and gene2."""
    named = {at for at in named_columns(row, roles).values() if len(key(row[at])) >= _SHORTEST_SURE}
    known = [cell for at, cell in enumerate(row) if at in named or _HEADING.fullmatch(key(cell))]
    stems = {_stem(cell) for other in others if other != row for cell in other} if known else set()
    return sum(_stem(cell) not in stems for cell in known)


def may_be_heading(cell: str) -> bool:
    """Whether `cell` heads columns as often as it names nodes, like V1, gene2 and ID1."""
    return bool(
        PLACEHOLDER.fullmatch(cell) or re.fullmatch(f"(id|tf|orf|{_NOUNS})[12ab]?|tg", key(cell))
    )


def are_numbered(row: Row) -> bool:
    """Whether `row` is what R or a spreadsheet puts above unnamed columns, as in V1, V2, V3."""
    stems = ("V", "X", "Var", "Column")
    return any(row == [f"{stem}{at + 1}" for at in range(len(row))] for stem in stems)


def is_heading(row: Row, below: list[Row], roles: Roles, required: int) -> bool | None:
    """Whether a first `row` without a known heading is a heading all the same; None if in doubt."""
    below = [other for other in below if other != row]
    cells = {cell for other in below for cell in other}
    words = [cell for cell in row if cell and not NUMBER.fullmatch(cell)]
    above_numbers = sum(_is_above_numbers(row, at, below) for at in range(1, len(row)))
    if row[0] in ("", "Unnamed: 0") or above_numbers > 1 or (above_numbers and len(below) > 2):
        return True
    if not below or recurs(row, below):
        return False
    if row == list(map(str, range(len(row)))):
        return not any(cell.isdigit() and int(cell) < 10 for other in below for cell in other[:1])
    is_short = len(row) >= required and all(len(other) == len(row) + 1 for other in below)
    counts_up = len(row) > 3 and words and row[1:] == list(map(str, range(len(row) - 1)))
    if above_numbers or is_short or counts_up:
        return True
    if words and _stem(row[0]) != row[0] and _stem(row[0]) in map(_stem, cells):
        return False
    if words and row != ["X"] and all(map(PLACEHOLDER.fullmatch, row)):
        return True
    stands_out = not {shape(cell) for cell in row} & set(map(shape, cells))
    twins = _TWINS.fullmatch("\t".join(row[:2]))
    if twins and words:
        if stands_out or twins[1].endswith(("_", ".", " ")):
            return True
        if len(twins[1]) == 1:
            return None
    is_named = len(named_columns(row, roles)) == len(row)
    if is_named and all(cell.islower() or key(cell) == "id" for cell in row):
        return stands_out or len(row) == 1 or None
    return None if words and stands_out else False


def recurs(row: Row, below: list[Row]) -> bool:
    words = {cell for cell in row if cell not in MISSING and not NUMBER.fullmatch(cell)}
    return any(words.intersection(other) for other in below)


def shape(cell: str) -> tuple[bool, ...]:
    """What the names of one kind have in common, and words do not."""
    traits = ("[a-z]", "[A-Z]", " ", "^[^a-z]*$|^.[a-z]{6}|[a-z]_[a-z]", "[A-Z]{8}", r"^\D$")
    return tuple(bool(re.search(trait, re.sub(r"(?<=\d)orf", "", cell))) for trait in traits)


def _is_above_numbers(row: Row, at: int, below: list[Row]) -> bool:
    column = [other[at] for other in below if at < len(other) and other[at] not in MISSING]
    is_word = row[at] not in MISSING and not NUMBER.fullmatch(row[at])
    return is_word and bool(column) and all(map(NUMBER.fullmatch, column))


def _stem(name: str) -> str:
    """The name without the number or letter that counts it: gene1 and geneB give `gene#`."""
    return re.sub(r"\d+$|(?<=[a-z_ ])[A-Z]$|(?<=[_ ])[a-z]$", "#", name)
