#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A run that meets a full disk or an unusual signal still gives its result, and cleans up.
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

remember_tracefs

# fill FREE: the folder "disk" becomes a file system with an old capture and FREE pages of room.
fill() {
	mkdir -p disk
	mount -t tmpfs -o nr_blocks=$(($1 + 1)) disk disk
	trap 'umount disk' EXIT
	echo old >disk/trace.txt
}

# Standard output goes to "result".
fails_for_room() {
	local status=0

	synthctl "$@" >result 2>messages || status=$?
	same 'the exit status' 1 "$status"
	grep -q 'No space left on device; wrote to standard' messages || fail "$(tail messages)"
	tracefs_is_as_before
}

result_on_full_disk() {
	fill 0
	fails_for_room count sched_switch -a --json -o disk/result -- sleep 0.2
	holds '.hits > 0'
	same 'the files' trace.txt "$(ls -A disk)"
}

intervals_on_full_disk() {
	fill 1
	fails_for_room count sched_switch -a --json -I 50 -d 100 -o disk/result
	same 'the whole intervals, and then the next' "$(seq "$(jq .interval result)")" \
		"$(jq .interval disk/result result)"
}

capture_on_full_disk() {
	fill 0
	fails_for_room latency wakeup -a --json --capture disk/trace.txt -- sleep 0.2
	holds '.pairs > 0'
	grep -q '^# tracer: synthctl. The worst wakeup latency' messages
	same 'the old capture' 'trace.txt old' "$(ls -A disk) $(<disk/trace.txt)"
}

signalled() {
	begin count sched_switch -a
	kill "-$1" "$running"
	wait "$running"
	holds '.hits > 0'
	tracefs_is_as_before
}

check 'a result that does not fit goes to standard output' result_on_full_disk
check 'so does the interval that fills the disk' intervals_on_full_disk
check 'a capture that does not fit goes to standard error' capture_on_full_disk
for signal in USR1 PIPE SEGV; do
	check "SIG$signal from another process" signalled "$signal"
done
finish
