import numpy as np

from nonet.dataset.parts import save_part
from nonet.dataset.user_structures import with_structures
from nonet.graph.non import NetworkOfNetworks
from nonet.io.ledger import Ledger
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.proteins.summary import chain_table

log_to(snakemake.log[0])
files, outputs, ledger = snakemake.input, snakemake.output, Ledger("structures")
network, nodes = NetworkOfNetworks.load(files.network), load_table(files.nodes)
non = with_structures(network, nodes, files.contact_maps, ledger, **snakemake.params.settings)
non.save(outputs.non)
chosen = nodes.assign(node=nodes.index, origin="contact_maps")[np.diff(non.inner_offsets) > 0]
save_part(chosen[["node"]], outputs.with_inner, network.names)
write_table(chain_table(chosen, non), outputs.chains)
ledger.remain("A structure network", "proteins", len(chosen))
ledger.save(outputs.dropped, outputs.funnel)
