#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Each way to choose tasks, with one that must be counted and one that must not.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

cgroups=/sys/fs/cgroup
mount -t cgroup2 none $cgroups
mkdir -p $cgroups/{chosen/below,chosen-not}

cp "$O/scene" /tmp/bin

as_nobody=(setpriv --reuid=65534)

# in_group GROUP COMMAND...
in_group() { sh -c 'echo $$ >"$0/cgroup.procs" && exec "$@"' "$cgroups/$1" "${@:2}"; }

is_named() { [[ $(<"/proc/$1/comm") == "$2" ]]; }

# resident NAME [WRAPPER...]: a task that sleeps and wakes until the check ends.
resident() {
	background "${@:2}" workload "$1" threads
	await is_named $! "$1"
}

# only NAME...: these tasks have rows, and no others.
only() { holds "[.rows[].key.comm] | unique == ($(jq -nc '$ARGS.positional' --args "$@") | sort)"; }

command_with_threads_and_children() {
	resident outsider
	measure latency wakeup -- sh -c 'workload child naps 3 5; timeout 0.5 workload threaded threads; true'
	holds 'counted("comm"; "child") > 0 and counted("comm"; "sibling") > 0 and
		counted("comm"; "outsider") + counted("comm"; "synthctl") == 0'
}

exec_in_a_thread() {
	measure count sys_enter_lseek --key offset --filter 'fd == 1000' -- workload first exec-in-thread
	holds '[.rows[] | [.key.offset, .count]] == [[1, 5]] and lost == 0'
}

# set_event_pid would let these through: the target wakes them, and gives them its CPU.
those_that_it_wakes() {
	mkfifo channel
	background taskset -c 1 bash -c 'exec cat 0<>channel >/dev/null'
	await is_named $! cat
	measure latency "$1" -- taskset -c 1 bash -c 'for i in {1..20}; do echo >channel; sleep 0.01; done'
	rm channel
	holds 'counted("comm"; "bash") > 0 and all(.rows[]; .key.comm | test("^(bash|sleep|taskset)$"))'
}

everything() {
	resident outsider
	measure latency wakeup -a -- workload insider naps 10 20
	holds 'counted("comm"; "insider") > 0 and counted("comm"; "outsider") > 0'
}

process() {
	resident outsider
	resident insider
	measure latency "$1" --by comm -p $! -d 0.5
	only insider sibling
}

thread() {
	resident insider
	measure latency wakeup -t $! -d 0.5
	only insider
}

# Leaves in $! a process that starts a thread and a child on SIGUSR1.
start_parent() {
	background workload parent parent >ready
	await test -s ready
}

started_later() {
	start_parent
	local pid=$!

	begin latency wakeup -p "$pid"
	workload outsider naps 3 5 >own
	kill -USR1 "$pid"
	# With no time given, the run ends with its target.
	wait "$running"
	holds 'counted("comm"; "latecomer") > 0 and counted("comm"; "offspring") > 0 and
		counted("comm"; "outsider") == 0'
}

cpus() {
	measure count sys_enter_lseek --key offset --filter 'fd == 1000' -C 1 -- sh -c \
		'taskset -c 0 workload left seeks 5 0; taskset -c 1 workload right seeks 7 1'
	holds '[.rows[] | [.key.offset, .count]] == [[1, 7]]'
	measure latency wakeup -C 0 -- sh -c \
		'taskset -c 0 workload left naps 5 5; taskset -c 1 workload right naps 5 5'
	holds 'counted("comm"; "left") > 0 and counted("comm"; "right") == 0'
}

user() {
	resident early "${as_nobody[@]}"
	resident outsider
	begin latency wakeup -u nobody
	"${as_nobody[@]}" workload late naps 5 10 >own
	setpriv --reuid=1234 workload stranger naps 5 10 >own
	end
	holds 'counted("comm"; "early") > 0 and counted("comm"; "late") > 0 and
		counted("comm"; "outsider") + counted("comm"; "stranger") == 0'
}

user_changes() {
	measure count sys_enter_lseek --key offset --filter 'fd == 1000' -u 0 -- sh -c \
		"workload stays seeks 5 1; ${as_nobody[*]} workload leaves seeks 5 2"
	holds '[.rows[] | [.key.offset, .count]] == [[1, 5]]'
	measure count sys_enter_lseek --key offset --filter 'fd == 1000' -u 65534 -- sh -c \
		"workload stays seeks 5 1; ${as_nobody[*]} workload joins seeks 5 2"
	holds '[.rows[] | [.key.offset, .count]] == [[2, 5]]'
}

cgroup() {
	resident early
	echo $! >"$cgroups"/chosen/cgroup.procs
	resident outsider
	begin latency wakeup -G chosen
	in_group chosen/below workload late naps 5 10 >own
	in_group chosen-not workload stranger naps 5 10 >own
	in_group chosen sh -c "echo \$\$ >$cgroups/cgroup.procs; exec workload leaver naps 5 10" >own
	end
	holds 'counted("comm"; "early") > 0 and counted("comm"; "late") > 0 and
		counted("comm"; "outsider") + counted("comm"; "stranger") + counted("comm"; "leaver") == 0'
}

cgroups_and_processes_by_name() {
	resident early
	local pid=$!

	echo "$pid" >"$cgroups"/chosen/below/cgroup.procs
	measure latency "$1" --by cgroup,tgid -G "$cgroups"/chosen -d 0.5
	holds "[.rows[].key] == [{ cgroup: \"/chosen/below\", tgid: $pid }]"
}

# The request ends in an interrupt, when the target is not running.
ends_elsewhere() {
	background workload outsider naps 100000 2
	measure pair hrtimer_start hrtimer_expire_entry --key hrtimer --by start.common_pid \
		--filter 'comm == "insider" || comm == "outsider"' -- taskset -c 1 workload insider naps 20 5
	holds '(.rows | length) == 1 and .pairs >= 20'
}

reused_pid() {
	local pid tries=0

	# Pids below 300 are not used again.
	workload filler children $((BASHPID < 300 ? 300 - BASHPID : 0))
	begin count sys_enter_lseek --key offset --filter 'fd == 1000' -- sh -c \
		'workload insider seeks 3 1 & wait; echo $! >pid; echo measuring >&2; exec sleep 600'
	pid=$(<pid)
	echo $((pid + 1 > 301 ? pid + 1 : 301)) >/proc/sys/kernel/pid_max
	until ( ((BASHPID == pid)) && exec workload outsider seeks 3 2); do
		((++tries < 1000)) || break
	done
	echo 32768 >/proc/sys/kernel/pid_max
	kill "$running"
	wait "$running" || true
	((tries < 1000)) || skip_check 'a task that stays took the pid'
	holds '[.rows[] | [.key.offset, .count]] == [[1, 3]]'
}

outlasts_its_rows() {
	start_parent
	local pid=$!

	begin latency wakeup -p "$pid" -I 100
	await test -s result
	kill -USR1 "$pid"
	wait "$running"
	jq -se 'any(.[].rows[]; .key.comm == "offspring")' result
}

too_many_threads() {
	local sleepers

	for _ in {1..129}; do
		background sleep 600
		sleepers+=,$!
	done
	measure latency wakeup --size 128 -p "${sleepers#,}" -d 0.1 2>messages
	same 'the messages' 'synthctl: measuring' "$(<messages)"
}

# with_children N: they all live at once, and each has been seen before the next starts.
with_children() {
	measure count sys_enter_write --size 128 -- bash -c '
		for ((i = 0; i < $0; i++)); do
			(echo >&3 && read -r <&4) &
			read -r <&3
		done
		printf "%*s" "$0" | tr " " "\n" >&4
		wait' "$1" 3<>born 4<>leave
}

grows_too_large() {
	mkfifo born leave
	with_children 50
	holds 'lost == 0'
	with_children 260
	holds '.hits >= 260 and lost == 0'
}

# marks COUNT: of scene.c. The target made that many, and no unwanted one.
marks() { holds "[.rows[] | [.key.offset, .count]] == [[1, $1]] and lost == 0"; }

count_marks=(count sys_enter_lseek --key offset --filter 'fd == 1000')

zombie_pid() {
	local parent child

	mkfifo pids
	exec 3<>pids
	synthctl "${count_marks[@]}" --json -o result -- scene zombie >&3 &
	read -r -t 120 -u 3 parent child
	kill -USR1 "$parent"
	await test ! -e "/proc/$child"
	scene with-pid "$child"
	kill "$parent"
	wait $! || true
	marks 3
}

io_uring_threads() {
	measure latency wakeup --by comm,tgid -- scene ring
	agrees '[.rows[] | select(.key.comm | startswith("iou-sqp")) | .key.tgid] == [$own]'
}

set_uid_programs() {
	install -o 4242 -m 4755 /tmp/bin/scene /tmp/bin/as-4242
	install -m 4755 /tmp/bin/scene /tmp/bin/as-root
	measure "${count_marks[@]}" -u 4242 -- sh -c \
		'as-4242 marks 1 2; setpriv --reuid=4242 as-root marks 2 2; scene drop-root 4242'
	marks 7
}

ways_into_a_cgroup() {
	begin "${count_marks[@]}" -G chosen
	scene into-cgroup "$cgroups/chosen/below" 1
	in_group chosen scene into-cgroup "$cgroups/chosen-not" 2
	scene move-threads "$cgroups/chosen"
	end
	marks 13
}

from_a_cgroup_namespace() {
	in_group chosen-not unshare --cgroup synthctl "${count_marks[@]}" --json -o result \
		-G "$cgroups/chosen" -- scene into-cgroup "$cgroups/chosen" 1
	marks 5
}

# The container's first process is the shell, and its second is the target.
in_a_container() {
	resident outsider
	unshare --pid --fork --mount-proc bash -c 'scene naps 100000 &
		synthctl latency wakeup --by pid,tgid,comm -p 2 -d 0.5 --json -o result'
	holds '[.rows[].key] == [{ pid: 2, tgid: 2, comm: "scene" }]'
}

exited_threads() {
	measure latency runq --by tgid,cgroup -- scene brief-threads 300
	agrees '[.rows[].key] == [{ tgid: $own, cgroup: "/" }] and .pairs >= 300'
}

removed_cgroup() {
	measure latency runq --by cgroup -- sh -c 'mkdir $0/brief; scene into-cgroup $0/brief 1
		rmdir $0/brief' "$cgroups/chosen"
	holds '[.rows[].key.cgroup] | sort == ["/", "/chosen/brief"]'
}

bad_targets() {
	refused 1 'no task 4000000' latency wakeup -p 4000000
	refused 1 "no user 'nobody-at-all'" latency wakeup -u nobody-at-all
	refused 1 "no cgroup 'missing'" latency wakeup -G missing
	refused 1 "no cgroup '../..'" latency wakeup -G ../..
	refused 2 '-C chooses CPUs' latency irq -p 1
}

check 'COMMAND, with its threads and children' command_with_threads_and_children
check 'COMMAND, after an exec in its second thread' exec_in_a_thread
check 'COMMAND, and not the tasks that it wakes: wakeup' those_that_it_wakes wakeup
check 'COMMAND, and not the tasks that it wakes: runq' those_that_it_wakes runq
check 'COMMAND, and not the next task with the pid of one of its children' reused_pid
check 'COMMAND, for a pair that ends in an interrupt' ends_elsewhere
check '-a' everything
check '-p: wakeup' process wakeup
check '-p: syscall' process syscall
check '-p: offcpu' process offcpu
check '-p: threads and children that start later' started_later
check '-p: threads stay in the target when their rows are drained' outlasts_its_rows
check '-p: more threads than --size' too_many_threads
check 'COMMAND, when it grows to more threads than --size' grows_too_large
check '-t' thread
check '-C' cpus
check '-u' user
check '-u: a change of user takes effect at once' user_changes
check '-G: tasks that are there, come and go' cgroup
check '--by cgroup,tgid of the woken task' cgroups_and_processes_by_name wakeup
check '--by cgroup,tgid of the current task' cgroups_and_processes_by_name syscall
check "COMMAND, and not the next task with a zombie's pid" zombie_pid
check 'COMMAND, with the threads of its io_uring' io_uring_threads
check '-u: set-uid programs, and a refused setuid()' set_uid_programs
check '-G: CLONE_INTO_CGROUP, and threads that move with their process' ways_into_a_cgroup
check '-G: from a cgroup namespace' from_a_cgroup_namespace
check "-p: in a container, with the container's pids" in_a_container
check '--by tgid,cgroup of threads that have exited' exited_threads
check '--by cgroup of a cgroup that is gone' removed_cgroup
check 'a target that does not exist' bad_targets
finish
