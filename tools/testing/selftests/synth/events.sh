#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Synthetic events as a trigger emits them: their records, and who receives them.
# shellcheck source=lib.sh
. "$(dirname "$0")/lib.sh"

in=events/synthetic/in
out=events/synthetic/out

# link IN_FIELDS OUT_FIELDS PARAMETERS [CLAUSES]: each event "in" emits an event "out".
link() {
	echo "in u8 key; $1" >>synthetic_events
	echo "out $2" >>synthetic_events
	echo "hist:keys=key${4-}:onmatch(synthetic.in).out($3)" >"$in/trigger"
}

fire() {
	printf '%s\n' "$1" >"$in/inject"
}

# Runs a check, then removes all that it may have made.
scenario() {
	local file

	check "$@"
	for file in "$in/trigger" "$out/trigger"; do
		[[ ! -e $file ]] || : >"$file"
	done
	[[ ! -d instances/other ]] || rmdir instances/other
	: >set_event
	: >synthetic_events
	: >trace
}

gfp_line() {
	link 'gfp_t flags; s16 n' 'gfp_t flags; s16 n' flags,n
	echo 1 >"$out/enable"
	fire 'flags=0xcc0 n=-300'
	same trace 'out: flags=cc0  (GFP_KERNEL)n=-300' "$(records | cat -v)"
}

# Prints the bytes of the last record in CPU 0's buffer, without its common fields.
raw_record() {
	dd if=per_cpu/cpu0/trace_pipe_raw of=/tmp/page bs=4096 count=1 status=none
	od -An -v -tx1 -j $((16 + $(od -An -tu2 -j8 -N2 /tmp/page) - $1)) -N "$1" /tmp/page | xargs
}

# A filter makes every record in one page, which so holds the bytes of the last.
no_stale_byte() {
	local long

	printf -v long 'x%.0s' {1..200}
	link 'u8 n; char a[256]; char b[]' 'u8 n; char a[256]; char b[]' n,a,b
	echo 'n == 1' >"$out/filter"
	echo 1 >"$out/enable"
	taskset -p 1 "$BASHPID" >/dev/null
	fire "n=255 a=\"$long\" b=\"$long\""
	fire 'n=1 a="A" b="BC"'
	same bytes "01$(printf ' 00%.0s' {1..7}) 41$(printf ' 00%.0s' {1..255}) 18 01 03 00 00 00 00 00 42 43$(printf ' 00%.0s' {1..6})" \
		"$(raw_record 280)"
}

every_listener() {
	link 'u32 n' 'u32 n' n
	mkdir instances/other
	echo 'hist:keys=n' >"$out/trigger"
	echo 'hist:keys=n' >"instances/other/$out/trigger"
	echo 1 >"instances/other/$out/enable"
	same count 2 "$(perf_count out -- sh -c "echo n=1 >$in/inject; echo n=2 >$in/inject")"
	same hits '2 2' "$(hits "$out") $(hits "instances/other/$out")"
	same 'the instance' $'out: n=1\nout: n=2' "$(cd instances/other && records)"
	none trace "$(records)"
	: >"instances/other/$out/trigger"
}

perf_fields() {
	link 'u64 n; char a[8]; char b[]' 'u64 n; char a[8]; char b[]' n,a,b
	same samples $'n=1, a=one, b=first\nn=2, a=two, b=second' "$(perf_samples out sh -c "
		echo 'n=1 a=\"one\" b=\"first\"' >$in/inject
		echo 'n=2 a=\"two\" b=\"second\"' >$in/inject")"
}

perf_filter() {
	link 'u32 n' 'u32 n' n
	same count 3 "$(perf_count out --filter 'n > 2' -- sh -c "for n in 1 2 3 4 5; do echo n=\$n >$in/inject; done")"
}

# The histogram's hits bracket perf's count, as tasks also switch outside perf's run.
perf_in_scheduler() {
	local switch=events/sched/sched_switch/trigger count

	echo 'out pid_t pid' >>synthetic_events
	echo 'hist:keys=pid' >"$out/trigger"
	cp /bin/busybox /tmp/usleep
	echo 'hist:keys=next_pid:onmatch(sched.sched_switch).out(prev_pid) if prev_comm == "usleep"' >"$switch"
	count=$(perf_count out -a -- sh -c 'for i in 1 2 3 4 5; do /tmp/usleep 1000; done; sleep 0.2')
	: >"$switch"
	((count >= 5))
	same count "$(hits "$out")" "$count"
}

perf_holds_event() {
	echo 'out u32 n' >>synthetic_events
	perf stat -o /dev/null -e synthetic:out -- bash -c "echo '!out' 2>/tmp/said >>synthetic_events" || true
	grep -q 'resource busy' /tmp/said
	echo '!out' >>synthetic_events
}

# Seventeen fixed strings take more than a page of the ring buffer.
too_large_is_counted() {
	link 'char s[8]' "$(printf 'char s%d[8];' {1..17})" "\$v$(printf ",\$v%.0s" {2..17})" :v=s
	echo 1 >"$out/enable"
	fire 's="x"'
	none trace "$(records)"
	grep -F '"too_deep": 1}' "$in/hist_json"
}

# The records of a removed event stay in the buffer, and the next event gets its id.
reused_id() {
	echo 'in u8 key' >>synthetic_events
	echo 1 >"$in/enable"
	fire key=255
	echo 0 >"$in/enable"
	echo '!in' >>synthetic_events
	echo 'out char a[]; u64 b; char c[256]; long d[]' >>synthetic_events
	same trace 'out: a= b=0 c= d=STACK:' "$(records)"
}

# message DEFINITION COLUMN TEXT
message() {
	: >error_log
	refused 'Invalid argument' synthetic_events "$1"
	grep -F "synthetic_events: error: $3" error_log
	same caret "$2" "$(awk 'NR == 3 { print index($0, "^") - length("  Command: ") - 1 }' error_log)"
}

messages() {
	message 'e float x' 2 'Unknown type; use u8..u64'
	message 'e u8 a; char s[257]' 13 'A string is char[N] with N up to 256'
	message 'e u8 a; u16' 8 'A field needs both a type and a name'
	message 'e u8 1st' 5 'A name is letters, digits'
	message 'e' 0 'Expected a name and fields'
	none definitions "$(cat synthetic_events)"
}

as_saved_on_windows() {
	printf '\r\n# two events\r\nin u8 key;\r\n\r\nout u8 a\r\n!in\r\n' >>synthetic_events
	same definitions $'out\tu8 a' "$(<synthetic_events)"
}

scenario 'a trace line names gfp flags, with no stray byte' gfp_line
scenario 'no byte of a record is left over from another' no_stale_byte
scenario 'two instances and perf each get every emission' every_listener
scenario 'perf samples numbers and both kinds of string' perf_fields
scenario "perf's filter applies" perf_filter
scenario 'perf counts every emission from inside the scheduler' perf_in_scheduler
scenario 'an event that perf has open cannot be removed' perf_holds_event
scenario 'a record too large for the buffer is counted as lost' too_large_is_counted
scenario 'printing stays inside a record of a removed event' reused_id
scenario 'a bad definition gets its cause and caret' messages
scenario 'a file of definitions with CRLF and blank lines' as_saved_on_windows
finish
