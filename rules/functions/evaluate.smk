"""The files of splits, of training and of scores."""

from nonet.approaches.catalog import APPROACHES, COMBINED_LEVEL, SINGLE_LEVEL
from nonet.evaluation.protocols import PROTOCOLS


def split_file(dataset, protocol, name):
    return f"{RESULTS}/splits/{dataset}/{protocol}/{name}.npz"


def trained_files(dataset, protocol, approach):
    folder = f"{RESULTS}/trained/{dataset}/{protocol}/{approach}"
    return [f"{folder}/{chunk}.parquet" for chunk in range(PLAN.chunks(dataset, approach))]


def trained_for(dataset, protocol, target="all"):
    """The approaches that have jobs, which `random` has not."""
    names = (
        PLAN.approaches(dataset, protocol, target) if protocol in PLAN.protocols(dataset) else ()
    )
    return [name for name in names if PLAN.chunks(dataset, name)]


def scored_inputs(dataset, protocol, target="all"):
    """The answers, and each approach's test scores."""
    approaches = trained_for(dataset, protocol, target)
    trained = {name: trained_files(dataset, protocol, name) for name in approaches}
    return {"answers": split_file(dataset, protocol, "answers"), "trained": trained}


def paths_in(nested):
    """Flatten dicts and lists of paths, which a rule passes whole as a parameter, to its input."""
    if isinstance(nested, str):
        return [nested]
    values = nested.values() if isinstance(nested, dict) else nested
    return [path for value in values for path in paths_in(value)]


def scored(target="all"):
    """Each (dataset, protocol) that a target scores."""
    return list(dict.fromkeys(run[:2] for run in PLAN.runs(target)))


def score_file(dataset, protocol):
    return f"{RESULTS}/scores/{protocol}/{dataset}.tsv"


def term_files(target="all"):
    """For each real dataset under `paper`, what its comparison says of the terms."""
    return {
        dataset: {name: dataset_file(dataset, name) for name in ("tasks", "hierarchy")}
        for dataset, protocol in scored(target)
        if protocol == "paper" and dataset not in SYNTHETIC_AMOUNTS
    }


def summary_settings(target="all"):
    return {
        "runs": [list(run) for run in PLAN.runs(target)],
        "rules": {
            **subset(config["evaluation"], "alpha", "tie"),
            "single": SINGLE_LEVEL,
            "combined": COMBINED_LEVEL,
        },
    }


def early_files(wildcards):
    if not (runs := scored(wildcards.target)):
        refuse(
            f"`{wildcards.target}` has nothing to score: it needs `paper` among the config's "
            "`protocols`, and `degree` or one of the paper's approaches among its `approaches`."
        )
    return {
        "scored": {
            dataset: scored_inputs(dataset, "paper", wildcards.target) for dataset, _ in runs
        },
        "terms": term_files(wildcards.target),
    }


def early_summary(target):
    """An early target's tables and figure. A run copies them up to results/<name>/."""
    names = {"scores": "scores.tsv", "comparison": "tables/comparison.tsv"}
    names |= {"png": "figures/aupr.png", "pdf": "figures/aupr.pdf"} if term_files() else {}
    return {key: f"{RESULTS}/early/{target}/{name}" for key, name in names.items()}
