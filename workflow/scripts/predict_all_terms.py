from nonet.dataset.dataset import Dataset
from nonet.io.tables import write_table
from nonet.jobs.logs import log_to
from nonet.prediction.folder import Model

log_to(snakemake.log[0])
output, settings = snakemake.output, snakemake.params.settings
model = Model.fit(Dataset.open(dict(snakemake.input.items()), settings), threads=snakemake.threads)
model.save(output.model)
predictions = model.predictions(snakemake.threads)
predictions.save(output.predictions)
write_table(predictions.terms, output.terms)
write_table(predictions.calibration(), output.calibration)
write_table(predictions.candidates(settings["predictions"]["candidates"]), output.candidates)
write_table(predictions.hit_rates(), output.hit_rates)
