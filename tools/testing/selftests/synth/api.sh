#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The in-kernel API of synthetic events, through modules/synth_api.c.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

steps=/sys/kernel/debug/synth_api
fixed=events/synthetic/api_fixed
all_four=(arguments array in_order by_name)
their_records='api_fixed: small=-5 word=args big=18446744073709551615
api_fixed: small=127 word=array big=2
api_fixed: small=1 word=order big=3
api_fixed: small=0 word=name big=4'

run() {
	local step

	for step; do
		echo 1 >"$steps/$step" || { dmesg | tail -n 5 && return 1; }
	done
}

# recorded STEP...: what the steps leave in the trace with both events enabled.
recorded() {
	: >trace
	echo 1 >events/synthetic/enable
	run "$@" || echo 'a step failed'
	echo 0 >events/synthetic/enable
	records
}

definitions() {
	same definitions $'api_fixed\ts8 small; char[8] word; u64 big
api_dynamic\tchar[] head; u32 n; long[] stack; char[] tail' "$(<synthetic_events)"
}

disabled() {
	: >trace
	run "${all_four[@]}" with_stack
	none trace "$(records)"
}

stacks() {
	same trace 'api_dynamic: head=odd n=7 stack=STACK:
=> arguments [synth_api]
=> array [synth_api]
tail=
api_dynamic: head= n=8 stack=STACK:
tail=last' "$(recorded with_stack | sed 's,+0x0/0x[0-9a-f]*,,')"
}

histogram() {
	: >trace
	echo 'hist:keys=word:vals=big:sort=word if big < 10' >"$fixed/trigger"
	run "${all_four[@]}" interrupted
	same rows 'array 2 4 name 1 4 order 1 3 outer 1 5' "$(awk '/^{/ { print $3, $6, $8 }' "$fixed/hist" | xargs)"
	: >"$fixed/trigger"
	none trace "$(records)"
}

crossed() {
	echo 'hist:keys=big:sort=big' >"$fixed/trigger"
	run crossed
	same rows '1 2000 2 2000' "$(awk '/^{/ { print $3, $6 }' "$fixed/hist" | xargs)"
	: >"$fixed/trigger"
}

filter() {
	echo 'word == "order" || small < 0' >"$fixed/filter"
	same trace "$(sed -n '1p; 3p' <<<"$their_records")" "$(recorded "${all_four[@]}")"
	echo 0 >"$fixed/filter"
}

# in_perf ENABLED. libtraceevent may print an s8 without its sign.
in_perf() {
	echo "$1" >"$fixed/enable"
	same samples 'small=-5, word=args, big=18446744073709551615
small=127, word=array, big=2
small=1, word=order, big=3
small=0, word=name, big=4' \
		"$(perf_samples api_fixed sh -c "for s in ${all_four[*]}; do echo 1 >$steps/\$s; done" |
			sed 's/=251,/=-5,/')"
	echo 0 >"$fixed/enable"
}

pinned() {
	refused 'Device or resource busy' synthetic_events '!api_fixed'
	echo 1 >"$fixed/enable"
	same references 1 "$(</sys/module/synth_api/refcnt)"
	echo 0 >"$fixed/enable"
	same references 0 "$(</sys/module/synth_api/refcnt)"
}

unload() {
	recorded array >/dev/null
	rmmod synth_api
	none 'what is left' "$(cat synthetic_events)$(records)"
}

kernels_own_module() {
	insmod "$KDIR/kernel/trace/synth_event_gen_test.ko"
	same records '3 gen_synth_test: 1 empty_synth_test: 2 create_synth_test:' \
		"$(records | awk '!n[$1]++ { order[++i] = $1 }
			END { for (j = 1; j <= i; j++) print n[order[j]], order[j] }' | xargs)"
	rmmod synth_event_gen_test
	none definitions "$(cat synthetic_events)"
}

check 'the module loads' insmod "$O/modules/synth_api.ko"
check 'each way to add a field gives its definition' definitions
check 'a disabled event records nothing' disabled
expect 'each way to emit gives its record' "$their_records" "$(recorded "${all_four[@]}")"
check 'dynamic strings and stacks' stacks
expect 'an interrupt emits inside an open record' 'api_fixed: small=0 word=outer big=5
api_fixed: small=127 word=array big=2' "$(recorded interrupted)"
expect 'a bad string pointer is named' 'api_fixed: small=1 word=(fault) big=1' "$(recorded bad_string)"
expect 'bad emissions are refused' 'api_fixed: small=0 word= big=0' "$(recorded bad_emissions)"
check 'bad definitions are refused' run bad_definitions
check '64 fields, and no more' run field_limit
check 'an instance without the synthetic system is no obstacle' run beside_narrow_instance
check 'the refusals left nothing behind' definitions
check 'a histogram sees each way to emit' histogram
check 'two open records may end in either order' crossed
check 'a filter applies to each way to emit' filter
check 'perf sees each way to emit' in_perf 0
check 'perf sees each once while the event is enabled' in_perf 1
check 'an enabled event pins its module' pinned
check 'unloading removes the events and their records' unload
check 'synth_event_gen_test loads, emits and unloads' kernels_own_module
finish
