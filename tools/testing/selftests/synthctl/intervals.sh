#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A long run with intervals: more than -I 60000 makes in a day, with keys that never repeat.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

intervals=2000

# The user engine's tables are in synthctl, whose resident memory grows as it first touches them.
# Its heap is made to grow by pages, since two of malloc's usual steps are more than is allowed.
memory=RssAnon
if [[ $ENGINE == user ]]; then
	memory=VmData
	export GLIBC_TUNABLES=glibc.malloc.top_pad=0
fi

memory_kb() { awk -v name="$memory:" '$1 == name { print $2 }' "/proc/$running/status"; }

# Reads a line of the standard input, which is a file that grows. This starts no process.
next_interval() {
	until read -r _; do
		kill -0 "$running"
		read -rt 0.01 <>silence || true
	done
}

constant_memory() {
	local batches early

	mkfifo silence
	begin pair sys_enter_lseek sys_exit_lseek --key common_pid --by offset --filter 'fd == 1000' \
		--threshold 1h -I 10 -p "$BASHPID"
	for ((batches = 0; batches < intervals / 2; batches++)); do
		workload seeker distinct-seeks 50 $((50 * batches))
		next_interval
		next_interval
		((batches != intervals / 10)) || early=$(memory_kb)
	done <result
	figure "$batches processes in $(wc -l <result) intervals: $memory from $early kB to $(memory_kb) kB"
	(($(memory_kb) <= early + 256))
	end
	jq -n 'reduce inputs as $r ({ pairs: 0, lost: [0], rows: [] };
		.pairs += $r.pairs | .lost[0] += ($r.lost | add))' result >sum
	mv sum result
	holds ".pairs == 50 * $batches and lost == 0"
}

check 'intervals lose and repeat nothing, in constant memory' constant_memory
finish
