"""Annotations and fusion's views -> probabilities for all pairs, and the portable model."""


include: "functions/predict.smk"


# With both a biological and an own study, the second one's predictions go into results/<name>/own.
PREDICTED = dict(
    zip((RESULTS, f"{RESULTS}/own"), (name for name in ("biological", "own") if name in DATASETS))
)
PREDICTION_OUTPUTS = {
    "predictions": "predictions.parquet",
    "candidates": "candidates.tsv",
    "terms": "tables/predicted_terms.tsv",
    "calibration": "tables/calibration.tsv",
    "hit_rates": "tables/hit_rates.tsv",
}
PREDICTION_FILES = [
    f"{folder}/{name}" for folder in PREDICTED for name in (*PREDICTION_OUTPUTS.values(), "model")
]
# `Model` imports these by name.
PREDICTION_CODE = [f"nonet.prediction.{name}" for name in ("all_terms", "tables", "explanation")]


rule predict_all_terms:
    """Train fusion on all annotations, and score every protein for every common term."""
    input:
        unpack(prediction_inputs),
    output:
        **{name: f"{{folder}}/{path}" for name, path in PREDICTION_OUTPUTS.items()},
        model=directory("{folder}/model"),
    log:
        "{folder}/logs/predict_all_terms.log",
    wildcard_constraints:
        folder=one_of(PREDICTED),
    conda:
        "../envs/nonet.yaml"
    threads: lambda _: shared_threads(4)
    resources:
        mem_mb=memory(2000, 20),
        runtime=minutes(20, 0.2),
    params:
        settings=prediction_settings,
        code=code_digest("predict_all_terms.py", *PREDICTION_CODE),
    script:
        "../workflow/scripts/predict_all_terms.py"


rule predictions:
    """Fusion's predictions, without any benchmarking."""
    input:
        target(prediction_targets),
    localrule: True
