"""Input functions of predict.smk."""

from nonet.features.catalog import FUSION_NEEDS


def prediction_inputs(wildcards):
    dataset = PREDICTED[wildcards.folder]
    files = part_files(dataset) | needed_files(dataset, FUSION_NEEDS)
    if "earlier/annotations" in files:
        earlier = stored_as(FUSION_NEEDS, PARTS[dataset], earlier=True).values()
        files |= {name: dataset_file(dataset, name) for name in earlier}
    return files


def prediction_settings(wildcards):
    own = {"min_label_size": config["own"]["min_label_size"]}
    return subset(config, "seed", "fusion", "predictions") | {"own": own}


def prediction_targets(wildcards):
    if not PREDICTED:
        raise InputError("`predictions` needs `biological` or `own` among the config's `studies`.")
    return PREDICTION_FILES
