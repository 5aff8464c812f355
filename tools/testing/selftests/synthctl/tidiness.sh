#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# tidiness.sh [thorough]: however a run ends, tracefs is as it was, and other
# users of it notice nothing.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

# A run with a step of every kind that the engine can take.
off='ftrace:print if buf == "off"'
[[ $ENGINE != module ]] || off=sys_enter_ftruncate
elaborate=(pair kprobe:vfs_read kretprobe:vfs_read --key common_pid --size 128 --threshold 1s
	--capture trace.txt --switch-off "$off")

# The run that is broken off at each step.
interrupted=(latency syscall --size 128 --threshold 1s)
[[ ${1-} != thorough ]] || interrupted=("${elaborate[@]}")

# Someone else's work, which every check must leave alone.
echo 'theirs u64 x' >>$tracing/synthetic_events
echo 'p:theirs/probe vfs_write' >>$tracing/kprobe_events
echo 'hist:keys=next_comm' >>$tracing/events/sched/sched_switch/trigger
echo 'hist:keys=common_pid' >>$tracing/events/ftrace/print/trigger
mkdir $tracing/instances/synthctl_theirs
echo precious >$tracing/trace_marker
remember_tracefs

normal_end() {
	measure "${elaborate[@]}" -- true
	measure latency offcpu -d 0.1
	tracefs_is_as_before
	grep -q precious "$tracing"/trace
}

signalled() {
	begin latency wakeup --size 128
	kill "-$1" "$running"
	wait "$running"
	holds '.recipe == "wakeup"'
	tracefs_is_as_before
}

signal_reaches_command() {
	local status=0

	begin latency wakeup --size 128 -- sh -c 'echo measuring >&2; exec sleep 600'
	kill -TERM "$running"
	wait "$running" || status=$?
	((status == 143))
	tracefs_is_as_before
}

under_nohup() {
	trap '' HUP
	begin count sys_enter_lseek --filter 'fd == 1000'
	kill -HUP "$running"
	sleep 0.3
	workload seeker seeks 3 0
	end
	holds '.rows[0].count == 3'
}

# cut_short ARGUMENT...: a run whose reader leaves, which is a failure.
cut_short() {
	local status=0

	synthctl latency wakeup --size 128 "$@" || status=$?
	same status 1 "$status"
}

closed_pipe() {
	cut_short -I 50 --json | head -n 1 >result
	holds '.interval == 1'
	tracefs_is_as_before
	cut_short | true
	tracefs_is_as_before
}

full_disk() {
	local status=0

	synthctl count sched_switch -d 0.1 --json -o /dev/full >result 2>messages || status=$?
	same status 1 "$status"
	grep 'No space left' messages
	holds '.hits > 0'
	tracefs_is_as_before
}

# How many changes a run makes before COMMAND starts. The file "changes" has a byte for each.
count_steps() {
	: >changes
	REFUSE_LOG=changes LD_PRELOAD=$O/refuse.so synthctl "$@" -o /dev/null -- stat -c %s changes
}

failure_at_each_step() {
	local step steps

	steps=$(count_steps "${interrupted[@]}")
	((steps > 4))
	for ((step = 1; step <= steps; step++)); do
		REFUSE=$step LD_PRELOAD=$O/refuse.so refused 1 'Cannot allocate memory' "${interrupted[@]}" -- touch ran
		[[ ! -e ran ]]
		tracefs_is_as_before
	done
	figure "a failure at each of $steps steps"
}

killed_at() {
	local status=0

	REFUSE=$1 REFUSE_BY_KILL=1 LD_PRELOAD=$O/refuse.so measure "${elaborate[@]}" -- true || status=$?
	same status 137 "$status"
	tracefs_state >after
	! cmp -s before after || fail 'the run left nothing to clean'
	synthctl list active | grep killed
}

# While setting up, and half way through taking it down.
killed_then_clean() {
	local step steps

	steps=$(count_steps "${elaborate[@]}")
	for step in 3 $(((steps + $(stat -c %s changes)) / 2)); do
		killed_at "$step"
		synthctl clean
		tracefs_is_as_before
	done
}

killed_then_next_run() {
	begin latency offcpu --size 128 -p $$
	kill -KILL "$running"
	wait "$running" || true
	measure count sched_switch -d 0.1
	tracefs_is_as_before
}

# COMMAND outlives a synthctl that is killed, and must not keep its lock.
killed_with_command() {
	begin latency runq --size 128 -- sh -c 'echo $$ >pid; echo measuring >&2; exec sleep 600'
	kill -KILL "$running"
	wait "$running" || true
	synthctl clean
	kill "$(<pid)"
	tracefs_is_as_before
}

clean_spares_the_living() {
	begin count sys_enter_lseek --filter 'fd == 1000'
	kill -STOP "$running"
	synthctl clean
	synthctl list active | grep '(running)'
	kill -CONT "$running"
	workload seeker seeks 5 0
	end
	holds '.rows[0].count == 5'
	tracefs_is_as_before
}

# It has made its instance, but not yet locked it.
stopped_while_starting() {
	STOP_AT_INSTANCE=1 LD_PRELOAD=$O/refuse.so background \
		synthctl count sys_enter_lseek --json -o first -- workload seeker seeks 6 0
	await is_stopped $!
	timeout 120 synthctl clean
	synthctl list active | grep '(running)'
	measure count sys_enter_lseek -- workload seeker seeks 7 0
	holds '.hits == 7'
	kill -CONT $!
	wait $!
	mv first result
	holds '.hits == 6'
	tracefs_is_as_before
}

several_at_once() {
	local count runs=()

	for count in 11 22 33; do
		synthctl latency syscall --size 128 --json -o result"$count" -- workload seeker seeks "$count" 0 &
		runs+=($!)
	done
	for count in 11 22 33; do
		wait "${runs[count / 11 - 1]}"
		mv result"$count" result
		holds "counted(\"syscall\"; \"lseek\") == $count"
	done
	tracefs_is_as_before
}

without_root() {
	local status=0

	setpriv --reuid=65534 synthctl latency wakeup -d 1 2>messages || status=$?
	((status == 1))
	grep 'needs root' messages
}

# A measurement needs none, as the next engine serves.
without_hist_triggers() {
	cp "$tracing"/events/ftrace/print/format .
	mount -t tmpfs none "$tracing"/events/ftrace/print
	mv format "$tracing"/events/ftrace/print
	trap 'umount $tracing/events/ftrace/print' EXIT
	refused 1 'no hist triggers' add sched_switch hist:keys=next_pid
	[[ $ENGINE != builtin ]] || ENGINE=user
	measure count sys_enter_lseek -- workload seeker seeks 4 0
	holds '.hits == 4'
}

# Last, since it takes tracefs away.
without_tracefs() {
	local status=0

	umount -l "$tracing" /sys/kernel/debug
	setpriv --bounding-set=-sys_admin synthctl latency wakeup -d 1 2>messages || status=$?
	((status == 1))
	grep 'tracefs is not mounted' messages
}

check "a normal end leaves others' triggers, clock and buffer alone" normal_end
check 'SIGINT' signalled INT
check 'SIGTERM' signalled TERM
check 'SIGHUP' signalled HUP
check 'SIGTERM is passed on to COMMAND' signal_reaches_command
check 'SIGHUP stays ignored under nohup' under_nohup
check 'a closed pipe' closed_pipe
check 'a full disk' full_disk
check 'a failure at each step of setting up' failure_at_each_step
check 'SIGKILL, then clean' killed_then_clean
check 'SIGKILL, then the next run' killed_then_next_run
check 'SIGKILL while COMMAND lives on' killed_with_command
check 'clean spares a live run' clean_spares_the_living
check 'a run that is stopped as it starts is spared, and holds up no other' stopped_while_starting
check 'three runs at once' several_at_once
check 'without root' without_root
check 'without hist triggers' without_hist_triggers
check 'without tracefs' without_tracefs
finish
