import pandas as pd

from nonet.dataset.parts import save_part
from nonet.io.ledger import Ledger
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.proteins.best_hits import listed_best_hits, reciprocal_best_hits
from nonet.proteins.structure_choice import choose_structures
from nonet.providers.downloader import downloader
from nonet.providers.structures import StructureStore

log_to(snakemake.log[0])
files, settings, ledger = snakemake.input, snakemake.params.settings, Ledger("best_hits")
hits = [load_table(files.proteins), load_table(files.candidates)]
hits.append(pd.concat(map(load_table, files.from_chains)))
if files.from_proteins:
    forward = pd.concat(map(load_table, files.from_proteins))
    choices = reciprocal_best_hits(*hits, forward, ledger=ledger)
else:
    listed = load_table(files.listed)
    choices = listed_best_hits(*hits, listed, e_value=settings["e_value"], ledger=ledger)

ledger.stage = "structures"
nodes = load_table(files.nodes)
store = StructureStore(*downloader(), settings["max_missing"], **settings["templates"])
chosen, atoms = choose_structures(choices, nodes, store, **settings["choice"], ledger=ledger)
write_table(chosen, snakemake.output.chosen)
atoms.save(snakemake.output.atoms)
save_part(chosen[["node"]], snakemake.output.with_inner, nodes["name"])
ledger.save(snakemake.output.dropped, snakemake.output.funnel)
