"""The report's section on how the study was run, and what each approach cost."""

import json
from collections.abc import Iterator

import pandas as pd

from nonet.approaches.catalog import APPROACHES
from nonet.features.catalog import FEATURES
from nonet.report.html import render
from nonet.report.study import Section, Study
from nonet.report.words import in_order


def sections(study: Study) -> Iterator[Section]:
    if not (runs := study.plan.runs()):
        return
    times = running_times(study)
    study.save_table("running_times", times)
    body = render(
        "methods.html",
        config=study.config,
        from_providers="summary.json" in study,
        protocols={protocol for _, protocol, _ in runs},
        approaches={name: APPROACHES[name] for name in in_order(name for *_, name in runs)},
        times=times,
    )
    yield Section("Methods", [], body)


def running_times(study: Study) -> pd.DataFrame:
    """Each approach under its dataset's first protocol. One generated dataset stands for all.

    Features that approaches share count for each.
    """
    plan, rows = study.plan, []
    for dataset in plan.datasets[: len(study.datasets) + 1]:
        protocol = next((run[1] for run in plan.runs() if run[0] == dataset), None)
        for approach in in_order(plan.approaches(dataset, protocol) if protocol else ()):
            run = f"{dataset}/{protocol}/{approach}"
            if not (chunks := range(plan.chunks(dataset, approach))):
                continue
            behind = _features_behind(APPROACHES[approach].needs)
            features = _jobs(study, [f"features/{dataset}/{name}" for name in behind])
            training = _jobs(study, [f"train/{run}/{chunk}" for chunk in chunks])
            logs = [study.folder / f"trained/{run}/{chunk}.jsonl" for chunk in chunks]
            lines = [line for log in logs if log.exists() for line in log.read_bytes().splitlines()]
            models = pd.DataFrame(map(json.loads, lines)).reindex(columns=["seconds", "epochs"])
            jobs, epochs = pd.concat([features, training]), models["epochs"].sum()
            rows.append(
                {
                    "dataset": dataset,
                    "protocol": protocol,
                    "approach": approach,
                    "feature_seconds": features["s"].sum(),
                    "training_seconds": training["s"].sum(),
                    "total_seconds": jobs["s"].sum(),
                    "problems": len(models),
                    "seconds_a_problem": models["seconds"].mean(),
                    "seconds_an_epoch": models["seconds"].sum() / (epochs or float("nan")),
                    "peak_mb": jobs["max_rss"].max(),
                }
            )
    return pd.DataFrame(rows)


def _features_behind(needs: tuple[str, ...]) -> set[str]:
    direct = FEATURES.keys() & set(needs)
    return direct.union(*(_features_behind(FEATURES[name].needs) for name in direct))


def _jobs(study: Study, names: list[str]) -> pd.DataFrame:
    """Read the jobs' benchmarks. A deleted one is left out, and is no reason to train again."""
    paths = [study.folder / f"benchmarks/{name}.tsv" for name in sorted(names)]
    jobs = [pd.read_csv(p, sep="\t", na_values="-").iloc[0] for p in paths if p.exists()]
    return pd.DataFrame(jobs, columns=["s", "max_rss"], dtype=float)
