#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The result is right and is printed, whatever overflows or fails while it is collected.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

PATIENCE=40
seeks=(sys_enter_lseek --filter 'fd == 1000')

# The latency of such a pair is a difference of arguments, so the truth is exact.
timed=(pair 'sys_enter_lseek if offset > 0' sys_enter_ftruncate --key common_pid --time offset=length)

# Pair number i starts at i and lasts 1000 ns, but for number 900, which lasts 700 ms.
many_pairs='open F, "<", "/dev/null";
	for (1 .. 1000) { sysseek F, $_, 0; truncate F, $_ + ($_ == 900 ? 7e8 : 1000) }'

outlier_in_a_full_table() {
	measure "${timed[@]}" --by offset --size 128 -- perl -e "$many_pairs"
	holds '.pairs == 1000 and lost == 0 and .lost_complete'
	holds '.total | .max == 7e8 and .min == 1000 and .total == 7e8 + 999000 and
		(.p99 | near(1000; 0.032))'
	holds '[.rows[] | select(.max == 7e8) | .key.offset // .worst.saved.offset] == [900]'
	holds '[.rows[] | select(.other)] | length == 1'
}

count_in_a_full_table() {
	measure count "${seeks[@]}" --key offset --sum offset,offset.max --size 128 -- \
		workload seeker distinct-seeks 1000 1
	holds '.hits == 1000 and lost == 0 and any(.rows[]; .other)'
	holds '.total.values | .offset == 500500 and ."offset.max" == 1000'
}

percentiles_span_drains() {
	measure count "${seeks[@]}" --sum offset.p50,offset.p99 -- sh -c \
		'workload a seeks 600 100; sleep 2.5; workload b seeks 400 8192'
	synthctl show result | grep -E '^ +8192 \.\. 16384 +400 '
	synthctl show result | grep -E '^ +65 \.\. 128 +600 '
	holds '.rows[0].values | (."offset.p50" | near(100; 0.032)) and (."offset.p99" | near(8192; 0.032))'
}

percentiles_tell_a_rise() {
	local ms

	for ms in 36 60; do
		measure "${timed[@]}" --by none -- perl -e 'open F, "<", "/dev/null";
			for (1, 200, ($ARGV[0]) x 30) { sysseek F, 1, 0; truncate F, $_ * 1e6 }' "$ms"
		mv result "$ms.json"
	done
	synthctl diff --json 36.json 60.json >result
	holds '.rows[0].values."p50.change" | near(24e6; 0.13)'
}

available() { awk '/^MemAvailable/ { print $2 }' /proc/meminfo; }

# The engine leaves a reserve of some 15 MiB here, so with less no table is drained or copied.
take_memory() {
	local part=0

	mkdir -p ballast
	mount -t tmpfs -o size=100% none ballast
	trap 'umount -q ballast || true' EXIT
	while (($(available) > 10000)); do
		fallocate -l $(($(available) - 9000))K ballast/$((part++))
	done
	! in_engine sh -c 'cat instances/synthctl_*/events/*/*/hist_json' >/dev/null 2>&1 ||
		fail 'a table can still be copied, so memory is not short'
}

short_of_memory() {
	needs_engine_files
	[[ $(uname -r) != 6.1.* ]] ||
		skip_check "MemAvailable cannot fall so low: Linux 6.1 counts 17 MB of tracefs's files in it"
	begin pair sys_enter_lseek sys_exit_lseek --key common_pid --by offset --filter 'fd == 1000'
	workload seeker seeks 600 0
	sleep 1.5
	# Rows enough that a copy of them needs more than a page.
	kill -STOP "$running"
	workload seeker distinct-seeks 400 1
	take_memory
	kill -CONT "$running"
	sleep 1.5
	[[ $1 == at-end ]] || umount ballast
	kill -INT "$running"
	[[ $1 == during ]] || { sleep 1 && umount ballast; }
	wait "$running"
	holds '.pairs == 1000 and lost == 0'
}

triggers_are_changed() {
	local status=0

	needs_engine_files
	begin count "${seeks[@]}"
	workload seeker seeks 7 0
	sleep 2.5
	in_engine sh -c 'echo hist:keys=fd >>"$(echo instances/synthctl_*/events/syscalls/sys_enter_lseek/trigger)"'
	wait "$running" || status=$?
	same status 1 "$status"
	grep 'someone else has changed' messages
	holds '.hits == 7 and (.lost_complete | not) and any(.notes[]; test("incomplete"))'
}

copying_changes_nothing() {
	needs_engine_files
	begin count "${seeks[@]}"
	kill -STOP "$running"
	workload seeker seeks 5 0
	in_engine sh -c 'cat instances/synthctl_*/events/syscalls/sys_enter_lseek/hist*' >/dev/null
	kill -CONT "$running"
	end
	holds '.hits == 5'
}

flood_of_slow_samples() {
	local printed missing

	begin latency syscall -a --filter 'syscall == lseek && ret == -9' --threshold 0 >lines
	kill -STOP "$running"
	taskset -c 0 workload seeker seeks 40000 0
	kill -CONT "$running"
	end
	printed=$(grep -c 'syscall=lseek' lines)
	missing=$(awk '/^too many to print/ { sum += $5 } END { print sum + 0 }' lines)
	((missing > 0))
	same 'lines and those said to be missing' 40000 $((printed + missing))
	holds '.pairs == 40000'
}

name_changes_at_exec() {
	measure count "${seeks[@]}" --key comm -- sh -c 'exec workload renamed seeks 9 0'
	holds '[.rows[] | [.key.comm, .count]] == [["renamed", 9]]'
}

name_with_a_newline() {
	measure latency wakeup -a -- workload $'a\n{b' naps 3 5
	holds 'counted("comm"; "a\n{b") >= 3'
}

# The first start has no end. The end belongs to the second, which is left out.
start_that_is_left_out() {
	local filter

	for filter in 'offset == 10' 'offset == 10 || cgroup == 0'; do
		measure "${timed[@]}" --by none --filter "$filter" -- perl -e 'open F, "<", "/dev/null";
			sysseek F, 10, 0; sysseek F, 20, 0; truncate F, 5000;
			sysseek F, 10, 0; truncate F, 17'
		holds '.pairs == 1 and .rows[0].max == 7'
	done
}

end_that_is_left_out() {
	measure pair 'sys_enter_lseek if offset == 10' 'sys_exit_lseek if ret < 0' --key common_pid -- \
		perl -e 'open F, "<", "/dev/null"; pipe R, W;
			sysseek F, 10, 0; sleep 1; sysseek R, 20, 0; sysseek R, 10, 0'
	holds '.pairs == 1 and .rows[0].max < 1e9 and lost == 0 and .open == []'
}

# The task's process and cgroup are not in the event, so they are tested in another way.
end_that_its_task_leaves_out() {
	local condition

	for condition in "tgid == $$" "pid == $$" 'cgroup == 0'; do
		measure pair 'sys_enter_lseek if offset == 10' "sys_exit_lseek if $condition" \
			--key common_pid -- perl -e 'open F, "<", "/dev/null"; sysseek F, 10, 0 for 1, 2'
		holds '.pairs == 0 and lost == 0 and .open == []'
	done
	measure pair 'sys_enter_lseek if offset == 10' "sys_exit_lseek if tgid != $$ && ret == 0" \
		--key common_pid -- perl -e 'open F, "<", "/dev/null"; sysseek F, 10, 0 for 1, 2'
	holds '.pairs == 2 and lost == 0'
}

size_limits_all_drains() {
	measure count "${seeks[@]}" --key offset --size 128 -- sh -c \
		'workload a distinct-seeks 100 0; sleep 2; workload b distinct-seeks 100 100'
	holds '.hits == 200 and (.rows | length) == 129 and [.rows[] | select(.other).count] == [72]'
}

no_open_wait_while_off() {
	measure latency syscall --switch-on sys_enter_sync -d 0.5 -- sleep 600
	holds '.open == []'
	measure latency syscall --switch-on sys_enter_clock_nanosleep -d 2 -- sleep 600
	holds '[.open[].key.syscall] == ["clock_nanosleep"]'
}

census_has_no_current_task() {
	measure latency offcpu --by comm --filter 'COMM == "kthreadd"' -d 0.1
	holds '[.rows[].key.comm] == ["kthreadd"]'
}

arguments_in_a_container() {
	unshare -pf --mount-proc synthctl count sys_enter_kill --key pid,common_pid --json -o result -- \
		perl -e 'kill 0, 1'
	holds '[.rows[].key] == [{ pid: 1, common_pid: 2 }]'
}

is_asleep() { [[ $(<"/proc/$1/wchan") == *nanosleep* ]]; }

call_from_before_the_run() {
	background workload stuck naps 1 600000
	local stuck=$!

	await is_asleep "$stuck"
	background workload busy naps 100000 100
	measure latency syscall -p "$stuck,$!" -d 1
	holds "[.open[] | select(.age >= 1e9).key] ==
		[{ syscall: \"clock_nanosleep\", pid: $stuck, comm: \"stuck\" }]"
}

error_of_an_int_function() {
	local call=(-- workload caller calls 3 -8)

	measure count uretprobe:/tmp/bin/workload:probed --key ret --sum ret --filter 'ret < 0' "${call[@]}"
	holds '.rows == [{ key: { ret: -7 }, count: 3, values: { ret: -21 } }]'
	measure pair uprobe:/tmp/bin/workload:probed 'uretprobe:/tmp/bin/workload:probed if ret < 0' \
		--key common_pid --by ret "${call[@]}"
	holds '[.rows[] | [.key.ret, .count]] == [[-7, 3]]'
	measure count uretprobe:/tmp/bin/workload:probed --key ret -- workload caller calls 1 4999
	holds '[.rows[].key.ret] == [5000]'
}

# The tick sets its timer anew in its own interrupt, which lands in the spinner. The timer that
# ends a time slice on Linux 7 is set during a context switch, and so by the task.
timers_of_interrupts() {
	background workload spinner spin 600000
	await grep -q spinner /proc/$!/comm
	measure latency timer -p $! -d 0.5
	holds '.pairs == counted("function"; "hrtick") and lost == 0'
	[[ $(uname -r) != 6.* ]] || holds '.pairs == 0'
}

nothing_is_explained() {
	measure latency syscall --filter 'syscall == swapoff' -- true
	holds '.pairs == 0 and (.notes[0] |
		test("sys_enter.* in the command, where syscall == swapoff.*with -a.*offcpu"))'
	measure count sys_enter_lseek -p $$ -d 0.1
	holds ".notes[0] | test(\"sys_enter_lseek in process $$\")"
}

check 'a full table keeps the total, the percentiles and the worst case' outlier_in_a_full_table
check 'a full table keeps the sums of a count' count_in_a_full_table
check "a count's percentiles cover all drains" percentiles_span_drains
check 'diff tells 36 ms from 60 ms' percentiles_tell_a_rise
check 'memory is short during the run' short_of_memory during
check 'memory is short when the run ends' short_of_memory at-end
check 'someone changes the triggers: what was collected is printed' triggers_are_changed
check "reading a run's files takes nothing from it" copying_changes_nothing
check '--threshold: each sample has a line, or is said to be missing' flood_of_slow_samples
check "an event has its task's name of that moment" name_changes_at_exec
check "a newline in a task's name" name_with_a_newline
check 'a start that the filter leaves out replaces the one before' start_that_is_left_out
check 'an end that its "if" leaves out still ends the call' end_that_is_left_out
check 'so does one that an "if" on its task leaves out' end_that_its_task_leaves_out
check '--size limits the rows of all drains together' size_limits_all_drains
check 'no wait is open while a switch is off' no_open_wait_while_off
check 'offcpu: COMM is the task that was asleep before the run' census_has_no_current_task
check "in a container, a system call's argument is left as it is" arguments_in_a_container
check 'a call that hung before the run is an open wait' call_from_before_the_run
check 'the error of a function that returns an int is negative' error_of_an_int_function
check 'a timer that an interrupt sets is not that of the task below' timers_of_interrupts
check 'an empty result says what was watched and what to try' nothing_is_explained
finish
