from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.multilayer.api import NetworkPair
from nonet.multilayer.reading.networks import read_network

log_to(snakemake.log[0])
files, settings = snakemake.input, dict(snakemake.params.pair)
reading = {key: settings.pop(key) for key in ("columns", "layout", "interlayer")}
top, min_confidence = settings.pop("top"), settings.pop("min_confidence")
source, target = (
    read_network(path, node_layers=files.node_layers or None, **reading)
    for path in (files.source, files.target)
)
evidence = {key: files[key] or None for key in ("known", "prior")}
pair = NetworkPair(source, target, **evidence, **settings, threads=snakemake.threads)
write_table(pair.similarities(top), snakemake.output.similarity)
write_table(pair.alignment(min_confidence), snakemake.output.alignment)
