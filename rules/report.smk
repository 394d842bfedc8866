"""Scores, benchmarks and the datasets -> the paper's figures and tables, and report.html."""

from nonet.report.captions import CAPTIONS

REAL_DATASETS = [dataset for dataset in DATASETS if dataset not in SYNTHETIC_AMOUNTS]
PAPER_DATASETS = [dataset for dataset in LABELLED_DATASETS if trained_for(dataset, "paper")]
SYNTHETIC_DATASETS = [
    dataset
    for dataset in DATASETS
    if dataset in SYNTHETIC_AMOUNTS and trained_for(dataset, "paper")
]
FIRST_FIGURE = [f"{RESULTS}/figures/aupr.png"] if PAPER_DATASETS else []
REPORT = f"{RESULTS}/report.html"


include: "functions/report.smk"


FAIR_RUNS = [
    (dataset, protocol)
    for dataset in DATASETS
    for protocol in protocols_for(dataset)
    if protocol != "paper" and trained_for(dataset, protocol)
]
FAIR_DATASETS = sorted({dataset for dataset, _ in FAIR_RUNS})


FAIR_REPORT_INPUTS = {}
for _dataset in FAIR_DATASETS:
    FAIR_REPORT_INPUTS[f"figure/{_dataset}"] = f"{RESULTS}/figures/fair_{_dataset}.png"
    for _protocol, _path in interval_files(_dataset).items():
        FAIR_REPORT_INPUTS[f"intervals/{_dataset}/{_protocol}"] = _path
        FAIR_REPORT_INPUTS[f"scores/{_dataset}/{_protocol}"] = (
            f"{RESULTS}/scores/{_protocol}/{_dataset}.tsv"
        )


rule draw_aupr:
    """The first figure: each approach's AUPR on each term."""
    input:
        comparison=COMPARISON,
    output:
        png=report(
            f"{RESULTS}/figures/aupr.png",
            caption="../workflow/captions/aupr.rst",
            category="The paper's protocol",
            labels={"dataset": "all", "figure": "aupr"},
        ),
        pdf=f"{RESULTS}/figures/aupr.pdf",
    log:
        f"{RESULTS}/logs/draw_aupr.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(400, 10),
        runtime=minutes(5),
    params:
        simulated=config["simulate"],
        code=code_digest("draw_aupr.py"),
    script:
        "../workflow/scripts/draw_aupr.py"


rule draw_fair:
    """Each approach's AUPR and its interval, under each fair protocol."""
    input:
        unpack(lambda wildcards: interval_files(wildcards.dataset)),
    output:
        png=report(
            f"{RESULTS}/figures/fair_{{dataset}}.png",
            caption="../workflow/captions/fair.rst",
            category="Fair protocols",
        ),
        pdf=f"{RESULTS}/figures/fair_{{dataset}}.pdf",
    log:
        f"{RESULTS}/logs/draw_fair/{{dataset}}.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(400),
        runtime=minutes(5),
    params:
        simulated=lambda wildcards: config["simulate"] and wildcards.dataset == "biological",
        code=code_digest("draw_fair.py"),
    script:
        "../workflow/scripts/draw_fair.py"


rule draw_comparison:
    """The paper's tables and figures on one dataset's terms."""
    input:
        comparison=COMPARISON,
        scores=rules.summarise.output.paper,
    output:
        figures=figure_folder(
            f"{RESULTS}/figures/paper/{{dataset}}", "The paper's protocol", dataset="{dataset}"
        ),
        tables=directory(f"{RESULTS}/tables/paper/{{dataset}}"),
    log:
        f"{RESULTS}/logs/draw_comparison/{{dataset}}.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(800, 20),
        runtime=minutes(10),
    params:
        simulated=lambda wildcards: config["simulate"] and wildcards.dataset == "biological",
        captions=CAPTIONS,
        code=code_digest("draw_comparison.py"),
    script:
        "../workflow/scripts/draw_comparison.py"


rule draw_dataset:
    """A picture of the network of networks, and the funnel from raw rows to labelled proteins."""
    input:
        non=dataset_file("{dataset}", "non"),
        nodes=dataset_file("{dataset}", "nodes"),
        funnel=lambda wildcards: (
            [f"{RESULTS}/tables/funnel.tsv"] if wildcards.dataset == "biological" else []
        ),
    output:
        figures=figure_folder(f"{RESULTS}/figures/data/{{dataset}}", "Data", dataset="{dataset}"),
    log:
        f"{RESULTS}/logs/draw_dataset/{{dataset}}.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(500, 3),
        runtime=minutes(5),
    params:
        simulated=lambda wildcards: config["simulate"] and wildcards.dataset == "biological",
        captions=CAPTIONS,
        code=code_digest("draw_dataset.py"),
    script:
        "../workflow/scripts/draw_dataset.py"


rule draw_synthetic:
    """The synthetic study's accuracies, and a toy from its generator."""
    input:
        scores=rules.summarise.output.paper,
    output:
        figures=figure_folder(f"{RESULTS}/figures/synthetic", "Synthetic study"),
        accuracy=f"{RESULTS}/tables/synthetic_accuracy.tsv",
        verdicts=f"{RESULTS}/tables/synthetic_verdicts.tsv",
    log:
        f"{RESULTS}/logs/draw_synthetic.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(800),
        runtime=minutes(10),
    params:
        study={
            "amounts": SYNTHETIC_AMOUNTS,
            "models": config["synthetic"]["models"],
            "levels": len(config["synthetic"]["inner"]) + 1,
            "tie": config["evaluation"]["tie"],
            "seed": config["seed"],
        },
        captions=CAPTIONS,
        code=code_digest("draw_synthetic.py"),
    script:
        "../workflow/scripts/draw_synthetic.py"


rule tabulate_times:
    """What each approach's features and training took."""
    input:
        records=lambda _: [
            path
            for run in timed_runs()
            for kind in ("features", "training", "details")
            for path in run[kind]
        ],
    output:
        times=f"{RESULTS}/tables/running_times.tsv",
    log:
        f"{RESULTS}/logs/tabulate_times.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(300),
        runtime=minutes(5),
    params:
        runs=lambda _: timed_runs(),
        code=code_digest("tabulate_times.py"),
    script:
        "../workflow/scripts/tabulate_times.py"


rule write_report:
    """One self-contained page: the answer, data, results, methods and provenance."""
    input:
        parts=lambda _: [path for files in report_parts().values() for path in files.values()],
        provenance=PROVENANCE,
    output:
        page=report(REPORT, caption="../workflow/captions/report.rst", category="Report"),
    log:
        f"{RESULTS}/logs/write_report.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(800, 10),
        runtime=minutes(5),
    params:
        parts=lambda _: list(report_parts().items()),
        templates=template_digest(),
        code=lambda _: code_digest("write_report.py", *(p for p in report_parts() if "." in p)),
    script:
        "../workflow/scripts/write_report.py"
