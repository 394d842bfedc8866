"""URLs and local paths -> the study's sources, and sources.json."""


include: "functions/download.smk"


import json

from nonet.providers.locations import DOWNLOADS, is_url, located, named_release, template_folder

SOURCES = located(config["sources"], config["organism"])
STRING_SOURCES = present("string", "string_proteins")
NETWORK_SOURCES = ["biogrid"] if config["interactions"]["source"] == "biogrid" else STRING_SOURCES
GAF_SOURCES = present("annotations", "earlier_annotations")
IS_DATED = "earlier_annotations" in SOURCES
PAPER_SOURCES = present("publications", *["earlier_publications"] * IS_DATED)
USES_PDB = "contact_maps" not in SOURCES
FILE_SOURCES = [
    *dict.fromkeys([*NETWORK_SOURCES, *STRING_SOURCES]),
    "uniprot",
    *["pdb_sequences", "pdb_resolution"] * USES_PDB,
    "ontology",
    *GAF_SOURCES,
    *PAPER_SOURCES,
]
TEMPLATES = subset(SOURCES, *present("structures", "obsolete_structures", "alphafold") * USES_PDB)

# These cannot change what is fetched. As parameters, they would redo a study when they change.
os.environ[DOWNLOADS] = json.dumps(subset(config["downloads"], "cache", "attempts", "connections"))


# With no code digest, so that no edit downloads anything again.
rule download:
    """The study's copy of a provider's file, which its receipt pins."""
    output:
        # A release may not be had again, so the first two outlive a failure. The third does not,
        # or the old file would pass for that of a new address.
        file=update(f"{RESULTS}/sources/{{source}}"),
        pin=update(f"{RESULTS}/sources/pinned/{{source}}.json"),
        receipt=f"{RESULTS}/sources/{{source}}.json",
    log:
        f"{RESULTS}/logs/download/{{source}}.log",
    wildcard_constraints:
        source=one_of(source for source in FILE_SOURCES if is_url(SOURCES[source])),
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(240),
    params:
        request=download_request,
    script:
        "../workflow/scripts/download.py"


rule record_sources:
    """The address, release or date, and checksum of every source."""
    input:
        unpack(source_files(*FILE_SOURCES, *present("contact_maps"), suffix=".json")),
        chosen=[f"{RESULTS}/mapping/chosen.parquet"] * USES_PDB,
    output:
        record=f"{RESULTS}/sources.json",
    log:
        f"{RESULTS}/logs/record_sources.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(500),
        runtime=minutes(10),
    params:
        settings=lambda wildcards: {
            "files": subset(SOURCES, *FILE_SOURCES),
            "templates": TEMPLATES,
            "organism": config["organism"]["name"],
        },
        code=code_digest("record_sources.py"),
    script:
        "../workflow/scripts/record_sources.py"
