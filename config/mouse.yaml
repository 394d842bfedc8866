# Mouse, on the providers' current releases.
name: mouse
# Needs the extra language-model, and an hour or two of CPU time or minutes on a GPU. null omits it.
language_model: facebook/esm2_t12_35M_UR50D
organism:
  taxon: 10090
  name: Mus_musculus
  code: MOUSE
sources:
  # Predictions learn from this release how far to trust papers and other annotations.
  earlier_annotations: https://release.geneontology.org/2020-10-09/annotations/mgi.gaf.gz
labels:
  # MGI marks a gene of unknown function with an ND row, which must not bar it from the negatives.
  negatives_may_have: [ND]
# BioGRID has far fewer interactions for mouse than for human. For STRING's instead:
# interactions: {source: string}
