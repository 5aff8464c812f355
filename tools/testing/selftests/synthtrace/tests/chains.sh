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

test_a_cycle_comes_to_an_end_and_is_counted() {
	define 'ping u64 id'
	define 'pong u64 id'
	trigger ping 'keys=id:onmatch(synthetic.ping).pong(id)'
	trigger pong 'keys=id:onmatch(synthetic.pong).ping(id)'
	inject ping id=1
	too_deep ping pong
	same 'emissions too deep' 1 "$REPLY"
}

test_an_event_that_emits_itself_twice_comes_to_an_end() {
	local again='onmatch(synthetic.echo).echo($i)'

	define 'echo u64 id'
	record echo
	trigger echo "keys=id:i=id:$again:$again"
	inject echo id=1
	too_deep echo
	holds 'emissions too deep' "$REPLY > 0 && $REPLY <= 1024"
}

test_a_cycle_through_an_event_probe_comes_to_an_end() {
	local again='onmatch(probes.p).ping($i)'

	define 'ping u64 id'
	echo 'e:probes/p synthetic/ping id=$id:u64' >>dynamic_events
	trigger probes/p "keys=id:i=id:$again:$again:$again"
	trigger issue 'keys=dev:onmatch(block.block_rq_issue).ping(sector)'
	inject issue sector=1
	too_deep probes/p
	holds 'emissions too deep' "$REPLY > 0"
	counter probes/p hits
	holds 'emissions that arrived' "$REPLY <= 1024"
}

# The histogram's own locks must not feed it without end.
test_a_stack_key_on_an_event_that_every_lock_fires() {
	[[ -d events/lock/lock_acquire ]] || skip_check 'the kernel has no lockdep'
	trigger lock/lock_acquire 'keys=common_stacktrace:t=common_timestamp:size=128'
	counter lock/lock_acquire hits
	holds hits "$REPLY > 0"
}

# stack_used FILE: sets REPLY to the bytes of stack that a shot from that file took.
stack_used() {
	REPLY=$(<"$fire_files/$1")
	holds "the bytes in $1" "$REPLY > 0"
}

# On x86-64 an NMI has 8 KiB of stack, and all else 16 KiB. KASAN doubles stacks
# and frames alike, and lockdep's own frames are not ours to answer for. Nor are
# those of perf, through which the module hears the shot, and which KASAN makes large.
test_the_deepest_chain_fits_half_of_its_stack() {
	local n bare quiet recorded in_nmi scale=1 below=0

	[[ ! -e /proc/lockdep && $HOSTTYPE == x86_64 ]] || scale=2
	load_fire
	trigger end 'keys=one'
	stack_used stack && bare=$REPLY
	[[ $FLAVOR != stock-debug ]] || below=$bare
	chain begin 8
	trigger link8 'keys=common_stacktrace:vals=id.p99:t=common_timestamp,c=common_comm'
	stack_used stack && quiet=$REPLY
	for n in begin link{1..8}; do record "$n"; done
	stack_used stack && recorded=$REPLY
	expect_counters link8 hits=2
	stack_used nmi_stack && in_nmi=$REPLY
	counter link8 hits && n=$REPLY
	too_deep begin link{1..8}
	same 'chains that arrived or were counted' 3 $((n + REPLY))
	figure "bytes of stack: one histogram $bare, eight links $quiet," \
		"all recorded $recorded, all recorded in an NMI $in_nmi"
	holds 'bytes of stack' "$bare < $quiet && $quiet - $below <= 4096 * $scale"
	holds 'bytes of stack' "$recorded <= 7168 * $scale && $in_nmi <= 4096 * $scale"
}
