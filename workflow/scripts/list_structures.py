import numpy as np
import pandas as pd

from nonet.dataset.parts import save_part
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.proteins.chains import Chains

log_to(snakemake.log[0])
nodes = np.concatenate([Chains.load(path).node for path in snakemake.input.atoms])
dropped = pd.concat(map(load_table, snakemake.input.dropped))
names = load_table(snakemake.input.nodes)["name"]
save_part(pd.DataFrame({"node": np.sort(nodes)}), snakemake.output.with_structure, names)
write_table(dropped.sort_values("item"), snakemake.output.dropped)
