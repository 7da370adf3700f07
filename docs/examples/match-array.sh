#!/bin/sh
# Plays one shard of a match for each task of a Slurm job array. Give it a folder, and then the
# arguments of `plyboard match` other than --out and --shard:
#
#   sbatch --array=1-8 match-array.sh results othello alphabeta mcts --games 4000 --move-time 0.1
#   plyboard report results --out results/report
#
# A task that is requeued or submitted again goes on where it stopped. To submit only some tasks
# again, say how many there are in all: SHARDS=8 sbatch --array=3,5 ...
#
#SBATCH --job-name=plyboard
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=1
#SBATCH --requeue
set -eu

folder=${1:?give a folder, and then the arguments of plyboard match}
shift
shard=${SLURM_ARRAY_TASK_ID:?run this with sbatch --array=1-N}
shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}

# These come first, so that a --concurrency among the arguments wins.
exec plyboard match --concurrency "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$shard/$shards" --out "$folder/shard-$shard" "$@"
