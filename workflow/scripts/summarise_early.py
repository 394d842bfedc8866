import pandas as pd

from nonet.evaluation.scores import score_table
from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.jobs.summary import summarise
from nonet.jobs.training import read_trained
from nonet.report.score_figures import aupr_figure
from nonet.report.style import save_figure

log_to(snakemake.log[0])
files, study = snakemake.params.files, snakemake.params.study
tables = [
    score_table(*read_trained(**paths), dataset=dataset, protocol="paper", random=study["random"])
    for dataset, paths in files["scored"].items()
]
scores, comparison = summarise(pd.concat(tables), terms=files["terms"], **snakemake.params.summary)
write_table(scores, snakemake.output.scores)
write_table(comparison, snakemake.output.comparison)
if files["terms"]:
    save_figure(aupr_figure(comparison), snakemake.output.png, simulated=study["simulated"])
