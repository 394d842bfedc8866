from nonet.graph.non import NetworkOfNetworks
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.proteins.chains import Chains
from nonet.proteins.contacts import structure_networks
from nonet.proteins.summary import chain_table

log_to(snakemake.log[0])
network = NetworkOfNetworks.load(snakemake.input.network)
level = structure_networks(Chains.load(snakemake.input.atoms), **snakemake.params.contacts)
non = NetworkOfNetworks((level, network.top), network.names)
non.save(snakemake.output.non)
write_table(chain_table(load_table(snakemake.input.chosen), non), snakemake.output.chains)
