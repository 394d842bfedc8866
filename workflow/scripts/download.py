from nonet.jobs.logs import log_to
from nonet.providers.downloader import downloader
from nonet.providers.sources import obtain

log_to(snakemake.log[0])
cache, client = downloader()
receipt = obtain(
    snakemake.wildcards.source,
    copy=snakemake.output.file,
    receipt_path=snakemake.output.pin,
    **snakemake.params.request,
    cache=cache,
    client=client,
)
receipt.save(snakemake.output.receipt)
