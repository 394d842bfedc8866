"""The report: one HTML page that needs no other file."""

import yaml

from nonet.report import alignment, data, fair, methods, paper, predictions, synthetic
from nonet.report.html import page, render
from nonet.report.opening import opening
from nonet.report.study import Study
from nonet.report.style import styled

# In the page's order. Each yields the sections that the study has results for.
_PARTS = (predictions, fair, paper, synthetic, alignment, data, methods)


@styled()
def report_page(study: Study) -> str:
    """Return the page. The figures in it, and a few tables, are also saved in the study."""
    sections = [section for part in _PARTS for section in part.sections(study)]
    config = study.config
    body = render(
        "study.html",
        opening=opening(study) or {section.title: section.answers for section in sections},
        repeated=not study.datasets,
        sections=sections,
        provenance=study.provenance,
        settings=yaml.safe_dump(
            config, sort_keys=False, default_flow_style=None, allow_unicode=True
        ),
    )
    return page(config["name"], body, simulated=study.provenance["simulated"])
