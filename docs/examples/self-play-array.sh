#!/bin/sh
# Trains from self-play with a Slurm job array: task 0 is the trainer, and each of the others is a
# shard that plays games for it. Give it the arguments of `plyboard train`, with an --exchange folder
# that every node can reach:
#
#   sbatch --array=0-8 self-play-array.sh alphazero connect4 --exchange games --out net.safetensors
#
# A task that is requeued or submitted again goes on where the run has come to. To submit only some
# tasks again, say how many shards there are in all: SHARDS=8 sbatch --array=0,5 ...
#
#SBATCH --job-name=plyboard
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --requeue
set -eu

task=${SLURM_ARRAY_TASK_ID:?run this with sbatch --array=0-N}
shards=${SHARDS:-$((SLURM_ARRAY_TASK_COUNT - 1))}
if [ "$task" -gt 0 ]; then
    set -- "$@" --shard "$task/$shards"
fi
exec plyboard train "$@" --threads "${SLURM_CPUS_PER_TASK:-1}"
