#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A long run with intervals: more than -I 60000 makes in a day, with keys that never repeat.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

intervals=2000

has_lines() { (($(wc -l <result) >= $1)); }

anonymous_kb() { awk '/^RssAnon/ { print $2 }' "/proc/$running/status"; }

constant_memory() {
	local batches=0 early=''

	begin pair sys_enter_lseek sys_exit_lseek --key common_pid --by offset --filter 'fd == 1000' \
		--threshold 1h -I 10 -p "$BASHPID"
	until has_lines "$intervals"; do
		kill -0 "$running"
		workload seeker distinct-seeks 50 $((50 * batches++))
		[[ $early ]] || ! has_lines $((intervals / 5)) || early=$(anonymous_kb)
	done
	figure "$batches processes in $intervals intervals: from $early kB to $(anonymous_kb) kB"
	(($(anonymous_kb) <= early + 256))
	end
	jq -n 'reduce inputs as $r ({ pairs: 0, lost: [0], rows: [] };
		.pairs += $r.pairs | .lost[0] += ($r.lost | add))' result >sum
	mv sum result
	holds ".pairs == 50 * $batches and lost == 0"
}

check 'intervals lose and repeat nothing, in constant memory' constant_memory
finish
