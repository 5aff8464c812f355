#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# How the user engine reads the kernel's buffers. The guest must boot with one of its two CPUs.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

# Their entries and exits are more than a buffer holds.
calls=150000
second_cpu=/sys/devices/system/cpu/cpu1/online
seeks=(latency syscall -a --filter 'comm == seeker')

# The guest has booted with one CPU, so the other has no buffer yet.
hot_plug() {
	begin "${seeks[@]}"
	for _ in 1 2; do
		echo 1 >"$second_cpu"
		taskset -c 1 workload seeker seeks 500 0
		echo 0 >"$second_cpu"
	done
	end
	holds 'counted("syscall"; "lseek") == 1000 and lost == 0'
}

# With this setting, Linux 6.12 would divide by zero when a CPU first comes online.
hog_on_the_only_cpu() {
	echo -1 >/proc/sys/kernel/sched_rt_runtime_us
	measure "${seeks[@]}" -- chrt -f 99 workload seeker seeks "$calls" 0
	holds "counted(\"syscall\"; \"lseek\") == $calls and lost == 0"
}

overflow() {
	begin count sys_enter_lseek --filter 'offset == 777'
	kill -STOP "$running"
	workload seeker seeks $((2 * calls)) 777
	kill -CONT "$running"
	end
	holds ".lost.missed > 0 and .hits + .lost.missed == 2 * $calls"
	holds 'any(.notes[]; test("module"))'
}

# The reader's threads are the only ones here that are not the first of their process.
no_feedback() {
	for event in sys_enter_read kprobe:vfs_read; do
		measure count "$event" --key pid,tgid -a -- \
			sh -c 'cat /proc/uptime; workload idler naps 3 100'
		holds 'lost == 0 and .hits > 0 and all(.rows[].key; .pid == .tgid)'
	done
}

check 'a CPU that comes and goes' hot_plug
check 'a real-time task of the highest priority on the only CPU' hog_on_the_only_cpu
check 'what overflows a buffer is counted' overflow
check 'the reading is not measured' no_feedback
finish
