from pkgutil import resolve_name

from nonet.dataset.dataset import Dataset
from nonet.dataset.parts import save_part
from nonet.evaluation.problem import problems_to_arrays
from nonet.jobs.logs import log_to

log_to(snakemake.log[0])
call, data = snakemake.params.call, Dataset.open(dict(snakemake.input.items()))
features = {name: data.parts[name] for name in call["features"]}
problems, answers = resolve_name(call["function"])(data, call["settings"], **features)
save_part(problems_to_arrays(problems), snakemake.output.problems, data.names)
save_part(answers.to_arrays(), snakemake.output.answers, data.names)
