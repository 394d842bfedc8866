# Budding yeast, on the providers' current releases.
name: yeast
# Needs the extra language-model, and an hour or two of CPU time or minutes on a GPU. null omits it.
language_model: facebook/esm2_t12_35M_UR50D
organism:
  taxon: 559292 # The strain S288C, under which BioGRID, UniProt and GO file it.
  name: Saccharomyces_cerevisiae_S288c
  code: YEAST
sources:
  # Predictions learn from this release how far to trust papers and other annotations.
  earlier_annotations: https://release.geneontology.org/2020-10-09/annotations/sgd.gaf.gz
  # STRING files it under the species, 4932.
  string: https://stringdb-downloads.org/download/protein.links.detailed.v12.5/4932.protein.links.detailed.v12.5.txt.gz
  string_proteins: https://stringdb-downloads.org/download/protein.info.v12.5/4932.protein.info.v12.5.txt.gz
labels:
  # SGD marks a gene of unknown function with an ND row, which must not bar it from the negatives.
  negatives_may_have: [ND]
