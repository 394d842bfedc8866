# Human, on the providers' current releases. reference.yaml lists every key.
name: human
# Needs the extra language-model, and an hour or two of CPU time or minutes on a GPU. null omits it.
language_model: facebook/esm2_t12_35M_UR50D
