#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# What a first use meets: names of errors and of targets, the order of rows, top and serve.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

errors() {
	measure latency syscall --by syscall,ret --filter 'ret == EBADF || ret == -ENOTDIR' -- \
		workload seeker seeks 7 0
	holds '[.rows[] | [.key.syscall, .key.ret, .key."ret.label", .count]] == [["lseek", -9, "EBADF", 7]]'
	synthctl show result | grep -E '^lseek +EBADF +7 '
	refused 1 "there is no error 'EBDAF'" latency syscall --filter 'ret == EBDAF'
}

# dd's buffer is aligned to a page, and mmap() returns an address.
pointers() {
	measure count sys_enter_write --key buf --filter 'count == 777' -- \
		dd if=/dev/zero of=/dev/null bs=777 count=2 status=none
	synthctl show result | grep -E '^0x[0-9a-f]+000 +2 '
	synthctl show --format prometheus result | grep -E 'buf="0x[0-9a-f]+000"} 2$'
	measure latency syscall --filter 'syscall == mmap' -- dd --version
	holds '.rows[0].worst.saved."ret.label" | test("^0x[0-9a-f]+000$")'
}

probed_functions() {
	measure pair 'kprobe:ksys_write buf=$arg2 if comm == dd' kretprobe:ksys_write --key common_pid \
		--by buf,ret -- sh -c 'dd if=/dev/zero of=/dev/full count=1 2>&- || true'
	holds 'any(.rows[].key; ."ret.label" == "ENOSPC" and (."buf.label" | test("^0x[0-9a-f]+000$")))'
	measure count uretprobe:/tmp/bin/workload:probed --key ret -- workload caller calls 1 -2
	holds '[.rows[].key] == [{ ret: -1 }]'
}

# The line is printed up to a tenth of a second late, so its time must be the sample's own.
time_of_day() {
	local before after line

	export TZ=EST5
	begin latency syscall -a --filter 'syscall == lseek && ret == EBADF' --threshold 0 >lines
	kill -STOP "$running"
	before=${EPOCHREALTIME/./}
	workload seeker seeks 1 0
	after=${EPOCHREALTIME/./}
	sleep 0.3
	kill -CONT "$running"
	end
	line=$(grep -oP '^\[\K[-\d]{10} [:\d]{8}\.\d{6}(?=\] syscall .* comm=seeker  ret=EBADF$)' lines)
	line=$(date -d "$line" +%s%6N)
	((before <= line && line <= after)) || fail "$line is not from $before to $after"
}

# Three tasks sleep for longer than the fourth waits for a lock.
idle_last() {
	local load=(-- sh -c 'for i in 1 2 3; do workload napper naps 1 1500 >/dev/null & done; plant lock 300; wait')

	measure latency syscall --filter 'syscall == futex || syscall == clock_nanosleep' "${load[@]}"
	holds '[.rows[].key.syscall] == ["futex", "clock_nanosleep"] and .rows[0].total < .rows[1].idle'
	synthctl show result | grep -E '^futex .* 100.00%$'
	measure latency offcpu "${load[@]}"
	holds '.rows[0] | .idle == 0 and (.key.stack | tostring | test("futex"))'
	holds '[rows("comm"; "napper").idle] | add > 4.4e9'
}

term() { tmux -u -f /dev/null -S /tmp/tmux "$@"; }
shows() { term capture-pane -p >screen && grep -E -- "$1" screen >/dev/null; }

# on_top ARGUMENTS REGEX...: top comes to show each of these.
on_top() {
	local regex

	term new-session -d -x 150 -y 50 "synthctl top $1; echo status \$?; read -r _"
	for regex in "${@:2}"; do
		await shows "$regex" || fail "$(<screen)"
	done
	term send-keys q
	await shows '^status 0' || fail "$(<screen)"
	term kill-session
}

top_offcpu() {
	background workload napper naps 10000 50
	on_top "offcpu -p $! -I 300" '^  napper +do_nanosleep < hrtimer_nanosleep < '
}

top_why() {
	on_top 'why -I 300 -o total.json -- plant lock 60000' '^victim: .* waits for a lock' \
		'by busy, falling' '^  victim +lock .*%$' '^  culprit +sleep .* idle$'
	jq -e '.rows[0].key | .comm == "victim" and .state == "lock"' total.json
}

# The master only waits. One worker is its child, and the other its grandchild.
start_server() {
	background master -c 'workload worker naps 9999 20 & (workload "deep worker" naps 9999 20; true) & wait'
	server=$!
	background workload outsider naps 9999 20
	await pidof -s workload
	await grep -qx 'deep worker' /proc/[0-9]*/comm
	helpers+=" $(pidof workload)"
}

woken() { holds '[.rows[].key.comm] | unique == '"$1"; }

processes() {
	start_server
	measure latency wakeup -p "$server" -d 0.3
	woken '["deep worker", "worker"]'
	holds '.notes == ["-p includes 3 descendants from before the run"]'
	# shellcheck disable=SC2046
	measure latency -p $(pidof workload) wakeup -d 0.3
	woken '["deep worker", "outsider", "worker"]'
	measure latency wakeup -p "$(pidof master),deep worker" -p outsider -d 0.3
	woken '["deep worker", "outsider", "worker"]'
	refused 1 "no process is called 'nginx'" why -p nginx
}

# The children of this master end sooner than a run can start.
brief_descendants() {
	background master -c 'while :; do workload brief naps 1 30 >/dev/null; done'
	measure latency wakeup -p master -d 0.5
	holds 'counted("comm"; "brief") > 0'
}

unit=/sys/fs/cgroup/system.slice/web.service

start_unit() {
	mkdir -p "$unit"
	background sh -c 'echo $$ >"$0/cgroup.procs"; exec workload web naps 9999 20' "$unit"
	await grep -qx web "/proc/$!/comm"
}

stop_unit() {
	echo 1 >"$unit"/cgroup.kill
	await rmdir "$unit"
}

# A user's manager has a unit of the same name.
units() {
	mkdir -p /sys/fs/cgroup/user.slice/user@0.service/app.slice/web.service
	start_unit
	begin latency wakeup --unit web
	sleep 0.3
	stop_unit
	wait "$running"
	holds 'any(.rows[]; .key.comm == "web") and (.notes[0] | test("unit stops"))'
	rmdir /sys/fs/cgroup/user.slice/user@0.service/app.slice/web.service
	refused 1 "no unit 'web.service' is running" why --unit web
}

metrics() { busybox wget -qO page http://127.0.0.1:9746/metrics; }
has_metric() { metrics 2>/dev/null && grep -E "^synthctl_$1\$" page; }

serving() {
	start_unit
	background synthctl serve 'seeks: count sys_enter_lseek --key comm --filter "fd == 1000" -I 200' \
		'web: why --unit web -I 200'
	server=$!
	await has_metric 'up.measurement="seeks"} 1'
	workload seeker seeks 7 0
	await has_metric 'events_total.measurement="seeks",.*comm="seeker"} 7'
	await has_metric 'latency_seconds_count.measurement="web",.*comm="web",state="sleep".* [1-9][0-9]*'
	stop_unit
	await has_metric 'up.measurement="web"} 0'
	start_unit
	await has_metric 'up.measurement="web"} 1'
	kill "$server"
	wait "$server"
	refused 1 "this kernel has no event 'sys_enter_leek'" serve 'count sys_enter_leek' 'latency runq'
}

cp "$O/plant" /tmp/bin
cp /bin/dash /tmp/bin/master
mount -t cgroup2 none /sys/fs/cgroup
remember_tracefs
check 'errors have names, in rows and in filters' errors
check 'pointers are in hex' pointers
check "so it is with probes, where a program's -1 is no error" probed_functions
check 'a line of --threshold has the time of day' time_of_day
check 'idle waits come after those that hold a task up' idle_last
check 'top offcpu says where a task sleeps' top_offcpu
check 'top why has the verdict and the states' top_why
check '-p takes names and the list from pidof, and includes the workers that exist' processes
check '-p: a descendant may end before the run begins' brief_descendants
check '--unit' units
check 'serve counts exactly, and follows a unit that is restarted' serving
check 'nothing is left' tracefs_is_as_before
finish
