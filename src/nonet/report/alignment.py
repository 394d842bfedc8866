"""The alignment study's figure and its section of the report."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from nonet.multilayer.result import SURE
from nonet.report.html import render
from nonet.report.study import Section, Study
from nonet.report.style import PALETTE, new_figure, styled

# The title and colour of each method.
_METHODS = {
    "consensus": ("Consensus", PALETTE[2]),
    "gin": ("GIN", PALETTE[0]),
    "features": ("GIN's input, untrained", PALETTE[4]),
    "node2vec": ("node2vec", PALETTE[1]),
}
_CORRECTNESS = {"node_correctness": "Node correctness", "edge_correctness": "Edge correctness"}


@styled()
def correctness_figure(correctness: pd.DataFrame) -> Figure:
    figure = new_figure(8, 3.2)
    for axes, (measure, title) in zip(figure.subplots(1, 2), _CORRECTNESS.items(), strict=True):
        for method, rows in correctness.groupby("method", sort=False):
            label, colour = _METHODS[str(method)]
            values = rows.groupby("noise")[measure].agg(["mean", "min", "max"])
            axes.plot(values["mean"], "o-", color=colour, label=label, clip_on=False)
            axes.fill_between(
                values.index, values["min"], values["max"], color=colour, alpha=0.15, lw=0
            )
        axes.set(title=title, xlabel="Edges moved (%)", ylim=(0, 1), xticks=values.index)
        axes.grid(axis="y")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
    return figure


def sections(study: Study) -> Iterator[Section]:
    config = study.config
    if "alignment" not in config["studies"]:
        return
    titles = {method: title for method, (title, _) in _METHODS.items()}
    pairs = [
        {"name": name, "method": pair["method"]}
        | study.table(f"alignment/pairs/{name}/measures.tsv").to_dict("records")[0]
        for name, pair in config["alignment"]["pairs"].items()
    ]
    answers = [
        f"Alignment {pair['name']}: {pair['matches']:,} matches"
        + (f", {pair['sure']:,} with confidence above {SURE}." if "sure" in pair else ".")
        for pair in pairs[:2]
    ]
    tables, figure = {}, None
    experiment = config["alignment"]["experiment"]
    if "tables/alignment_summary.tsv" in study:
        for name in ("summary", "classification", "tests"):
            tables[name] = study.table(f"tables/alignment_{name}.tsv").to_dict("records")
        drawn = correctness_figure(study.table("tables/alignment_correctness.tsv"))
        figure = study.figure("alignment", drawn, simulated=not experiment["mnhd"])
        kind = "disease" if experiment["mnhd"] else "simulated"
        shares = "; ".join(
            f"{titles[row['method']]} {row['mean']:.0%}" for row in tables["summary"]
        )
        answers.append(
            f"Nodes matched rightly in noisy copies of {kind} networks: {shares}. Guessing matches "
            f"1 in {experiment['n']}."
        )
    body = render(
        "alignment.html",
        pairs=pairs,
        figure=figure,
        experiment=experiment,
        titles=titles,
        sure=SURE,
        **tables,
    )
    yield Section("Network alignment", answers, body)
