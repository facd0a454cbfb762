#!/usr/bin/env bash
# Spreads a batch over the tasks of a Slurm job array:
#
#   sbatch --array=0-15 --gpus=1 --cpus-per-task=16 penumbra-array.sbatch JOBS.jsonl [OPTION...]
#
# Each task takes one shard and draws only what is missing, so it is safe to requeue a task or to
# submit the array again. PENUMBRA names the program if it is not on PATH.
#SBATCH --job-name=penumbra
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=penumbra-%A_%a.jsonl
#SBATCH --error=penumbra-%A_%a.log
set -u
most_restarts=3

first=${SLURM_ARRAY_TASK_MIN:-0} last=${SLURM_ARRAY_TASK_MAX:-0} count=${SLURM_ARRAY_TASK_COUNT:-1}
if (($# == 0 || last - first + 1 != count)); then
    echo "usage: sbatch --array=0-N penumbra-array.sbatch JOBS.jsonl [OPTION...]" >&2
    echo "The array must be one range with no gaps." >&2
    exit 2
fi

"${PENUMBRA:-penumbra}" batch --shard "$((${SLURM_ARRAY_TASK_ID:-0} - first))/$count" --resume "$@"
status=$?

# Slurm requeues a task that it preempts or whose node fails, but not one whose process is killed.
# SIGTERM is left alone: that is how scancel and a time limit end a task.
if ((status > 128 && status != 128 + 15 && ${SLURM_RESTART_COUNT:-0} < most_restarts)); then
    echo "penumbra died of signal $((status - 128)): requeueing" >&2
    # The last task's own job id is the array's, and would requeue every task.
    scontrol requeue "${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}"
fi
exit $status
