# Snakemake applies these to every run; the command line overrides them.
__use_yte__: true
__definitions__:
  - from nonet.jobs.gpu import shares_a_gpu

rerun-incomplete: true
# The predictions, and all that they need, come before the benchmarking.
prioritize: [predict_all_terms]
scheduler: nonet
# One job at a time on this machine's GPU. Without one, those jobs run side by side.
?if shares_a_gpu():
  resources:
    gpu: 1
