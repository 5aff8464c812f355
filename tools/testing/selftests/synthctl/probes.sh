#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# probes.sh [thorough]: timing and counting functions with kprobes and uprobes.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

# time_calls FILE:FUNCTION ARGUMENT...
time_calls() { measure pair "uprobe:$1" "uretprobe:$1" --key common_pid "${@:2}"; }

# The level that returns N has slept N + 1 times.
recursion() {
	time_calls /tmp/bin/caller:descend --by ret -- caller recursion 5 40
	holds '.pairs == 5 and lost == 0 and (.open // []) == []'
	holds '.rows | sort_by(.key.ret) | map(.max) | . as $times |
		range(5) | $times[.] - (if . > 0 then $times[. - 1] else 0 end) >= 40e6'
}

filtered_recursion() {
	time_calls /tmp/bin/caller:descend --by ret --filter 'ret == 1 || latency > 1s' -- caller recursion 4 10
	holds '[.rows[] | [.key.ret, .count]] == [[1, 1]] and .rows[0].max >= 20e6 and lost == 0'
}

tail_calls() {
	time_calls /tmp/bin/caller:ping --by none -- caller tail-calls 4 40
	holds 'lost == 0 and (.rows[0] | .count == 4 and .min >= 40e6 and .max - .min >= 120e6 and .total >= 400e6)'
}

after_longjmp() {
	time_calls /tmp/bin/caller:maybe_return --by none -- caller jumps 1000
	holds '.pairs == 1 and .rows[0].max < 1e9 and .lost.missed == 1 and lost == 1'
}

# The kernel gives a task 64 return probes, which go to the outermost calls.
too_deep() {
	time_calls /tmp/bin/caller:descend --by ret "${@:2}" -- caller "$1" 100 0
	holds '[.rows[].key.ret] | sort == [range(36; 100)]'
	holds '.pairs == 64 and .lost.missed == 36 and lost == 36 and (.open // []) == []'
}

open_calls() {
	time_calls /tmp/bin/caller:descend -d 1.5 -- caller recursion 3 600000
	holds '.pairs == 0 and lost == 0 and (.open | length == 1 and .[0].age > 0.5e9)'
}

thirty_two_bits() {
	"$O"/i386 || skip_check 'this kernel runs no 32-bit x86 program'
	time_calls "$O/i386:descend" --by none -- "$O/i386"
	holds '.pairs == 5 and lost == 0'
}

two_user_functions() {
	measure count uprobe:/tmp/bin/caller:twin -- caller twins 3 100
	holds '.rows[0].count == 103'
	time_calls /tmp/bin/caller:twin -- caller twins 3 100
	holds '.pairs == 103 and lost == 0'
}

# One m_start() serves the first read of maps, and another that of mounts.
two_kernel_functions() {
	(($(grep -c ' m_start$' /proc/kallsyms) > 1))
	measure pair kprobe:m_start kretprobe:m_start --key common_pid --by none -- \
		head -qc 1 /proc/self/maps /proc/self/mounts /proc/self/mounts
	holds '.pairs == 3 and lost == 0'
}

# concurrent_calls THREADS MISSED. The misses are those of all tasks, and synthctl calls no select().
concurrent_calls() {
	measure pair kprobe:core_sys_select kretprobe:core_sys_select --key common_pid --by none -- \
		caller selects "$1"
	holds ".pairs + lost == $1 and lost == (.lost.missed // 0) and (lost | $2) and (.open // []) == []"
}

remember_tracefs
if [[ ${1-} == thorough ]]; then
	check 'more concurrent calls than the kernel has slots for' concurrent_calls 4500 '. > 0 and . <= 404'
else
	check 'recursion: each return has its own entry' recursion
	check 'recursion with a filter' filtered_recursion
	check 'tail calls' tail_calls
	check 'a call that longjmp leaves pairs with no later return' after_longjmp
	check 'calls deeper than 64 are counted as missed' too_deep recursion
	check 'the same while the task lives' too_deep recursion-then-wait -d 2
	check 'a call that has not returned is an open wait' open_calls
	check 'recursion in a 32-bit program' thirty_two_bits
	check "a program's two functions of one name" two_user_functions
	check "the kernel's two functions of one name" two_kernel_functions
	check '100 concurrent calls of a kernel function' concurrent_calls 100 '. == 0'
fi
check 'no probe is left' tracefs_is_as_before
finish
