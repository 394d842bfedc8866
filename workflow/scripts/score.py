from nonet.evaluation.intervals import interval_table
from nonet.evaluation.scores import score_table
from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.jobs.training import read_trained
from nonet.seeds import generator

log_to(snakemake.log[0])
run, settings = dict(snakemake.wildcards.items()), snakemake.params.settings
answers, scores = read_trained(**snakemake.params.files)
table = score_table(answers, scores, **run, random=settings["evaluation"]["random"])
write_table(table, snakemake.output.scores)
rng = generator(settings["seed"], "bootstrap", run["dataset"], run["protocol"])
intervals = interval_table(answers, scores, rng, settings["fair"]["resamples"])
write_table(intervals, snakemake.output.intervals)
