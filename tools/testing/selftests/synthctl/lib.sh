# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What synthctl's guest tests share. A result goes to the file "result" and the
# workload's own figures to "own", both in the current folder.

# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
need_guest

tracing=/sys/kernel/tracing

# Programs on 9p would add their own waits to what is measured.
mkdir -p /tmp/bin /tmp/work
cp "$O/workload" "$O/caller" "$(command -v synthctl)" /tmp/bin
PATH=/tmp/bin:$PATH
cd /tmp/work || exit

# Under emulation jq takes most of a second to start.
jq() { gojq "$@"; }

extended() { [[ -e $tracing/events/ftrace/print/hist_waiting ]]; }

# measure SUBCOMMAND ARGUMENT...: the run must write a result of its own.
measure() {
	: >result
	synthctl "$1" --json -o result "${@:2}" >own || return
	[[ -s result ]] || fail "synthctl $*: no result"
}

# holds EXPRESSION: jq's, on the result. It must give at least one value, and only true ones.
# $own is the workload's first figure, $all all of them.
holds() {
	jq -e --slurpfile all "${OWN:-/dev/null}" '$all[0] as $own |
		def near($to; $share): (. - $to | fabs) <= $to * $share;
		def rows($key; $value): .rows[] | select(.key[$key] == $value);
		def counted($key; $value): [rows($key; $value).count] | add // 0;
		def lost: .lost | add;
		['"$1"'] | length > 0 and all' result >/dev/null && return
	echo "does not hold: $1"
	cat "${OWN:-/dev/null}"
	jq -c 'del(.rows, .columns), (.rows[:20][] | del(.buckets))' result | cut -c -400
	return 1
}

agrees() { OWN=own holds "$1"; }

# await COMMAND...: until it succeeds, for up to PATIENCE seconds.
await() {
	local deadline=$((SECONDS + ${PATIENCE:-120}))

	until "$@"; do
		((SECONDS < deadline)) || { echo "waited in vain for: $*" && return 1; }
		sleep 0.1
	done
}

# begin SUBCOMMAND ARGUMENT...: measures in the background, as $running, until "end".
begin() {
	: >messages
	: >result
	synthctl "$1" --json -o result "${@:2}" 2>messages &
	running=$!
	await grep -q measuring messages || fail "$(<messages)"
}

end() {
	kill -INT "$running"
	wait "$running" || { cat messages && return 1; }
}

# background COMMAND...: ends with the check. Its pid is $!.
background() {
	"$@" &
	helpers+=" $!"
	trap 'kill $helpers 2>/dev/null || true' EXIT
}

# refused STATUS PATTERN ARGUMENT...
refused() {
	local status=0

	synthctl "${@:3}" >own 2>messages || status=$?
	[[ $status == "$1" && ! -s own && $(<messages) == *$2* ]] && return
	echo "synthctl ${*:3}: status $status, wanted $1 and '$2'"
	cat own messages
	return 1
}

# All that a run could leave behind or disturb.
tracefs_state() {
	local event files=(dynamic_events trace_clock tracing_on buffer_size_kb set_event set_event_pid)

	cd $tracing || return
	echo instances/*
	for event in ftrace:print $(<set_event); do
		files+=("events/${event/://}/trigger")
	done
	grep '^[^#]' "${files[@]}"
	cd - >/dev/null || return
}

remember_tracefs() { tracefs_state >before; }

tracefs_is_as_before() { tracefs_state | diff before -; }
