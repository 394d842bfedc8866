from nonet.dataset.parts import save_part
from nonet.io.ledger import Ledger
from nonet.io.tables import load_table
from nonet.jobs.logs import log_to
from nonet.proteins.labels import earlier_table, node_annotations
from nonet.providers.go import read_ontology

log_to(snakemake.log[0])
files, outputs, settings = snakemake.input, snakemake.output, snakemake.params.settings
ontology, keys = read_ontology(files.ontology), load_table(files.annotation_keys)
ledger = Ledger("annotations")
today = node_annotations(files.annotations, keys, ontology, **settings, ledger=ledger)
ledger.remain("GO annotations of the network's proteins", "rows", len(today.table))
parts = {"facts": snakemake.params.facts | {"date": today.date}, "hierarchy": ontology.hierarchy}
parts["annotations"] = today.table
if gaf := files.get("earlier_annotations"):
    ledger.stage = "earlier_annotations"
    then = node_annotations(gaf, keys, ontology, **settings, ledger=ledger)
    parts["earlier"] = earlier_table(then, today, ontology, gaf)
    parts["cut"] = {"date": then.date, "last_paper": then.last_paper}
names = load_table(files.nodes)["name"]
for part, value in parts.items():
    save_part(value, outputs[part], names)
ledger.save(outputs.dropped, outputs.funnel)
