"""What each source adds to fusion: its mean AUPR with some sources left out, and paired intervals.

For example, for molecular function in families that the model has not seen:

    python benchmarks/fusion.py results/human --protocol strict_grouped --aspect molecular_function

Each variant trains every fold, which takes about 15 seconds on the human study.
"""

import argparse
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd

from nonet.approaches.in_memory import InMemory
from nonet.benchmarking import settings_for
from nonet.dataset.dataset import Dataset
from nonet.evaluation.intervals import interval_table
from nonet.evaluation.protocols import PROTOCOLS
from nonet.graph.evidence import HINDSIGHT
from nonet.graph.hierarchy import ASPECTS
from nonet.seeds import generator


def variants(data, forecast):
    """Leave out each source in turn, and then all but the network, structures and sequences."""
    further = [
        name for name, source in data.evidence.items() if forecast or source.group not in HINDSIGHT
    ]
    further += ["annotations"] * forecast
    return [*([name] for name in ("network", "structure", "sequence", *further)), further]


def compare(data, protocol, aspect, without=None, baselines=()):
    config, entry = settings_for(data, {"labels": {"aspect": aspect}}), PROTOCOLS[protocol]
    study = InMemory.of(data, config)
    problems, answers = resolve_name(entry.function)(data, config, **study.inputs(entry.features))

    def scores(approach, **changes):
        return [outcome.scores for outcome in study.fit_score(approach, problems, **changes)]

    found = {name: scores(name) for name in ("fusion", *baselines)}
    for names in without or variants(data, entry.forecast):
        found[f"without {', '.join(names)}"] = scores("fusion", fusion={"without": names})
    table = interval_table(answers, found, generator(0, "bootstrap"), config["fair"]["resamples"])
    text = table.apply(lambda row: f"{row.value:.4f} ({row.low:.4f} to {row.high:.4f})", axis=1)
    text = text.set_axis(pd.MultiIndex.from_frame(table[["quantity", "approach", "versus"]]))
    text = text.sort_index()
    columns = {
        "AUPR": text["aupr"].droplevel("versus"),
        "fusion minus this": text["difference", "fusion"],
        "fusion over this": text["ratio", "fusion"],
    }
    tested = sum(len(problem.test) for problem in problems)
    print(f"{protocol}, {aspect}: {tested:,} proteins, {len(problems[0].tasks)} terms")
    print(pd.DataFrame(columns).sort_values("AUPR", ascending=False).to_string(na_rep=""))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, help="a study's folder, such as results/human")
    parser.add_argument("--protocol", choices=[*PROTOCOLS][1:], default="strict")
    parser.add_argument("--aspect", choices=ASPECTS, default="biological_process")
    parser.add_argument(
        "--without",
        nargs="+",
        type=lambda names: names.split(","),
        help="the variants, each as sources or groups joined by commas",
    )
    parser.add_argument("--baselines", nargs="+", default=(), help="other approaches to run")
    options = vars(parser.parse_args())
    compare(Dataset.load(options.pop("results")), **options)


if __name__ == "__main__":
    main()
