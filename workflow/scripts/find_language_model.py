import json

from nonet.io.atomic import write_text
from nonet.jobs.logs import log_to
from nonet.proteins.language_model import LanguageModel

log_to(snakemake.log[0])
model = LanguageModel.find(**snakemake.params.settings)
write_text(json.dumps({"name": model.name, "version": model.version}), snakemake.output.model)
