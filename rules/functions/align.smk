"""Input functions of align.smk."""


def pair_files(job):
    files = subset(PAIRS[job.pair], *PAIR_FILES)
    prior, second = files["prior"] if isinstance(files["prior"], list) else (files["prior"], None)
    return tracked(**files | {"prior": prior, "second_prior": second})(job)
