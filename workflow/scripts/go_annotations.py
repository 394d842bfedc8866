from nonet.dataset.parts import save_part
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.proteins.labels import node_annotations
from nonet.providers.go import read_ontology
from nonet.providers.ledger import Ledger

log_to(snakemake.log[0])
settings, ledger = snakemake.params.settings, Ledger("annotations")
ontology = read_ontology(snakemake.input.ontology, settings["aspect"])
keys = load_table(snakemake.input.annotation_keys)
annotations, evidence = node_annotations(
    snakemake.input.annotations, keys, ontology, **settings, ledger=ledger
)
ontology.hierarchy.save(snakemake.output.hierarchy)
names = load_table(snakemake.input.nodes)["name"]
save_part(annotations, snakemake.output.annotations, names)
save_part(snakemake.params.facts, snakemake.output.facts, names)
write_table(evidence, snakemake.output.evidence)
ledger.save(snakemake.output.dropped, snakemake.output.funnel)
