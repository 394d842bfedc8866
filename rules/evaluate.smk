"""A dataset -> each protocol's problems; test scores -> measures, intervals and scores.tsv."""

from nonet.jobs.plan import EARLY_TARGETS

SCORES = f"{RESULTS}/scores.tsv"
COMPARISON = f"{RESULTS}/tables/comparison.tsv"
TERM_TABLES = f"{RESULTS}/tables/paper"
SCORE_FILES = [SCORES, COMPARISON, TERM_TABLES] if DATASETS else []


rule split:
    """A protocol's problems, which hold no test labels, and their answers."""
    input:
        unpack(lambda wildcards: part_files(wildcards.dataset, PROTOCOLS[wildcards.protocol].parts)),
        unpack(
            lambda wildcards: needed_files(
                wildcards.dataset, PROTOCOLS[wildcards.protocol].features
            )
        ),
    output:
        problems=split_file("{dataset}", "{protocol}", "problems"),
        answers=split_file("{dataset}", "{protocol}", "answers"),
    log:
        f"{RESULTS}/logs/split/{{dataset}}/{{protocol}}.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, 4),
        runtime=minutes(5),
    params:
        call=lambda wildcards: {
            "function": PROTOCOLS[wildcards.protocol].function,
            "features": list(PROTOCOLS[wildcards.protocol].features),
            "settings": PLAN.keys(PROTOCOLS[wildcards.protocol].settings),
            "code": code_digest("split.py", PROTOCOLS[wildcards.protocol].function),
        },
    script:
        "../workflow/scripts/split.py"


rule score:
    """Each approach's measures under one protocol, and paired intervals between them."""
    input:
        files=lambda wildcards: paths_in(scored_inputs(wildcards.dataset, wildcards.protocol)),
    output:
        scores=score_file("{dataset}", "{protocol}"),
        intervals=f"{RESULTS}/tables/intervals/{{protocol}}/{{dataset}}.tsv",
    log:
        f"{RESULTS}/logs/score/{{dataset}}/{{protocol}}.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1500, 3),
        runtime=minutes(10, 0.1),
    params:
        files=lambda wildcards: scored_inputs(wildcards.dataset, wildcards.protocol),
        settings=PLAN.keys(["seed", "fair.resamples", "evaluation.random"]),
        code=code_digest("score.py"),
    script:
        "../workflow/scripts/score.py"


rule summarise:
    """All scores in one table; and significance, ranks and the paper's groups for each term."""
    input:
        scores=[score_file(*run) for run in scored()],
        terms=paths_in(term_files()),
    output:
        scores=SCORES,
        comparison=COMPARISON,
        tables=directory(TERM_TABLES),
    log:
        f"{RESULTS}/logs/summarise.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(600, 10),
        runtime=minutes(10),
    params:
        summary=summary_settings() | {"terms": term_files()},
        code=code_digest("summarise.py"),
    script:
        "../workflow/scripts/summarise.py"


rule summarise_early:
    """An early target's scores, comparison and first figure."""
    input:
        files=lambda wildcards: paths_in(early_files(wildcards)),
    output:
        **early_summary("{target}"),
    log:
        f"{RESULTS}/logs/summarise_early/{{target}}.log",
    wildcard_constraints:
        target=one_of(EARLY_TARGETS),
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(800, 10),
        runtime=minutes(10),
    params:
        files=early_files,
        summary=lambda wildcards: summary_settings(wildcards.target),
        study={
            "random": config["evaluation"]["random"],
            "simulated": config["simulate"],
        },
        code=code_digest("summarise_early.py"),
    script:
        "../workflow/scripts/summarise_early.py"
