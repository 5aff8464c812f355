#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# calls.sh [REQUESTS]: the recipes syscall and timer in their corners, and they and
# irq and softirq under redis-benchmark, against figures that do not come from tracing.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

requests=${1:-500}

thirty_two_bits() {
	"$O"/i386 || skip_check 'this kernel runs no 32-bit x86 program'
	measure latency syscall -- "$O"/i386
	holds '[.rows[] | [.key.syscall, .count]] | sort ==
		[["cachestat", 5], ["getpid", 5], ["read", 5], ["umask", 5]]'
	measure latency syscall --filter 'syscall == getpid || syscall == close' -- "$O"/i386
	holds '[.rows[] | [.key.syscall, .count]] == [["getpid", 5]]'
}

# Without x32 in the kernel, such a number is no call at all. The user engine goes by the program.
odd_numbers() {
	local x32=syscall_1073741863

	[[ $ENGINE == user ]] || ! grep -qx CONFIG_X86_X32_ABI=y "$KDIR/.config" || x32=getpid
	measure latency syscall --filter 'id > 450 || id < -1' -- sh -c \
		'for id in 451 452 462 999 -5 0x40000027; do caller by-number $id 2; done'
	holds '[.rows[] | select(.count == 2).key.syscall] | sort ==
		(["cachestat", "fchmodat2", "mseal", "syscall_999", "syscall_-5", "'"$x32"'"] | sort)'
}

# On arm64 the C library starts a thread with clone().
exec_in_a_thread() {
	local by_clone3=2

	! is_arm64 || by_clone3=1
	measure latency syscall -- caller reused-thread-id 2000
	holds '(rows("syscall"; "execve") | .count == 1 and .max < 2e9) and lost == 0'
	holds '[counted("syscall"; "clone3", "clone")] == '"[$by_clone3, 3 - $by_clone3]"
	holds 'counted("syscall"; "exit_group") == 0 and (.open // []) == []'
}

still_waiting() {
	mkfifo never
	measure latency syscall -d 2 -- cat never
	holds '.open | length == 1 and (.[0] | .key.syscall == "openat" and .key.comm == "cat" and .age > 0.5e9)'
	holds '.open[0].age <= .duration_ns'
}

# A kernel that has the event hrtimer_start_expired runs none of these timers.
past_deadlines() {
	measure latency timer --filter 'function == timerfd_tmrproc' -- caller past-deadlines 20
	holds 'lost == 0 and .open == []'
	if [[ -d $tracing/events/timer/hrtimer_start_expired ]]; then
		holds '.pairs == 0'
	else
		holds '.pairs == 20 and .rows[0].total <= .duration_ns'
	fi
}

cancelled_timers() {
	measure latency timer -- caller cancelled-timers "$1" 500
	holds '.pairs > 0 and counted("function"; "timerfd_tmrproc") == 0 and lost == 0'
	holds '[.open[]? | select(.key.function == "timerfd_tmrproc")] == []'
}

# Debian's package redis-server is only this link, and a service that nobody asked for.
ln -s /usr/bin/redis-check-rdb /tmp/bin/redis-server

# serve [PREFIX...]: a server that only the guest can reach.
serve() {
	background "$@" redis-server --bind 127.0.0.1 --save '' --dir /tmp --loglevel warning >/dev/null
	server=$!
	await redis-cli ping &>/dev/null
}

benchmark=(redis-benchmark -q -c 20 -t 'set,get,lpush')

against_strace() {
	begin latency syscall -u nobody
	serve strace -f -c -U name,calls -o strace.txt -u nobody
	"${benchmark[@]}" -n "$requests" >/dev/null
	redis-cli shutdown nosave
	wait "$server"
	end
	awk '$2 ~ /^[0-9]+$/ { printf "{\"name\": \"%s\", \"calls\": %d}\n", $1, $2 }' strace.txt >own
	figure "redis: strace has $(awk '$1 == "total" { print $2 }' strace.txt) calls, and we $(jq .pairs result)"
	agrees 'lost == 0 and (.pairs | near($all[] | select(.name == "total").calls; 0.01))'
	agrees '. as $result | $all[] | select(.name != "total" and .calls >= 100) |
		. as $call | $result | counted("syscall"; $call.name) | near($call.calls; 0.01)'
}

# Until the check ends.
keep_busy() {
	serve
	background "${benchmark[@]}" -n 1000 -l >/dev/null
}

sleeps_under_load() {
	keep_busy
	measure latency syscall -- chrt -f 50 workload sleeper naps 50 20
	agrees 'lost == 0 and (rows("syscall"; "clock_nanosleep") | .count == 50 and (.total | near($own.ns; 0.03)))'
	measure latency timer --filter 'comm == sleeper' --by function -- chrt -f 50 workload sleeper naps 200 5
	agrees 'lost == 0 and (rows("function"; "hrtimer_wakeup") |
		.count == 200 and .total > 0 and .total <= $own.ns - 200 * 5e6)'
}

# under_load RECIPE FILE: "own" gets by how much each line of FILE grows during the measurement.
under_load() {
	serve
	measure latency "$1" --switch-on 'ftrace:print if buf ~ "on*"' --switch-off 'ftrace:print if buf ~ "off*"' -- \
		bash -c 'read -rd "" <$0; echo on >$1; read -rd "" first <$0
			dd if=/dev/vda of=/dev/null iflag=direct bs=4k count=$2 status=none & "${@:3}"; wait
			read -rd "" last <$0; echo off >$1; echo "$first" >first; echo "$last" >last' \
		"$2" "$tracing"/trace_marker $((2 * requests)) "${benchmark[@]}" -n "$requests"
	awk -F '[ :]+' '{ sub(/^ +/, "") } FNR > 1 { grown[$1] += (FILENAME == "last" ? 1 : -1) * ($2 + $3) }
		END { for (name in grown) printf "{\"name\": \"%s\", \"count\": %d}\n", name, grown[name] }' \
		first last >own
}

softirqs_under_load() {
	under_load softirq /proc/softirqs
	agrees 'lost == 0 and ($all[] | select(.name == "NET_RX").count) >= '"$requests"
	agrees '. as $result | $all[] | . as $line | $result | counted("softirq"; $line.name) |
		. >= $line.count and . <= $line.count * 1.01 + 5'
}

irqs_under_load() {
	under_load irq /proc/interrupts
	agrees 'lost == 0 and .pairs >= '"$requests"
	# Each handler of a shared line runs for each of its interrupts.
	agrees '.rows[] | . as $row | ($all[] | select(.name == ($row.key.irq | tostring)).count) as $count |
		.count >= $count and .count <= $count * 1.01 + 5'
}

check "syscall: a 32-bit program's calls have their own names" thirty_two_bits
check 'syscall: new calls, and numbers that are none' odd_numbers
check 'syscall: execve in a second thread, whose id is used again' exec_in_a_thread
check 'syscall: a call that has not returned' still_waiting
check 'timer: a deadline in the past counts from when it was set' past_deadlines
check 'timer: one that is cancelled is no sample, no loss and no open wait' cancelled_timers $((4 * requests))
check 'syscall: redis under redis-benchmark, against strace -c' against_strace
check "syscall and timer: under that load, against the program's clock" sleeps_under_load
check 'softirq: under that load, against /proc/softirqs' softirqs_under_load
check 'irq: under that load and reads of a disk, against /proc/interrupts' irqs_under_load
finish
