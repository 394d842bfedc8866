"""From public data to a network of networks, scored approaches, predictions and a report."""

from snakemake.utils import min_version

min_version("9.27")


include: "rules/common.smk"
include: "rules/provenance.smk"
include: "rules/functions/dataset.smk"
include: "rules/example.smk"
include: "rules/download.smk"
include: "rules/mapping.smk"
include: "rules/networks.smk"
include: "rules/labels.smk"
include: "rules/own.smk"
include: "rules/synthetic.smk"
include: "rules/language_model.smk"
include: "rules/dataset.smk"
include: "rules/features.smk"
include: "rules/functions/evaluate.smk"
include: "rules/train.smk"
include: "rules/evaluate.smk"
include: "rules/predict.smk"
include: "rules/align.smk"
include: "rules/report.smk"
include: "rules/targets.smk"


rule all:
    """Everything that the config asks for, and the report."""
    default_target: True
    input:
        target(data_files, SCORE_FILES, PREDICTION_FILES, ALIGNMENT_FILES, REPORT, everything=True),
    localrule: True
