#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# input.sh [thorough]: --input, on what trace-cmd records of this kernel, against what trace-cmd report lists.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

record() { trace-cmd record -q -o trace.dat "$@" >own; }

# replay SUBCOMMAND ARGUMENT...: as nobody, and without tracefs.
replay() {
	chmod a+r trace.dat
	unshare -m sh -ec 'umount -l "$0"; exec setpriv --reuid 65534 synthctl "$@"' "$tracing" \
		"$1" --input trace.dat --json "${@:2}" >result
}

# as_reported EVENT...: each has as many records on each CPU as the report lists.
as_reported() {
	local event

	trace-cmd report -N >listed
	for event; do
		replay count "$event" --key cpu
		same "$event" "$(grep -oP "\[0*\K\d+(?=\] .* $event: )" listed | sort -n | uniq -c | xargs)" \
			"$(jq -r '.rows | sort_by(.key.cpu)[] | .count, .key.cpu' result | xargs)"
	done
}

# as_advised RECIPE|why COMMAND...: does what the message for a recording that lacks the events says.
as_advised() {
	local line question=(latency "$1")

	[[ $1 != why ]] || question=(why)
	cp other.dat trace.dat
	refused 1 'trace-cmd record' "${question[@]}" --input trace.dat
	line=$(grep -o 'trace-cmd record .*' messages)
	$line -q -o trace.dat "${@:2}" >own
	replay "${question[@]}"
	holds 'lost == 0'
}

version_6() {
	record --file-version 6 -e sched_switch -e sys_enter_lseek workload seeker seeks 300 0
	as_reported sched_switch sys_enter_lseek
	holds '.hits >= 300'
}

compressed_with_instances() {
	record --file-version 7 --compression zstd -e sched_switch -B one -e sys_enter_lseek \
		-B two -e sys_exit_lseek sh -c 'workload seeker seeks 300 0; sleep 0.01'
	as_reported sched_switch sys_enter_lseek sys_exit_lseek
	replay pair sys_enter_lseek sys_exit_lseek --key common_pid --by comm
	holds 'counted("comm"; "seeker") == 300'
	replay count sched_switch --key prev_state
	holds 'any(.rows[].key["prev_state.label"]; . == "S")'
}

# The recorders cannot run beside a real-time task on their CPU.
lost_events() {
	taskset -c 0 trace-cmd record -q -o trace.dat -b 16 -M 1 -e sys_enter_lseek -f 'offset == 777' \
		chrt -f 50 workload seeker seeks 5000 777 >own
	as_reported sys_enter_lseek
	holds '.lost.missed > 0 and .hits + .lost.missed == 5000'
}

runq() {
	as_advised runq taskset -c 1 workload waiter held-off 30
	holds 'rows("comm"; "victim") | .max >= 30e6 and .worst.saved.blocker == "blocker"'
}

offcpu() {
	as_advised offcpu workload sleeper naps 5 20
	holds '[rows("comm"; "sleeper") | select(.key.stack | tostring | test("do_nanosleep")).count] |
		add >= 4'
}

block() {
	as_advised block dd if=/dev/zero of=/dev/vda oflag=direct,dsync bs=4k count=10 status=none
	holds "counted(\"device\"; \"$(</sys/block/vda/dev)\") >= 20 and counted(\"op\"; \"WS\") == 10"
}

syscall() {
	as_advised syscall workload sleeper naps 5 20
	replay latency syscall --by syscall --filter 'comm == sleeper'
	holds 'rows("syscall"; "clock_nanosleep") | .count == 5 and .min >= 20e6'
}

timer() {
	as_advised timer workload sleeper naps 5 20
	holds 'counted("function"; "hrtimer_wakeup") >= 5'
}

why() {
	as_advised why workload sleeper naps 5 20
	holds '[rows("comm"; "sleeper") | select(.key.state == "sleep").total] | add | . >= 100e6 and . < 200e6'
}

markers() {
	record -e sched_switch sh -c "for i in 1 2 3; do echo begin; echo end; done >$tracing/trace_marker"
	replay pair 'ftrace:print if buf ~ "begin*"' 'ftrace:print if buf ~ "end*"' --key common_pid
	holds '.pairs == 3'
}

check 'version 7, compressed and with instances' compressed_with_instances
check 'lost events' lost_events
if [[ ${1-} == thorough ]]; then
	trace-cmd record -q -o other.dat -e signal_generate true >/dev/null
	check 'version 6' version_6
	check 'the line that is advised for runq' runq
	check 'the line that is advised for offcpu' offcpu
	check 'the line that is advised for block' block
	check 'the line that is advised for syscall' syscall
	check 'the line that is advised for timer' timer
	check 'the line that is advised for why' why
	check 'markers' markers
fi
finish
