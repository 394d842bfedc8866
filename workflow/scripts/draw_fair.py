from nonet.jobs.logs import log_to
from nonet.report.fair import interval_figure, load_intervals
from nonet.report.style import save_figure

log_to(snakemake.log[0])
intervals = {protocol: load_intervals(path) for protocol, path in snakemake.input.items()}
save_figure(interval_figure(intervals), snakemake.output.png, simulated=snakemake.params.simulated)
