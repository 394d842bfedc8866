"""A seed -> the simulated provider files that the example names as its sources."""

# A fixed folder: this rule can never overwrite a file that a user's config names.
SIMULATED = "results/example/simulated"

if config["simulate"]:

    rule simulate_providers:
        """Invent proteins, structures, interactions and annotations with planted functions."""
        input:
            unpack(tracked()),
        output:
            biogrid=f"{SIMULATED}/biogrid.tab3.zip",
            uniprot=f"{SIMULATED}/uniprot.tsv",
            pdb_sequences=f"{SIMULATED}/pdb_seqres.txt",
            pdb_resolution=f"{SIMULATED}/resolu.idx",
            structures=directory(f"{SIMULATED}/structures"),
            annotations=f"{SIMULATED}/annotations.gaf",
            earlier_annotations=f"{SIMULATED}/earlier_annotations.gaf",
            ontology=f"{SIMULATED}/ontology.obo",
            publications=f"{SIMULATED}/gene2pubmed",
            string=f"{SIMULATED}/protein.links.detailed.txt",
            string_proteins=f"{SIMULATED}/protein.info.txt",
        log:
            f"{RESULTS}/logs/simulate_providers.log",
        localrule: True
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(500),
            runtime=minutes(5),
        params:
            simulation=subset(config, "seed"),
            code=code_digest("simulate_providers.py"),
        script:
            "../workflow/scripts/simulate_providers.py"
