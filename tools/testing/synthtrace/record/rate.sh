#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The events per second that one reader sustains through the engine, and how time and memory
# grow from 1,000,000 events to 10,000,000. The events are of four CPUs, which take turns
# with every record. The time is the CPU time of synthctl and of the process that runs
# libtracecmd together, so the rate is that of one CPU, and is not raised by a second.
# shellcheck source=tools/testing/synthtrace/record/lib.sh
. ./lib.sh

min_rate=3000000 max_time=13 max_memory=2 tasks=100

# Each of these gives 1000 records, within a millisecond.
calls() {
	for ((i = 0; i < 500; i++)); do
		echo "$((i % 4)) $(((i - i % 4) * 1000 + i % 4 + 1)) $((100 + i % tasks)) sys_enter $((i % 20))"
		echo "$((i % 4)) $(((i - i % 4) * 1000 + i % 4 + 900 + i)) $((100 + i % tasks)) sys_exit $((i % 20)) 0"
	done
}

wakeups() {
	local last next

	for ((i = 0; i < 500; i++)); do
		last=$((100 + (i + tasks - 4) % tasks)) next=$((100 + i % tasks))
		echo "$((i % 4)) $(((i - i % 4) * 1000 + i % 4 + 1)) $last sched_wakeup t$next $next 120 $((i % 4))"
		echo "$((i % 4)) $(((i - i % 4) * 1000 + i % 4 + 900 + i)) $last sched_switch t$last $last 120 1 t$next $next 120"
	done
}

# cost RECIPE EVENTS: prints the seconds and the KiB of the best of three runs.
cost() {
	for _ in 1 2 3; do
		command time -f '%U %S %M' -o used synthctl latency "$1" --input trace.dat --json -o result
		gives "$(($2 / 2)) 0" '.pairs, (.lost | add)'
		awk '{ print $1 + $2, $3 }' used
	done | sort -n | sed -n 1p
}

# sustains RECIPE FORMATS LINES
sustains() {
	local events

	for events in 1000000 10000000; do
		"$3" | record "$2" 4 $((events / 1000)) 1000000
		cost "$1" "$events"
	done >costs
	awk -v recipe="$1" -v min_rate="$min_rate" -v max_time="$max_time" -v max_memory="$max_memory" '
		{ s[NR] = $1; kib[NR] = $2 }
		END {
			rate = 1e7 / s[2]; time = s[2] / s[1]; memory = kib[2] / kib[1]
			printf "# figure: latency %s: %.1f million events a second; ", recipe, rate / 1e6
			printf "%.1f times the time and %.2f times the memory (%d MiB) for ten times the events\n",
				time, memory, kib[2] / 1024
			exit rate < min_rate || time > max_time || memory > max_memory
		}' costs
}

check 'latency syscall' sustains syscall call_formats calls
check 'latency runq' sustains runq scheduler_formats wakeups
finish
