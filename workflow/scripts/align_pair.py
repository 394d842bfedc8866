from pathlib import Path

import pandas as pd

from nonet.io.atomic import write_text
from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.multilayer.api import NetworkPair
from nonet.multilayer.reading.networks import read_network
from nonet.report.aligned_pair import pair_page

log_to(snakemake.log[0])
files, settings = snakemake.input, dict(snakemake.params.pair)
reading = {key: settings.pop(key) for key in ("columns", "layout", "interlayer")}
top, min_confidence = settings.pop("top"), settings.pop("min_confidence")
source, target = (
    read_network(path, node_layers=files.node_layers or None, **reading)
    for path in (files.source, files.target)
)
prior = [path for path in (files.prior, files.second_prior) if path] or None
pair = NetworkPair(
    source, target, known=files.known or None, prior=prior, **settings, threads=snakemake.threads
)
result, output = pair.result(min_confidence), snakemake.output
write_table(pair.similarities(top), output.similarity)
write_table(result.matches, output.alignment)
write_table(pd.DataFrame([result.measures]), output.measures)
write_table(result.conserved_edges, output.conserved)
write_table(result.modules, output.modules)
names = Path(files.source).name, Path(files.target).name
write_text(pair_page(result, names, result.sentences), output.page)
