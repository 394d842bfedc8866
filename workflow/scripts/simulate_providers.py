from nonet.example.provider_files import write_provider_files
from nonet.jobs.logs import log_to

log_to(snakemake.log[0])
write_provider_files(dict(snakemake.output.items()), **snakemake.params.simulation)
