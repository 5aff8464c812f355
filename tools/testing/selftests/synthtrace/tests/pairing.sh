# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Pairing goes on when a table fills, and whatever cannot pair is counted.

# pair_shots [START_OPTIONS]: each shot gives a pair, whose d is 0 if it is a true one.
pair_shots() {
	define 'pair s64 d'
	trigger begin "keys=id:v=value${1-}"
	trigger end 'keys=id:d=value-$v:onmatch(fire.fire_begin).pair($d)'
	trigger pair 'keys=d'
}

kernel_kib() {
	REPLY=$(awk '/^(SUnreclaim|VmallocUsed|Percpu):/ { n += $2 } END { print n }' /proc/meminfo)
}

test_a_million_fresh_keys_all_pair_in_constant_memory() {
	local before

	load_fire
	pair_shots
	fire 10000
	kernel_kib
	before=$REPLY
	fire 990000
	kernel_kib
	holds 'growth in KiB, where a byte a pair would be 967' "$REPLY - $before < 512"
	figure "1000000 pairs on fresh keys: kernel memory grew by $((REPLY - before)) KiB"
	expect_rows pair '{ d: 0 } hitcount: 1000000'
	expect_counters begin overwritten=0 evicted=0 waiting=0
	expect_counters end unmatched=0
}

test_every_start_is_paired_overwritten_evicted_or_waiting() {
	local name
	local -A n

	load_fire abandon_every=3 restart_every=7
	pair_shots
	fire 105000
	fired
	expect_rows pair "{ d: 0 } hitcount: $ends"
	for name in overwritten evicted waiting; do
		counter begin $name
		n[$name]=$REPLY
	done
	same overwritten 15000 "${n[overwritten]}"
	holds 'the store filled' "${n[evicted]} > 0"
	same starts "$begins" $((ends + n[overwritten] + n[evicted] + n[waiting]))
	figure "$begins starts = $ends pairs + ${n[overwritten]} overwritten +" \
		"${n[evicted]} evicted + ${n[waiting]} waiting"
}

test_a_full_store_gives_up_old_starts_and_keeps_new_ones() {
	load_fire abandon_every=1
	pair_shots :size=128
	fire 20000
	inject end id={19991..20000}
	expect_counters pair hits=10
	inject end id=200
	expect_counters end unmatched=1
}

test_a_start_outlasts_any_number_of_finished_pairs() {
	load_fire
	pair_shots :size=128
	fire 1000
	inject begin 'id=999999999 value=5'
	fire 20000
	inject end 'id=999999999 value=12'
	expect_rows pair '{ d: 7 } hitcount: 1' '{ d: 0 } hitcount: 21000'
}

test_starts_that_were_read_are_given_up_before_unread_ones() {
	load_fire
	define 'pair s64 v'
	trigger begin 'keys=id:v=value:size=128'
	trigger end 'keys=id:onmatch(fire.fire_begin).pair($v)'
	trigger pair 'keys=common_cpu if v == 5000'
	fire 1000
	inject begin 'id=999999999 value=5000'
	fire 20000
	inject end id=999999999
	expect_counters pair hits=1
	expect_counters begin evicted=0
}

test_an_end_without_a_start_and_a_start_replaced_are_counted() {
	trigger issue 'keys=dev:s=sector'
	trigger complete 'keys=dev:d=sector-$s'
	inject complete dev=1
	inject issue dev=1 dev=1 dev=1 dev=2
	inject complete dev=1 dev=1
	expect_counters issue overwritten=2 waiting=1 unmatched=0
	expect_counters complete unmatched=2 hits=1 overwritten=0
}

test_visible_rows_and_their_losses_stay_as_on_stock() {
	load_fire
	pair_shots :size=128
	fire 3000
	expect_counters begin entries=128 dropped=2872
	expect_counters end entries=2048 dropped=952
	expect_counters pair hits=3000
}

test_a_field_of_the_start_event_pairs_past_its_table() {
	load_fire
	define 'pair s64 first; s64 last'
	trigger begin 'keys=id:t=common_timestamp:size=128'
	trigger end 'keys=id:d=common_timestamp-$t:onmatch(fire.fire_begin).pair(fire.fire_begin.value,value)'
	trigger pair 'keys=first-last'
	fire 10000
	expect_rows pair '{ first-last: 0 } hitcount: 10000'
	contents begin hist_json
	[[ ! $REPLY =~ \"(evicted|waiting)\":\ ?[1-9] ]] || fail "slots were not freed: ${BASH_REMATCH[0]}"
}

test_the_extra_histogram_copies_the_trigger_that_is_paired_with() {
	define 'pair u32 bytes; u64 d'
	trigger issue 'keys=dev:size=128 if ioprio == 1'
	trigger issue 'keys=dev:s=sector:size=8192 if ioprio == 2'
	trigger complete 'keys=dev:d=sector-$s:onmatch(block.block_rq_issue).pair(bytes,$d)'
	contents issue trigger
	matches 'the extra histogram' 'synthetic_bytes=bytes:sort=hitcount:size=8192 if ioprio == 2' "$REPLY"
}

test_strings_pair_past_the_table() {
	load_fire
	define 'pair char task[]'
	trigger begin 'keys=id:who=common_pid.execname,v=value:size=128'
	trigger end 'keys=id:d=value-$v:onmatch(fire.fire_begin).pair($who)'
	trigger pair 'keys=task'
	printf shooter >/proc/$BASHPID/comm
	fire 5000
	expect_rows pair '{ task: shooter } hitcount: 5000'
}

test_two_readers_of_two_variables_both_pair_past_the_table() {
	load_fire
	define 'first s64 d'
	define 'second u64 d'
	trigger begin 'keys=id:v=value,i=id:size=128'
	trigger end 'keys=id:a=value-$v:onmatch(fire.fire_begin).first($a)'
	trigger end 'keys=id:b=id-$i:onmatch(fire.fire_begin).second($b)'
	trigger first 'keys=d'
	trigger second 'keys=d'
	fire 5000
	expect_rows first '{ d: 0 } hitcount: 5000'
	expect_rows second '{ d: 0 } hitcount: 5000'
	expect_counters begin waiting=0 evicted=0
}

test_two_ends_that_borrow_one_field_both_pair_across_a_drain() {
	local n

	for n in 0 1; do
		define "out$n u64 d; u32 bytes"
		trigger out$n 'keys=d,bytes'
		trigger issue "keys=dev:s$n=sector"
		trigger complete "keys=dev:d$n=sector-\$s$n:onmatch(block.block_rq_issue).out$n(\$d$n,bytes)"
	done
	inject issue 'sector=3 bytes=512'
	drain issue
	inject complete sector=10
	expect_rows out0 '{ d: 7, bytes: 512 } hitcount: 1'
	expect_rows out1 '{ d: 7, bytes: 512 } hitcount: 1'
	empty complete issue
}
