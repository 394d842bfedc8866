from nonet.dataset.dataset import Dataset
from nonet.dataset.user_structures import with_structures
from nonet.io.ledger import Ledger
from nonet.jobs.logs import log_to

log_to(snakemake.log[0])
files, ledger = snakemake.input, Ledger("own_structures")
data = Dataset.open({"network": files.network, "nodes": files.nodes})
options = snakemake.params.structures
non = with_structures(data.network, data.nodes, files.structures or None, ledger, **options)
non.save(snakemake.output.non)
ledger.save(snakemake.output.dropped)
