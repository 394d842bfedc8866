from nonet.dataset.dataset import Dataset
from nonet.dataset.parts import save_part
from nonet.dataset.user_labels import label_parts
from nonet.evaluation.paper import paper_tasks
from nonet.evaluation.terms import Benchmark
from nonet.io.ledger import Ledger
from nonet.jobs.logs import log_to

log_to(snakemake.log[0])
files, settings, ledger = snakemake.input, snakemake.params.settings, Ledger("own_labels")
data = Dataset.open({"nodes": files.nodes})
options = snakemake.params.labels | {"hierarchy": files.hierarchy or None}
parts = label_parts(files.labels, data.names, ledger, **options)
for name, part in parts.items():
    save_part(part, snakemake.output[name], data.names)
data = Dataset({**data.parts, **parts})
benchmark = Benchmark.of(data, settings)
untested = data.hierarchy.terms[(benchmark.sizes > 0) & ~benchmark.chosen]
ledger.drop(f"fewer than {benchmark.least} labelled nodes have it, or lack it", untested)
paper_tasks(data, settings).save(snakemake.output.tasks)
ledger.save(snakemake.output.dropped)
