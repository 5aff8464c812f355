#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The command lines of synthctl that the manual of the last release shows, as they stand there.
# Only the pid 1234 is replaced. What would measure for long gets a Ctrl-C.
# shellcheck disable=SC2016,SC2317
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

samples=$TOP/tools/testing/synthtrace/report/samples
cp "$samples/io.hist" .
for name in saved before after; do
	cp io.hist $name.hist
done
printf 'all:\n\tls /\n' >Makefile
printf '#!/bin/sh\nfor word in begin end; do echo $word >%s/trace_marker; done\n' "$tracing" >job
chmod +x job
mount -t cgroup2 none /sys/fs/cgroup
mount -t tmpfs none /var/lib
mkdir -p /sys/fs/cgroup/system.slice /var/lib/prometheus/node-exporter
echo $$ >/sys/fs/cgroup/system.slice/cgroup.procs
remember_tracefs

# prints REGEX LINE
prints() {
	eval "$2" >printed
	grep -E -- "$1" printed || fail "$2 printed:" "$(head -n 20 printed)"
}

# measures REGEX LINE [FILE]: the result is in FILE, if LINE names one.
measures() {
	: >messages
	eval "exec $2" >printed 2>messages &
	running=$!
	await grep -q measuring messages || fail "$(<messages)"
	sh -c 'dd if=/dev/zero of=/dev/vda bs=4k count=4 oflag=direct conv=fsync; ls /missing; sleep 0.3' 2>&- || true
	kill -INT "$running"
	wait "$running" || fail "$(<messages)"
	grep -E -- "$1" "${3-printed}" || fail "$2 printed:" "$(head -n 20 printed)"
}

on_terminal() {
	tmux -f /dev/null -S /tmp/tmux new-session -d "$2"
	await sh -c 'tmux -S /tmp/tmux capture-pane -p | grep -E "$0"' "$1"
	tmux -S /tmp/tmux send-keys q
	await sh -c '! tmux -S /tmp/tmux has-session'
}

# example KIND REGEX LINE [FILE]
example() { check "${3//$'\n'/ }" "$@"; }

cyclictest -q -i 20000 >/dev/null &
cyclic=$!
pairs='^[1-9][0-9,]* pairs? in' events='^[1-9][0-9,]* events? in'

example measures "$pairs" 'synthctl latency wakeup -a -d 10'
example measures "$pairs" 'synthctl latency block --threshold 20ms -a'
example prints "$pairs" 'synthctl latency syscall -- make'
example on_terminal ' pairs in' 'synthctl top offcpu -a'
example prints '^timer latency' 'synthctl latency timer -C 1 -d 10 | head -n 7'
example measures '"cyclictest"' 'synthctl latency wakeup -p $(pidof cyclictest) -d 10 -o before.json --json' before.json
example prints cyclictest 'synthctl show before.json'
example measures sched_switch 'synthctl latency wakeup -p $(pidof cyclictest) -d 7 --threshold 5ms --capture worst.txt -o /dev/null' worst.txt
example measures '"cyclictest"' 'synthctl latency wakeup -p $(pidof cyclictest) -d 10 -o after.json --json' after.json
example prints cyclictest 'synthctl diff before.json after.json'
example prints cyclictest 'synthctl diff --by comm before.json after.json'
example prints ' rows?' "synthctl diff --filter 'p99.change > 1ms' before.json after.json"
cp before.json run.json
cp before.json monday.json
example prints cyclictest 'synthctl show --format html -o run.html run.json; cat run.html'
example prints cyclictest 'synthctl show monday.json --by comm --format html -o monday.html; cat monday.html'
example prints '^5000$' "synthctl show --json io.hist | jq -c '.histograms[0] | .hits, .rows[0]'"
example prints '^dd ' 'synthctl show saved.hist'
example prints '^dd ' 'cat saved.hist | synthctl show -'
example prints '^total +1500 +100.00% +45630720$' "synthctl show --hierarchy --by comm,dev --filter 'count < 1500' io.hist"
example prints '^dd +3560 +3560 ' 'synthctl diff --by comm before.hist after.hist'
example on_terminal ' pairs in' 'synthctl top latency wakeup -a'
example on_terminal ' pairs in' 'synthctl top wakeup'
example on_terminal ' events in' 'synthctl top count sched_switch --key next_comm -I 500'
example measures '_count.*device="vda"' 'synthctl latency block -I 15000 --format prometheus \
	-o /var/lib/prometheus/node-exporter/block.prom' /var/lib/prometheus/node-exporter/block.prom
example measures "$events" 'synthctl count sched_switch --key prev_comm,prev_state -d 5'
example prints "$events" 'synthctl count kmalloc --key call_site.sym --sum bytes_alloc -- make'
example measures '^dd ' 'synthctl count sys_enter_write --key comm,count.log2 -I 1000'
example measures '^dd ' 'synthctl count uprobe:/usr/lib/x86_64-linux-gnu/libc.so.6:malloc --key comm'
example prints "$pairs" 'synthctl latency wakeup -- cyclictest -q -l 2000'
example measures "$pairs" 'synthctl latency runq -d 60 --threshold 10ms --capture worst.txt'
example measures '"device": "vda"' 'synthctl latency block --by device,bytes.log2 -I 1000 --json'
example measures '^statx +ls ' "synthctl latency syscall -G system.slice --by syscall,comm --filter 'ret < 0'"
example measures '^cyclictest;.* [0-9]+$' "synthctl latency offcpu -p $cyclic -d 10 --format folded"
example prints block_rq_issue "synthctl list events 'block*rq'"
example prints next_pid 'synthctl list fields sched_switch'
example measures '^dd ' 'synthctl pair sys_enter_fsync sys_exit_fsync --key common_pid --by comm'
example prints "$pairs" 'synthctl pair kprobe:vfs_read kretprobe:vfs_read --key common_pid -- ls'
example measures "$pairs" 'synthctl pair local_timer_entry local_timer_exit --key cpu -d 10'
example prints '^1 pair in' "synthctl pair 'ftrace:print if buf ~ \"begin*\"' 'ftrace:print if buf ~ \"end*\"' \\
	--key common_pid -- ./job"
example measures "$events" "synthctl sql -d 5 'SELECT common_pid, CAST(bytes_req AS _COUNTER_) FROM kmalloc'"
example measures '^cyclictest ' "synthctl sql -d 5 'SELECT e.next_comm AS task,
	(e.TIMESTAMP_USECS - s.TIMESTAMP_USECS) AS us
	FROM sched_waking AS s JOIN sched_switch AS e ON s.pid = e.next_pid'"

by_hand() {
	# add refuses to wipe the markers that the job has left.
	: >"$tracing/trace"
	synthctl define wake 'task=sched_switch.next_comm; u64 ns'
	synthctl add sched_waking 'hist:keys=pid:t=common_timestamp'
	synthctl add sched_switch \
		'hist:keys=next_pid:ns=common_timestamp-$t:onmatch(sched.sched_waking).wake(next_comm,$ns)'
	synthctl add wake 'hist:keys=task:vals=ns'
	sleep 0.3
	prints '^cyclictest ' 'synthctl show wake'
	prints "$events" 'synthctl show sched:sched_switch'
	prints "$events" 'synthctl show sched:sched_switch --sort count'
	synthctl remove wake
	synthctl remove sched_waking 'hist:keys=pid:t=common_timestamp'
}

check 'define, add, show and remove' by_hand
kill $cyclic
# A trigger with a timestamp has changed the clock.
echo local >"$tracing/trace_clock"
check 'nothing is left' tracefs_is_as_before
finish
