# The papers to the letter: their releases, choices, grids and sizes.
# The whole grids are a cluster's work; see docs/results.md for their cost.
name: paper
studies: [biological, synthetic, alignment]
protocols: [paper]

sources:
  biogrid: https://downloads.thebiogrid.org/Download/BioGRID/Release-Archive/BIOGRID-4.1.190/BIOGRID-ORGANISM-4.1.190.tab3.zip
  # If UniProt has withdrawn 2020_06, write 2021_01 in both places.
  uniprot: https://ftp.uniprot.org/pub/databases/uniprot/previous_releases/release-2020_06/knowledgebase/uniprot_sprot-only2020_06.tar.gz
  # The first PDB snapshot after that release. No dated copy of the resolution index is known.
  pdb_sequences: https://pdbsnapshots.s3.amazonaws.com/20210105/pub/pdb/derived_data/pdb_seqres.txt.gz
  structures: https://pdbsnapshots.s3.amazonaws.com/20210105/pub/pdb/data/structures/divided/mmCIF/{middle}/{id}.cif.gz
  annotations: https://release.geneontology.org/2020-10-09/annotations/goa_human.gaf.gz
  ontology: https://release.geneontology.org/2020-10-09/ontology/go-basic.obo
  # The paper has no predicted models, and its snapshot has the entries that are now obsolete.
  alphafold: null
  obsolete_structures: null

identifiers: paper
evidence: {publications: false, domains: false, genetic: false, string: false}
min_modelled: 0
resolution:
  keep_missing: true
aligner: blastp
structure_jobs: 8
best_hits:
  listed_only: false

logistic:
  solver: adam
sign:
  learning_rate: [0.1, 0.01, 0.001]
diffpool:
  hidden: [32, 64, 128]
  output: [32, 64, 128]
  learning_rate: [0.01]
  entropy_weight: 1
gcn:
  hidden: [128, 256, 512]
  learning_rate: [0.1, 0.01, 0.001]
  dropout: [0, 0.1, 0.2, 0.3, 0.4, 0.5]
  inner_weights: per_network
training:
  chunks: 64
evaluation:
  random: prevalence
