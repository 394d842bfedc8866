import pandas as pd

from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.multilayer.experiment.measures import summarise

log_to(snakemake.log[0])
tables = {name: pd.concat(map(load_table, paths)) for name, paths in snakemake.input.items()}
tables["summary"] = summarise(tables["correctness"])
for name, table in tables.items():
    write_table(table, snakemake.output[name])
