import json
from pathlib import Path

import numpy as np

from nonet.dataset.parts import save_part
from nonet.io.arrays import load_arrays
from nonet.io.tables import load_table
from nonet.jobs.logs import log_to
from nonet.proteins.language_model import LanguageModel

log_to(snakemake.log[0])
model = LanguageModel(**json.loads(Path(snakemake.input.model).read_bytes()))
names = load_table(snakemake.input.nodes)["name"]
shards = [load_arrays(file) for file in snakemake.input.shards]
vectors = np.zeros((len(names), max(shard["vectors"].shape[1] for shard in shards)), np.float16)
for shard in shards:
    if len(shard["nodes"]):
        vectors[shard["nodes"]] = shard["vectors"]
save_part(model.evidence(vectors), snakemake.output.evidence, names)
