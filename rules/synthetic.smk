"""The `synthetic` config -> one dataset for each pair of across-edge and rewire-noise amounts."""

from nonet.config.synthetic import dataset_names

SYNTHETIC_AMOUNTS = dataset_names(config["synthetic"])


include: "functions/synthetic.smk"


rule generate_synthetic:
    """One synthetic network of networks, with its classes."""
    input:
        unpack(tracked()),
    output:
        **{
            name: dataset_file("{dataset}", name)
            for name in ("facts", "network", "non", "nodes", "annotations", "tasks", "hierarchy")
        },
    log:
        f"{RESULTS}/logs/generate_synthetic/{{dataset}}.log",
    wildcard_constraints:
        dataset=one_of(SYNTHETIC_AMOUNTS),
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(600 + 3 * synthetic_megabytes()),
        runtime=minutes(10 + synthetic_megabytes() // 200),
    params:
        recipe=synthetic_recipe,
        seed=config["seed"],
        code=code_digest("generate_synthetic.py"),
    script:
        "../workflow/scripts/generate_synthetic.py"
