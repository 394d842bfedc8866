import json

import pandas as pd

from nonet.graph.non import NetworkOfNetworks
from nonet.graph.tasks import Tasks
from nonet.io.atomic import write_text
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.proteins.summary import summary

log_to(snakemake.log[0])
files = snakemake.input
counts = summary(
    NetworkOfNetworks.load(files.network),
    load_table(files.nodes),
    load_table(files.chains, numbers=("residues", "contacts")),
    Tasks.load(files.tasks),
)
write_text(
    json.dumps(counts | snakemake.params.settings, indent=2) + "\n", snakemake.output.summary
)
write_table(pd.concat(map(load_table, files.dropped)), snakemake.output.dropped)
write_table(pd.concat(map(load_table, files.funnels)), snakemake.output.funnel)
