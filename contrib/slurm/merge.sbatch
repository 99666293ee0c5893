#!/usr/bin/env bash
#SBATCH --job-name=loopfuzz-merge
# Merges what the shards have and writes the report. It then fails if a shard did not finish.
# Arguments: FOLDER SHARDS DATABASE
set -euo pipefail

folder=$1 shards=$2 database=$3
loopfuzz=${LOOPFUZZ:-loopfuzz}
last_state='SELECT state FROM campaigns ORDER BY updated DESC LIMIT 1'

status=0
for ((shard = 0; shard < shards; shard++)); do
    if ! "$loopfuzz" merge --db "$database" "$folder/$shard.db" ||
        ! "$loopfuzz" sql --db "$folder/$shard.db" "$last_state" | grep -x finished >/dev/null; then
        echo "Shard $shard did not finish; see $folder/$shard.log" >&2
        status=3
    fi
done
"$loopfuzz" report --db "$database" -o "${database%.db}.html"
exit $status
