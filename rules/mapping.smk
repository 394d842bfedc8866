"""Interactions, UniProt, papers and links -> the network, its proteins and further evidence."""

INTERACTIONS, SWITCHED_ON = config["interactions"], config["evidence"]
BIOGRID_ROWS = {
    "taxon": config["organism"]["taxon"],
    "organism": config["organism"]["name"],
    "types": INTERACTIONS["types"],
}
STRING_ROWS = subset(INTERACTIONS, "channels", "min_score")
FROM_BIOGRID = INTERACTIONS["source"] == "biogrid"
CHANNELS = [f"string_{name}" for name in dict.fromkeys(INTERACTIONS["channels"])]
EVIDENCE_SOURCES = [
    *present("publications"),
    *["domains"] * SWITCHED_ON["domains"],
    *["genetic"] * (SWITCHED_ON["genetic"] and FROM_BIOGRID),
    *CHANNELS * (SWITCHED_ON["string"] and "string" in SOURCES),
]
EVIDENCE_PARTS = [f"evidence/{source}" for source in EVIDENCE_SOURCES]
if IS_DATED:
    EVIDENCE_PARTS += ["earlier/facts", "earlier/network"] + [
        f"earlier/evidence/{source}"
        for source in ("publications", "genetic", "string_database", "string_textmining")
        if source in EVIDENCE_SOURCES
    ]
add_parts("biological", "outsiders", *EVIDENCE_PARTS)


rule map_proteins:
    """The simple network of the organism's interactions, and the UniProt entry of each node."""
    input:
        unpack(source_files(*NETWORK_SOURCES, "uniprot")),
    output:
        **ledger_files("network"),
        network=dataset_file("biological", "network"),
        nodes=dataset_file("biological", "nodes"),
        outsiders=dataset_file("biological", "outsiders"),
        listed=f"{RESULTS}/mapping/listed.parquet",
        annotation_keys=f"{RESULTS}/mapping/annotation_keys.parquet",
        references=f"{RESULTS}/mapping/references.parquet",
    log:
        f"{RESULTS}/logs/map_proteins.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(2000),
        runtime=minutes(20),
    params:
        settings={
            "reader": BIOGRID_ROWS if FROM_BIOGRID else STRING_ROWS,
            "taxon": config["organism"]["taxon"],
            "rule": config["identifiers"],
            **subset(INTERACTIONS, "source", "largest_component"),
        },
        code=code_digest("map_proteins.py"),
    script:
        "../workflow/scripts/map_proteins.py"


if EVIDENCE_PARTS:

    rule gather_evidence:
        """Papers, domains and further networks; and all that has dates, as of the earlier one."""
        input:
            unpack(source_files(*["biogrid"] * FROM_BIOGRID, *STRING_SOURCES, *PAPER_SOURCES)),
            nodes=dataset_file("biological", "nodes"),
            network=dataset_file("biological", "network"),
            references=f"{RESULTS}/mapping/references.parquet",
            cut=[f"{RESULTS}/mapping/earlier.json"] * IS_DATED,
        output:
            **{part: dataset_file("biological", part) for part in EVIDENCE_PARTS},
        log:
            f"{RESULTS}/logs/gather_evidence.log",
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(3000),
            runtime=minutes(30),
        params:
            settings=BIOGRID_ROWS | {"sources": EVIDENCE_SOURCES},
            code=code_digest("gather_evidence.py"),
        script:
            "../workflow/scripts/gather_evidence.py"
