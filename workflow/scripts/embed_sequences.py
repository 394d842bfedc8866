import json
from pathlib import Path

from nonet.io.arrays import save_arrays
from nonet.io.tables import load_table
from nonet.jobs.logs import log_to
from nonet.proteins.language_model import LanguageModel

log_to(snakemake.log[0])
settings = snakemake.params.settings
model = LanguageModel(
    **json.loads(Path(snakemake.input.model).read_bytes()), threads=snakemake.threads
)
sequences = load_table(snakemake.input.nodes)["sequence"]
# Copies of a sequence share a shard.
shard = sequences.factorize(sort=True)[0] % settings["shards"] == int(snakemake.wildcards.chunk)
own = sequences[shard & (sequences != "")]
vectors = model.embed(own, settings["cache"])
save_arrays({"nodes": own.index.to_numpy(), "vectors": vectors}, snakemake.output.vectors)
