# A list of every key, at its default, for looking things up. nonet never reads this file.
# `nonet init` writes a config of your own, which needs only `name` and the keys that differ.
# Generated from src/nonet/config/ by `make config`.

# Required. The study's folder under results/: letters, digits, and _ . - after the first.
name: human

# All randomness comes from this.
seed: 0

# What runs: biological, synthetic, alignment, own.
studies: [biological]

# The approaches to compare. null: the paper's, baselines and fusion, where they apply.
approaches: null

# How they are tested. null: paper, strict, strict_grouped and temporal, where they apply.
protocols: null

# Those of the protocols under which the slow deep approaches run too.
deep_protocols: [paper]

# Whose proteins the biological study is about.
organism:
  # NCBI taxon as BioGRID, UniProt and GO give it. For yeast that is the strain, 559292.
  taxon: 9606
  # The name of the organism's file in BioGRID's archive.
  name: Homo_sapiens
  # UniProt's mnemonic, after which GO names its annotation files.
  code: HUMAN

# Where each provider's data are. The defaults are the current releases.
sources:
  # BioGRID's TAB 3 archive, or one file of it.
  biogrid: 'https://downloads.thebiogrid.org/Download/BioGRID/Latest-Release/BIOGRID-ORGANISM-LATEST.tab3.zip'
  # A UniProt search, a table saved from one, or a release's Swiss-Prot flat file or its tar.
  uniprot: 'https://rest.uniprot.org/uniprotkb/search?query=organism_id:{taxon}+AND+reviewed:true'
  # The sequences of all PDB chains.
  pdb_sequences: 'https://files.wwpdb.org/pub/pdb/derived_data/pdb_seqres.txt.gz'
  # The resolutions of all PDB entries.
  pdb_resolution: 'https://files.wwpdb.org/pub/pdb/derived_data/index/resolu.idx'
  # One PDB entry. For 1ABC, {id} is 1abc, {ID} 1ABC, {middle} ab and {long_id} pdb_00001abc.
  structures: 'https://files.rcsb.org/download/{id}.cif.gz'
  # Optional: where to look for an entry that `structures` no longer has.
  obsolete_structures: 'https://files.wwpdb.org/pub/pdb/data/structures/obsolete/mmCIF/{middle}/{id}.cif.gz'
  # A folder of inner networks, each named after its protein, to use in place of the PDB.
  contact_maps: null
  # GO annotations (GAF), keyed by UniProt accession or by SGD or MGI id.
  annotations: 'https://current.geneontology.org/annotations/gaf/{code}-uniprot.gaf.gz'
  # An older GAF, for the temporal protocol. None by default with another GAF or organism.
  earlier_annotations: 'https://release.geneontology.org/2020-10-09/annotations/goa_human.gaf.gz'
  # go-basic.obo, best of the same release as `annotations`.
  ontology: 'https://current.geneontology.org/ontology/go-basic.obo'
  # Optional: NCBI's gene2pubmed, which lists the genes of each paper.
  publications: 'https://ftp.ncbi.nlm.nih.gov/gene/DATA/gene2pubmed.gz'
  # gene2pubmed as of `earlier_annotations`. null: the papers up to the last that those cite.
  earlier_publications: null
  # Optional, unless it is `interactions.source`: STRING's links with each channel's score.
  string: 'https://stringdb-downloads.org/download/protein.links.detailed.v12.5/{taxon}.protein.links.detailed.v12.5.txt.gz'
  # The names of STRING's proteins, of the same version as `string`.
  string_proteins: 'https://stringdb-downloads.org/download/protein.info.v12.5/{taxon}.protein.info.v12.5.txt.gz'
  # Optional, unless `alphafold` is true: AlphaFold DB's API, or a template for its files.
  alphafold: 'https://alphafold.ebi.ac.uk/api/prediction/{accession}'

# How sources that are URLs are fetched and kept.
downloads:
  # The folder of downloaded files. Studies can share it, also while they run.
  cache: resources
  # Set it to today (as 2027-03-01) for newer releases: copies from before then are replaced.
  refresh: null
  # Structure files fetched at once.
  connections: 4
  # Tries for each file, with waits that double from one second.
  attempts: 6
  # The share of structure files that may be absent before the run stops. One always may.
  max_missing: 0.1

# The protein network.
interactions:
  # Where the protein network comes from.
  source: biogrid
  # The kinds of BioGRID interaction that make an edge.
  types: [physical]
  # STRING's channels. `database` and `textmining` draw on what GO's curators read or wrote.
  channels: [neighborhood, fusion, cooccurence, coexpression, experimental]
  # The lowest STRING score of an edge, combined over those channels.
  min_score: 0.4
  # Keep only the network's largest connected component, as the paper does.
  largest_component: true

# best maps renamed genes and those with several entries. paper: id and symbol must agree.
identifiers: best

# What predictions draw on besides the network, sequences, structures and annotations.
evidence:
  # The papers on each gene, from `sources.publications`.
  publications: true
  # Each protein's Pfam domains, from UniProt.
  domains: true
  # BioGRID's genetic interactions, if the network is BioGRID's.
  genetic: true
  # Each of `interactions.channels` as a weighted network of its own, from `sources.string`.
  string: true

# Which PDB entries are good enough.
resolution:
  # Keep PDB entries whose resolution, in Å, is below this.
  below: 3.0
  # Also keep entries that have no resolution, such as NMR structures.
  keep_missing: false

# If a chain has coordinates for a smaller share of its sequence, a better one is sought.
min_modelled: 0.5

# Give AlphaFold DB models to the proteins that have no experimental structure.
alphafold: false

# Which GO annotations are labels.
labels:
  # The part of the Gene Ontology that protocols test. Predictions cover all three.
  aspect: biological_process
  # Evidence codes that make a protein a positive example.
  evidence: [EXP, IDA, IPI, IMP, IGI, IEP]
  # A term is a task if it annotates this many proteins that have a structure.
  min_positives: 20
  # Test only these terms, such as GO:0006281, under `paper` and the strict protocols.
  terms: null
  # Let an annotation count for all ancestors of its term in the paper's tasks.
  propagate: false
  # Negatives have no annotation in the aspect, except with these codes, such as ND or IEA.
  negatives_may_have: []

# Further networks on the same nodes, with or without weights, as {name: file}.
networks: {}

# Sets of nodes, such as complexes, as {name: file.gmt}. None may be made from the labels.
sets: {}

# Tables with a node and its numbers in each row, as {name: file}.
vectors: {}

# What pairs proteins with PDB chains: nonet's own search, the paper's, or an exact one.
aligner: seeded

# Reciprocal best hits between proteins and PDB chains.
best_hits:
  # The largest E-value of a hit.
  e_value: 1.0e-05
  # Keep a pair only if UniProt lists that PDB entry for that protein. The paper keeps all.
  listed_only: true

# Two residues are in contact if they have atoms of C, N, O or S within this many Å.
contact_cutoff: 6.0

# Residues of predicted models with a lower confidence are left out.
min_plddt: 70.0

# How many jobs share each best-hit search. blastp is slow enough to need more.
structure_jobs: 2

# The all-against-all sequence search behind homology, fusion and strict_grouped.
homologues:
  # The largest E-value of a hit.
  e_value: 0.001

# The files of the study `own`.
own:
  # The top network: a table `source target`, or a SIF, GML, GraphML, LEDA or Pajek file.
  edges: null
  # The headings or numbers of its columns of source, target and weight, if they are unusual.
  columns: null
  # A table `node label`: one row a node for classes, or any number of rows for many labels.
  labels: null
  # The headings or numbers of its columns of node and label, if they are unusual.
  label_columns: null
  # What joins the labels in a cell, or "" for nothing. By default |, ; or a list's commas.
  label_separator: null
  # classes, or many: a yes-or-no task a label. auto takes classes if no node has two labels.
  label_kind: auto
  # Optional: which labels imply which, as a table `term parent` or GO's OBO file.
  hierarchy: null
  # The fewest nodes of a class. Of many labels, rarer ones are not tested.
  min_label_size: 6
  # Leave out, and list, the labels of nodes that the network lacks, instead of stopping.
  skip_unknown_nodes: false
  # Optional: a folder of structure files or of level-1 edge lists, each named after its node.
  structures: null
  # Whether min_plddt also applies to structures that nothing marks as predicted models.
  predicted: false
  # The chain id of nodes whose file is a complex. By default, their sequences decide.
  chains: {}
  # Optional: a FASTA file of protein sequences, each named after its node.
  sequences: null

# For the example: write the simulated files that it names, and say so in the outputs.
simulate: false

# An ESM-2 model, by its Hugging Face name or its folder. Needs the extra language-model.
language_model: null

# How many jobs share the embedding of the sequences. With one GPU, 1 is quickest.
language_model_jobs: 16

# The classifier of the graphlet approaches.
logistic:
  # `converged` finds the exact optimum for each penalty; `adam` is the paper's solver.
  solver: converged
  # L2 penalties that `converged` tries, against the mean loss.
  penalties: [1.0, 0.1, 0.01, 0.001, 0.0001]
  # Rates that `adam` tries.
  learning_rates: [0.1, 0.01, 0.001]
  # The most epochs of `adam`.
  epochs: 500
  # `adam` stops after this many epochs without a better validation loss.
  patience: 20

# How training is cut into jobs.
training:
  # Jobs for each deep approach: the most that an interruption loses. It changes no score.
  chunks: 4

# The paper's protocol.
evaluation:
  # Random splits of each task under the `paper` protocol. Significance needs at least 2.
  splits: 3
  # The share of a yes-or-no task that is trained on; validation and test halve the rest.
  term_training_share: 0.3333333333333333
  # The same for tasks with one class a node, such as the synthetic ones.
  class_training_share: 0.8
  # What random scores: the mean over shuffled rankings, or the share of positives.
  random: shuffles
  # The false discovery rate below which an approach is better than random.
  alpha: 0.05
  # Approaches whose mean scores differ by at most this much share a rank.
  tie: 0.01

# The protocols strict, strict_grouped and temporal.
fair:
  # Folds of `strict` and `strict_grouped`.
  folds: 5
  # `strict_grouped` keeps two proteins together if their bit score is at least this share of each
  # one's score against itself.
  homologue_similarity: 0.1
  # `temporal` scores each term that experiments added to this many proteins.
  temporal_positives: 10
  # At most this many of those terms: the commonest in the earlier annotations. null: all.
  temporal_terms: null
  # Bootstrap resamples behind each interval.
  resamples: 1000

# When SIGN, DiffPool and the NoN-GCN stop training.
early_stopping:
  # The most epochs for one grid point.
  epochs: 100
  # Stop after this many epochs in which neither the validation measure nor its loss improved.
  patience: 10

# The node features that DiffPool and the NoN-GCN start from.
initial_features:
  # Graphlet degree vectors, or random numbers.
  kind: gdv
  # The length of random features. The paper tried 128, 256 and 512.
  random_width: 128

# SIGN's personalised PageRank operator.
pagerank:
  # The chance that the walk returns to its start at each step.
  restart: 0.15
  # An entry's largest error, for each edge of its node.
  tolerance: 3.0e-05
  # How many of each node's largest entries are kept.
  keep: 64

# SIGN. Every combination of the lists marked Grid is trained, and one chosen on validation.
sign:
  # The powers of each operator whose rows are a node's input; [] leaves an operator out.
  powers:
    # Of the normalised adjacency matrix.
    adjacency: [1, 2]
    # Of the personalised PageRank matrix.
    pagerank: [1, 2]
    # Of the matrix of each edge's triangles.
    triangle: [1, 2]
  # The hidden units for each power of each operator.
  width: 32
  # Grid, for l2_sign. Beside DiffPool, SIGN learns at DiffPool's rate.
  learning_rate: [0.1, 0.03, 0.01]

# DiffPool, and the approaches that include it.
diffpool:
  # Grid: the width of each block's first layer. The paper has 32, 64 and 128.
  hidden: [32]
  # Grid: the width of nodes' and networks' codes. The paper has 32, 64 and 128.
  output: [32]
  # Grid.
  learning_rate: [0.03, 0.01, 0.003]
  # The clusters that each pooling leaves.
  clusters: [16, 4]
  # The weight of the link loss, which keeps neighbours in one cluster.
  link_weight: 1.0
  # The weight of the entropy loss, which keeps each node in one cluster.
  entropy_weight: 0.1
  # The most inner networks in one step.
  batch_size: 256

# The NoN-GCN.
gcn:
  # Grid: the width of every layer. The paper has 128, 256 and 512.
  hidden: [64]
  # Grid. The paper has 0.1, 0.01 and 0.001.
  learning_rate: [0.1, 0.03, 0.01]
  # Grid. The paper has 0 to 0.5 in steps of 0.1.
  dropout: [0.0]
  # On real data: one set of level-1 weights, or the paper's one for each network.
  inner_weights: shared
  # The same for synthetic data, where 15,000 sets of weights take tens of gigabytes.
  synthetic_inner_weights: shared

# The optional node2vec features of the top network.
node2vec:
  # The length of a node's vector.
  dimensions: 64
  # The walks from each node.
  walks: 10
  # The nodes in a walk.
  length: 40
  # How many steps apart two nodes of a walk may be to count as near.
  window: 5
  # Above 1, walks avoid stepping back.
  p: 1.0
  # Above 1, walks stay near where they were; below 1, they move away.
  q: 1.0

# nonet's own model, both in the comparison and in the predictions.
fusion:
  # Sources to leave out, such as `domains`, or whole groups, such as `literature`.
  without: []

# Fusion's probabilities for every protein and term.
predictions:
  # A term is predicted if this many proteins have it, or a descendant, by trusted evidence.
  min_positives: 10
  # New candidates listed for each term in candidates.tsv.
  candidates: 20

# The synthetic study: networks of networks whose labels need every level.
synthetic:
  # Random graph models. A class is one choice of model for each level.
  models: [geo, sf]
  # Groups of top nodes that each class has.
  regions: 5
  # Nodes of the top network, rounded down so that all groups are equal.
  nodes: 15000
  # Edges of the top network, rounded down likewise.
  edges: 300000
  # The networks inside the top nodes. Each further entry adds a level inside the last.
  inner: [{nodes: 200, edges: 800, spread: 0}]
  # Percentages of top edges that are moved to join different groups.
  across: [5, 25, 50, 75, 95]
  # Percentages of edges that are rewired at random. One dataset is made per pair of amounts.
  rewire: [0, 10, 25, 50, 75, 100]

# The alignment study: which node of one multilayer network is which of another.
alignment:
  # Your networks to align, as name: {source: FILE, target: FILE}. See docs/alignment.md.
  pairs: {}
  # Whether to run the experiment. null: if there are no pairs.
  run_experiment: null
  # pyMulSim's experiment: small networks against noisy, shuffled copies of themselves.
  experiment:
    # The table of the multiplex network of human diseases, to draw from. null: generate.
    mnhd: null
    # How many networks are aligned with their noisy copies.
    networks: 10
    # Percentages of intralayer and interlayer edges that are moved: one copy for each.
    noise: [5, 10, 15, 20, 25]
    # The methods to compare.
    methods: [consensus, gin, features, node2vec]
    # A pair at least this similar counts as recognised.
    threshold: 0.95
    # Nodes in each of the two layers.
    n: 50
    # In generated layers, the edges with which a new node attaches.
    m: 2
    # The probability of adding m edges instead.
    p: 0.5
    # The probability of rewiring m edges instead.
    q: 0.4
    # Generated interlayer edges, as a percentage of the intralayer ones.
    z: 10.0
