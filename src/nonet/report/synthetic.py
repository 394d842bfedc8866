"""The report's section on the synthetic study."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from nonet.io.tables import load_table
from nonet.report.html import render
from nonet.report.section import Section, figures_in
from nonet.synthetic.recipe import Recipe


def section(files: Mapping[str, str], config: Mapping[str, Any]) -> Section:
    numbers = ("single_mean", "combined_mean", "gap", "error")
    verdicts = load_table(files["verdicts"], numbers=numbers)
    body = render(
        "synthetic.html",
        figures=figures_in(files["figures"]),
        recipe=Recipe.from_plain(config["synthetic"] | {"across": 0, "rewire": 0}),
        verdicts=verdicts,
        evaluation=config["evaluation"],
    )
    return Section("Synthetic study", [_answer(verdicts)] if len(verdicts) else [], body)


def _answer(verdicts: pd.DataFrame) -> str:
    if len(verdicts) == 1:
        return (
            "On a synthetic network of networks, the best combined approach has an accuracy of "
            f"{verdicts.at[0, 'combined_mean']:.2f} and the best single-level one "
            f"{verdicts.at[0, 'single_mean']:.2f}."
        )
    by_tie, by_error = (verdicts[rule].value_counts().get for rule in ("by_tie", "by_error"))
    return (
        f"On the {len(verdicts)} synthetic networks of networks, the best combined approach beats "
        f"the best single-level one in {by_tie('win', 0)}, ties in {by_tie('tie', 0)} and loses in "
        f"{by_tie('loss', 0)}. Counting gaps within two standard errors as ties, it wins in "
        f"{by_error('win', 0)} and loses in {by_error('loss', 0)}."
    )
