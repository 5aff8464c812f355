# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# The stacks of a histogram against those that the kernel's unwinder puts in the trace.

allocators='^(vm_area_|alloc_empty_file|getname_flags)'

# Prints each stack of a trace or a hist file on a line, after its count, from the frame after
# the last that matches $1. The unwinder's own stacks begin deeper, and are not cut at 16.
list_stacks() {
	awk -v inner="$1" '
		function end(count) { if (stack) counts[stack] += count; stack = ""; depth = 0 }
		/\+0x[0-9a-f]+\/0x/ && /^ / {
			frame = $1 == "=>" ? $2 : $1
			if (frame ~ inner) { stack = " "; depth = 0 }
			else if (stack && ++depth <= 10) stack = stack " " frame
			next
		}
		{ end($1 == "}" ? $3 : 1) }
		END { end(1); for (stack in counts) print counts[stack], stack }' "$2" | sort -k 2
}

# compare_stacks EVENT INNER: over a load of system calls, faults and sleeps.
compare_stacks() {
	local stock=${ENGINE:+/run/stock/} filter='if comm == "stack-load"'

	cp /bin/bash "$scratch/stack-load"
	echo 1 >options/sym-offset
	echo 8192 >buffer_size_kb
	trigger "$1" "keys=common_stacktrace:size=8192 $filter"
	echo "stacktrace $filter" >>"${stock}events/$1/trigger"
	# shellcheck disable=SC2016
	"$scratch/stack-load" -c 'for file in /proc/self/{maps,stat,mounts} /etc/passwd{,,}; do
		text=$(<$file); read -rt 0.01 <> <(:); done; sleep 0.05; text=$(sleep 0.05); :'
	echo '!stacktrace' >>"${stock}events/$1/trigger"
	list_stacks "$2" trace >"$scratch/unwinder"
	list_stacks "$2" "events/$1/hist" >"$scratch/ours"
	echo 0 >options/sym-offset
	holds 'kinds of stack' "$(wc -l <"$scratch/unwinder") >= 3"
	none 'differences' "$(diff "$scratch/unwinder" "$scratch/ours" || :)"
}

test_the_stacks_of_allocations_are_the_unwinders() {
	compare_stacks kmem/kmem_cache_alloc "$allocators"
}

test_the_stacks_of_sleeps_are_the_unwinders() {
	compare_stacks sched/sched_switch '^schedule\\+'
}

# A return probe replaces a return address on the stack, which only the unwinder can put right.
test_a_stack_through_a_return_probe_is_the_unwinders() {
	echo 'r:returns do_sys_openat2' >>kprobe_events
	record kprobes/returns
	compare_stacks kmem/kmem_cache_alloc "$allocators"
}

# The probe is on an instruction past the function's start, where ftrace would serve it. With
# optimization, the kernel would replace the breakpoint by a jump.
test_a_full_stack_at_a_breakpoint_has_the_programs_part() {
	local setting=/proc/sys/debug/kprobes-optimization before='' offset

	[[ ! -e $setting ]] || { before=$(<$setting) && echo 0 >$setting; }
	for offset in {12..27}; do
		! echo "p:naps hrtimer_nanosleep+$offset" >>kprobe_events 2>/dev/null || break
	done
	trigger kprobes/naps 'keys=full_stack_id() if comm == "sleep"'
	sleep 0.01
	[[ -z $before ]] || echo "$before" >$setting
	matches 'the stacks' '"kernel": .*"user": ' "$(<"${ENGINE:+/sys/kernel/synthtrace/}hist_stacks")"
}
