#!/usr/bin/env bash
# Runs a sweep as a job array, a shard a task, and then merges the shards. See docs/sharding.md.
#
#   sbatch --array=1-8 --gpus=1 scripts/slurm-sweep.sbatch CONFIG.json OUT [OPTIONS OF `run`]
#
# $PMPP_BENCH names the program, if it is neither in build/ nor on the PATH. Submit the same line again to
# finish a sweep that ran out of time.
#SBATCH --job-name=pmpp-bench
#SBATCH --output=pmpp-bench-%A-%a.log
#SBATCH --ntasks=1
set -euo pipefail

die() {
    echo "slurm-sweep: $*" >&2
    exit 2
}

(($# >= 2)) || die "usage: sbatch --array=1-N slurm-sweep.sbatch CONFIG.json OUT [OPTIONS]"
[[ -n ${SLURM_ARRAY_TASK_ID:-} ]] || die "submit this with sbatch --array=1-N"
config=$1 out=$2 shards=$SLURM_ARRAY_TASK_COUNT
((${SLURM_ARRAY_TASK_MAX:?} - ${SLURM_ARRAY_TASK_MIN:?} + 1 == shards)) ||
    die "--array must be a plain range, such as 1-8"
shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))

program=${PMPP_BENCH:-build/pmpp-bench}
[[ -n ${PMPP_BENCH:-} || -x $program ]] || program=pmpp-bench

# The merge needs no GPU. It follows the array however that ends, so that it can name what is missing.
submit_merge() {
    sbatch --job-name=pmpp-bench-merge --dependency="afterany:$SLURM_ARRAY_JOB_ID" --time=10 \
        --partition="$SLURM_JOB_PARTITION" ${SLURM_JOB_ACCOUNT:+--account="$SLURM_JOB_ACCOUNT"} \
        --output="pmpp-bench-$SLURM_ARRAY_JOB_ID-merge.log" <<END
#!/usr/bin/env bash
exec ${program@Q} merge --out ${out@Q} -- ${out@Q}/shard-*-of-$shards
END
}

if ((shard == 1)); then
    submit_merge || echo "slurm-sweep: when the array has ended, run: $program merge $out/shard-* --out $out" >&2
fi
exec "$program" run "$config" --shard "$shard/$shards" --out "$out/shard-$shard-of-$shards" --resume "${@:3}"
