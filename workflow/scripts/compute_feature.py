from pkgutil import resolve_name

from nonet.dataset.parts import Parts, save_part
from nonet.features.arguments import arguments
from nonet.jobs.logs import log_to

log_to(snakemake.log[0])
call, parts = snakemake.params.call, Parts(dict(snakemake.input.items()))
inputs = arguments(call["needs"], parts)
feature = resolve_name(call["function"])(**inputs, **call["settings"], threads=snakemake.threads)
save_part(feature, snakemake.output.feature, parts.digest)
