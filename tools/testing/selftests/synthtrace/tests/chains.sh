# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Synthetic events that emit synthetic events.

# Sets REPLY to the emissions that the histograms of these events count as too deep.
too_deep() {
	local event total=0

	for event; do
		contents "$event" hist_json
		while [[ $REPLY =~ \"too_deep\":\ ?([0-9]+)(.*) ]]; do
			total=$((total + BASH_REMATCH[1])) REPLY=${BASH_REMATCH[2]}
		done
	done
	REPLY=$total
}

test_eight_links() {
	chain issue 8 sector
	trigger link8 'keys=id'
	inject issue sector=42
	expect_rows link8 '{ id: 42 } hitcount: 1'
}

test_eight_links_that_are_all_recorded() {
	chain issue 8 sector
	record issue
	echo 1 >events/synthetic/enable
	inject issue sector=42
	select_lines '^link' "$(sort trace)"
	expect_lines 'the trace' link{1..8}': id=42'
	matches 'the source' block_rq_issue "$(<trace)"
}

# With the event recorded or not, the ninth emission arrives or is counted.
test_a_ninth_link_is_refused_or_counted() {
	local arrived

	chain issue 8 sector
	define 'link9 u64 id'
	trigger link9 'keys=id'
	if ! attempt link8 'keys=id:onmatch(synthetic.link8).link9(id)' 2>/dev/null; then
		matches 'the reason' 'error: .*(8|eight)' "$(<error_log)"
		return
	fi
	inject issue sector=1
	record issue
	echo 1 >events/synthetic/enable
	inject issue sector=1
	counter link9 hits
	arrived=$REPLY
	too_deep issue link{1..9}
	same 'emissions that arrived or were counted' 2 $((arrived + REPLY))
}

test_a_cycle_is_refused_or_counted() {
	define 'ping u64 id'
	define 'pong u64 id'
	trigger ping 'keys=id:onmatch(synthetic.ping).pong(id)'
	attempt pong 'keys=id:onmatch(synthetic.pong).ping(id)' 2>/dev/null || return 0
	inject ping id=1
	too_deep ping pong
	same 'emissions too deep' 1 "$REPLY"
}

test_an_event_that_emits_itself_twice_comes_to_an_end() {
	local again='onmatch(synthetic.echo).echo($i)'

	define 'echo u64 id'
	record echo
	attempt echo "keys=id:i=id:$again:$again" 2>/dev/null || return 0
	inject echo id=1
	too_deep echo
	holds 'emissions too deep' "$REPLY > 0 && $REPLY <= 1024"
}

# An NMI has 8 KiB of stack on x86-64. KASAN doubles stacks and frames alike.
test_the_deepest_chain_fits_half_of_an_nmi_stack() {
	local n bare quiet recorded limit=4096

	! grep -qw kasan_report /proc/kallsyms || limit=$((limit * 2))
	load_fire
	trigger end 'keys=one'
	bare=$(<"$fire_files/stack")
	chain begin 8
	trigger link8 'keys=common_stacktrace:vals=id.p99:t=common_timestamp,c=common_comm'
	quiet=$(<"$fire_files/stack")
	for n in begin link{1..8}; do record "$n"; done
	recorded=$(<"$fire_files/stack")
	expect_counters link8 hits=2
	figure "bytes of stack: one histogram $bare, eight links $quiet, all recorded $recorded"
	holds 'bytes of stack' "$bare < $quiet && $quiet <= $limit && $recorded <= $limit"
}
