# The example study: simulated data, every stage, no network access. `make run` runs it.
# Your own config is laid over the defaults, never over this file.
name: example
studies: [biological, synthetic, alignment]
simulate: true
structure_jobs: 1
interactions: {channels: [coexpression]}

sources:
  biogrid: results/example/simulated/biogrid.tab3.zip
  uniprot: results/example/simulated/uniprot.tsv
  pdb_sequences: results/example/simulated/pdb_seqres.txt
  pdb_resolution: results/example/simulated/resolu.idx
  structures: results/example/simulated/structures/{id}.cif
  annotations: results/example/simulated/annotations.gaf
  earlier_annotations: results/example/simulated/earlier_annotations.gaf
  ontology: results/example/simulated/ontology.obo
  publications: results/example/simulated/gene2pubmed
  string: results/example/simulated/protein.links.detailed.txt
  string_proteins: results/example/simulated/protein.info.txt

# One job and one learning rate an approach keep the example short.
training: {chunks: 1}
sign: {learning_rate: [0.03]}
diffpool: {learning_rate: [0.01]}
gcn: {learning_rate: [0.03]}

# The simulated organism is small, so its terms gain few proteins.
fair: {temporal_positives: 4}

synthetic:
  regions: 2
  nodes: 320
  edges: 2400
  inner:
    - {nodes: 20, edges: 50}
  across: [5]
  rewire: [0]

alignment:
  experiment: {networks: 2, noise: [5, 15, 25]}
