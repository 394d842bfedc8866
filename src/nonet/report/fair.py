"""The report's section on the protocols that show how well predictions work in use."""

from collections.abc import Iterator

from nonet.report import claims
from nonet.report.html import render
from nonet.report.opening import caveat, the_test
from nonet.report.score_figures import interval_figure
from nonet.report.study import Section, Study
from nonet.report.words import PROTOCOL_ORDER


def sections(study: Study) -> Iterator[Section]:
    for name, data in study.datasets.items():
        found = study.standings(name)
        standings = {p: found[p] for p in PROTOCOL_ORDER if p in found and p != "paper"}
        if not standings:
            continue
        figure = interval_figure(standings, columns=len(standings), shared=False)
        body = render(
            "fair.html",
            figure=study.figure(f"fair_{name}", figure, simulated=data.simulated),
            standings=standings,
            tests={protocol: the_test(protocol, data) for protocol in standings},
            summaries={protocol: claims.summary(found[protocol]) for protocol in standings},
            caveats=caveat("temporal", data) if "temporal" in standings else [],
            means=study.means["mean"][name],
            fair=study.config["fair"],
        )
        yield Section(study.titled("How well it works", name), [], body)
