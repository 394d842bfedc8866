from nonet.dataset.parts import save_part
from nonet.graph.non import NetworkOfNetworks
from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.own.labels import read_labels

log_to(snakemake.log[0])
names = NetworkOfNetworks.load(snakemake.input.network).names
labels = read_labels(snakemake.input.labels, names, **snakemake.params.labels)
labels.tasks.save(snakemake.output.tasks)
labels.hierarchy.save(snakemake.output.hierarchy)
save_part(labels.annotations, snakemake.output.annotations, names)
save_part({"name": "own", "exclusive": labels.tasks.exclusive}, snakemake.output.facts, names)
write_table(labels.dropped, snakemake.output.dropped)
