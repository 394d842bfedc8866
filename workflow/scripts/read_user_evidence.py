from nonet.dataset.dataset import Dataset
from nonet.dataset.parts import save_part
from nonet.dataset.user_evidence import read_evidence
from nonet.io.ledger import Ledger
from nonet.jobs.logs import log_to

log_to(snakemake.log[0])
files, ledger = snakemake.input, Ledger(snakemake.wildcards.source)
data = Dataset.open({name: files[name] for name in ("nodes", "outsiders") if files.get(name)})
evidence = read_evidence(snakemake.params.key, files.file, data.nodes, data.outsiders, ledger)
save_part(evidence, snakemake.output.evidence, data.names)
ledger.save(snakemake.output.dropped)
