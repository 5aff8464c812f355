#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Runs, clean and remove leave nothing behind, however the kernel
# prints a trigger. Stock's print many in a way that they do not take back.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

event=sys_enter_lseek
file=$tracing/events/syscalls/$event/trigger

# Triggers that some kernel prints in another way than they were written.
misprinted=(hist:keys=common_cpu hist:keys=cpu 'hist:keys=offset.log2:sort=offset'
	'hist:keys=fd:c=common_cpu if fd == 1000' traceoff:1000000
	hist:keys=CPU 'hist:keys=fd,common_cpu.hex:sort=common_cpu'
	hist:keys=stacktrace 'hist:keys=fd:a=offset:vals=$a'
	'hist:keys=fd:vals=common_cpu' 'hist:keys=fd:vals=offset.hex:sort=offset'
	'hist:keys=common_cpu.buckets=2:pause' 'hist:name=shared:keys=common_cpu'
	'hist:keys=fd:t=common_timestamp.usecs:clock=local:onmax($t).save(common_pid)'
	enable_hist:sched:sched_switch:1000000)

mount -t cgroup2 none /sys/fs/cgroup
mkdir /sys/fs/cgroup/some
remember_tracefs

bystander_counts() {
	synthctl show "$event" --json >result
	holds "[.histograms[] | select(.trigger | test(\"keys=whence\")).rows[].count] == [$1]"
}

spares_the_others() {
	local trigger seeks=0

	echo 'hist:keys=whence if fd == 1000' >>"$file"
	for trigger in "${misprinted[@]}"; do
		echo "$trigger" >>"$file"
		workload seeker seeks 1 0
		synthctl remove "$event" "$trigger"
		same "what is left after $trigger" 1 "$(grep -c '^[^#]' "$file")"
		seeks=$((seeks + 1))
	done
	bystander_counts "$seeks"
	synthctl remove "$event"
	echo 1 >"$tracing"/tracing_on
	tracefs_is_as_before
}

all_of_an_event() {
	local trigger

	for trigger in "${misprinted[@]}"; do
		# Some kernels take two of them for the same.
		echo "$trigger" >>"$file" || true
	done
	synthctl remove "$event"
	echo 1 >"$tracing"/tracing_on
	tracefs_is_as_before
}

as_listed() {
	local listed

	echo 'hist:keys=whence if fd == 1000' >>"$file"
	echo 'hist:keys=fd,common_cpu' >>"$file"
	workload seeker seeks 4 0
	listed=$(synthctl list active | grep -o 'hist:keys=fd,common_cpu:.*')
	synthctl remove "$event" "$listed"
	bystander_counts 4
	synthctl remove "$event" 'hist:keys=whence if fd == 1000'
	tracefs_is_as_before
}

# The event's own comm is not the name of the current task.
own_field_is_no_spelling() {
	synthctl add sched_waking hist:keys=comm
	refused 1 'no such trigger' remove sched_waking hist:keys=common_comm
	synthctl remove sched_waking hist:keys=comm
	tracefs_is_as_before
}

# cleans_up SUBCOMMAND ARGUMENT...: at its end, and through clean after SIGKILL.
cleans_up() {
	measure "$@" --size 128 -d 0.1
	tracefs_is_as_before
	begin "$@" --size 128
	kill -KILL "$running"
	wait "$running" || true
	synthctl clean 2>messages
	grep 'removed what the killed run' messages
	tracefs_is_as_before
}

with_a_command() {
	measure latency wakeup -- true
	tracefs_is_as_before
}

check 'remove: one trigger goes, and the others keep their counts' spares_the_others
check "remove: all of an event's" all_of_an_event
check 'remove: by the text that list active shows' as_listed
check 'remove: comm is not common_comm' own_field_is_no_spelling
check 'runq with a target' cleans_up latency runq -p $$
check 'a command as the target' with_a_command
for recipe in $(synthctl list recipes | grep -o '^[^ ]\+'); do
	[[ $recipe == function ]] || check "latency $recipe" cleans_up latency "$recipe"
done
check 'latency function' cleans_up latency function m_start
check 'offcpu of a user' cleans_up latency offcpu -u nobody
check 'syscall of a cgroup' cleans_up latency syscall -G some
check 'timer with a target and a filter' cleans_up latency timer -p $$ --filter 'softexpires > 0'
check 'a count by CPU' cleans_up count sched_switch --key cpu -t $$
check 'one event at both ends' cleans_up pair sched_switch sched_switch --key common_cpu
check 'kprobes, switches, a threshold and a capture' cleans_up pair kprobe:m_start kretprobe:m_start \
	--key common_pid --threshold 1s --capture trace.txt --switch-on 'ftrace:print if buf ~ "on*"' \
	--switch-off sys_enter_ftruncate
check 'uprobes' cleans_up pair uprobe:/tmp/bin/workload:probed uretprobe:/tmp/bin/workload:probed \
	--key common_pid
check 'a join' cleans_up sql 'SELECT s.common_cpu AS woken_on, TIMESTAMP_DELTA AS ns
	FROM sched_waking s JOIN sched_switch e ON s.pid = e.next_pid'
finish
