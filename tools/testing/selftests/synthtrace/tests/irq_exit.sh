# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# With "threadirqs", an interrupt wakes ksoftirqd when the preempt count no longer shows it.
# That event has nothing to do with what the interrupt landed in.

# Sets REPLY to the stacks of those wakeups while a task makes system calls, one on a line.
wakeups_during_system_calls() {
	trigger sched/sched_waking 'keys=common_stacktrace if comm ~ "ksoftirqd*"'
	perl -e 'alarm 3; $SIG{ALRM} = sub { exit }; getppid while 1'
	contents sched/sched_waking hist
	REPLY=$(awk -v RS='{' '/hitcount/ && NR > 1 { $1 = $1; print }' <<<"$REPLY")
	matches 'wakeups that landed in the tracer' 'irq_exit|irq_rcu|sysvec|interrupt' "$REPLY"
	same 'stacks that do not begin with the wakeup' '' \
		"$(grep -vE '^common_stacktrace: ([^ ]+ )?(try_to_wake_up|wake_up_process)' <<<"$REPLY")"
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
