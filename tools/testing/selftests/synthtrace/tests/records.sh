# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# What is saved or passed on is the value of that event, whole.

rename_task() { printf %s "$1" >/proc/$BASHPID/comm; }

test_a_task_name_saved_at_the_start_is_that_of_the_latest_start() {
	define 'out char task[]'
	record out
	trigger issue 'keys=dev:who=common_pid.execname'
	trigger complete 'keys=dev:onmatch(block.block_rq_issue).out($who)'
	for name in first second; do
		rename_task $name
		inject issue dev=0
		rename_task ender
		inject complete dev=0
	done
	expect_trace 'out: task=first' 'out: task=second'
}

test_a_short_string_leaves_nothing_of_a_longer_one() {
	define 'out char text[]; char comm[16]'
	record out
	trigger issue 'keys=dev:onmatch(block.block_rq_issue).out(cmd,comm)'
	trigger out 'keys=text:sort=hitcount'
	inject issue 'cmd="rather-long" comm="fifteen-letters"' 'cmd="ab" comm="c"' \
		'cmd="other-long-one" comm=""' 'cmd="ab" comm="c"'
	expect_trace 'out: text=rather-long comm=fifteen-letters' 'out: text=ab comm=c' \
		'out: text=other-long-one comm=' 'out: text=ab comm=c'
	rows out
	matches 'one row for ab' '\{ text: ab \} hitcount: 2$' "$REPLY"
}

test_a_string_of_255_bytes_arrives_whole() {
	local long

	printf -v long 'x%0253dy' 0
	define 'out char text[]'
	record out
	trigger issue 'keys=dev:c=cmd'
	trigger complete 'keys=dev:onmatch(block.block_rq_issue).out($c)'
	inject issue "cmd=\"$long\""
	inject complete dev=0
	expect_trace "out: text=$long"
}

# Sets REPLY to the frames that the hist file of EVENT shows.
frames() {
	contents "$1" hist
	select_lines '\+0x[0-9a-f]+/0x' "${REPLY//stack.stacktrace /}"
}

test_all_sixteen_frames_pass_through_two_synthetic_events() {
	local first lines

	load_fire
	define 'one u64 id; unsigned long stack[]'
	define 'two u64 id; unsigned long stack[]'
	trigger begin 'keys=id:s=common_stacktrace'
	trigger end 'keys=id:onmatch(fire.fire_begin).one(id,$s)'
	trigger one 'keys=stack.stacktrace'
	trigger one 'keys=id:again=stack:onmatch(synthetic.one).two(id,$again)'
	trigger two 'keys=stack.stacktrace'
	: "$(<"$fire_files/stack")"
	frames one
	first=$REPLY
	mapfile -t lines <<<"$first"
	same "the frames in $first" 16 ${#lines[@]}
	matches 'the last frame' '^fire_descend' "${lines[15]}"
	frames two
	same 'the stack passed on' "$first" "$REPLY"
}

test_no_byte_of_a_record_is_left_over_from_the_buffer() {
	local junk i

	define 'out u8 a; u16 b; char comm[16]; char text[]; u32 c'
	mkdir instances/small
	cd instances/small || return
	echo 4 >buffer_size_kb
	printf -v junk 'Z%.0s' {1..500}
	for ((i = 0; i < 64; i++)); do echo "$junk" >trace_marker; done
	: >trace
	record out
	define 'in u8 u1; u16 u2; char comm[16]; char text[]; u32 u4'
	trigger in 'keys=u1:onmatch(synthetic.in).out(u1,u2,comm,text,u4)'
	inject in 'comm="ZZZZZZZZZZZZZZZ" text="ZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZZ"'
	: >trace
	inject in 'comm="mark" text="t"'{,,}
	for i in per_cpu/*; do
		dd if="$i/trace_pipe_raw" bs=4096 count=1 iflag=nonblock 2>/dev/null || :
	done >"$scratch/raw"
	same 'records in the buffer' 3 "$(grep -ao mark "$scratch/raw" | wc -l)"
	! grep -aq ZZZ "$scratch/raw" || fail 'old bytes show through' "$(od -c "$scratch/raw")"
}

test_events_that_share_a_name_read_their_own_numbers_and_strings() {
	define 'left u64 n; char text[16]; s32 v'
	define 'right s32 v; char text[16]; u8 pad; u64 n'
	trigger left 'name=both:keys=n,text:vals=v'
	trigger right 'name=both:keys=n,text:vals=v'
	inject left 'n=7 text="same" v=1'
	inject right 'n=7 text="same" v=20 pad=99'
	expect_rows left '{ n: 7, text: same } hitcount: 2 v: 21'
}

test_events_that_share_a_name_save_their_own_fields() {
	define 'left u32 dev; u64 n'
	define 'right u64 n; u64 pad; u32 dev'
	trigger left 'name=both:keys=dev:v=n'
	trigger right 'name=both:keys=dev:v=n'
	trigger issue 'keys=dev:vals=$v'
	inject right 'dev=3 n=40 pad=99'
	inject issue dev=3
	expect_rows issue '{ dev: 3 } hitcount: 1 v: 40'
}

# The locator of a stack is its length times 65536, plus its offset.
test_an_injected_stack_must_lie_within_its_record() {
	define 'out u64 frames; u64 frame; unsigned long stack[]'
	trigger out 'keys=stack.stacktrace'
	fails_with EINVAL tee events/synthetic/out/inject <<<"stack=$((136 << 16 | 61440))"
	fails_with EINVAL tee events/synthetic/out/inject <<<"stack=$((32 << 16 | 8))"
	inject out "frames=1 frame=4096 stack=$((16 << 16 | 8))"
	counter out hits
	same hits 1 "$REPLY"
	contents out hist_json
	matches 'the stack' '"stack": \["0x1000"\]' "$REPLY"
}

# Seventeen fixed strings take more than a page.
test_an_event_too_large_for_the_ring_buffer_is_counted_as_lost() {
	define "big u64 n$(printf '; char s%d[8]' {1..17})"
	trigger big 'keys=n'
	inject big n=1
	expect_counters big hits=1 too_deep=0
	record big
	inject big n=1
	expect_counters big hits=1 too_deep=1
}
