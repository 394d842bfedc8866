from pkgutil import resolve_name

from nonet.dataset.parts import Parts, save_part
from nonet.features.arguments import arguments
from nonet.jobs.logs import log_to
from nonet.jobs.usage import Usage

log_to(snakemake.log[0])
usage = Usage()
call, parts = snakemake.params.call, Parts(dict(snakemake.input.items()))
inputs = arguments(call["needs"], parts)
feature = resolve_name(call["function"])(**inputs, **call["settings"], threads=snakemake.threads)
save_part(feature, snakemake.output.feature, parts.digest)
usage.save(snakemake.output.usage)
