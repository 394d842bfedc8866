from functools import partial

from nonet.dataset.dataset import Dataset
from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.parallel import side_by_side
from nonet.prediction.folder import Model

log_to(snakemake.log[0])
output, settings = snakemake.output, snakemake.params.settings
model = Model.fit(Dataset.open(dict(snakemake.input.items()), settings), threads=snakemake.threads)
model.save(output.model)
predictions = model.predictions(snakemake.threads)
_, candidates = side_by_side(
    partial(predictions.save, output.predictions),
    partial(predictions.candidates, settings["predictions"]["candidates"]),
    threads=snakemake.threads,
)
write_table(candidates, output.candidates)
write_table(predictions.terms, output.terms)
write_table(predictions.calibration(), output.calibration)
write_table(predictions.hit_rates(), output.hit_rates)
