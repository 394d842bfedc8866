"""From public data to a network of networks, scored approaches, predictions and a report."""

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/functions/dataset.smk"
include: "rules/example.smk"
include: "rules/download.smk"
include: "rules/mapping.smk"
include: "rules/networks.smk"
include: "rules/labels.smk"
include: "rules/own.smk"
include: "rules/synthetic.smk"
include: "rules/dataset.smk"
include: "rules/features.smk"
include: "rules/functions/evaluate.smk"
include: "rules/train.smk"
include: "rules/provenance.smk"
include: "rules/evaluate.smk"
include: "rules/predict.smk"
include: "rules/align.smk"
include: "rules/report.smk"
include: "rules/targets.smk"


onstart:
    # A failed or interrupted job leaves no output, and Snakemake would then trust the old files
    # downstream of it. So all that this run is to remake counts as incomplete until it is remade.
    for job in workflow.dag.needrun_jobs():
        if any(map(os.path.exists, job.output)):
            workflow.persistence.started(job)


rule all:
    default_target: True
    """Everything that the config asks for, and the report."""
    input:
        data=data_files,
        scores=SCORE_FILES,
        predictions=PREDICTION_FILES,
        alignments=ALIGNMENT_FILES,
        report=REPORT,
    localrule: True
