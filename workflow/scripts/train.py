from pkgutil import resolve_name

from nonet.dataset.parts import Parts
from nonet.evaluation.problem import problems_from_arrays
from nonet.features.arguments import arguments
from nonet.jobs.logs import log_to
from nonet.jobs.training import chunk_of, record
from nonet.jobs.usage import Usage

log_to(snakemake.log[0])
usage = Usage()
call, parts = snakemake.params.call, Parts(dict(snakemake.input.items()))
problems = chunk_of(problems_from_arrays(parts["problems"]), **snakemake.params.chunk)
inputs = arguments(call["needs"], parts)
outcomes = resolve_name(call["function"])(inputs, problems, **call["settings"]) if problems else ()
record(problems, outcomes, snakemake.output.scores, snakemake.output.details)
usage.save(snakemake.output.usage)
