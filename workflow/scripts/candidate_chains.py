from nonet.io.ledger import Ledger
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.proteins.candidates import candidate_chains, proteins_with_entries, resolved_entries
from nonet.providers.pdb import read_chains, read_resolutions

log_to(snakemake.log[0])
ledger = Ledger("candidates")
listed = load_table(snakemake.input.listed)
passed = resolved_entries(
    listed,
    read_resolutions(snakemake.input.pdb_resolution),
    **snakemake.params.settings,
    ledger=ledger,
)
chains = read_chains(snakemake.input.pdb_sequences, passed.index, ledger=ledger)
write_table(candidate_chains(chains, passed, ledger=ledger), snakemake.output.candidates)
searched = proteins_with_entries(load_table(snakemake.input.nodes), listed, passed.index)
write_table(searched, snakemake.output.searched)
ledger.save(snakemake.output.dropped, snakemake.output.funnel)
