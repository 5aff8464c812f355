#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# --input, on recordings whose every latency is known.
# shellcheck source=tools/testing/synthtrace/record/lib.sh
. ./lib.sh

# Each is woken on one CPU and runs on the other: "fast" after 2 us, "slow" after 3 ms.
two_waits() {
	record scheduler_formats 2 "$@" <<'END'
task 7 waker
0 1000000000 7 sched_wakeup fast 21 120 1
1 1000002000 0 sched_switch swapper/1 0 120 0 fast 21 120
1 1000010000 21 sched_wakeup slow 22 120 0
1 1000020000 21 sched_switch fast 21 120 1 swapper/1 0 120
0 1003010000 7 sched_switch waker 7 120 1 slow 22 120
0 1003020000 22 sched_switch slow 22 120 1 waker 7 120
END
}

waits='[.rows[] | [.key.comm, .count, .total]] | sort'

pairs_across_cpus() {
	two_waits
	measure latency runq
	gives '[["fast",1,2000],["slow",1,3000000]]' "$waits"
	gives '"user" 0' '.engine, (.lost | add)'
	gives '"waker"' '.rows[] | select(.key.comm == "slow") | .worst.saved.blocker'
}

other_formats() {
	two_waits 500 10000000
	mv trace.dat original.dat
	for how in '--file-version 7 --compression none' '--file-version 7 --compression zstd'; do
		# shellcheck disable=SC2086
		trace-cmd convert $how -i original.dat -o trace.dat >/dev/null
		measure latency runq
		gives '[["fast",500,1000000],["slow",500,1500000000]]' "$waits"
	done
}

counts_as_in_the_report() {
	two_waits 3000 5000000
	measure count sched_switch --key cpu
	gives "$(trace-cmd report -N | awk '/sched_switch/ { n[$2]++ }
		END { printf "[%d,%d]", n["[000]"], n["[001]"] }')" '[.rows | sort_by(.key.cpu)[].count]'
}

pair_and_sql() {
	two_waits
	measure pair sched_wakeup sched_switch --key pid=next_pid --by comm
	gives '[["fast",1,2000],["slow",1,3000000]]' "$waits"
	measure sql 'SELECT comm FROM sched_wakeup WHERE pid == 22'
	gives '[["slow",1]]' '[.rows[] | [.key.comm, .count]]'
}

# These tasks and CPUs are not this machine's.
targets() {
	two_waits
	measure latency runq -p 22
	gives '[["slow",1,3000000]]' "$waits"
	measure latency runq -C 1,700
	gives '[["fast",1,2000]]' "$waits"
}

intervals() {
	two_waits 100 25000000
	measure latency runq -I 1000
	gives '80 80 40' .pairs
	gives '1000000000 1000000000 478020001' .duration_ns
	measure latency runq -d 0.5
	gives 40 .pairs
}

threshold() {
	two_waits 3 1000000000
	synthctl latency runq --input trace.dat --threshold 1ms -o result >lines
	same 'the lines' '1.003010] 3.00 2.003010] 3.00 3.003010] 3.00' \
		"$(awk '/comm=slow/ { print $2, $4 }' lines | xargs)"
	same 'their number' 3 "$(wc -l <lines)"
}

stacks_and_symbols() {
	record scheduler_formats <<'END'
symbol 0xffffffff81000000 __schedule
symbol 0xffffffff81001000 only_in_the_recording
symbol 0xffffffff81002000 last
0 1000 21 sched_switch napper 21 120 1 swapper/0 0 120
0 1100 21 stack 0xffffffff81000010 0xffffffff81001020
1 9000 0 sched_switch swapper/1 0 120 0 napper 21 120
END
	synthctl latency offcpu --input trace.dat --format folded >stacks
	grep '^napper;only_in_the_recording;__schedule ' stacks
}

without_stacks() {
	two_waits 2 10000000
	measure latency offcpu
	gives true '.pairs > 0 and any(.notes[]; test("no .*stacks.*sched:sched_switch -R stacktrace"))'
}

# The end of the first call and the start of the second are lost, so nothing may be paired.
# The first call's start is given up, and counts as one more event.
gap() {
	record call_formats <<END
0 1000 21 sys_enter 0
0 $1 57
0 ${2}0 21 sys_exit 0 0
0 ${2}1 21 sys_enter 1
0 ${2}8 21 sys_exit 1 0
END
	measure latency syscall
	gives '1 [7] 58' '.pairs, [.rows[].total], .lost.missed'
}

lacking_events() {
	echo '0 1000 21 sys_enter 0' | record call_formats
	refused 1 'not have sched:sched_wakeup, sched:sched_wakeup_new, sched:sched_switch' \
		latency runq --input trace.dat
	grep 'trace-cmd record .*-e sched:sched_wakeup -e sched:sched_wakeup_new -e sched:sched_switch' message
	refused 1 'trace-cmd record * -e block ' latency block --input trace.dat
	refused 1 '-e sched:sched_switch -R stacktrace' latency offcpu --input trace.dat
	refused 1 '-e sys_enter -e irq:softirq_exit' pair sys_enter irq:softirq_exit --key cpu --input trace.dat
	refused 1 '-e sched:a -e sched:b' sql --input trace.dat \
		'SELECT a.pid FROM sched.a AS a JOIN sched.b AS b ON a.pid = b.pid'
	refused 1 'did you mean' count sys_entre --input trace.dat
}

# The first record of the first page gets another id.
a_record_of_no_event() {
	printf '0 %s 21 sys_enter 0\n' 1000 2000 | record call_formats 1
	printf x | dd of=trace.dat bs=1 seek=$(($(stat -c %s trace.dat) - 4096 + 20)) conv=notrunc status=none
	measure count sys_enter
	gives '1 true' '.hits, any(.notes[]; test("no known event"))'
}

no_records() {
	record call_formats </dev/null
	measure latency syscall
	gives 0 .pairs
}

what_needs_a_kernel() {
	two_waits
	refused 2 'COMMAND does not go with --input' latency runq --input trace.dat -- true
	refused 2 '-G does not go with --input' latency runq --input trace.dat -G /
	refused 2 '--capture does not go with --input' latency runq --input trace.dat --capture x
	refused 2 '--engine module does not go' latency runq --input trace.dat --engine module
	refused 2 'a probe cannot be added' count kprobe:vfs_read --input trace.dat
}

other_files() {
	refused 1 'absent: No such file' latency runq --input absent
	refused 1 'must be a regular file' latency runq --input .
	mkfifo pipe
	refused 1 'must be a regular file' latency runq --input pipe
	: >empty
	refused 1 'empty: the file is empty' latency runq --input empty
	echo 'cpus=2' >text
	refused 1 'not a recording of trace-cmd' latency runq --input text
	echo PERFILE2 >perf.data
	refused 1 'a recording of perf' latency runq --input perf.data
	printf '\x17\x08\x44tracing9\0\0\x08' >newer
	refused 1 'only versions 6 and 7' latency runq --input newer
	printf '\x17\x08\x44tracing6\0\1\x08' >swapped
	refused 1 'another byte order' latency runq --input swapped
}

foreign() {
	printf '%s\n' "$1" '0 1000 21 sys_enter 0' | record call_formats
	refused 1 "$2" latency syscall --input trace.dat
}

a_wild_time() {
	printf '0 %s 21 sys_enter 0\n' 1000 900000000000000000 | record call_formats
	refused 1 'it is damaged, or -I is too short' latency syscall --input trace.dat -I 10 -o result
}

check 'pairs across CPUs, with their blocker' pairs_across_cpus
check 'version 7, plain and compressed' other_formats
check 'the counts are those of trace-cmd report' counts_as_in_the_report
check 'pair and sql' pair_and_sql
check '-p and -C' targets
check "-I and -d go by the recording's time" intervals
check "--threshold has the recording's times" threshold
check "stacks have the recording's symbols" stacks_and_symbols
check 'a recording without stacks says how to get them' without_stacks
check 'a gap is counted, and nothing is paired across it' gap lost 500
check 'a gap whose size is only in the statistics' gap lost-untold 500
check 'a gap before a page that begins with a time' gap lost 50000000000
check 'lacking events get the line that records them' lacking_events
check 'a record of no known event is pointed out' a_record_of_no_event
check 'a recording without records' no_records
check 'what needs a running kernel is refused' what_needs_a_kernel
check 'files of other kinds' other_files
check 'a clock that does not count nanoseconds' foreign 'clock counter' 'the option -C mono'
check 'another kind of machine' foreign 'machine sparc64' 'of the kind sparc64'
check 'a time far in the future gives no flood of intervals' a_wild_time
finish
