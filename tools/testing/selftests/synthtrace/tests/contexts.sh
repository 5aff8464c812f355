# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Task, softirq, hardirq and NMI context, inside one another and on parallel
# CPUs, with exact counts. QEMU may crash a parallel guest that patches its
# code, so the other CPUs are online only while shots are fired.

shots=20000

# storm [FUNCTION]: every CPU fires from every context, while FUNCTION runs in a loop.
storm() {
	local cpu pid shooters=()

	other_cpus 1
	for cpu in /sys/devices/system/cpu/cpu[0-9]*; do
		taskset -c "${cpu##*cpu}" sh -c "echo $shots >$fire_files/run" &
		shooters+=($!)
	done
	for pid in "${shooters[@]}"; do
		while (($#)) && [[ -d /proc/$pid ]]; do "$1"; done
		wait "$pid"
	done
	other_cpus 0
	fired
}

test_each_context_is_counted_exactly() {
	local context count total nested wanted=() names=(task softirq hardirq NMI) told=''

	load_fire interrupts=1
	trigger begin 'keys=context:vals=value:sort=context'
	# On a busy host the CPUs seldom run at once, which an NMI needs to land in a shot.
	for _ in {1..20}; do
		storm
		[[ $HOSTTYPE == x86_64 && $(<"$fire_files/totals") == *' 0' ]] || break
	done
	while read -r context count _ total nested; do
		((count)) || { [[ $context == 3 && $HOSTTYPE != x86_64 ]] && continue; }
		wanted+=("{ context: $context } hitcount: $count value: $total")
		# With PREEMPT_RT a softirq is a task, and cannot interrupt a shot.
		[[ $context == 0 ||
			$context == 1 && $(</proc/version) == *PREEMPT_RT* ]] ||
			holds "${names[context]} shots inside another shot" "$nested > 0"
		told+=" ${names[context]} $count ($nested),"
	done <"$fire_files/totals"
	expect_rows begin "${wanted[@]}"
	figure "events counted exactly (of them, inside another):${told%,}"
}

test_all_contexts_in_one_row() {
	local all="hitcount: BEGINS value: SUM id.min: 1 id.max: BEGINS value.min: -600"

	load_fire interrupts=1
	trigger begin 'keys=one:vals=value,id.min,id.max,value.min'
	storm
	all=${all//BEGINS/$begins}
	expect_rows begin "{ one: 1 } ${all/SUM/$sum}"
}

test_contexts_that_race_to_make_rows_make_each_once() {
	load_fire interrupts=1
	trigger begin 'keys=id/64:size=131072'
	storm
	expect_counters begin "hits=$begins" entries=$((begins / 64 + 1)) dropped=0
}

add_drain() {
	drain begin
	[[ $REPLY =~ \"count\":\ ?([0-9]+).*\"value\":\ ?(-?[0-9]+) ]] || return 0
	((drains++, drained += BASH_REMATCH[1], drained_sum += BASH_REMATCH[2], 1))
}

test_drains_add_up_to_what_was_fired() {
	local drains=0 drained=0 drained_sum=0 shots=$((shots * 3))

	load_fire interrupts=1
	trigger begin 'keys=one:vals=value'
	storm add_drain
	add_drain
	same 'events' "$begins" $drained
	same 'the sum' "$sum" $drained_sum
	holds 'drains that found events' "$drains > 2"
	figure "$drained events and their sum, exactly, in $drains drains"
}

drain_starts() { drain begin; }

test_every_context_pairs_while_the_starts_are_drained() {
	load_fire interrupts=1
	define 'pair s64 d'
	trigger begin 'keys=id:v=value:size=128'
	trigger end 'keys=id:d=value-$v:size=128:onmatch(fire.fire_begin).pair($d)'
	trigger pair 'keys=d'
	storm drain_starts
	expect_rows pair "{ d: 0 } hitcount: $ends"
}

test_the_variables_of_one_start_stay_together() {
	load_fire interrupts=1
	define 'pair u64 d'
	trigger begin 'keys=one:a=id,who=common_comm,b=id'
	trigger end 'keys=one:d=$a-$b:onmatch(fire.fire_begin).pair($d)'
	trigger pair 'keys=d'
	storm
	rows pair
	matches 'only whole starts' '^\{ d: 0 \} hitcount: [0-9]+$' "$REPLY"
}

test_starts_and_ends_that_fight_for_one_key_are_all_accounted_for() {
	local pairs name lost=0

	load_fire interrupts=1
	trigger begin 'keys=one:a=id'
	trigger end 'keys=one:d=id-$a'
	storm
	counter end hits
	pairs=$REPLY
	expect_counters end unmatched=$((ends - pairs))
	for name in overwritten evicted waiting; do
		counter begin $name
		lost=$((lost + REPLY))
	done
	same starts "$begins" $((pairs + lost))
}

# Each shot has a higher id than all before it, so each is a new maximum.
check_maximum() {
	rows begin
	[[ $REPLY =~ max:\ ([0-9]+)\ id:\ ([0-9]+) ]] || return 0
	same 'the field saved with the maximum' "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
}

test_onmax_keeps_the_true_maximum_with_its_fields() {
	load_fire interrupts=1
	trigger begin 'keys=one:n=id:onmax($n).save(id)'
	storm check_maximum
	expect_rows begin "{ one: 1 } hitcount: $begins max: $begins id: $begins"
}

test_eight_links_work_in_every_context_at_once() {
	local shots=$((shots / 4))

	load_fire interrupts=1
	chain begin 8
	trigger link8 'keys=common_type'
	storm
	expect_counters link8 "hits=$begins"
}

test_recorded_links_nest_in_the_ring_buffer_in_every_context() {
	local event written shots=$((shots / 4))

	load_fire interrupts=1
	chain begin 3
	for event in begin link1 link2 link3; do record $event; done
	storm
	written=$(awk '/^(entries|overrun):/ { n += $2 } END { print n }' per_cpu/*/stats)
	same 'records written' $((begins * 4)) "$written"
}

# An interrupt that lands in a softirq's chain shares its stack, and may be cut short.
test_eight_recorded_links_arrive_or_are_counted_in_every_context() {
	local event total shots=$((shots / 20))

	load_fire interrupts=1
	chain begin 8
	trigger link8 'keys=common_type'
	for event in begin link{1..8}; do record "$event"; done
	storm
	counter link8 hits
	total=$REPLY
	for event in begin link{1..8}; do
		counter "$event" too_deep
		total=$((total + REPLY))
	done
	same 'chains that arrived or were counted' "$begins" "$total"
}

# The new trigger moves both to TAI, which counts from 1970 and not from boot.
link_on_tai() {
	counter pair hits
	((REPLY && !linked)) || return 0
	trigger issue 'keys=sector:e=common_timestamp-$t:clock=tai'
	fired
	linked=$begins
}

test_a_change_of_clock_under_load_makes_no_false_interval() {
	local linked=0 shots=$((shots * 3))

	load_fire interrupts=1 abandon_every=100
	define 'pair u64 d'
	# The tracepoint is patched now, while no other CPU runs.
	trigger issue 'keys=dev'
	trigger begin 'keys=id:t=common_timestamp'
	trigger end 'keys=id:d=common_timestamp-$t:size=128:onmatch(fire.fire_begin).pair($d)'
	trigger pair 'keys=common_type:vals=d.max'
	storm link_on_tai
	holds 'the change came in the midst of the shots' "0 < $linked && $linked < $begins"
	inject end id=100
	counter pair d.max
	matches 'the longest interval, under 1000 s' '^[0-9]{1,12}$' "$REPLY"
	counter begin evicted
	holds 'starts on the old clock that were counted as lost' "$REPLY > 0"
}
