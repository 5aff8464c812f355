# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Commands that stock refuses, and that mean what they appear to.

test_the_readme_announces_each_extension() {
	local readme word

	readme=$(<README)
	for word in hist_json hist_drain hist_waiting .loglin .p50 common_comm common_tgid \
		common_cgroup 'hist trigger' synthetic_events; do
		[[ $readme == *"$word"* ]] || fail "README does not mention $word"
	done
}

test_white_space_between_any_two_tokens() {
	local tight spaced

	define 'out u64 d; u32 dev'
	trigger issue 'keys=dev,bytes.log2:s=sector'
	tight='keys=dev,nr_sector.buckets=8:vals=error.hex:d=(sector-$s)*2:sort=dev.descending'
	tight+=':size=256:onmatch(block.block_rq_issue).trace(out,$d,dev):onmax($d).save(rwbs)'
	spaced=' keys = dev , nr_sector . buckets = 8 :	vals = error . hex : d = ( sector - $s ) * 2'
	spaced+=' : sort = dev . descending : size = 256 : onmatch ( block . block_rq_issue ) .'
	spaced+=' trace ( out , $d , dev ) : onmax ( $d ) . save ( rwbs )'
	trigger complete "$tight"
	contents complete trigger
	tight=$REPLY
	remove complete "$spaced"
	trigger complete "$spaced"
	contents complete trigger
	same 'the text read back' "$tight" "$REPLY"
}

test_a_line_that_ends_in_crlf() {
	trigger issue $'keys=dev if dev == 1\r'
	inject issue dev=1 dev=2
	expect_rows issue '{ dev: 1 } hitcount: 1'
}

test_a_filter_in_brackets_right_after_if() {
	trigger issue 'keys=dev if(dev == 1 || dev == 3)&& bytes > 0'
	inject issue 'dev=1 bytes=1' 'dev=2 bytes=1' dev=3
	expect_rows issue '{ dev: 1 } hitcount: 1'
}

test_brackets_agree_with_the_shell() {
	local sector=1000 bytes=37 ioprio=5 expression

	for expression in '(sector+bytes)*ioprio' 'sector-(bytes-ioprio)' 'sector/(bytes/ioprio)' \
		'sector*(bytes/ioprio)' '((sector+1))' 'sector+(-(bytes))' \
		'(sector-bytes)/(ioprio+1)-(2*(3+4))' '(1+2)*(sector+3)'; do
		trigger issue "keys=dev:x=$expression:vals=\$x"
		inject issue "sector=$sector bytes=$bytes ioprio=$ioprio"
		# shellcheck disable=SC2004
		expect_rows issue "{ dev: 0 } hitcount: 1 x: $(($expression))"
		contents issue trigger
		matches 'the text read back' ':x=([^:]+):' "$REPLY"
		holds 'the text read back' "(${BASH_REMATCH[1]}) == ($expression)"
		remove issue "keys=dev:x=$expression:vals=\$x"
	done
}

test_a_constant_beside_usecs() {
	trigger issue 'keys=dev:t0=common_timestamp.usecs-5000000'
	trigger complete 'keys=dev:d=common_timestamp.usecs-$t0,s=$d/1000000:vals=$s'
	inject issue dev=0
	inject complete dev=0
	rows complete
	matches 'five seconds, and the time between two writes' ' s: [5-9]$' "$REPLY"
}

test_eight_values() {
	define 'in u8 k; u8 a; u16 b; u32 c; u64 d; s8 e; s16 f; s32 g; s64 h'
	trigger in 'keys=k:vals=hitcount,a,b,c,d,e,f,g,h:sort=h'
	inject in 'a=1 b=2 c=3 d=4 e=5 f=6 g=7 h=8'{,}
	expect_rows in '{ k: 0 } hitcount: 2 a: 2 b: 4 c: 6 d: 8 e: 10 f: 12 g: 14 h: 16'
}

test_a_latency_histogram_is_two_triggers() {
	trigger issue 'keys=dev:s=sector'
	trigger complete 'keys=dev:lat=sector-$s:vals=$lat:sort=lat.descending'
	inject issue 'dev=1 sector=10' 'dev=2 sector=10'
	inject complete 'dev=1 sector=13' 'dev=2 sector=50' 'dev=2 sector=99'
	expect_rows complete '{ dev: 2 } hitcount: 1 lat: 40' '{ dev: 1 } hitcount: 1 lat: 3'
}

test_pause_and_cont_with_variables() {
	local start='keys=dev:s=sector' end='keys=dev:d=sector-$s:vals=$d'

	trigger issue "$start"
	trigger complete "$end"
	inject issue sector=1
	send issue "hist:$start:pause"
	send complete "hist:$end:pause"
	inject issue sector=2
	inject complete sector=100
	send complete "hist:$end:cont"
	inject complete sector=10
	expect_rows complete '{ dev: 0 } hitcount: 1 d: 9'
}

test_clear_with_variables_and_actions() {
	local start='keys=dev:s=sector' end='keys=dev:d=sector-$s:onmax($d).save(sector)'

	trigger issue "$start"
	trigger complete "$end"
	inject issue sector=1
	inject complete sector=100
	inject issue sector=1
	send issue "hist:$start:clear"
	send complete "hist:$end:clear"
	inject complete sector=50
	expect_rows complete
	inject issue sector=1
	inject complete sector=5
	expect_rows complete '{ dev: 0 } hitcount: 1 max: 4 sector: 5'
}

test_a_parameter_of_the_same_size_and_sign_under_another_name() {
	define 'out s32 a; pid_t b; u32 c'
	record out
	trigger complete 'keys=dev:onmatch(block.block_rq_complete).out(error,common_pid,dev)'
	inject complete 'error=-4 dev=9'
	expect_trace "out: a=-4 b=$BASHPID c=9"
}
