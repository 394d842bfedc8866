"""Input functions of predict.smk."""


def prediction_inputs(wildcards):
    names = ("nodes", "annotations", "hierarchy", "facts", "fusion_views")
    return {name: dataset_file(PREDICTED[wildcards.folder], name) for name in names}


def prediction_settings(wildcards):
    settings = {"seed": config["seed"], **config["predictions"]}
    if PREDICTED[wildcards.folder] == "own":
        # A label that is large enough to be tested is predicted too.
        settings["min_positives"] = min(settings["min_positives"], config["own"]["min_label_size"])
    return settings


def prediction_targets(wildcards):
    if not PREDICTED:
        raise InputError("`predictions` needs `biological` or `own` among the config's `studies`.")
    return PREDICTION_FILES
