# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# Each allocation of a command fails in turn. The command then gives an error
# and changes nothing, or else does all that it does otherwise.

allow_failures() {
	local kind=/sys/kernel/debug/fail file

	[[ ! ${server-} ]] || return 0
	for file in ${kind}{slab,_page_alloc}/{ignore-gfp-wait,verbose} \
		${kind}_page_alloc/{ignore-gfp-highmem,min-order}; do
		echo 0 >"$file"
	done
	coproc server { exec "$O/fail_nth"; }
}

# fail_nth N FILE [TEXT]: sets status, and REPLY to what was read; see fail_nth.c. The path is
# made whole, since the getcwd() with which on-module leads it to the module can fail too.
fail_nth() {
	echo "$1 $PWD/${*:2}" >&"${server[1]}"
	IFS=' ' read -rd '' status REPLY <&"${server[0]}"
}

# gather FILE...: sets REPLY to their contents.
gather() {
	local file

	REPLY=
	for file; do REPLY+=$(<"$file")$'\n'; done
}

# All that a command could leave behind. A reference shows when clean_up fails.
state() {
	gather {dynamic,synthetic}_events hist_calls events/block/block_rq_{issue,insert,complete}/{trigger,enable}
}

# sweep FILE COMMAND INVERSE
sweep() {
	local before after n status=0 errors=0

	allow_failures
	state && before=$REPLY
	echo "$2" >>"$1"
	state && after=$REPLY
	[[ $before != "$after" ]] || fail "no effect: $2"
	echo "$3" >>"$1"
	for ((n = 1; !(status & 2); n++)); do
		fail_nth $n "$1" "$2"
		state
		if ((status & 1)); then
			same "after allocation $n failed $2" "$before" "$REPLY"
			((++errors))
		else
			same "after $2 did without allocation $n" "$after" "$REPLY"
			echo "$3" >>"$1"
		fi
	done
	holds 'failures that gave an error' "$errors > 0"
	echo $((n - 2)) >>"$scratch/allocations"
}

# sweep_trigger EVENT COMMAND: adds it and removes it.
sweep_trigger() {
	local file

	folder "$1" && file=$REPLY/trigger
	sweep "$file" "hist:$2" "!hist:$2"
	trigger "$1" "$2"
	sweep "$file" "!hist:$2" "hist:$2"
}

test_a_plain_histogram() { sweep_trigger issue 'keys=dev:size=128'; }

test_a_callee() {
	define 'called u64 call'
	sweep hist_calls 'ksys_sync called($call) called($call) slots=1' clear
}

test_strings_stacks_statistics_and_a_filter() {
	sweep_trigger issue 'keys=comm,common_stacktrace:vals=bytes.p99,bytes.avg:size=128 if dev > 1'
}

test_a_table_of_many_pages() { sweep_trigger issue 'keys=dev:size=4096'; }

test_a_start_and_its_end() {
	sweep_trigger issue 'keys=dev:t=common_timestamp,c=cmd:size=128'
	sweep_trigger complete 'keys=dev:d=(common_timestamp-$t)/3:size=128:onmax($d).save(cmd)'
}

test_an_action_with_fields_of_the_other_event() {
	define 'out u32 bytes; char comm[16]; u64 s'
	trigger issue 'keys=dev:s=sector:size=128 if dev > 1'
	sweep_trigger complete 'keys=dev:size=128:onmatch(block.block_rq_issue).out(bytes,comm,$s)'
}

test_a_snapshot_action() {
	echo 4 >buffer_size_kb
	sweep_trigger issue 'keys=dev:b=bytes:size=128:onchange($b).snapshot()'
}

test_the_first_and_second_user_of_a_name() {
	sweep_trigger issue 'name=both:keys=dev:s=sector:size=128'
	sweep_trigger insert 'name=both:keys=dev:s=sector:size=128'
}

test_a_histogram_on_a_synthetic_event() {
	define 'out u64 n'
	state() { gather events/synthetic/out/{trigger,enable}; }
	sweep_trigger out 'keys=n:size=128'
}

test_enable_hist() {
	local command='enable_hist:block:block_rq_issue:3 if dev > 1'

	sweep events/block/block_rq_insert/trigger "$command" "!$command"
}

test_a_synthetic_event() {
	sweep synthetic_events 'out u64 n; char text[]; char comm[16]; long stack[]' '!out'
	on_module || sweep dynamic_events 's:out u64 n; pid_t pid' -:synthetic/out
}

test_a_histogram_on_a_kprobe() {
	echo 'p:probes/p ksys_sync' >>dynamic_events
	state() { gather events/probes/p/{trigger,enable}; }
	sweep_trigger probes/p 'keys=common_pid:size=128'
}

test_the_modules_recording_and_its_way_to_a_file() {
	local -x FAIL_IN_OPEN=1

	on_module || skip_check 'the built-in engine leaves both to tracefs'
	# Stock ignores a failure to add its probes for task names, and warns when it removes them.
	echo 0 >options/record-cmd
	define 'out u64 n; char text[]'
	state() { gather events/synthetic/out/{enable,filter}; }
	sweep events/synthetic/out/enable 1 0
	sweep events/synthetic/out/filter 'n > 1' 0
	mkdir instances/one
	state() { gather instances/one/events/sched/sched_kthread_stop/trigger; }
	sweep instances/one/events/sched/sched_kthread_stop/trigger hist:keys=pid:size=128 '!hist:keys=pid'
	echo 1 >options/record-cmd
}

test_a_read_that_fails_loses_nothing() {
	local file n status row='("count": 1,|hitcount: +1[^0-9])'

	allow_failures
	trigger issue 'keys=dev:vals=bytes.p50:size=128'
	trigger issue 'keys=comm:b=bytes:size=128:onmax($b).save(cmd)'
	for file in events/block/block_rq_issue/hist{,_json,_drain}; do
		for ((n = 1, status = 0; !(status & 2); n++)); do
			drain issue
			inject issue 'dev=7 bytes=1'
			fail_nth $n "$file"
			((!(status & 1))) || REPLY=$(<"$file")
			matches "both rows in $file after allocation $n failed" "$row.*$row" "$REPLY"
		done
		echo $((n - 2)) >>"$scratch/allocations"
	done
}

test_many_allocations_were_reached() {
	local total paths

	read -r total paths < <(awk '{ n += $1 } END { print n, NR }' "$scratch/allocations")
	holds 'allocations' "$total > 2 * $paths"
	figure "$total allocations failed in turn, on $paths paths"
}
