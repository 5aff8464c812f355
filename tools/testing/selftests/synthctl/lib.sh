# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What synthctl's guest tests share. A result goes to the file "result" and the
# workload's own figures to "own", both in the current folder.
#
# ENGINE is the engine that synthctl must choose by itself in this guest: builtin, which
# is the default, module or user. The first check proves it, and each result must name it.

# shellcheck source=tools/testing/ktap.sh
. "$TOP/tools/testing/ktap.sh"
need_guest

tracing=/sys/kernel/tracing
ENGINE=${ENGINE:-builtin}

# Programs on 9p would add their own waits to what is measured.
mkdir -p /tmp/bin /tmp/work
cp "$O/workload" "$O/caller" "$(command -v synthctl)" /tmp/bin
PATH=/tmp/bin:$PATH
cd /tmp/work || exit

# Under emulation jq takes most of a second to start.
jq() { gojq "$@"; }

# engine_for ARGUMENT...: sets $engine to the one that must answer. The module hears no marker.
engine_for() {
	engine=$ENGINE
	[[ $ENGINE != module || $* != *ftrace:print* ]] || engine=user
	[[ ! $* =~ --engine\ ([a-z]+) ]] || engine=${BASH_REMATCH[1]}
}

names_its_engine() {
	grep -q "\"engine\": \"$engine\"" result || fail "no result of the $engine engine:" "$(head -c 400 result)"
}

# measure SUBCOMMAND ARGUMENT...: the run must write a result of its own.
measure() {
	: >result
	engine_for "$@"
	synthctl "$1" --json -o result "${@:2}" >own || return
	names_its_engine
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

# await COMMAND...: until it succeeds, for PATIENCE seconds or more. It counts its naps, since
# a clock that counts instructions jumps while the guest waits for the host's files.
await() {
	local naps=$((10 * ${PATIENCE:-120}))

	until "$@"; do
		((naps--)) || { echo "waited in vain for: $*" && return 1; }
		sleep 0.1
	done
}

# begin SUBCOMMAND ARGUMENT...: measures in the background, as $running, until "end".
begin() {
	: >messages
	: >result
	engine_for "$@"
	synthctl "$1" --json -o result "${@:2}" 2>messages &
	running=$!
	await grep -q measuring messages || fail "$(<messages)"
}

end() {
	kill -INT "$running"
	wait "$running" || { cat messages && return 1; }
	names_its_engine
}

is_stopped() { [[ $(</proc/"$1"/stat) == *') T '* ]]; }

is_arm64() { [[ $HOSTTYPE == aarch64 ]]; }

is_realtime() { [[ $(</proc/version) == *PREEMPT_RT* ]]; }

# Under a kernel's checkers, a scene is this much longer, so that its start and its end stay small.
case $FLAVOR in
*debug) export LONGER=25 ;;
rt) export LONGER=10 ;;
*) export LONGER=1 ;;
esac

# The guest boots without it, for speed.
randomize_addresses() { echo 2 >/proc/sys/kernel/randomize_va_space; }

# background COMMAND...: ends with the check. Its pid is $!.
background() {
	"$@" &
	helpers+=" $!"
	trap 'kill $helpers 2>/dev/null || true' EXIT
}

# per_cpu_sum FILE PATTERN
per_cpu_sum() { awk -v line="$2" '$0 ~ line { sum += $2 + $3 } END { print sum }' "$1"; }

# disk_interrupts READS: a disk can have an interrupt for each CPU, so both CPUs read.
disk_interrupts() {
	local name outer inner cpu

	name=$(basename "$(realpath /sys/block/vda/device)")
	outer=$(per_cpu_sum /proc/interrupts "$name")
	begin latency irq
	inner=$(per_cpu_sum /proc/interrupts "$name")
	for cpu in 0 1; do
		taskset -c $cpu dd if=/dev/vda of=/dev/null iflag=direct bs=4k count=$(($1 / 2)) status=none
	done
	inner=$(($(per_cpu_sum /proc/interrupts "$name") - inner))
	end
	outer=$(($(per_cpu_sum /proc/interrupts "$name") - outer))
	((inner >= $1 * 4 / 5))
	holds "[.rows[] | select(.key.name | test(\"^$name(-|$)\")).count] | add |
		. >= $inner and . <= $outer"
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

# in_module COMMAND...: runs it at the top of the module's files, which stay unmounted for others.
in_module() {
	# shellcheck disable=SC2016
	unshare -m sh -ec 'mount -t synthtrace none /sys/kernel/synthtrace; cd /sys/kernel/synthtrace; "$@"' - "$@"
}

# in_engine COMMAND...: runs it at the top of the files of $ENGINE.
in_engine() {
	if [[ $ENGINE == module ]]; then
		in_module "$@"
	else
		(cd $tracing && "$@")
	fi
}

needs_engine_files() { [[ $ENGINE != user ]] || skip_check "the user engine's tables are private to synthctl"; }

# Nothing, for a module that is idle or is not loaded.
module_state() {
	[[ -d /sys/module/synthtrace ]] || return 0
	[[ $(</sys/module/synthtrace/refcnt) == 0 ]] || echo 'the module is in use'
	in_module sh -c 'cat synthetic_events; ls instances; grep -s "^[^#]" events/*/*/trigger || true'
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
	module_state
}

remember_tracefs() { tracefs_state >before; }

tracefs_is_as_before() { tracefs_state | diff before -; }

# Apart from what synthctl says: in whose files is the trigger of a run?
engine_answers() {
	local trigger='instances/synthctl_*/events/syscalls/sys_enter_lseek/trigger' found=user

	begin count sys_enter_lseek --filter 'fd == 1000'
	! (cd $tracing && sh -c "grep -qs ^hist: $trigger") || found=builtin
	[[ ! -d /sys/module/synthtrace ]] || ! in_module sh -c "grep -qs ^hist: $trigger" || found=module
	workload seeker seeks 3 0
	end
	same 'the engine with the trigger' "$ENGINE" $found
	same 'the messages' 'synthctl: measuring until Ctrl-C' "$(<messages)"
	grep -q '"hits": 3,' result
}

check "synthctl chooses the $ENGINE engine" engine_answers
