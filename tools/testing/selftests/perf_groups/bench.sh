#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# bench.sh [FLAVOR]: prints the group scheduler's figures on the stock flavor
# and on FLAVOR (default), with a verdict on each target.
set -euo pipefail

here=$(dirname "$(realpath "$0")")
top=${here%/tools/testing/*}

# measure FLAVOR
measure() {
	local out=$top/build/tests/$1/perf_groups

	"$top/scripts/vm" -f "$1" -i -t 900 -- \
		"O=${out@Q} ${here@Q}/with-pmu.sh bash -c '\"\$O/cost\" && \"\$O/figures\" -p'"
}

stock=$(measure stock)
ours=$(measure "${1:-default}")
paste <(echo "$ours") <(cut -f 2 <<<"$stock") | awk -F '\t' -f "$here/table.awk"
