# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The triggers that the file "suites" gives as trace_trigger=.

# The kernel's first fork, by the idle task, comes before any initcall.
test_it_counts_from_the_first_task_on() {
	rows task/task_newtask
	matches init '\{ pid: 1 \} hitcount: 1' "$REPLY"
}

test_it_takes_variables_and_timestamps() {
	rows sched/sched_switch
	matches 'the wakeups of init' '\{ next_pid: 1 \} hitcount: [1-9][0-9]* max: [1-9]' "$REPLY"
}

test_a_bad_trigger_is_reported_and_leaves_nothing() {
	matches dmesg "Failed to register trigger .* on event block_rq_issue" "$(dmesg | grep -i trigger)"
	expect_no_triggers issue
}

test_its_triggers_can_be_drained_and_removed() {
	drain task/task_newtask
	matches 'the drain' '"count"' "$REPLY"
	empty sched/sched_{switch,waking} task/task_newtask
}
