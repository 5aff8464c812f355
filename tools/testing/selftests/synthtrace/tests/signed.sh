# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# A signed field stays signed wherever it goes.

test_sums_of_every_width() {
	local field

	define 'in u8 k; s8 a; s16 b; s32 c; s64 d'
	for field in a b c d; do trigger in "keys=k:vals=$field"; done
	inject in 'a=-128 b=-32768 c=-2147483648 d=-4294967296' 'a=-128 b=1 c=-1 d=-1'
	rows in
	for field in 'a: -256' 'b: -32767' 'c: -2147483649' 'd: -4294967297'; do
		matches sums "hitcount: 2 $field" "$REPLY"
	done
}

test_an_unsigned_sum_uses_the_top_bit() {
	trigger issue 'keys=dev:vals=sector:sort=sector'
	inject issue 'dev=1 sector=0x8000000000000000' 'dev=2 sector=1'
	expect_rows issue '{ dev: 2 } hitcount: 1 sector: 1' \
		'{ dev: 1 } hitcount: 1 sector: 9223372036854775808'
}

test_descending_sort_on_a_sum() {
	trigger complete 'keys=dev:vals=error:sort=error.descending'
	inject complete 'dev=1 error=-1' 'dev=2 error=2' 'dev=3 error=-9' 'dev=4 error=0'
	expect_rows complete '{ dev: 2 } hitcount: 1 error: 2' '{ dev: 4 } hitcount: 1 error: 0' \
		'{ dev: 1 } hitcount: 1 error: -1' '{ dev: 3 } hitcount: 1 error: -9'
}

test_a_sum_of_another_events_variable() {
	trigger complete 'keys=dev:e=error'
	trigger issue 'keys=dev:vals=$e'
	inject complete error=-5
	inject issue dev=0
	expect_rows issue '{ dev: 0 } hitcount: 1 e: -5'
}

test_buckets_at_their_edges() {
	trigger complete 'keys=error.buckets=8:sort=error'
	inject complete error={-9,-8,-1,0,7,8}
	expect_rows complete '{ error: ~ -16--9 } hitcount: 1' '{ error: ~ -8--1 } hitcount: 2' \
		'{ error: ~ 0-7 } hitcount: 2' '{ error: ~ 8-15 } hitcount: 1'
}

test_buckets_stop_at_the_ends_of_the_range() {
	define 'in s64 n'
	trigger in 'keys=n.buckets=10:sort=n'
	inject in n=-9223372036854775808 n=9223372036854775807
	expect_rows in '{ n: ~ -9223372036854775808--9223372036854775801 } hitcount: 1' \
		'{ n: ~ 9223372036854775800-9223372036854775807 } hitcount: 1'
}

test_division_by_constants_and_fields() {
	define 'in s64 a; s32 b'
	trigger in 'keys=a/3,a/4,a/b'
	inject in 'a=-24 b=-6'
	expect_rows in '{ a/3: -8, a/4: -6, a/b: 4 } hitcount: 1'
}

test_the_one_quotient_that_overflows_wraps() {
	define 'in s64 a; s64 b'
	trigger in 'keys=a/b'
	inject in 'a=-9223372036854775808 b=-1'
	expect_rows in '{ a/b: -9223372036854775808 } hitcount: 1'
}

test_a_result_has_the_sign_of_its_left_operand() {
	trigger complete 'keys=error-sector,sector+error'
	inject complete 'error=-3 sector=1'
	expect_rows complete '{ error-sector: -4, sector+error: 18446744073709551614 } hitcount: 1'
}

test_onmax_starts_at_zero_and_ignores_negatives() {
	trigger complete 'keys=dev:e=error:sort=dev:onmax($e).save(sector)'
	inject complete 'dev=1 error=3 sector=7' 'dev=1 error=-5 sector=8' 'dev=2 error=-1 sector=9'
	expect_rows complete '{ dev: 1 } hitcount: 2 max: 3 sector: 7' \
		'{ dev: 2 } hitcount: 1 max: 0 sector: 0'
}

test_onchange_and_saved_fields() {
	trigger complete 'keys=dev:e=error:onchange($e).save(error)'
	inject complete error=-5
	expect_rows complete '{ dev: 0 } hitcount: 1 changed: -5 error: -5'
}

test_the_value_that_took_a_snapshot() {
	trigger complete 'keys=dev:e=error:onchange($e).snapshot()'
	inject complete error=-5
	contents complete hist
	matches snapshot 'triggering value \{ onchange\(\$e\) \}: +-5' "$REPLY"
}

test_narrow_fields_in_a_trace_line_and_as_keys() {
	define 'in s8 s1; s16 s2'
	define 'out s8 a; s16 b'
	record out
	trigger in 'keys=s1:onmatch(synthetic.in).out(s1,s2)'
	trigger out 'keys=a,b'
	inject in 's1=-128 s2=-2'
	expect_trace 'out: a=-128 b=-2'
	expect_rows out '{ a: -128, b: -2 } hitcount: 1'
}
