# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Calls, guards, the row of :other, distributions, :nest and hist_waiting.

# expect_text WHAT PIECE: REPLY has that text in it.
expect_text() { [[ $REPLY == *"$2"* ]] || fail "$1: wanted $2 in" "$REPLY"; }

test_calls_stand_as_keys_variables_and_parameters() {
	define 'out s64 least; u64 n'
	trigger out 'keys=least,n:sort=n'
	trigger complete 'keys=max(error,0):sort=max(error,0):n=min(sector,9)+1:onmax($n).out(min(error,dev),$n)'
	inject complete 'error=-5 dev=3 sector=100' 'error=2 dev=1 sector=4'
	expect_rows complete '{ max(error,0): 0 } hitcount: 1 max: 10' '{ max(error,0): 2 } hitcount: 1 max: 5'
	expect_rows out '{ least: 1, n: 5 } hitcount: 1' '{ least: -5, n: 10 } hitcount: 1'
	refused complete 'keys=nosuch(dev)' 'No such function'
	refused complete 'keys=min(dev)' 'number of arguments'
}

test_a_string_from_a_call_is_saved_and_passed_on() {
	define 'out char who[16]'
	trigger out 'keys=who'
	trigger issue 'keys=dev:b=bytes:onmax($b).save(comm(common_pid)):onmax($b).out(comm(common_pid))'
	printf tester >/proc/$BASHPID/comm
	inject issue bytes=4
	expect_rows out '{ who: tester } hitcount: 1'
	contents issue hist_json
	expect_text 'the saved name' '"saved": {"comm(common_pid)": "tester"}'
}

test_a_guard_forgets_the_start_that_a_filter_would_leave() {
	trigger issue 'keys=dev:s=sector:only(bytes):unless(nr_sector)'
	trigger complete 'keys=dev:d=sector-$s:vals=$d'
	inject issue 'dev=1 sector=5 bytes=1' 'dev=2 sector=6 bytes=1' 'dev=1 sector=7' \
		'dev=3 bytes=1 nr_sector=1'
	inject complete dev={1,2,3}' sector=16'
	expect_rows complete '{ dev: 2 } hitcount: 1 d: 10'
	expect_counters issue hits=2 overwritten=0 waiting=0
	contents issue trigger
	expect_text 'the trigger' ':only(bytes):unless(nr_sector) [active]'
}

test_a_full_table_keeps_its_total_and_its_worst_case() {
	load_fire
	trigger begin 'keys=id:vals=id.max:n=id:size=128:other:onmax($n).save(id)'
	fire 300
	expect_counters begin hits=300 entries=128 dropped=0
	rows begin
	expect_text 'the rows' '{ (other) } hitcount: 172 id.max: 300 max: 300 id: 300'
	drain begin
	expect_text 'the drain' '"other": {"count": 172, "values": {"id.max": 300}, "tracked": ['
	drain begin
	[[ $REPLY != *'"other":'* ]] || fail 'an empty row is shown' "$REPLY"
}

test_a_distribution_lists_its_buckets_in_order() {
	trigger complete 'keys=dev:vals=error.dist,sector.dist'
	inject complete 'error=1030' 'error=-40 sector=18446744073709551615' 'error=1087'
	contents complete hist_json
	expect_text 'a signed value' '"error.dist": [[-41,-40,1],[1024,1087,2]]'
	expect_text 'an unsigned one' '"sector.dist": [[0,0,2],[17870283321406128128,18446744073709551615,1]]'
}

test_a_row_far_wider_than_a_page_is_drained_whole() {
	local n events=()

	for ((n = 0; n < 640; n++)); do
		events+=("sector=$(((16 + n % 16) << (18 + n / 16)))")
	done
	trigger issue 'keys=dev:vals=sector.dist'
	inject issue "${events[@]}"
	drain issue
	holds 'the length' "${#REPLY} > 16384"
	same 'buckets' 640 "$(grep -o ',1]' <<<"$REPLY" | wc -l)"
	expect_counters issue hits=0
}

test_nested_calls_pair_as_a_stack() {
	trigger issue 'keys=dev:s=sector:nest:unless(bytes)'
	trigger complete 'keys=dev:d=sector-$s:vals=$d.min,$d.max'
	inject issue sector=100 sector=200 'sector=300 bytes=1' sector=400
	expect_counters issue waiting=3 overwritten=0
	inject complete sector={401,302,203,104}
	expect_rows complete '{ dev: 0 } hitcount: 3 d.min: 1 d.max: 4'
	expect_counters complete unmatched=1
	fails_with EBUSY attempt insert 'keys=dev:again=$s'
}

test_waiting_starts_are_listed_with_the_time() {
	local json began

	trigger issue 'keys=dev:t=common_timestamp.usecs,c=cmd,k=common_stacktrace'
	trigger complete 'keys=dev:d=common_timestamp.usecs-$t'
	inject issue 'dev=1 cmd="ends"' 'dev=2 cmd="hangs"'
	inject complete dev=1
	sleep 0.2
	contents issue hist_waiting
	json=$REPLY
	matches 'the starts' '"starts": \[\{"key": \{"dev": 2\}, "vars": \{"t": ([0-9]+), "c": "hangs", "k": \["[^]]*\]\}\}\]\}$' "$json"
	began=${BASH_REMATCH[1]}
	member now "$json"
	holds 'its age' "$REPLY - $began >= 200000 && $REPLY - $began < 60000000"
	inject complete dev=2
	expect_counters complete hits=2
	contents issue hist_waiting
	expect_text 'after the end' '"starts": []}'
}
