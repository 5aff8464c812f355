#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# explain.sh [thorough]: holds --explain to the scenes of server.c. The guest is that of why.sh.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

cp "$O/server" "$O/plant" /tmp/bin
[[ -e /dev/nullb0 ]] || modprobe null_blk
requests=(pair uprobe:/tmp/bin/server:handle_request uretprobe:/tmp/bin/server:handle_request --key common_pid)
remember_tracefs
randomize_addresses

steps='def steps($depth; condition): .explanation[] | select(.depth == $depth and condition);
	def share($depth; condition): ([steps($depth; condition).time] | add // 0) / .total.max;
	def calls(frames): .user_stack // [] | join(" ") | test(frames);'

# The steps of depth 0 add up to the latency, and those beneath a wait to that wait.
adds_up='def beneath($i): .[$i].depth as $depth | [label $end | .[$i + 1:][] |
		if .depth <= $depth then break $end else select(.depth == $depth + 1).time end] | add;
	.total.max == ([.explanation[] | select(.depth == 0).time] | add),
	(.explanation | range(length) as $i | (beneath($i) // .[$i].time) == .[$i].time)'

explains() { agrees "$steps $adds_up, $1"; }

# synthctl shares the one CPU, and takes some milliseconds from whichever task runs just then.
# A scene must last long enough for that to be a small share.
((LONGER >= 3)) || LONGER=3

lock_and_disk() {
	measure "${requests[@]}" --explain "$@" -- server disk /dev/nullb0
	explains '(.total.max | near($own.ns; 0.02)), .notes == [],
		share(0; .pid == $own.pid and .state == "lock" and .culprit == "flusher" and
			calls("pthread_mutex_lock look_up handle_request main .*_start$")) > 0.95,
		share(1; .comm == "flusher" and .state == "disk" and .culprit == "nullb0" and
			calls("pwrite.* save_state flush_loop .*[^]]$")) > 0.9'
	synthctl show result | sed -n '/^Why the worst/,$p' | tee text
	grep -E "save_state \(server.c:$(grep -n 'TRY(pwrite' "$TOP"/tools/testing/selftests/synthctl/server.c |
		cut -d: -f1)\)" text
}

chain() {
	measure "${requests[@]}" --explain -- server chain
	explains 'share(0; .comm == "api" and .state == "lock" and .culprit == "flusher") > 0.9,
		share(1; .state == "pipe" and .culprit == "backend" and calls("call_backend")) > 0.8,
		share(2; .state == "network" and .culprit == "store" and calls("query_store")) > 0.8,
		share(3; .state == "child" and .culprit == "helper" and calls("run_helper")) > 0.8,
		share(4; .comm == "helper" and (.state == "running" or .culprit == "synthctl") and
			calls("compute ask")) > 0.6, share(4; .state == "running") > 0.3'
}

behind_a_hog() {
	measure latency runq --explain --filter 'comm == "api"' -- server hog
	explains '(.total.max | near($own.ns; 0.05)), all(.explanation[]; .state == "runnable"),
		share(0; .culprit == "hog" and calls("wake_hog handle_request")) > 0.99'
}

markers() {
	measure pair 'ftrace:print if buf ~ "request begins*"' 'ftrace:print if buf ~ "request ends*"' \
		--key common_pid --explain -- server disk /dev/nullb0
	explains 'share(1; .state == "disk" and calls("save_state")) > 0.9'
}

handed_over() {
	measure pair 'uprobe:/tmp/bin/server:save_state job=\1' 'uprobe:/tmp/bin/server:handle_request job=\1' \
		--key job --explain -- server disk /dev/nullb0
	explains 'share(0; .comm == "api" and .state == "lock") > 0.95, share(1; .state == "disk") > 0.9'
}

one_request() {
	measure latency block --explain -- server disk /dev/nullb0
	explains '[.explanation[] | .state == "disk" and .culprit == "nullb0" and calls("save_state")] == [true]'
}

a_softirq() {
	measure latency softirq --explain --filter 'vec == 3' -- plant network 1
	explains 'share(0; .state == "interrupted" and .culprit == "NET_RX") > 0.5'
}

each_interval() {
	synthctl latency syscall --explain -I 100 --json -o result -- plant disk 450 >own
	jq -se 'map(select(.total.max > 4e6)) | length >= 4 and
		all(.total.max == ([.explanation[].time] | add) and any(.explanation[]; .state == "disk" and .time > 4e6))' result
}

throttled() {
	mountpoint -q /sys/fs/cgroup || mount -t cgroup2 none /sys/fs/cgroup
	echo +cpu >/sys/fs/cgroup/cgroup.subtree_control
	mkdir /sys/fs/cgroup/quota
	echo '5000 50000' >/sys/fs/cgroup/quota/cpu.max
	measure latency runq --explain -- sh -c 'echo $$ >/sys/fs/cgroup/quota/cgroup.procs; exec plant running 100'
	explains 'share(0; .state == "throttled" and .culprit == "/quota") > 0.9'
}

slow_samples() {
	measure "${requests[@]}" --by user_stack --threshold 20ms -- server disk /dev/nullb0
	tr -d '\n' <own | grep -E '] pair .* in .*lock.* < look_up .* < main .* < _start'
	measure latency runq --by comm,user_stack --threshold 20ms -- server hog
	tr -d '\n' <own | grep -E 'comm=api .* in .* < wake_hog .* < main .* < _start'
}

# record ARGUMENT...: the events that --input needs for the pair, and those that are given.
record() {
	trace-cmd record -q -C mono -e task -e syscalls:sys_enter_write -e syscalls:sys_exit_futex \
		-e syscalls:sys_enter_futex "$@" server disk /dev/nullb0 >own 2>messages
	sed -i -n '/^{/p' own
}

recorded() {
	record -e sched_switch -R stacktrace -e sched_waking -R stacktrace -e sched_wakeup \
		-e sched_wakeup_new -e block_rq_complete -e irq
	synthctl pair sys_enter_futex sys_exit_futex --key common_pid --explain --input trace.dat --json >result
	explains 'share(0; .state == "lock" and .culprit == "flusher") > 0.95,
		share(1; .state == "disk" and .culprit != "") > 0.9'
}

# The name of a capture chooses its format, and both have the same events.
captured() {
	local name

	for name in worst.txt worst.dat; do
		measure latency runq --capture "$name" --filter 'comm == "api"' -- server hog
	done
	grep '^# tracer' worst.txt
	tail -n 1 worst.txt | grep -E 'hog-[0-9]+ .*sched_switch: prev_comm=hog .* next_comm=api '
	trace-cmd report -N worst.dat | tail -n 1 | grep -E 'hog-[0-9]+ .*sched_switch: +prev_comm=hog .* next_comm=api '
	cp result live
	synthctl latency runq --input worst.dat --filter 'comm == "api"' --json >result
	holds ".total.max | near($(jq .total.max live); 0.01)"
}

check 'a lock whose holder waits for the disk, with both user stacks' lock_and_disk
check 'a chain of five tasks' chain
check 'a wait for a CPU' behind_a_hog
check 'a capture is text or a trace.dat' captured
if [[ $1 == thorough ]]; then
	[[ $ENGINE == user ]] || check 'the user engine says the same' lock_and_disk --engine user
	check 'a pair of markers' markers
	check "a pair that another thread ends is that one's" handed_over
	check "a block request is its device's" one_request
	check "a softirq is its CPU's" a_softirq
	check 'each interval has its own' each_interval
	check 'a CPU quota' throttled
	check '--threshold prints whole user stacks' slow_samples
fi
check 'nothing is left' tracefs_is_as_before
[[ $1 != thorough ]] || check 'a recording' recorded
finish
