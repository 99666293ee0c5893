#!/usr/bin/env bash
#SBATCH --job-name=loopfuzz
#SBATCH --requeue
#SBATCH --open-mode=append
# One task of the array. Arguments: FOLDER SHARDS RUN-OPTION...
set -euo pipefail

folder=$1 shards=$2
shift 2

# With --resume, a task that Slurm has requeued goes on where it stopped. Findings are no failure.
"${LOOPFUZZ:-loopfuzz}" run --resume --shard "$SLURM_ARRAY_TASK_ID/$shards" \
    --jobs "${SLURM_CPUS_PER_TASK:-1}" --db "$folder/$SLURM_ARRAY_TASK_ID.db" "$@" || (($? == 1))
