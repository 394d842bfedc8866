from nonet.dataset.dataset import Dataset
from nonet.evaluation.account import account_for
from nonet.evaluation.paper import paper_tasks
from nonet.io.ledger import Ledger
from nonet.jobs.logs import log_to

log_to(snakemake.log[0])
data, ledger = Dataset.open(dict(snakemake.input.items())), Ledger("labels")
tasks = paper_tasks(data, snakemake.params.settings)
tasks.save(snakemake.output.tasks)
account_for(tasks, data, snakemake.params.settings, ledger)
ledger.save(snakemake.output.dropped, snakemake.output.funnel)
