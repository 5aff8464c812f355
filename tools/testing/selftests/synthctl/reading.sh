#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# How the user engine reads the kernel's buffers. The guest must be so small that 150,000
# system calls overflow them.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

calls=150000
second_cpu=/sys/devices/system/cpu/cpu1/online
seeks=(latency syscall -a --filter 'comm == seeker')

echo -1 >/proc/sys/kernel/sched_rt_runtime_us

# The guest has booted with one CPU, so the other has no buffer yet.
hot_plug() {
	begin "${seeks[@]}"
	for _ in 1 2; do
		echo 1 >$second_cpu
		taskset -c 1 workload seeker seeks 500 0
		echo 0 >$second_cpu
	done
	end
	holds 'counted("syscall"; "lseek") == 1000 and lost == 0'
}

hog_on_the_only_cpu() {
	measure "${seeks[@]}" -- chrt -f 99 workload seeker seeks $calls 0
	holds "counted(\"syscall\"; \"lseek\") == $calls and lost == 0"
}

overflow() {
	begin count sys_enter_lseek --filter 'offset == 777'
	kill -STOP "$running"
	workload seeker seeks $calls 777
	kill -CONT "$running"
	end
	holds ".lost.missed > 0 and .hits + .lost.missed == $calls"
	holds 'any(.notes[]; test("module"))'
}

# Each reading of a page takes a lock and makes a system call.
no_feedback() {
	measure count sys_enter_read --key comm -a -- workload idler naps 5 100
	holds 'counted("comm"; "synthctl") < 20 and lost == 0'
	measure count kprobe:ring_buffer_read_page -a -- workload idler naps 5 100
	holds '.hits == 0'
}

check 'a CPU that comes and goes' hot_plug
check 'a real-time task of the highest priority on the only CPU' hog_on_the_only_cpu
check 'what overflows a buffer is counted' overflow
check 'the reading is not measured' no_feedback
finish
