import json
from pathlib import Path

from nonet.io.atomic import write_text
from nonet.jobs.logs import log_to
from nonet.report.page import report_page
from nonet.report.study import Study

log_to(snakemake.log[0])
page = Path(snakemake.output.page)
provenance = json.loads(Path(snakemake.input.provenance).read_bytes())
write_text(report_page(Study(page.parent, snakemake.input.results, provenance)), page)
