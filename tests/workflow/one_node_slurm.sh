#!/usr/bin/env bash
# Run a command beside a real one-node SLURM with one stand-in GPU: one_node_slurm.sh STATE COMMAND...
# It all lives in private namespaces, so it sees only loopback, leaves the machine's own SLURM
# files alone, and its daemons end with the command.
set -euo pipefail
if [ $$ != 1 ]; then
  exec unshare --net --mount --uts --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi
state=$1
shift

hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # getaddrinfo wants an address besides 127.0.0.1.
mount -t tmpfs -o mode=755 none /run
mount -t tmpfs -o mode=755 none /etc/slurm
mkdir -p /run/munge /run/slurm/{state,spool} "$state"
mknod /run/gpu0 c 1 3

# No torch can use this GPU, so jobs keep the CUDA_VISIBLE_DEVICES of the command.
echo "Name=gpu File=/run/gpu0 Flags=no_gpu_env" > /etc/slurm/gres.conf
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0
MinJobAge=3600
SlurmdParameters=config_overrides
GresTypes=gpu
StateSaveLocation=/run/slurm/state
SlurmdSpoolDir=/run/slurm/spool
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=32000 Gres=gpu:1
PartitionName=all Nodes=localhost Default=YES
CONF

mungekey --keyfile /run/munge/key
munged --force --key-file /run/munge/key --seed-file /run/munge/seed --log-file /run/munge/log
slurmctld
slurmd
for _ in $(seq 60); do
  [ "$(sinfo --noheader --format %t)" = idle ] && break
  sleep 0.5
done

status=0
"$@" || status=$?
scontrol --oneliner show jobs > "$state/jobs.txt"
exit $status
