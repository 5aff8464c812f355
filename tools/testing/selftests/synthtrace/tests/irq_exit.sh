# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# With "threadirqs", an interrupt wakes ksoftirqd when the preempt count no longer shows it.
# That event has nothing to do with what the interrupt landed in.

# Checks the stacks of those wakeups while a task makes system calls.
wakeups_during_system_calls() {
	trigger sched/sched_waking 'keys=common_stacktrace if comm ~ "ksoftirqd*"'
	perl -e 'alarm 3; $SIG{ALRM} = sub { exit }; getppid while 1'
	contents sched/sched_waking hist
	REPLY=$(awk -v RS='{' '/hitcount/ && NR > 1 { $1 = $1; print }' <<<"$REPLY")
	grep -qE ' (hist_|synth_|unwind_)' <<<"$REPLY" || fail 'no interrupt landed in the tracer'
	none 'stacks that are empty, or begin at the system call' \
		"$(sed -nE '/^common_stacktrace: (\}|syscall_trace_enter|do_syscall_64|el0_svc)/p' <<<"$REPLY")"
}

test_it_is_no_link_of_the_chain_that_it_interrupts() {
	chain raw_syscalls/sys_enter 4 common_timestamp
	echo 1 >events/synthetic/enable
	wakeups_during_system_calls
}

test_it_has_a_stack_although_it_interrupts_the_unwinder() {
	trigger raw_syscalls/sys_enter 'keys=common_stacktrace'
	wakeups_during_system_calls
}
