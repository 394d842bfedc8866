"""What the report is made from, and which files it writes."""

import hashlib


def report_inputs(wildcards):
    return [
        *(path for dataset in OBSERVED for path in part_files(dataset).values()),
        *(f"{RESULTS}/{name}" for name in (ACCOUNTS and [*ACCOUNTS, "tables/funnel.tsv"])),
        *(f"{RESULTS}/tables/intervals/{protocol}/{dataset}.tsv" for dataset, protocol in TESTED),
        *SCORE_FILES,
        *PREDICTION_FILES,
        *ALIGNMENT_FILES,
    ]


def figure(name, category):
    caption = f"../workflow/captions/{name.partition('_')[0]}.rst"
    stem = f"{RESULTS}/figures/{name}"
    return [report(f"{stem}.png", caption=caption, category=category), f"{stem}.pdf"]


def figure_folder(name, category):
    """Which figures can be drawn depends on the scores, so the output is their folder."""
    return report(
        directory(f"{RESULTS}/figures/{name}"),
        patterns=["{name}.png"],
        caption="../workflow/captions/figure.rst",
        category=category,
        labels={"folder": name, "figure": "{name}"},
    )


def report_extras():
    """The figures and tables that the report's sections save."""
    files = [figure_folder(f"data/{dataset}", "Data") for dataset in OBSERVED]
    if paper := [dataset for dataset in OBSERVED if (dataset, "paper") in TESTED]:
        files += [figure_folder(f"paper/{dataset}", "The paper's protocol") for dataset in paper]
        files += figure("aupr", "The paper's protocol")
    for dataset in dict.fromkeys(dataset for dataset, protocol in TESTED if protocol != "paper"):
        files += figure(f"fair_{dataset}", "How well it works")
    if any(dataset not in OBSERVED for dataset, _ in TESTED):
        files += [f"{RESULTS}/tables/synthetic_{name}.tsv" for name in ("accuracy", "verdicts")]
        files.append(figure_folder("synthetic", "Synthetic study"))
    if PREDICTION_FILES:
        files += figure("calibration", "Predictions")
    if f"{RESULTS}/tables/alignment_summary.tsv" in ALIGNMENT_FILES:
        files += figure("alignment", "Alignment")
    return files + [f"{RESULTS}/tables/running_times.tsv"] * bool(scored())


def template_digest():
    templates = sorted((module_file("nonet.report").parent / "templates").iterdir())
    return hashlib.sha256(b"".join(path.read_bytes() for path in templates)).hexdigest()[:16]
