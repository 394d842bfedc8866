"""What goes wrong with node names between a user's files."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from nonet.errors import InputError
from nonet.io.atomic import PathLike

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)t?"
# 2-Sep, 02. Okt, Sep-02, 2021-09-02 and 2/9/21; but not the symbol Oct-4.
_DATE = re.compile(
    rf"\d\d?[-/ ]{_MONTH}(?:[-/ ]\d+)?|{_MONTH}[-/ ]\d\d|\d\d?\. ?[^\W\d]{{3}}"
    r"|(?:\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d{2,4}|\d\d?\.\d\d?\.\d{4})(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
# What `read_text` puts for bytes that are not UTF-8.
UNDECODED = "\ufffd"
NOT_UTF8 = "a name is not in UTF-8. Save the file as UTF-8 (in Excel, as `CSV UTF-8`)."
DATE_ADVICE = (
    "A spreadsheet turns gene symbols such as SEPT2 and MARCH1 into dates: "
    "restore them, and import that column as text."
)


def is_date(name: str) -> bool:
    return bool(_DATE.fullmatch(name))


def refuse_damaged(path: PathLike, names: Collection[str]) -> None:
    """Refuse names that lost letters or became dates. Where most are dates, they are meant."""
    if any(UNDECODED in name for name in names):
        raise InputError(f"{path}: {NOT_UTF8}")
    dates, numbers = list(filter(_DATE.fullmatch, names)), list(filter(str.isdecimal, names))
    # A spreadsheet may also save a date as its count of days since 1900.
    dates += numbers if all(36_000 < float(number) < 50_000 for number in numbers) else []
    if 0 < len(dates) < len(names) / 2:
        raise InputError(f"{path}: dates as nodes ({listing(dates)}). {DATE_ADVICE}")


def hint(name: str, names: Collection[str]) -> str:
    """Say what may be wrong with a `name` that is none of `names`."""
    if is_date(name):
        return DATE_ADVICE
    folded = {str(known).casefold(): known for known in names}
    if close := get_close_matches(name.casefold(), folded, 1, 0.8):
        return f"Did you mean {folded[close[0]]}?"
    return f"Its nodes have names such as {listing(names)}."


def listing(names: Collection[str], most: int = 3) -> str:
    shown = ", ".join(list(names)[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
