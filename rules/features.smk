"""A dataset's parts -> its label-free features, each made once for all approaches and splits."""


rule compute_feature:
    """One feature of the catalog, for one dataset as it stands or as it stood earlier."""
    input:
        unpack(
            lambda wildcards: needed_files(
                wildcards.dataset, FEATURES[wildcards.feature].needs, bool(wildcards.date)
            )
        ),
    output:
        feature=f"{RESULTS}/datasets/{{dataset}}/{{date}}features/{{feature}}.npz",
        usage=f"{RESULTS}/benchmarks/features/{{dataset}}/{{date}}{{feature}}.tsv",
    log:
        f"{RESULTS}/logs/features/{{dataset}}/{{date}}{{feature}}.log",
    wildcard_constraints:
        date="(earlier/)?",
        feature=one_of(FEATURES),
    conda:
        "../envs/nonet.yaml"
    # Synthetic datasets are many, so their jobs fill the cores side by side.
    threads:
        lambda wildcards: (
            1
            if wildcards.dataset in SYNTHETIC_AMOUNTS
            else shared_threads(FEATURES[wildcards.feature].threads)
        )
    resources:
        mem_mb=memory(3000, 20),
        runtime=minutes(30, 2),
    params:
        call=lambda wildcards: call_of(
            FEATURES[wildcards.feature],
            PLAN.keys(FEATURES[wildcards.feature].settings),
            "compute_feature.py",
        ),
    script:
        "../workflow/scripts/compute_feature.py"
