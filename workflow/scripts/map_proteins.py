from nonet.dataset.parts import save_part
from nonet.io.ledger import Ledger
from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.proteins.identifiers import cross_references, identify, listed_entries
from nonet.proteins.interactions import interaction_network
from nonet.providers.biogrid import read_biogrid
from nonet.providers.string_db import read_string
from nonet.providers.uniprot import read_uniprot

log_to(snakemake.log[0])
files, outputs, settings = snakemake.input, snakemake.output, snakemake.params.settings
source, ledger = settings["source"], Ledger("network")
if source == "biogrid":
    pairs = read_biogrid(files.biogrid, **settings["reader"], ledger=ledger)
else:
    pairs = read_string(files.string, files.string_proteins, **settings["reader"], ledger=ledger)
network, genes = interaction_network(
    pairs, largest_component=settings["largest_component"], ledger=ledger
)
ledger.stage = "identifiers"
uniprot = read_uniprot(files.uniprot, taxon=settings["taxon"], network=source, ledger=ledger)
known = identify(genes, uniprot, network=source, rule=settings["rule"], ledger=ledger)
network.save(outputs.network)
save_part(known.nodes, outputs.nodes, network.names)
save_part(known.outsiders, outputs.outsiders, network.names)
write_table(known.keys, outputs.annotation_keys)
write_table(listed_entries(known.entries, ledger=ledger), outputs.listed)
write_table(cross_references(genes, known.entries), outputs.references)
ledger.save(outputs.dropped, outputs.funnel)
