# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The triggers of boot.bconf.

test_it_measures_every_initcall() {
	local calls

	rows boot_call
	matches 'an initcall by name' ' inet_init \} hitcount: 1 us: [1-9]' "$REPLY"
	calls=$(wc -l <<<"$REPLY")
	holds 'initcalls' "$calls > 100"
	counter initcall/initcall_start hits
	expect_counters boot_call "hits=$REPLY"
	figure "a bootconfig histogram timed $calls initcalls"
}

test_it_adds_a_trigger_to_an_instance() {
	cd instances/early || return
	rows sched/sched_process_fork
	matches 'forks' 'parent_comm: kthreadd \} hitcount: [1-9]' "$REPLY"
}

test_its_triggers_can_be_drained_and_removed() {
	drain boot_call
	matches 'the drain' '"count"' "$REPLY"
	empty initcall/initcall_{finish,start} boot_call
	define '!boot_call'
}
