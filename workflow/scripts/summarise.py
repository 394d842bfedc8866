import pandas as pd

from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.jobs.summary import summarise

log_to(snakemake.log[0])
tables = [load_table(path, numbers=["value"]) for path in snakemake.input.scores]
scores, comparison = summarise(pd.concat(tables), **snakemake.params.summary)
write_table(scores, snakemake.output.scores)
write_table(scores[scores["protocol"] == "paper"], snakemake.output.paper)
write_table(comparison, snakemake.output.comparison)
