from nonet.dataset.parts import save_part
from nonet.io.tables import load_table
from nonet.jobs.logs import log_to
from nonet.proteins.labels import check_precedes, node_annotations
from nonet.providers.go import read_ontology
from nonet.providers.ledger import Ledger

log_to(snakemake.log[0])
settings, ledger = snakemake.params.settings, Ledger("earlier_annotations")
ontology = read_ontology(snakemake.input.ontology, settings["aspect"])
path, keys = snakemake.input.earlier_annotations, load_table(snakemake.input.annotation_keys)
annotations, evidence = node_annotations(path, keys, ontology, **settings, ledger=ledger)
check_precedes(evidence, load_table(snakemake.input.evidence), path)
names = load_table(snakemake.input.nodes)["name"]
save_part(annotations, snakemake.output.annotations, names)
ledger.save(snakemake.output.dropped)
