# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Programs and modules that were written for stock.

test_the_kernels_synth_event_gen_test_module() {
	local line='next_pid_field=777 next_comm_field=silly putty ts_ns=1000000 ts_ms=1000 cpu=[0-9]+'

	insmod "$KDIR/kernel/trace/synth_event_gen_test.ko"
	select_lines '_synth_test: ' "$(<trace)"
	same 'events' 6 "$(wc -l <<<"$REPLY")"
	matches 'values added by name' "gen_synth_test: $line my_string_field=thneed_9 my_int_field=3999" "$REPLY"
	matches 'dynamic strings' 'dynstring_field_1=xrayspecs .* dynstring_field_2=kerplunk' "$REPLY"
	fails_with EBUSY eval 'echo "!gen_synth_test" >>synthetic_events'
	rmmod synth_event_gen_test
	none 'events left' "$(cat synthetic_events)"
}

# Ten requests, each of which gives one synthetic event named done.
ten_requests() {
	define 'done u64 sector; s32 error; char text[]'
	trigger complete 'keys=dev:e=error:onmatch(block.block_rq_complete).done(sector,$e,cmd)'
	load=(bash -c 'for n in {1..10}; do echo "sector=$n error=-$n cmd=\"r$n\""; done >$0'
		"$tracefs/events/block/block_rq_complete/inject")
}

test_trace_cmd_records_and_reports_a_synthetic_event() {
	ten_requests
	trace-cmd record -o "$scratch/trace.dat" --compression none -e synthetic:done "${load[@]}"
	select_lines ' done: ' "$(trace-cmd report -i "$scratch/trace.dat")"
	same 'events' 10 "$(wc -l <<<"$REPLY")"
	matches 'the last event' 'done: sector=10,? error=-10,? text=r10$' "$REPLY"
}

test_perf_sees_every_emission_of_a_chain_that_is_also_recorded() {
	load_fire
	chain begin 2
	record link1
	perf stat -x, -o "$scratch/counts" -e fire:fire_begin,synthetic:link1,synthetic:link2 \
		-e synthetic:link2 --filter 'id > 900' -- sh -c "echo 1000 >$fire_files/run"
	same 'the counts' '1000 1000 1000 100' "$(awk -F, '/^[0-9]/ { print $1 }' "$scratch/counts" | xargs)"
}

test_perf_records_the_fields_of_every_emission() {
	ten_requests
	perf record -qBN --no-bpf-event --synth=no -o "$scratch/perf.data" -e synthetic:done -- "${load[@]}"
	select_lines sector= "$(perf script -F trace -i "$scratch/perf.data")"
	same 'samples' 10 "$(wc -l <<<"$REPLY")"
	matches 'the last sample' 'sector=10,? error=-10,? text=r10$' "$REPLY"
}

test_a_marker_starts_and_ends_an_interval() {
	define 'span u64 us'
	trigger span 'keys=common_pid'
	trigger ftrace/print 'keys=common_pid:t=common_timestamp.usecs if buf == "go"'
	trigger ftrace/print \
		'keys=common_pid:us=common_timestamp.usecs-$t:onmatch(ftrace.print).span($us) if buf == "stop"'
	for text in stop go other stop stop; do printf %s $text >trace_marker; done
	expect_rows span "{ common_pid: $BASHPID } hitcount: 1"
}

test_libtracefs_builds_pauses_and_removes_a_histogram() {
	select_lines '^\{' "$("$O/libtracefs_user" hist)"
	expect_lines 'the rows' '{ dev: 2, sector: ~ 2^3 } hitcount: 1 bytes: 700' \
		'{ dev: 1, sector: ~ 2^7 } hitcount: 2 bytes: 30'
	contents issue hist
	none 'what is left' "$REPLY"
}

test_libtracefs_joins_two_events_with_sql() {
	select_lines '^[^#]' "$("$O/libtracefs_user" sql)"
	matches 'the trace' '^io: dev=1 who=dd moved=25 us=[0-9]+$' "$REPLY"
	none 'what is left' "$(cat synthetic_events)"
}
