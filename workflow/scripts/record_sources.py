import json

from nonet.io.atomic import write_text
from nonet.io.tables import load_table
from nonet.jobs.logs import log_to
from nonet.providers.sources import file_record, folder_record, template_record

log_to(snakemake.log[0])
files, settings = snakemake.input, snakemake.params.settings
record = {
    source: file_record(source, location, files[source], settings["organism"])
    for source, location in settings["files"].items()
}
if files.chosen:
    for origin, rows in load_table(files.chosen[0]).groupby("origin"):
        record[origin] = template_record(settings["templates"][origin], rows)
else:
    record["contact_maps"] = folder_record(files.contact_maps)
write_text(json.dumps(record, indent=2) + "\n", snakemake.output.record)
