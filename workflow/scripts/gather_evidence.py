import json
from pathlib import Path

from nonet.dataset.parts import save_part
from nonet.graph.non import NetworkOfNetworks
from nonet.io.tables import load_table
from nonet.jobs.logs import log_to
from nonet.proteins.evidence import Cut, evidence_parts

log_to(snakemake.log[0])
files = snakemake.input
network = NetworkOfNetworks.load(files.network)
cut = Cut(**json.loads(Path(files.cut[0]).read_bytes())) if files.cut else None
parts = evidence_parts(
    dict(files.items()),
    load_table(files.nodes),
    load_table(files.references),
    network,
    cut,
    **snakemake.params.settings,
)
for name, path in snakemake.output.items():
    save_part(parts[name], path, network.names)
