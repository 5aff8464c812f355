#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Every recipe, pair, count and sql once, on loads that are short enough to run on each
# kernel and engine in CI.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

remember_tracefs

reads=(dd if=/dev/vda of=/dev/null iflag=direct bs=4k count=50 status=none)

held_off() {
	measure latency "$1" -- taskset -c 1 workload waiter held-off 30
	agrees 'lost == 0 and (rows("comm"; "victim") |
		.max >= 30e6 and .max <= $own.ns and .worst.saved.blocker == "blocker")'
}

block() {
	measure latency block --by device,op,comm -- "${reads[@]}"
	holds 'lost == 0 and [.rows[] | [.key.device, .key.op[:1], .key.comm, .count]] == [["vda", "R", "dd", 50]]'
}

syscall() {
	measure latency syscall -- workload sleeper naps 5 20
	agrees 'lost == 0 and (rows("syscall"; "clock_nanosleep") |
		.count == 5 and .min >= 20e6 and .total <= $own.ns)'
}

softirq() {
	measure latency softirq -- workload sender datagrams 100
	holds 'counted("softirq"; "NET_RX") | . >= 100 and . <= 105'
}

timer() {
	measure latency timer --filter 'comm == sleeper' -- workload sleeper naps 5 20
	holds 'lost == 0 and counted("function"; "hrtimer_wakeup") == 5'
}

offcpu() {
	measure latency offcpu -- workload sleeper naps 5 20
	agrees '[rows("comm"; "sleeper") | select(.key.stack | tostring | test("do_nanosleep"))] |
		(map(.count) | add >= 4) and (map(.total) | add | . >= 70e6 and . <= $own.ns)'
}

pair() {
	measure pair kprobe:hrtimer_nanosleep kretprobe:hrtimer_nanosleep --key common_pid --by ret \
		--threshold 1ms -- workload sleeper naps 3 20
	holds 'lost == 0 and [.rows[] | [.key.ret, .count, .min >= 20e6]] == [[0, 3, true]]'
	same 'the lines of --threshold' 3 "$(grep -c '] pair .* ret=0' own)"
}

capture() {
	measure latency runq --capture trace.txt --filter 'comm == victim' -a -- \
		taskset -c 1 workload waiter held-off 30
	prints_no overwritten cat trace.txt
	grep -E '^ +blocker-[0-9]+ +\[001\] .* sched_waking: comm=victim' trace.txt
	grep '\[001\]' trace.txt | tail -n 1 | grep 'prev_comm=blocker.*next_comm=victim'
	measure latency block --capture trace.txt -- "${reads[@]}"
	grep -E 'block_rq_issue|io_issue' trace.txt
}

count() {
	measure count sys_enter_lseek --key comm --sum offset -- sh -c \
		'workload small seeks 3 100; workload large seeks 4 5000'
	holds '[.rows[] | [.key.comm, .count, .values.offset]] | sort == [["large", 4, 20000], ["small", 3, 300]]'
}

sql() {
	measure sql 'SELECT e.length - s.offset AS gap FROM sys_enter_lseek s
		JOIN sys_enter_ftruncate e ON s.common_pid = e.common_pid' -- workload a timed-pair 10 52
	holds '[.rows[] | [.count, .values.gap]] == [[1, 42]]'
}

# A recipe that is added needs a check here, or in the slice of everyday.sh.
every_recipe() {
	same recipes 'wakeup runq block syscall irq softirq timer offcpu function lock file fault reclaim connect' \
		"$(synthctl list recipes | grep -o '^[^ ]\+' | xargs)"
}

killed() {
	begin latency runq -p $$ --threshold 1s
	kill -KILL "$running"
	wait "$running" || true
	synthctl clean 2>messages
	grep 'removed what the killed run' messages
	tracefs_is_as_before
}

check 'wakeup: a task that is held off, and its blocker' held_off wakeup
check 'runq: the same' held_off runq
check 'block: 50 reads' block
check 'syscall: 5 sleeps' syscall
check "irq: a disk's interrupts" disk_interrupts 50
check 'softirq: 100 datagrams' softirq
check 'timer: 5 sleeps' timer
check 'offcpu: 5 sleeps, with their stack' offcpu
check 'those are all the recipes' every_recipe
check 'pair: kprobes, with --threshold' pair
check '--capture has the wakeup and the switch of the worst' capture
check 'count: keys and sums' count
check 'sql: a join' sql
check 'nothing is left' tracefs_is_as_before
check 'nor after SIGKILL and clean' killed
[[ $ENGINE != module ]] || check 'the module can be removed' rmmod synthtrace
finish
