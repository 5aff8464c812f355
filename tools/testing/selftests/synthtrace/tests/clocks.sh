# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Triggers that are linked by variables share one clock. TAI counts from 1970
# and the others from boot, so a mix of the two is off by decades.

minute=60000000000

# pair_on START_CLOCK END_CLOCK
pair_on() {
	trigger issue "keys=dev:t0=common_timestamp:clock=$1"
	trigger complete "keys=dev:d=common_timestamp-\$t0:clock=$2:onmax(\$d).save(dev)"
}

# Ends the interval that an issue began, which must have taken under a minute.
expect_short_interval() {
	inject "${1:-complete}" dev=0
	rows "${1:-complete}"
	matches 'the interval' 'max: ([0-9]{1,18}) ' "$REPLY"
	holds 'the interval' "${BASH_REMATCH[1]} > 0 && ${BASH_REMATCH[1]} < $minute"
}

test_the_clock_is_that_of_the_last_trigger_added() {
	trigger issue 'keys=dev:t0=common_timestamp:clock=mono'
	trigger complete 'keys=dev:then=$t0,now=common_timestamp:clock=tai:onmax($then).save(dev)'
	inject issue dev=0
	inject complete dev=0
	rows complete
	matches 'a start time since 1970' 'max: [0-9]{19} ' "$REPLY"
}

test_a_start_on_tai_follows_its_end() {
	pair_on tai global
	inject issue dev=0
	expect_short_interval
}

test_a_second_reader_moves_the_first_too() {
	pair_on mono mono
	trigger insert 'keys=dev:e=common_timestamp-$t0:clock=tai:onmax($e).save(dev)'
	inject issue dev=0
	expect_short_interval complete
	inject issue dev=0
	expect_short_interval insert
}

test_an_unrelated_trigger_on_the_same_event_changes_nothing() {
	pair_on mono mono
	inject issue dev=0
	trigger complete 'keys=sector:other=common_timestamp:clock=tai'
	expect_short_interval
}

test_tracing_on_changes_nothing() {
	pair_on tai tai
	record issue
	record complete
	inject issue dev=0
	echo 0 >tracing_on
	expect_short_interval
}

test_a_time_passed_through_a_synthetic_event_keeps_its_clock() {
	define 'mid u32 dev'
	trigger issue 'keys=dev:onmatch(block.block_rq_issue).mid(dev)'
	trigger mid 'keys=dev:t0=common_timestamp:clock=mono'
	trigger issue 'keys=sector:other=common_timestamp:clock=tai'
	trigger complete 'keys=dev:d=common_timestamp-$t0:clock=mono:onmax($d).save(dev)'
	inject issue dev=0
	expect_short_interval
}

# Each start asks for the end to run, also while it waits for the change of clock.
test_enable_hist_does_not_start_an_end_before_its_clock_is_shared() {
	local shooter switch=enable_hist:fire:fire_end

	load_fire
	trigger begin 'keys=one:t=common_timestamp:clock=mono'
	send begin $switch
	fire 1000000000 &
	shooter=$!
	until counter begin hits && ((REPLY)); do :; done
	echo 0 >/sys/kernel/rcu_expedited
	trigger end 'keys=one:d=common_timestamp-$t:vals=$d.max:clock=tai'
	echo 1 >/sys/kernel/rcu_expedited
	until counter end hits && ((REPLY)); do :; done
	kill $shooter
	wait $shooter || :
	send begin "!$switch"
	contents end hist_json
	[[ ! $REPLY =~ \"d.max\":\ [0-9]{13} ]] || fail "a false interval: $REPLY"
}
