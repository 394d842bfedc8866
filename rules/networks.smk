"""Proteins and the PDB, or a folder of contact maps -> the biological network of networks."""

SHARDS = range(config["structure_jobs"])
LISTED_ONLY = config["best_hits"]["listed_only"]
SEARCH = {
    "aligner": config["aligner"],
    "e_value": config["best_hits"]["e_value"],
    "shards": config["structure_jobs"],
}
LOCAL_FOLDERS = {
    key: template_folder(value) for key, value in TEMPLATES.items() if not is_url(value)
}


if USES_PDB:

    rule candidate_chains:
        """The chains of the listed PDB entries of good resolution, and the proteins that have one."""
        input:
            unpack(source_files("pdb_sequences", "pdb_resolution")),
            nodes=dataset_file("biological", "nodes"),
            listed=rules.map_proteins.output.listed,
        output:
            **ledger_files("candidates"),
            candidates=f"{RESULTS}/mapping/candidates.parquet",
            searched=f"{RESULTS}/mapping/searched.parquet",
        log:
            f"{RESULTS}/logs/candidate_chains.log",
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(1500),
            runtime=minutes(15),
        params:
            settings=config["resolution"],
            code=code_digest("candidate_chains.py"),
        script:
            "../workflow/scripts/candidate_chains.py"

    rule search_from_chains:
        """The proteins that one shard of the PDB chains hits best."""
        input:
            proteins=rules.candidate_chains.output.searched,
            candidates=rules.candidate_chains.output.candidates,
        output:
            hits=f"{RESULTS}/mapping/from_chains/{{chunk}}.parquet",
        log:
            f"{RESULTS}/logs/search_from_chains/{{chunk}}.log",
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(2000, 10),
            runtime=minutes(60, 10),
        params:
            search=SEARCH | {"listed_only": LISTED_ONLY},
            code=code_digest("search_from_chains.py"),
        script:
            "../workflow/scripts/search_from_chains.py"

    rule search_from_proteins:
        """The paper's second search: the chains that one shard of those proteins hits best."""
        input:
            proteins=rules.candidate_chains.output.searched,
            candidates=rules.candidate_chains.output.candidates,
            from_chains=expand(rules.search_from_chains.output.hits, chunk=SHARDS),
        output:
            hits=f"{RESULTS}/mapping/from_proteins/{{chunk}}.parquet",
        log:
            f"{RESULTS}/logs/search_from_proteins/{{chunk}}.log",
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(2000, 10),
            runtime=minutes(60, 10),
        params:
            search=SEARCH,
            code=code_digest("search_from_proteins.py"),
        script:
            "../workflow/scripts/search_from_proteins.py"

    rule structure_files:
        """Each protein's chain or predicted model, fetched and read down to its heavy atoms."""
        input:
            unpack(tracked(**LOCAL_FOLDERS)),
            proteins=rules.candidate_chains.output.searched,
            candidates=rules.candidate_chains.output.candidates,
            nodes=dataset_file("biological", "nodes"),
            listed=rules.map_proteins.output.listed,
            from_chains=expand(rules.search_from_chains.output.hits, chunk=SHARDS),
            from_proteins=expand(
                rules.search_from_proteins.output.hits, chunk=[] if LISTED_ONLY else SHARDS
            ),
        output:
            **ledger_files("structures"),
            chosen=f"{RESULTS}/mapping/chosen.parquet",
            atoms=f"{RESULTS}/atoms/chains.npz",
            with_inner=dataset_file("biological", "with_inner"),
        log:
            f"{RESULTS}/logs/structure_files.log",
        localrule: len(LOCAL_FOLDERS) < len(TEMPLATES)
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(6000 if config["alphafold"] else 4000),
            runtime=minutes(720),
        params:
            settings=lambda wildcards: {
                "templates": TEMPLATES,
                "e_value": SEARCH["e_value"],
                "max_missing": config["downloads"]["max_missing"],
                "choice": subset(config, "min_modelled", "min_plddt")
                | {"models_for_all": config["alphafold"]},
            },
            code=code_digest("structure_files.py"),
        script:
            "../workflow/scripts/structure_files.py"

    rule build_structure_networks:
        """Each chain's residue contacts, as level 1 under the protein network."""
        input:
            network=dataset_file("biological", "network"),
            chosen=rules.structure_files.output.chosen,
            atoms=rules.structure_files.output.atoms,
        output:
            non=dataset_file("biological", "non"),
            chains=f"{RESULTS}/chains.tsv",
        log:
            f"{RESULTS}/logs/build_structure_networks.log",
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(1000, 5 * max(1, config["contact_cutoff"] / 6) ** 3),
            runtime=minutes(15),
        params:
            contacts={"cutoff": config["contact_cutoff"]},
            code=code_digest("build_structure_networks.py"),
        script:
            "../workflow/scripts/build_structure_networks.py"

else:

    rule read_contact_maps:
        """Level 1 from a folder of inner networks, in place of the PDB's chains."""
        input:
            unpack(source_files("contact_maps")),
            nodes=dataset_file("biological", "nodes"),
            network=dataset_file("biological", "network"),
        output:
            **ledger_files("structures"),
            non=dataset_file("biological", "non"),
            with_inner=dataset_file("biological", "with_inner"),
            chains=f"{RESULTS}/chains.tsv",
        log:
            f"{RESULTS}/logs/read_contact_maps.log",
        conda:
            "../envs/nonet.yaml"
        threads: 1
        resources:
            mem_mb=memory(6000),
            runtime=minutes(60),
        params:
            settings={"cutoff": config["contact_cutoff"], "min_plddt": config["min_plddt"]},
            code=code_digest("read_contact_maps.py"),
        script:
            "../workflow/scripts/read_contact_maps.py"
