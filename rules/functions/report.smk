"""Which files the report is made from."""

import hashlib


def figure_folder(path, category, **labels):
    """Which figures can be drawn depends on the scores, so a rule's output is their folder."""
    return report(
        directory(path),
        patterns=["{name}.png"],
        caption="../workflow/captions/figure.rst",
        category=category,
        labels={**labels, "figure": "{name}"},
    )


def interval_files(dataset):
    return {
        protocol: f"{RESULTS}/tables/intervals/{protocol}/{dataset}.tsv"
        for name, protocol in FAIR_RUNS
        if name == dataset
    }


def features_behind(entry):
    direct = {name for name in entry.needs if name in FEATURES}
    return direct.union(*(features_behind(FEATURES[name]) for name in direct))


def timed_runs():
    """Each approach under its dataset's first protocol. One synthetic dataset stands for all."""
    runs = []
    for dataset in REAL_DATASETS + SYNTHETIC_DATASETS[:1]:
        for protocol in sorted(protocols_for(dataset))[:1]:
            for approach in trained_for(dataset, protocol):
                chunks = [Path(path).stem for path in trained_files(dataset, protocol, approach)]
                run = f"{dataset}/{protocol}/{approach}"
                runs.append(
                    {
                        "dataset": dataset,
                        "protocol": protocol,
                        "approach": approach,
                        "features": [
                            f"{RESULTS}/benchmarks/features/{dataset}/{feature}.tsv"
                            for feature in sorted(features_behind(APPROACHES[approach]))
                        ],
                        "training": [f"{RESULTS}/benchmarks/train/{run}/{c}.tsv" for c in chunks],
                        "details": [f"{RESULTS}/trained/{run}/{c}.jsonl" for c in chunks],
                    }
                )
    return runs


def report_parts():
    """The files behind each part of the page, in its order."""
    parts = {}
    for dataset in REAL_DATASETS:
        parts[f"data:{dataset}"] = {"figures": f"{RESULTS}/figures/data/{dataset}"}
    if "biological" in DATASETS:
        parts["data:biological"]["summary"] = f"{RESULTS}/summary.json"
        parts["data:biological"]["dropped"] = f"{RESULTS}/dropped.tsv"
    for dataset in PAPER_DATASETS:
        parts[f"paper:{dataset}"] = {
            "comparison": COMPARISON,
            "scores": rules.summarise.output.paper,
            "aupr": FIRST_FIGURE[0],
            "figures": f"{RESULTS}/figures/paper/{dataset}",
            "tables": f"{RESULTS}/tables/paper/{dataset}",
        }
    parts["nonet.report.fair:section"] = FAIR_REPORT_INPUTS
    parts["nonet.report.predictions:section"] = PREDICTION_REPORT_INPUTS
    if SYNTHETIC_DATASETS:
        parts["nonet.report.synthetic:section"] = dict(rules.draw_synthetic.output.items())
    parts["nonet.report.alignment:section"] = ALIGNMENT_REPORT_INPUTS
    if timed_runs():
        parts["methods"] = {"times": rules.tabulate_times.output.times}
    return {
        part: {name: str(path) for name, path in files.items()}
        for part, files in parts.items()
        if files
    }


def template_digest():
    templates = sorted((module_file("nonet.report").parent / "templates").iterdir())
    return hashlib.sha256(b"".join(path.read_bytes() for path in templates)).hexdigest()[:16]
