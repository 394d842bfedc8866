"""Functions for the rules that read providers' files."""


def present(*sources):
    return [source for source in sources if source in SOURCES]


def source_files(*sources, suffix=""):
    """Rule inputs by source, to unpack: the study's copy of a URL, or the local file."""
    copies = {s: f"{RESULTS}/sources/{s}" for s in sources if is_url(SOURCES[s])}
    files = subset(SOURCES, *sources) | {s: copy + suffix for s, copy in copies.items()}
    return tracked(**files, **{f"{s}_receipt": f"{copy}.json" for s, copy in copies.items()})


def ledger_files(stage):
    """Rule outputs: what a stage left out, and what remained."""
    return {
        "dropped": f"{RESULTS}/dropped/{stage}.tsv",
        "funnel": f"{RESULTS}/mapping/funnel/{stage}.tsv",
    }


def download_request(wildcards):
    url = SOURCES[wildcards.source]
    refresh = None if named_release(url) else config["downloads"]["refresh"]
    return {"url": url, "refresh": refresh, "organism": config["organism"]["name"]}
