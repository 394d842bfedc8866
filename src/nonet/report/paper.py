"""The report's section on a labelled dataset under the paper's protocol."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from nonet.approaches.catalog import APPROACHES
from nonet.report import claims
from nonet.report.html import render
from nonet.report.opening import caveat, the_test
from nonet.report.score_figures import aupr_figure, interval_figure
from nonet.report.study import Section, Study
from nonet.report.term_figures import term_figures
from nonet.report.words import Nouns, sides, title


def sections(study: Study) -> Iterator[Section]:
    tested = {name: study.standings(name).get("paper") for name in study.datasets}
    if not any(tested.values()):
        return
    comparison = study.table("tables/comparison.tsv")
    simulated = any(data.simulated for data in study.datasets.values())
    first = study.figure("aupr", aupr_figure(comparison), simulated=simulated)
    for name, data in study.datasets.items():
        if not (standing := tested[name]):
            continue
        rows = comparison[comparison["dataset"] == name]
        stored = study.below(f"tables/paper/{name}")
        tables = {path.stem: study.table(file) for path, file in stored.items()}
        drawn = (
            term_figures(rows, tables)
            if tables
            else [("classes", interval_figure({"": standing}, columns=1))]
        )
        figures = {
            key: study.figure(f"paper/{name}/{key}", figure, simulated=data.simulated)
            for key, figure in drawn
        }
        answers = [*claims.on_levels(standing), claims.summary(standing)]
        combined = sides(standing.approaches)[1]
        if (best := standing.best(combined)) and "degree" in standing.approaches:
            degree = claims.against(standing, best, "degree", among=len(combined))
            answers.append(
                f"{degree} {title('degree')} is a baseline. {APPROACHES['degree'].description}"
            )
        body = render(
            "paper.html",
            standing=standing,
            means=study.means["mean"][name, "paper"],
            figures=figures | {"aupr": first},
            tables=tables,
            terms=_terms(tables["terms_aupr"], standing.approaches) if tables else [],
            nouns=Nouns.of(data),
            test=the_test("paper", data),
            caveats=caveat("paper", data) if data.curated else [],
            evaluation=study.config["evaluation"],
            folder=f"paper/{name}",
        )
        yield Section(study.titled("The paper's protocol", name), answers, body)


def _terms(table: pd.DataFrame, approaches: list[str]) -> list[dict[Any, Any]]:
    """Each term's AUPRs, with the highest of each kind of approach."""
    for kind, names in zip(("single", "combined"), sides(approaches), strict=True):
        if names:
            table = table.assign(**{kind: table[names].max(axis=1)})
    return table.to_dict("records")
