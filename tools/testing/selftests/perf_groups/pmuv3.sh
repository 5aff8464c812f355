#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A second opinion from a real driver: the PMUv3 of QEMU's Cortex-A57, which has
# six counters for instructions.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"

one=r08
six=$one,$one,$one,$one,$one,$one
# shellcheck disable=SC2016
busy=(bash -c 'for ((i = 0; i < 30000; i++)); do :; done')

# shares EVENTS LOW HIGH FIRST: from line FIRST on, each share is within the
# bounds and each scaled count is within 3% of the others.
shares() {
	perf stat -x, -o /tmp/stat.csv -e "$1" -- "${busy[@]}"
	grep "$one" /tmp/stat.csv | tee /dev/stderr | awk -F, -v low="$2" -v high="$3" -v first="$4" '
		NR < first { next }
		NR == first { count = $1 }
		$5 < low || $5 > high || !($1 > 0.97 * count && $1 < 1.03 * count) { bad = 1 }
		END { exit bad || NR < first }'
}

check 'a group of six and six singles share evenly' shares "{$six},$six" 47 53 1
check 'a group that never fits holds nobody up' shares "$one:D,{$six},$one,$one" 99 100 8
finish
