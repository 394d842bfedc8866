from nonet.dataset.building import network_parts
from nonet.dataset.parts import save_part
from nonet.io.ledger import Ledger
from nonet.jobs.logs import log_to

log_to(snakemake.log[0])
files, ledger = snakemake.input, Ledger("own_sequences")
columns = snakemake.params.columns
parts = network_parts(files.edges, files.sequences or None, ledger, columns=columns)
for name, part in parts.items():
    save_part(part, snakemake.output[name], parts["network"].names)
ledger.save(snakemake.output.dropped)
