# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Division is exact, and a variable has the value of this event.

test_division_by_a_constant_agrees_with_the_shell() {
	local divisor n wanted dividends

	for divisor in 3 7 1000 1048575 1048577 4294967297; do
		trigger issue "keys=sector,sector/$divisor:sort=sector"
		dividends=(1 $((divisor - 1)) "$divisor" $((divisor * 1000 - 1)) $((2 ** 63 - 1)))
		wanted=()
		for n in "${dividends[@]}"; do
			wanted+=("{ sector: $n, sector/$divisor: $((n / divisor)) } hitcount: 1")
		done
		inject issue "${dividends[@]/#/sector=}"
		expect_rows issue "${wanted[@]}"
		remove issue "keys=sector,sector/$divisor:sort=sector"
	done
}

test_division_of_the_largest_dividend() {
	trigger issue 'keys=sector/7,sector/3000000,sector/9223372036854775809'
	inject issue sector=18446744073709551615
	rows issue
	matches quotients ': 2635249153387078802, .*: 6148914691236, .*: 1 }' "$REPLY"
}

test_variables_built_on_each_other_three_deep() {
	define 'out u64 a; u64 b; u64 c'
	record out
	trigger issue 'keys=dev:a=sector+1,b=$a*2,c=$b+$a:onmatch(block.block_rq_issue).out($a,$b,$c)'
	inject issue sector=1 sector=10
	expect_trace 'out: a=2 b=4 c=6' 'out: a=11 b=22 c=33'
}

test_onmax_of_a_variable_built_on_a_difference() {
	trigger issue 'keys=dev:s=sector'
	trigger complete 'keys=dev:d=sector-$s,twice=$d*2:onmax($twice).save(sector)'
	inject issue sector=100
	inject complete sector=130
	inject issue sector=100
	inject complete sector=110
	expect_rows complete '{ dev: 0 } hitcount: 2 max: 60 sector: 130'
}

test_a_third_event_reads_a_variable_built_on_another() {
	trigger issue 'keys=dev:a=sector+1,b=$a*2'
	trigger complete 'keys=dev:vals=$b'
	inject issue sector=1 sector=20
	inject complete dev=0
	expect_rows complete '{ dev: 0 } hitcount: 1 b: 42'
}
