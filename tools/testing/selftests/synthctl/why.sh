#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Plants a cause for each state, and holds "synthctl why" to the victim's own clock. The guest
# has one CPU, counts instructions, and has a null_blk device that takes 5 ms for each request.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

cgroups=/sys/fs/cgroup
cp "$O/plant" /bin/dash /tmp/bin
mount -t cgroup2 none $cgroups
echo '+cpu +memory' >$cgroups/cgroup.subtree_control
[[ -e /dev/nullb0 ]] || modprobe null_blk
remember_tracefs

spent='def spent(condition): [.rows[] | select(.key | .pid == $own.pid and condition).total] | add;'

# blamed STATE CULPRIT: the last result gives them 90% of the planted time.
blamed() {
	agrees "$spent"' lost == 0 and
		spent(.state == "'"$1"'" and .culprit == "'"$2"'") >= 0.9 * $own.ns'
}

# planted CAUSE STATE CULPRIT [MS]
planted() {
	measure why --by pid -- plant "$1" $((${4:-300} * LONGER))
	blamed "$2" "$3"
	(($# > 3)) || agrees "$spent"' spent(true) | near($own.wall; 0.01)'
}

# in_cgroup FILE VALUE CAUSE MS
in_cgroup() {
	mkdir "$cgroups/$3"
	echo "$2" >"$cgroups/$3/$1"
	measure why --by pid -- dash -c 'echo $$ >"$0" && exec plant "$@"' "$cgroups/$3/cgroup.procs" "${@:3}"
}

says() { holds '.verdict | test("'"$1"'")'; }

running() {
	planted running running '' 30
	says '^victim: (9.|100)% of its time runs on a CPU. Next'
}

# schedstat also has the milliseconds for which the command waited while synthctl set up.
runnable() {
	((LONGER >= 8)) || LONGER=8
	planted runnable runnable culprit 30
	agrees "$spent"' (spent(.state == "runnable") | near($own.queued; 0.03)) and
		(spent(.state == "running" or .state == "interrupted") | near($own.ran; 0.05))'
}

throttled() {
	local us

	in_cgroup cpu.max '2000 50000' running 400
	us=$(awk '$1 == "throttled_usec" { print $2 }' "$cgroups"/running/cpu.stat)
	agrees "$spent"' spent(.state == "throttled" and .culprit == "/running") | near('"$us"'000; 0.03)'
	says 'throttled by a CPU quota, nearly all that of /running'
}

memory() {
	in_cgroup memory.high 1M memory 300
	blamed memory /memory
}

# Eleven threads of the same name wait for work, for as long as one waits for a lock.
pool() {
	planted pool lock culprit
	says '^victim: (9.|100)% of its busy time waits for a lock, nearly all released by culprit .pid '
	agrees '[rows("comm"; "victim").idle] | add | near(11 * $own.ns; 0.05)'
}

asleep_throughout() {
	background plant sleep 86400000
	sleep 0.1
	measure why -p $! -d 3
	holds '.duration_ns as $all | [.rows[] | .key.state == "sleep" and (.total | near($all; 0.01))] == [true]'
	says 'sleeps until a timer wakes it, and may just be idle'
}

starved_throughout() {
	background chrt -i 0 plant running 100000
	measure why -t $! --by culprit_pid -- plant running 100
	agrees '[rows("culprit_pid"; $own.pid) | select(.key.state == "runnable").total] | add > 0.9 * $own.ran'
}

kernel_threads_are_idle() {
	measure why -a --by pid -- plant lock 300
	holds '[rows("state"; "other") | .total - .idle] | add < 100e6'
	says '^victim: .* waits for a lock'
}

intervals() {
	synthctl why -I 1000 --json -o result -- plant sleep 3500 >own
	jq -se 'length == 4 and (.[1:3] | all(.total.total / .duration_ns - 1 | fabs < 0.01))' result
	synthctl diff --format csv <(jq -s '.[0]' result) <(jq -s '.[3]' result) | grep total.change
}

# arm64 has only ppoll().
stacks() {
	local call=poll

	! is_arm64 || call=ppoll
	measure why --by syscall,stack,waker_stack -- plant pipe 100
	agrees '[rows("state"; "pipe").key | .syscall == "'"$call"'" and
		(.stack[0] | test("^__schedule")) and (.stack | tostring | test("sys_'"$call"'")) and
		(.waker_stack | tostring | test("pipe_write"))] == [true]'
}

every_format() {
	local format

	measure why -- plant lock 100
	for format in csv folded prometheus html; do
		synthctl show result --format "$format" | grep culprit >/dev/null
	done
	synthctl show result --hierarchy >table
	same 'the first line' "$(jq -r .verdict result)" "$(head -n 1 table)"
}

check 'running' running
check 'interrupted: a slow softirq' planted interrupted interrupted NET_RX 1
check 'runnable: behind a hog, as in schedstat' runnable
check 'throttled: by its cgroup, as in cpu.stat' throttled
check 'disk: the device' planted disk disk nullb0
check 'lock: a mutex, beside a pool of idle threads' pool
check 'lock: a file' planted file-lock lock culprit
check 'network: through epoll' planted network network culprit
check 'pipe: through poll' planted pipe pipe culprit
check 'child' planted child child culprit
check 'memory: over memory.high' memory
check 'sleep' planted sleep sleep ''
check 'stopped' planted stopped stopped ''
check 'other: an eventfd' planted other other culprit
check 'a thread that sleeps throughout' asleep_throughout
check 'a thread that still waits for a CPU at the end' starved_throughout
check '-a: idle kernel threads do not take the verdict' kernel_threads_are_idle
check 'each interval has its own time' intervals
check 'the system call and both stacks' stacks
check 'every format, and the verdict first' every_format
check 'nothing is left' tracefs_is_as_before
finish
