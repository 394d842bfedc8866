from pathlib import Path

import pandas as pd

from nonet.evaluation.term_tables import term_tables
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.jobs.summary import summarise

log_to(snakemake.log[0])
tables = [load_table(path, numbers=["value"]) for path in snakemake.input.scores]
scores, comparison = summarise(pd.concat(tables), **snakemake.params.summary)
write_table(scores, snakemake.output.scores)
write_table(comparison, snakemake.output.comparison)
folder, rules = Path(snakemake.output.tables), snakemake.params.summary["rules"]
folder.mkdir(exist_ok=True)
for dataset, rows in comparison.groupby("dataset"):
    for name, table in term_tables(rows, rules["single"], rules["combined"]).items():
        write_table(table, folder / dataset / f"{name}.tsv")
