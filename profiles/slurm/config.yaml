# snakemake --profile profiles/slurm --configfile config/human.yaml
# Copy this folder and add your site's account and partitions; see docs/clusters.md.
executor: slurm
jobs: 100
# For downloads and other short jobs, which stay on the submit host.
local-cores: 4
latency-wait: 60
# Each attempt doubles a rule's memory and time.
retries: 2
keep-going: true
# The most GPUs in use at once.
resources:
  gpu: 16

# default-resources:
#   slurm_account: my_lab
#   slurm_partition: cpu
# set-resources:
#   train_on_gpu:
#     slurm_partition: gpu
#     # Where the site wants --gres instead of --gpus:
#     gpu: 0
#     gres: "gpu:1"
#   embed_sequences:
#     slurm_partition: gpu
