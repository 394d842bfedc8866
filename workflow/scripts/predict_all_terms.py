from nonet.dataset.parts import Parts
from nonet.graph.hierarchy import Hierarchy
from nonet.io.tables import load_table, write_table
from nonet.jobs.logs import log_to
from nonet.prediction.all_terms import fit, probabilities
from nonet.prediction.folder import Dataset
from nonet.prediction.tables import Predictions

log_to(snakemake.log[0])
files, output, settings = snakemake.input, snakemake.output, snakemake.params.predictions
data = Dataset(
    load_table(files.nodes),
    load_table(files.annotations),
    Hierarchy.load(files.hierarchy),
    Parts({"views": files.fusion_views})["views"],
    Parts({"facts": files.facts})["facts"].get("exclusive", False),
)
model = fit(
    data, min_positives=settings["min_positives"], seed=settings["seed"], threads=snakemake.threads
)
model.save(output.model)
predictions = Predictions.of(model, probabilities(model, snakemake.threads))
predictions.save(output.predictions)
write_table(predictions.terms, output.terms)
write_table(predictions.calibration(), output.calibration)
write_table(predictions.candidates(settings["candidates"]), output.candidates)
