# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Nonsense is refused with its cause, and the refusal is easy to find.

test_a_string_is_not_a_number() {
	local use

	trigger insert 'keys=dev:theirs=comm'
	for use in vals={comm.hex,cmd.percent,rwbs.graph,comm.max,cmd.p50,common_comm,\$theirs} \
		'x=$theirs+1' 'x=common_comm*2' 'c=comm:onmax($c).save(dev)' \
		'x=(comm)-1'; do
		refused issue "keys=dev:$use" 'string|text|number'
	done
	for use in comm.log2 cmd.buckets=4 comm.loglin; do
		refused issue "keys=$use" 'string|text|number'
	done
}

test_a_stack_is_not_a_number() {
	local use

	for use in 'x=common_stacktrace+1' 's=common_stacktrace:vals=$s' \
		's=common_stacktrace:onmax($s).save(dev)'; do
		refused issue "keys=dev:$use"
	done
}

test_usecs_needs_a_timestamp_in_nanoseconds() {
	local use

	for use in keys=sector.usecs keys=dev:{x=bytes.usecs,vals=bytes.usecs,x=sector.usecs-1} \
		keys=common_timestamp.usecs:clock={counter,uptime}; do
		refused issue "$use" usecs
	done
	matches 'the clock after refusals' '\[local\]' "$(<trace_clock)"
}

test_a_statistic_is_only_a_value() {
	refused issue 'keys=bytes.p50'
	refused issue 'keys=dev:x=bytes.max'
	refused issue 'keys=dev:vals=bytes.p42'
	refused issue 'keys=dev:vals=bytes.loglin'
}

test_the_two_refusals_that_ftracetest_pins_suggest_brackets() {
	refused issue 'keys=dev:x=1+2+3+4+5' 'bracket|parenthes'
	refused issue 'keys=dev:x=-(bytes)+sector' 'bracket|parenthes'
	trigger issue 'keys=dev:x=(1+2+3)+4+5,y=(-(sector))+bytes:vals=$x,$y'
	inject issue 'sector=2 bytes=9'
	expect_rows issue '{ dev: 0 } hitcount: 1 x: 15 y: 7'
}

test_a_refused_action_leaves_no_extra_histogram_and_no_reference() {
	local before

	define 'out u32 bytes; u64 sector'
	trigger issue 'keys=dev'
	contents issue trigger
	before=$REPLY
	refused complete 'keys=dev:onmatch(block.block_rq_issue).out(bytes,nosuch)'
	contents issue trigger
	same 'the triggers of the other event' "$before" "$REPLY"
	define '!out'
}

test_the_hist_file_ends_with_the_last_error() {
	local reason

	trigger issue 'keys=dev'
	refused issue 'keys=nosuch if dev == 1'
	matches error_log $'error: ([^\n]*)' "$(<error_log)"
	reason=${BASH_REMATCH[1]}
	contents issue hist
	matches 'the end of hist' $'Dropped: 0\n+ERROR: ([^\n]+)\n  Last command: ([^\n]+)$' "$REPLY"
	same 'the reason' "$reason" "${BASH_REMATCH[1]}"
	matches 'the command' '^(hist:)?keys=nosuch if dev == 1$' "${BASH_REMATCH[2]}"
}

test_the_last_error_belongs_to_one_event_until_its_next_hist_command() {
	refused issue 'keys=nosuch'
	trigger insert 'keys=dev'
	contents insert hist
	[[ $REPLY != *ERROR* ]] || fail "another event shows it: $REPLY"
	send issue '!traceoff'
	contents issue hist
	matches 'without a histogram' 'ERROR: .*nosuch$' "$REPLY"
	contents issue hist_json
	none hist_json "$REPLY"
	refused issue 'keys=other'
	contents issue hist
	[[ $REPLY == *other && $REPLY != *nosuch* ]] || fail "not replaced: $REPLY"
	trigger issue 'keys=dev'
	contents issue hist
	[[ $REPLY != *ERROR* ]] || fail "not cleared: $REPLY"
}

test_the_last_error_goes_with_its_event() {
	define 'out u64 n'
	refused out 'keys=nosuch'
	define '!out'
	define 'out u64 n'
	contents out hist
	none 'the hist file of a new event' "$REPLY"
}

test_the_last_error_stays_in_its_instance() {
	mkdir instances/one
	(cd instances/one && refused complete 'keys=inside')
	contents complete hist
	[[ $REPLY != *inside* ]] || fail "the top instance shows it: $REPLY"
	rmdir instances/one
	mkdir instances/one
	none 'a new instance' "$(cat instances/one/events/block/block_rq_complete/hist)"
}
