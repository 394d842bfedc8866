from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.multilayer.experiment.trials import run_experiment

log_to(snakemake.log[0])
tables = run_experiment(
    snakemake.wildcards.method, mnhd=snakemake.input.mnhd or None, **snakemake.params.experiment
)
for name, table in tables.items():
    write_table(table, snakemake.output[name])
