#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The ways in which a hand-written recipe gives a wrong answer that looks right.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

woken_on_the_cpu() {
	local wakings slept

	[[ $(</proc/version) != *PREEMPT_RT* ]] ||
		skip_check 'with PREEMPT_RT a thread runs the timer, so the task has left its CPU'
	background taskset -c 1 workload rival spin 600000
	measure latency wakeup --filter 'comm == "restless"' -a -- synthctl count sched_waking --json \
		-o wakings --filter 'comm == "restless"' -a -- taskset -c 1 workload restless restless 80
	wakings=$(jq -e '[.rows[].count] | add // 0' wakings)
	slept=$(jq -e .slept own)
	((wakings >= slept - 3))
	((wakings > slept + 10)) || skip_check 'its timer never fired before it slept'
	agrees '.pairs <= $own.slept + 3 and .pairs >= $own.slept / 2'
}

worst_of_all_rows() {
	synthctl latency wakeup -- taskset -c 1 workload waiter held-off 400 >table
	grep -E '^Worst: [0-9.]+ m?s .*blocker blocker' table || { cat table && return 1; }
}

preempted_either_way() {
	background taskset -c 1 workload rival spin 600000
	measure latency runq --by pid -a -- taskset -c 1 workload spinner spin 200 12
	agrees '$own.preempted > 10 and counted("pid"; $own.pid) >= $own.preempted'
	holds 'counted("pid"; 0) == 0 and lost == 0'
}

runq_sees_new_tasks() {
	measure latency runq --by pid -- workload forker children 50
	holds '.rows | length == 51'
}

buckets_hold_their_samples() {
	measure pair sys_enter_lseek sys_enter_ftruncate --key common_pid --time offset=length --by none \
		-- sh -c 'for end in 4096 4097 8192; do workload pairer timed-pair 0 $end; done'
	holds '.rows[0] | .count == 3 and .min == 4096 and .max == 8192 and .total == 16385 and
		.avg == 5461 and .p50 >= 4097 and .p50 <= 8192'
	holds '. as $result | all(4096, 4097, 8192; . as $ns |
		any($result.rows[0].buckets[]; .[0] <= $ns and $ns <= .[1]))'
}

reads_past_the_table() {
	measure latency block --size 128 --by device -- \
		dd if=/dev/vda of=/dev/null iflag=direct bs=4k count=1000 status=none
	holds '.pairs == 1000 and lost == 0'
}

# Sectors 64 MiB apart agree in their low 17 bits.
requests_in_flight() {
	measure latency block -- fio --name=strides --filename=/dev/vda --direct=1 --ioengine=libaio \
		--iodepth=8 --iodepth_batch=8 --rw=read:67104768 --bs=4k --number_ios=8 --thread --minimal
	holds '.pairs == 8 and lost == 0'
}

flushes() {
	local before

	before=$(awk '{ print $16 }' /sys/block/vda/stat)
	measure latency block -- dd if=/dev/zero of=/dev/vda oflag=direct,dsync bs=4k count=20 status=none
	(($(awk '{ print $16 }' /sys/block/vda/stat) - before >= 20))
	holds '([.rows[] | select(.key.op[:1] == "W").count] | add) == 20 and lost == 0'
	holds '.rows[].key.device == "vda"'
}

sigreturn_and_execve() {
	measure latency syscall -- sh -c 'exec workload signaller signals 25'
	holds 'counted("syscall"; "rt_sigreturn") == 25 and counted("syscall"; "execve") == 1'
	holds 'all(.rows[]; .key.syscall | test("^syscall_|unknown|^sys_") | not)'
}

reused_pids() {
	local limit

	limit=$(</proc/sys/kernel/pid_max)
	echo 400 >/proc/sys/kernel/pid_max
	measure latency syscall -a -- workload forker children 600
	echo "$limit" >/proc/sys/kernel/pid_max
	holds 'counted("syscall"; "exit_group") == 0 and counted("syscall"; "wait4") >= 600'
}

# The kernel's .syscall says unknown_syscall for it, if it is built without swap.
missing_call() {
	measure latency syscall -- sh -c 'busybox swapoff /nonexistent 2>/dev/null; true'
	holds 'counted("syscall"; "swapoff") == 1'
}

interrupts_by_cpu() {
	measure latency softirq --by cpu -- sh -c \
		'taskset -c 0 workload a datagrams 300 & taskset -c 1 workload b datagrams 300; wait'
	holds 'counted("cpu"; 0) >= 300 and counted("cpu"; 1) >= 300 and lost <= 4'
}

shared_line() {
	local disk irq names

	disk=$(basename "$(realpath /sys/block/vda/device)")
	read -r irq names < <(grep -w "$disk" /proc/interrupts |
		awk '/, / { print $1 + 0, gsub(/,/, "") + 1 }') ||
		skip_check 'the disk has an interrupt line to itself'
	measure latency irq -- dd if=/dev/vda of=/dev/null iflag=direct bs=4k count=50 status=none
	holds "[rows(\"irq\"; $irq)] | length == $names and (map(.count) | max - min <= 1)"
}

local_timer() {
	[[ -d $tracing/events/irq_vectors ]] || skip_check 'only x86 has irq_vectors'
	measure pair local_timer_entry local_timer_exit --key cpu -a -- workload sleeper naps 20 5
	holds '.pairs >= 20'
}

kinds_of_off_cpu() {
	local spin=(taskset -c 1 workload spinner spin 200 6)

	background taskset -c 1 workload rival spin 600000
	background workload dormant naps 1 600000
	# By pid, as the spinner takes another name before it reads its own count.
	measure latency offcpu --by pid,comm,state -a -- "${spin[@]}"
	agrees '$own.preempted > 5 and counted("pid"; $own.pid) >= $own.preempted'
	holds '[rows("comm"; "dormant") | select(.key.state == 1)] | length == 1'
}

# Making a file over 9p sleeps deep in the kernel, unless the host is quick to answer.
deep_stacks() {
	measure latency offcpu -- bash -c 'for i in {1..50}; do : >/run/out/file$i; done'
	holds '[.rows[].key.stack | length] | max >= 13'
	holds 'all(.rows[].key.stack[]; test("^[A-Za-z_][A-Za-z0-9_.]*\\+0x"))'
}

timers_with_slack() {
	background workload ticker naps 100000 3
	measure latency timer --filter 'comm == "slacker"' -- workload slacker slack-naps 10 5
	agrees 'counted("function"; "hrtimer_wakeup") >= 10 and .lost.negative == 0 and
		rows("function"; "hrtimer_wakeup").max <= $own.ns'
}

negative_intervals() {
	measure pair sys_enter_lseek sys_enter_ftruncate --key common_pid --time offset=length --by none \
		-- sh -c 'workload pairer timed-pair 900 100; workload pairer timed-pair 100 900'
	holds '.pairs == 1 and .lost.negative == 1 and .rows[0].max == 800'
}

full_table_of_samples() {
	measure pair sys_enter_lseek sys_exit_lseek --key common_pid --by offset --size 128 -- \
		workload seeker distinct-seeks 1000 0
	holds '.pairs == 1000 and lost == 0 and any(.rows[]; .other)'
}

# A threshold puts the table on a synthetic event, to which each column has another way.
columns_on_both_ways() {
	local option

	for option in --size=128 --threshold=1000s; do
		measure pair sys_enter_lseek sys_exit_lseek --key common_pid "$option" \
			--by offset.log2,end.common_pid,common_pid.execname --filter 'fd == 1000' -- \
			workload seeker seeks 50 100
		holds '.pairs == 50 and lost == 0 and (.rows | length) == 1'
		holds '.rows[0] | .key.offset == 7 and .key."common_pid.execname" == "seeker"'
		measure latency wakeup --by next_pid,common_cpu "$option" -- sleep 0.1
		holds '.rows[] | .worst.saved.pid == .key.next_pid and .worst.saved.cpu < 2'
		holds 'any(.rows[]; .worst.saved.comm == "sleep")'
	done
}

# Named in the action, a field of the start would get a table of 2048 rows of its own.
fields_of_the_start() {
	measure pair sys_enter_lseek sys_exit_lseek --key __syscall_nr --by offset -- \
		workload seeker distinct-seeks 3000 0
	holds '(.rows | length) == 3000 and lost == 0'
}

signs() {
	measure count sys_exit_lseek --key ret --sum ret -- workload seeker seeks 7 0
	holds '.rows == [{ key: { ret: -9, "ret.label": "EBADF" }, count: 7, values: { ret: -63 } }]'
}

# The stop comes before the reading, so every row's numbers are of the same events.
rows_are_whole() {
	background workload seeker seeks 10000000000 5
	measure count sys_enter_lseek --key offset --sum offset --filter 'fd == 1000' -d 0.3
	holds '.rows[0] | .count > 0 and .values.offset == 5 * .count'
}

check 'wakeup: a task that is woken on its CPU keeps no stale start' woken_on_the_cpu
check 'wakeup: the worst case is that of all rows' worst_of_all_rows
check 'runq: both kinds of preemption count, and the idle task does not' preempted_either_way
check 'runq: a new task is a third kind of start' runq_sees_new_tasks
check 'a bucket holds the samples on its edges, and the mean is exact' buckets_hold_their_samples
check 'block: new sectors past the size of the table still pair' reads_past_the_table
check 'block: requests in flight with the same low bits are told apart' requests_in_flight
check 'block: a flush is not taken for a write, and the device is named' flushes
check 'syscall: rt_sigreturn and execve keep their names' sigreturn_and_execve
check 'syscall: exit_group does not pair with the next child of that pid' reused_pids
check 'syscall: a call that the kernel lacks has its name' missing_call
check 'softirq: two CPUs do not mix' interrupts_by_cpu
check 'irq: each handler of a shared line has its row' shared_line
check 'the local timer is a pair of irq_vectors' local_timer
check 'offcpu: preemption and unfinished sleeps count' kinds_of_off_cpu
check 'offcpu: the last frame of a deep stack is no garbage' deep_stacks
check 'timer: slack gives no negative lateness' timers_with_slack
check 'a negative interval is lost, and no sample' negative_intervals
check 'a column is the same with a threshold and without' columns_on_both_ways
check 'samples and losses add up when the last table is full' full_table_of_samples
check "a start's field is not limited to 2048 values" fields_of_the_start
check 'negative keys and sums keep their sign' signs
check 'counting stops before the reading' rows_are_whole
finish
