"""Proteins and PDB chains -> reciprocal best hits; structure files -> the biological NoN."""

BATCHES = range(config["structure_jobs"])
SEARCH = {
    "aligner": config["aligner"],
    "e_value": config["best_hits"]["e_value"],
    "shards": config["structure_jobs"],
}
# Only the aligner in use counts as the search's code.
SEARCH_CODE = ["nonet.proteins.smith_waterman"] if config["aligner"] == "smith-waterman" else []


rule select_proteins:
    """As in the paper, only proteins that have a PDB entry of good resolution are searched."""
    input:
        **source_files("pdb_resolution"),
        nodes=dataset_file("biological", "nodes"),
        listed=f"{RESULTS}/mapping/listed.parquet",
    output:
        proteins=f"{RESULTS}/mapping/searched.parquet",
    log:
        f"{RESULTS}/logs/select_proteins.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000),
        runtime=minutes(10),
    params:
        resolution=config["resolution"],
        code=code_digest("select_proteins.py"),
    script:
        "../workflow/scripts/select_proteins.py"


rule search_from_chains:
    """The proteins that one shard of the PDB chains hits best."""
    input:
        proteins=rules.select_proteins.output.proteins,
        candidates=f"{RESULTS}/mapping/candidates.parquet",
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
        search=SEARCH,
        code=code_digest("search_from_chains.py", *SEARCH_CODE),
    script:
        "../workflow/scripts/search_from_chains.py"


rule search_from_proteins:
    """The PDB chains that one shard of those proteins hits best."""
    input:
        proteins=rules.select_proteins.output.proteins,
        candidates=f"{RESULTS}/mapping/candidates.parquet",
        from_chains=expand(rules.search_from_chains.output.hits, chunk=BATCHES),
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
        code=code_digest("search_from_proteins.py", *SEARCH_CODE),
    script:
        "../workflow/scripts/search_from_proteins.py"


rule pair_best_hits:
    """At most one PDB chain a protein: the reciprocal best hits."""
    input:
        proteins=rules.select_proteins.output.proteins,
        candidates=f"{RESULTS}/mapping/candidates.parquet",
        listed=f"{RESULTS}/mapping/listed.parquet",
        from_chains=expand(rules.search_from_chains.output.hits, chunk=BATCHES),
        from_proteins=expand(rules.search_from_proteins.output.hits, chunk=BATCHES),
    output:
        pairs=f"{RESULTS}/mapping/best_hits.parquet",
        dropped=f"{RESULTS}/dropped/best_hits.tsv",
    log:
        f"{RESULTS}/logs/pair_best_hits.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, 10),
        runtime=minutes(10),
    params:
        pairing=subset(config["best_hits"], "listed_only"),
        code=code_digest("pair_best_hits.py"),
    script:
        "../workflow/scripts/pair_best_hits.py"


rule extract_atoms:
    """The heavy atoms of the chosen chains, for one batch of structure files."""
    input:
        files=f"{RESULTS}/mapping/structure_files.parquet",
    output:
        atoms=f"{RESULTS}/atoms/{{chunk}}.npz",
        dropped=f"{RESULTS}/atoms/{{chunk}}.dropped.tsv",
    log:
        f"{RESULTS}/logs/extract_atoms/{{chunk}}.log",
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(4000),
        runtime=minutes(60),
    params:
        reading={"min_plddt": config["min_plddt"], "batches": config["structure_jobs"]},
        code=code_digest("extract_atoms.py"),
    script:
        "../workflow/scripts/extract_atoms.py"


rule list_structures:
    """Which proteins have a structure. Labels follow from this, whatever the contact cut-off."""
    input:
        atoms=expand(rules.extract_atoms.output.atoms, chunk=BATCHES),
        dropped=expand(rules.extract_atoms.output.dropped, chunk=BATCHES),
        nodes=dataset_file("biological", "nodes"),
    output:
        with_structure=dataset_file("biological", "with_inner"),
        dropped=f"{RESULTS}/dropped/structures.tsv",
    log:
        f"{RESULTS}/logs/list_structures.log",
    localrule: True
    conda:
        "../envs/nonet.yaml"
    threads: 1
    resources:
        mem_mb=memory(1000, 1),
        runtime=minutes(10),
    params:
        code=code_digest("list_structures.py"),
    script:
        "../workflow/scripts/list_structures.py"


rule build_structure_networks:
    """Each chain's residue contacts, as level 1 under the protein network."""
    input:
        network=dataset_file("biological", "network"),
        files=f"{RESULTS}/mapping/structure_files.parquet",
        atoms=expand(rules.extract_atoms.output.atoms, chunk=BATCHES),
    output:
        non=dataset_file("biological", "non"),
        chains=f"{RESULTS}/chains.tsv",
    log:
        f"{RESULTS}/logs/build_structure_networks.log",
    conda:
        "../envs/nonet.yaml"
    threads: 4
    resources:
        mem_mb=memory(1000, 5 * max(1, config["contact_cutoff"] / 6) ** 3),
        runtime=minutes(15),
    params:
        contacts={"cutoff": config["contact_cutoff"]},
        code=code_digest("build_structure_networks.py"),
    script:
        "../workflow/scripts/build_structure_networks.py"
