import json
from pathlib import Path

from nonet.io.atomic import write_text
from nonet.jobs.logs import log_to
from nonet.jobs.provenance import provenance

log_to(snakemake.log[0])
sources = {}
for path in snakemake.input.sources:
    sources |= json.loads(Path(path).read_bytes())
record = provenance(
    snakemake.params.config, sources | snakemake.params.files, snakemake.params.code
)
write_text(json.dumps(record, indent=1) + "\n", snakemake.output.provenance)
