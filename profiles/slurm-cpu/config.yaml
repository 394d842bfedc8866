# As profiles/slurm, for a cluster without GPUs: the deep approaches run on CPUs.
executor: slurm
jobs: 100
local-cores: 4
latency-wait: 60
retries: 2
keep-going: true
set-resources:
  train_on_gpu:
    gpu: 0
  embed_sequences:
    gpu: 0

# default-resources:
#   slurm_account: my_lab
#   slurm_partition: cpu
