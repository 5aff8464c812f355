# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The file hist_census and its event.

census=synthtrace/task_census

# in_state PID REGEX: waits until /proc shows that name and state.
in_state() {
	until [[ $(<"/proc/$1/stat") =~ $2 ]]; do sleep 0.1; done
	sleep 0.3
}

# Sets REPLY to the pid of a task that is asleep.
start_sleeper() {
	sleep 60 &
	REPLY=$!
	in_state $! '\(sleep\) S'
}

test_each_task_off_the_cpu_is_reported_once_with_its_state() {
	local asleep stopped zombie parent

	start_sleeper && asleep=$REPLY
	start_sleeper && stopped=$REPLY
	kill -STOP "$stopped"
	in_state "$stopped" '\) T'
	perl -e '$| = 1; $pid = fork or exit; print "$pid\n"; sleep 60' >"$scratch/zombie" &
	parent=$!
	until read -r zombie <"$scratch/zombie"; do sleep 0.1; done
	in_state "$zombie" '\) Z'
	trigger $census "keys=next_pid,prev_state,round:sort=next_pid if prev_pid == 0 || \
prev_pid == $asleep || prev_pid == $stopped || prev_pid == $zombie || prev_pid == $BASHPID"
	echo 7 >hist_census
	kill -KILL "$asleep" "$stopped" $parent
	expect_rows $census "{ next_pid: $asleep, prev_state: 1, round: 7 } hitcount: 1" \
		"{ next_pid: $stopped, prev_state: 4, round: 7 } hitcount: 1"
}

test_all_tasks_of_proc_are_reported() {
	local tasks

	trigger $census 'keys=round'
	tasks=(/proc/[0-9]*/task/*)
	echo 0 >hist_census
	counter $census hits
	# The writer and another task may be on a CPU, and a worker may come or go.
	holds "tasks, of ${#tasks[@]}" "$REPLY >= ${#tasks[@]} - 4 && $REPLY <= ${#tasks[@]} + 2"
}

# same_stack COMMAND...: the task's last switch and the census give one row.
same_stack() {
	local task

	define 'seen pid_t pid; long[] stack'
	trigger sched/sched_switch "keys=prev_pid:s=common_stacktrace:onmatch(sched.sched_switch)\
.seen(prev_pid,\$s) if prev_comm == \"$1\""
	trigger $census "keys=prev_pid:s=stack:onmatch(synthtrace.task_census).seen(prev_pid,\$s)"
	trigger seen 'keys=pid,stack.stacktrace'
	"$@" &
	task=$!
	in_state $task "\\($1\\) S"
	echo 0 >hist_census
	contents seen hist
	kill $task
	awk -v RS='{' -v pid=$task '$2 == pid "," && /do_nanosleep/' <<<"$REPLY" >"$scratch/rows"
	matches 'the rows of the sleep' '^[^}]*\} hitcount: +2[^}]*$' "$(<"$scratch/rows")"
}

test_the_stack_is_that_of_the_switch() {
	same_stack sleep 60
}

# Without the recording of names, the event is the tracepoint's only probe.
test_the_stack_is_that_of_the_switch_with_a_single_probe() {
	trap 'echo 1 >options/record-cmd; clean_up' EXIT
	echo 0 >options/record-cmd
	same_stack sleep 60
}

# A spinner is preempted by the writer. Its variable is set from each switch to it until the next.
test_it_is_ordered_against_the_switches_of_a_running_task() {
	local spinner

	cp /bin/bash "$scratch/spinner"
	"$scratch/spinner" -c 'while :; do read -rt 0.0002 <> <(:); done' &
	spinner=$!
	trigger sched/sched_switch "keys=next_pid:on=next_prio if next_pid == $spinner"
	trigger sched/sched_switch "keys=prev_pid:off=prev_prio-\$on if prev_pid == $spinner"
	trigger $census "keys=prev_pid:seen=prev_prio-\$on if prev_pid == $spinner"
	trigger $census "keys=next_pid if next_pid == $spinner"
	# Emulated CPUs take turns, so without the pauses all rounds could fall in one turn.
	for round in {1..200}; do
		echo "$round" >hist_census
		((round % 10)) || sleep 0.01
	done
	kill $spinner
	rows $census
	matches 'reports of the task, and none while it had a CPU' \
		"^\\{ next_pid: $spinner \\} hitcount: [0-9]+\$" "$REPLY"
	counter sched/sched_switch hits
	holds 'its turns' "$REPLY > 10"
}

test_only_the_instance_that_was_asked_hears_it() {
	trigger $census 'keys=round'
	mkdir instances/asked
	cd instances/asked || exit
	trigger $census 'keys=round'
	echo 1 >hist_census
	counter $census hits
	holds 'tasks in the instance' "$REPLY > 10"
	cd "$tracefs" || exit
	expect_counters $census hits=0
}

test_a_pid_filter_chooses_the_reported_tasks_and_not_the_writer() {
	local chosen

	start_sleeper && chosen=$REPLY
	mkdir instances/filtered
	cd instances/filtered || exit
	trigger $census 'keys=prev_pid'
	echo "$chosen" >set_event_pid
	echo 0 >hist_census
	kill "$chosen"
	expect_rows $census "{ prev_pid: $chosen } hitcount: 1"
}

test_anything_but_a_number_is_refused() {
	take() { echo "$1" >hist_census; }
	trigger $census 'keys=round'
	fails_with EINVAL take now
	fails_with EINVAL take -1
	expect_counters $census hits=0
}
