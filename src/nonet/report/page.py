"""The report: one HTML page that needs no other file."""

import json
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import yaml

from nonet.approaches.catalog import APPROACHES
from nonet.io.tables import load_table
from nonet.report import paper
from nonet.report.html import page, render
from nonet.report.section import Section, figures_in
from nonet.report.times import COLUMNS
from nonet.report.words import in_order

Files = Mapping[str, str]


def report_page(parts: Mapping[str, Files], provenance: Mapping[str, Any]) -> str:
    """Return the page, from the files of each of its `parts`, in order.

    A part is `data:<dataset>`, `paper:<dataset>`, `methods`, or the `module:function` that makes a
    Section from its files and the config. So only the studies that ran are imported.
    """
    config = provenance["config"]
    sections = []
    for part, files in parts.items():
        kind, _, dataset = part.partition(":")
        if kind == "data":
            sections.append(_data(files, dataset))
        elif kind == "paper":
            sections.append(paper.section(files, config, dataset))
        elif kind == "methods":
            sections.append(_methods(files, config))
        else:
            sections.append(resolve_name(part)(files, config))
    settings = yaml.safe_dump(config, sort_keys=False, default_flow_style=None, allow_unicode=True)
    sections.append(
        Section("Provenance", [], render("provenance.html", settings=settings, **provenance))
    )
    body = render("study.html", sections=sections, config=config)
    return page(config["name"], body, simulated=provenance["simulated"])


def _data(files: Files, dataset: str) -> Section:
    dropped = None
    if "dropped" in files:
        rows = load_table(files["dropped"], numbers=["count"])
        dropped = rows.groupby(["stage", "reason"], sort=False)["count"].sum()
    body = render(
        "data.html",
        figures=figures_in(files["figures"]),
        summary=json.loads(Path(files["summary"]).read_bytes()) if "summary" in files else {},
        dropped=dropped,
    )
    return Section("Your data" if dataset == "own" else "Data", [], body)


def _methods(files: Files, config: Mapping[str, Any]) -> Section:
    times = load_table(files["times"], numbers=COLUMNS[3:])
    order = {name: place for place, name in enumerate(in_order(times["approach"]))}
    body = render(
        "methods.html",
        config=config,
        approaches={name: APPROACHES[name] for name in order},
        times=times.sort_values("approach", key=lambda names: names.map(order)),
    )
    return Section("Methods", [], body)
