"""What a run remembers of earlier ones, and provenance.json."""

from snakemake.logging import logger

from nonet.config.study import user_files
from nonet.jobs.history import History
from nonet.jobs.kernels import drop_stale_kernels
from nonet.jobs.launcher import start_launcher
from nonet.jobs.provenance import package_versions
from nonet.jobs.requirements import check_requirements


include: "functions/provenance.smk"


logger.info(f"Results: {RESULTS}/", extra={"results": RESULTS})
HISTORY = History(RESULTS, settings_digest)
HISTORY.expose_gaps()
# It becomes results/<name>/provenance.json when the run has succeeded.
PROVENANCE = str(HISTORY.next_provenance)


onstart:
    with one_message():
        check_requirements(config)
    drop_stale_kernels()
    HISTORY.start()
    shell.prefix(start_launcher())


onsuccess:
    if folder := HISTORY.succeed(data_files(None)):
        logger.warning(f"nonet: Results of earlier settings or inputs were moved to {folder}/.")


onerror:
    HISTORY.fail()


rule record_provenance:
    """Releases, checksums, config, seed and versions."""
    input:
        unpack(tracked(**user_files(config))),
        sources=[f"{RESULTS}/sources.json"] if "biological" in DATASETS else [],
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
        files=lambda _: {
            key: {"path": path, "sha256": HISTORY.checksums.of(path)}
            for key, path in user_files(config).items()
            if Path(path).exists()
        },
        code=lambda _: library_digest(),
        # Only so that an upgrade is noticed: the job reads the versions of its own environment.
        versions=lambda _: package_versions(),
    script:
        "../workflow/scripts/record_provenance.py"
