# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The triggers of boot.bconf, some of which it gives as trace_trigger=.

test_a_bootconfig_measures_every_initcall() {
	local calls

	rows boot_call
	matches 'an initcall by name' ' inet_init \} hitcount: 1 us: [1-9]' "$REPLY"
	calls=$(wc -l <<<"$REPLY")
	holds 'initcalls' "$calls > 100"
	counter initcall/initcall_start hits
	expect_counters boot_call "hits=$REPLY"
	figure "a bootconfig histogram timed $calls initcalls"
}

test_a_bootconfig_adds_a_trigger_to_an_instance() {
	cd instances/early || return
	rows sched/sched_process_fork
	matches 'forks' 'parent_comm: kthreadd \} hitcount: [1-9]' "$REPLY"
}

# The kernel's first fork, by the idle task, comes before any initcall.
test_trace_trigger_counts_from_the_first_task_on() {
	rows task/task_newtask
	matches init '\{ pid: 1 \} hitcount: 1' "$REPLY"
}

test_trace_trigger_takes_variables_and_timestamps() {
	rows sched/sched_switch
	matches 'the wakeups of init' '\{ next_pid: 1 \} hitcount: [1-9][0-9]* max: [1-9]' "$REPLY"
}

test_a_bad_trace_trigger_is_reported_and_leaves_nothing() {
	matches dmesg "Failed to register trigger .* on event block_rq_issue" "$(dmesg | grep -i trigger)"
	contents issue trigger
	matches 'the triggers' '^# Available' "$REPLY"
}

test_triggers_from_boot_can_be_drained_and_removed() {
	local event

	contents task/task_newtask hist_drain
	matches 'the drain' '"count"' "$REPLY"
	for event in sched/sched_{switch,waking} task/task_newtask initcall/initcall_{finish,start} boot_call; do
		folder "$event"
		: >"$REPLY/trigger"
		contents "$event" trigger
		matches "the triggers of $event" '^# Available' "$REPLY"
	done
	define '!boot_call'
}
