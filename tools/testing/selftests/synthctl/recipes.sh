#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each recipe against a figure that does not come from tracing.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

# A loop whose timer fires before the task has left its CPU has no wait. With 3 ms
# between loops that stays rare on a loaded host.
cyclictest_wakeups() {
	local sleeps

	measure latency wakeup -- cyclictest -q -p 80 -i 3000 -l 2000 --json=cyclictest.json
	sleeps=$(jq '.rows | max_by(.count).count' result)
	figure "2000 loops of cyclictest: $sleeps wakeups"
	jq '.thread."0"' cyclictest.json >own
	agrees '$own.cycles == 2000 and lost == 0 and .unit == "ns" and .format == 1'
	agrees '.rows | max_by(.count) | .key.comm == "cyclictest" and (.count | near(2000; 0.05))'
	agrees '.rows | max_by(.count) |
		.min <= .p50 and .p50 <= .p99 and .p99 <= .max and .avg <= $own.avg * 1000'
}

held_off() {
	measure latency wakeup -- taskset -c 1 workload waiter held-off 30
	figure "a task held off for 30 ms: $(jq '.rows[] | select(.key.comm == "victim").max' result) ns"
	agrees 'rows("comm"; "victim") | .max >= 30e6 and .max <= $own.ns'
	holds 'rows("comm"; "victim").worst.saved |
		.blocker == "blocker" and .cpu == 1 and .blocker_prio == 9'
}

spinners() {
	measure latency runq -- taskset -c 1 sh -c \
		'for i in 1 2 3; do workload spinner spin 1500 & done; wait'
	agrees '. as $result | ($all | length) == 3 and all($all[]; . as $task |
		$result | [rows("pid"; $task.pid) | select(.key.comm == "spinner")][0] |
		.count >= $task.preempted - 2 and .count <= $task.switches + 2 and
		(.total | near($task.waited; 0.25)))'
}

disk_reads() { awk '{ print $1 }' /sys/block/vda/stat; }

fio_reads() {
	local before

	before=$(disk_reads)
	measure latency block -- fio --name=reads --filename=/dev/vda --direct=1 --rw=randread --bs=4k \
		--number_ios=6000 --thread --output-format=json
	(($(disk_reads) - before == 6000))
	agrees '$own.jobs[0].read.total_ios == 6000 and .pairs == 6000 and lost == 0'
	agrees '$own.jobs[0].read.lat_ns as $fio | rows("device"; "vda") |
		.count == 6000 and .avg <= $fio.mean and .avg > $fio.mean / 20 and .max <= $fio.max'
}

known_sleeps() {
	measure latency syscall -- workload sleeper naps 50 20
	agrees 'rows("syscall"; "clock_nanosleep") |
		.count == 50 and .min >= 20e6 and .total <= $own.ns and (.total | near($own.ns; 0.1))'
}

many_calls() {
	measure latency syscall -- workload seeker seeks 10000 0
	holds 'counted("syscall"; "lseek") == 10000 and lost == 0'
	holds '.rows[].min > 0'
}

received_datagrams() {
	local before

	before=$(per_cpu_sum /proc/softirqs NET_RX)
	measure latency softirq -- workload sender datagrams 2000
	holds "counted(\"softirq\"; \"NET_RX\") | . >= 2000 and
		. == $(($(per_cpu_sum /proc/softirqs NET_RX) - before))"
}

cyclictest_timers() {
	measure latency timer --filter 'comm == "cyclictest"' --by pid,function -- \
		cyclictest -q -p 80 -i 2000 -l 500 --json=cyclictest.json
	jq '.thread."0"' cyclictest.json >own
	agrees '[rows("function"; "hrtimer_wakeup")] | max_by(.count) |
		(.count | near(500; 0.05)) and .avg > 0 and .avg <= $own.avg * 1100 and
		.max <= ($own.max + 1) * 1000'
}

time_asleep() {
	measure latency offcpu -- workload sleeper naps 50 20
	agrees '[rows("comm"; "sleeper") | select(.key.stack | tostring | test("do_nanosleep"))] |
		(map(.count) | add | . <= $own.slept and . >= $own.slept - 2) and
		(map(.total) | add | . <= $own.ns and near($own.ns; 0.15))'
	holds '.rows[].key.stack | tostring | test("trace_event|hist_|0x0\"") | not'
}

short_lived_children() {
	measure latency wakeup --by pid -- workload forker children 3000 100
	holds '(.rows | length) == 3001 and .pairs > 6000 and lost == 0'
}

check 'wakeup: 2000 loops of cyclictest, to within 5%' cyclictest_wakeups
check 'wakeup: a task held off for 30 ms, and its blocker' held_off
check 'wakeup: 3000 short-lived children are all there' short_lived_children
check "runq: three spinners, against the scheduler's account" spinners
check 'block: 6000 direct reads of new sectors, against fio and the disk' fio_reads
check 'syscall: 50 sleeps of 20 ms' known_sleeps
check 'syscall: 10000 calls, none of which takes no time' many_calls
check 'irq: against /proc/interrupts' disk_interrupts 500
check 'softirq: against /proc/softirqs' received_datagrams
check 'timer: against cyclictest' cyclictest_timers
check 'offcpu: 50 sleeps of 20 ms, with their stack' time_asleep
finish
