"""The account that a stage keeps of what it left out and what remained."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable

import pandas as pd

from nonet.io.atomic import PathLike
from nonet.io.tables import write_table

DROPPED_COLUMNS = ["stage", "item", "reason", "count"]
FUNNEL_COLUMNS = ["step", "unit", "count"]


class Ledger:
    """A job that spans several stages sets `stage` as it goes."""

    def __init__(self, stage: str) -> None:
        self.stage = stage
        self._rows: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self.funnel: list[tuple[str, str, int]] = []

    @property
    def dropped(self) -> Counter[tuple[str, str]]:
        """This stage's counts, by reason and item."""
        return self._rows[self.stage]

    def drop(self, reason: str, items: Iterable[str]) -> None:
        """List `items` as left out."""
        for item in sorted(items):
            self.tally(reason, 1, item)

    def tally(self, reason: str, count: int, item: str = "") -> None:
        """Count records as left out, where there are too many to list."""
        if count:
            self.dropped[reason, item] += int(count)

    def remain(self, step: str, unit: str, count: int) -> None:
        logging.info("%s: %d %s", step, count, unit)
        self.funnel.append((step, unit, int(count)))

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            (stage, item, reason, count)
            for stage, dropped in self._rows.items()
            for (reason, item), count in sorted(dropped.items())
        ]
        return pd.DataFrame(rows, columns=DROPPED_COLUMNS)

    def save(self, dropped: PathLike, funnel: PathLike | None = None) -> None:
        write_table(self.table, dropped)
        if funnel:
            write_table(pd.DataFrame(self.funnel, columns=FUNNEL_COLUMNS), funnel)
