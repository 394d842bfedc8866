"""The config and the sources -> provenance.json."""

from nonet.jobs.provenance import user_files

PROVENANCE = f"{RESULTS}/provenance.json"


rule record_provenance:
    """Releases, checksums, config, seed and versions."""
    input:
        sources=[f"{RESULTS}/sources.json"] if "biological" in DATASETS else [],
        files=lambda _: list(user_files(config).values()),
        # Remade when a file inside `own.structures` is edited, which does not touch the folder.
        own=[dataset_file("own", "non")] if "own" in DATASETS else [],
    output:
        provenance=PROVENANCE,
    log:
        f"{RESULTS}/logs/record_provenance.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(200),
        runtime=minutes(5),
    params:
        config=config,
        code=lambda _: library_digest(),
    script:
        "../workflow/scripts/record_provenance.py"
