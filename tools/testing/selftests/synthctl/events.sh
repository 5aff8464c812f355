#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# pair and count, their options, and the subcommands that manage triggers.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

seeks=(sys_enter_lseek --filter 'fd == 1000')
marker=$tracing/trace_marker

counts_and_sums() {
	measure count syscalls/sys_enter_lseek --key comm,offset.log2 --sum offset -- sh -c \
		'workload small seeks 3 100; workload small seeks 2 120; workload large seeks 4 5000'
	holds '[.rows[] | [.key.comm, .key.offset, .count, .values.offset]] ==
		[["small", 7, 5, 540], ["large", 13, 4, 20000]]'
}

statistics() {
	measure count "${seeks[@]}" --sum offset.min,offset.max,offset.p50 -- \
		workload seeker distinct-seeks 1001 1000
	holds '.rows[0].values | ."offset.min" == 1000 and ."offset.max" == 2000 and
		(."offset.p50" | near(1500; 0.032))'
}

intervals_add_up() {
	measure count "${seeks[@]}" --key offset --sum offset -I 100 "$@" -- sh -c \
		'taskset -c 0 workload a paced-seeks 20000 50 & taskset -c 1 workload b paced-seeks 20000 50; wait'
	jq -s '{ rows: [.[].rows[]], lost: map(.lost[]), numbers: map(.interval) }' result >sum
	mv sum result
	holds '(.numbers | length > 2 and . == [range(1; length + 1)]) and lost == 0'
	holds '([.rows[].count] | add) == 40000 and ([.rows[].values.offset] | add) == 40000 * 24.5'
}

latency_intervals() {
	measure pair sys_enter_lseek sys_enter_ftruncate --key common_pid --time offset=length --by none \
		-I 100 -- sh -c 'for end in 9000000 100 5000; do workload p timed-pair 0 $end; sleep 1; done'
	jq -s '{ rows: [.[].rows[]] }' result >sum
	mv sum result
	holds '[.rows[] | [.count, .max, .total]] == [[1, 9000000, 9000000], [1, 100, 100], [1, 5000, 5000]]'
}

kprobes() {
	remember_tracefs
	measure pair kprobe:hrtimer_nanosleep kretprobe:hrtimer_nanosleep --key common_pid --by ret -- \
		workload sleeper naps 10 5
	holds '.rows | length == 1 and (.[0] | .key.ret == 0 and .count == 10 and .min >= 5e6)'
	tracefs_is_as_before
}

someone_elses_kprobe() {
	echo 'p:mine/nap hrtimer_nanosleep' >>"$tracing"/kprobe_events
	measure count mine:nap -- workload sleeper naps 10 1
	echo '-:mine/nap' >>"$tracing"/kprobe_events
	holds '.rows[0].count == 10'
}

uprobes() {
	measure pair uprobe:/tmp/bin/workload:probed 'uretprobe:/tmp/bin/workload:probed got=$retval:s32' \
		--key common_pid --by got -- workload caller calls 15 -8
	holds '.rows | length == 1 and (.[0] | .key.got == -7 and .count == 15 and .min >= 2e6)'
	refused 1 'did you mean probed' count uprobe:/tmp/bin/workload:probde -- true
}

same_event_twice() {
	measure pair sys_enter_lseek sys_enter_lseek --key fd --time offset -a --filter 'fd == 1000' -- \
		workload seeker distinct-seeks 10 500
	holds '.rows[0] | .count == 9 and .min == 1 and .max == 1'
}

markers() {
	remember_tracefs
	measure pair 'ftrace:print if buf ~ "begin*"' 'ftrace:print if buf ~ "end*"' --key common_pid -- \
		sh -c "echo begin >$marker; sleep 0.1; echo other >$marker; sleep 0.1; echo end >$marker"
	holds '.pairs == 1 and .rows[0].max >= 200e6'
	tracefs_is_as_before
}

filters() {
	measure latency syscall --filter 'ret < 0 && comm == "seeker"' -a -- workload seeker seeks 9 0
	holds '[.rows[] | [.key.syscall, .count]] == [["lseek", 9]]'
	measure latency wakeup --filter $' blocker == "blocker"\r\n' --filter 'latency > 30000000' -- \
		taskset -c 1 workload waiter held-off 30
	holds '[.rows[] | [.key.comm, .count]] == [["victim", 1]]'
}

# At the end another task is the current one.
filter_on_comm_of_the_start() {
	local filter=(--filter 'comm == "sleeper" && latency >= 0') naps=(workload sleeper naps 10 20)

	measure pair sched_waking sched_switch --key pid=next_pid --by next_comm "${filter[@]}" -a -- \
		"${naps[@]}"
	holds '[.rows[].key.next_comm] == ["sleeper"] and .pairs >= 5'
	measure latency timer "${filter[@]}" -- "${naps[@]}"
	holds 'counted("function"; "hrtimer_wakeup") == 10'
}

switches() {
	measure "$@" --switch-on 'ftrace:print if buf ~ "on*"' --switch-off 'ftrace:print if buf ~ "off*"' \
		-- sh -c "for word in on off on off; do workload seeker seeks 10 0; echo \$word >$marker;
			workload seeker seeks 1 0; done"
	holds '[.rows[].count] == [22]'
}

only_off() {
	measure count "${seeks[@]}" --switch-off sys_enter_ftruncate -- sh -c \
		'workload a seeks 4 0; workload b timed-pair 0 0; workload c seeks 10 0'
	holds '[.rows[].count] == [5]'
}

threshold() {
	measure pair sys_enter_lseek sys_enter_ftruncate --key common_pid --time offset=length \
		--threshold 1.5ms -- sh -c 'for end in 1500000 2000000 7; do workload p timed-pair 0 $end; done
			until grep -q pair own; do sleep 0.1; done; workload p timed-pair 0 3000000'
	holds '.pairs == 4'
	same 'the lines' '2.00 ms 3.00 ms' "$(awk '{ print $(NF - 3), $(NF - 2) }' own | xargs)"
}

threshold_with_switches() {
	measure pair sys_enter_lseek sys_enter_ftruncate --key common_pid --time offset=length --threshold 0 \
		--switch-on sys_enter_getppid --switch-off sys_enter_umask -- perl -e 'open F, "<", "/dev/null";
			sub pair { sysseek F, 0, 0; truncate F, $_[0] * 1e6 }
			pair 1; $_ = getppid; pair 2; umask 0; pair 3; $_ = getppid; pair 4'
	holds '.pairs == 2'
	same 'the lines' '2.00 4.00' "$(awk '{ print $(NF - 3) }' own | xargs)"
}

capture() {
	remember_tracefs
	measure latency wakeup --capture trace.txt --filter 'comm == "victim"' -a -- \
		taskset -c 1 workload waiter held-off 300
	head -n 1 trace.txt | grep -E 'was [0-9.]+ m?s'
	grep -E 'blocker-.*sched_waking: comm=victim' trace.txt
	grep '\[001\]' trace.txt | tail -n 1 | grep 'prev_comm=blocker.*next_comm=victim'
	grep -Eq 'softirq_entry|local_timer_entry|irq_handler_entry' trace.txt
	tracefs_is_as_before
}

dry_run() {
	remember_tracefs
	synthctl "$@" >script
	tracefs_is_as_before
	sh -e script >own
	grep -E '(hitcount:|^it.s) +13\b' own
	tracefs_is_as_before
}

dry_run_of_every_recipe() {
	local recipe recipes words

	remember_tracefs
	recipes=$(synthctl list recipes | grep -o '^[^ ]\+')
	for recipe in $recipes; do
		echo "$recipe"
		read -ra words <<<"${recipe/function/function vfs_read}"
		synthctl latency "${words[@]}" --dry-run --size 128 -d 0.01 | sh -e | grep '^Totals\|^Lost'
	done
	await tracefs_is_as_before
}

names_stay_text() {
	local name=$'a"\e[1m, x: }$(b'

	measure latency wakeup --threshold 0 -- workload "$name" naps 3 5
	jq -e --arg name "$name" 'any(.rows[]; .key.comm == $name)' result
	grep -q 'comm=a"' own
	[[ $(<own) != *$'\e'* ]]
}

mistakes() {
	remember_tracefs
	refused 1 'did you mean sched:sched_switch' count sched_swich
	refused 1 'did you mean sched:sched_switch' count block:sched_switch
	refused 1 'did you mean next_pid' count sched_switch --key nxt_pid
	refused 1 'did you mean prev_prio' count sched_switch --filter 'prev_pro > 1'
	refused 1 'did you mean blocker' latency wakeup --by blockr
	refused 1 'did you mean ret' latency syscall --filter 'rett < 0'
	refused 1 'only one is a string' pair sched_waking sched_switch --key pid=next_comm
	refused 1 'not a number' count sched_switch --sum next_comm
	refused 1 $'\n*^' count sched_switch --filter 'next_pid ~ 5'
	refused 1 "no value of next_pid is called 'x'" count sched_switch --filter 'next_pid == "x"'
	refused 1 $'\n*^' count 'kprobe:vfs_read a=%nonsense'
	refused 2 'at most 6' latency wakeup --by pid,cpu,prio,comm,tgid,cgroup,blocker
	refused 2 nonsense latency wakeup --sort nonsense
	refused 1 /nonexistent/file latency wakeup -o /nonexistent/file -- touch ran
	refused 1 /nonexistent/file latency wakeup --capture /nonexistent/file -- touch ran
	[[ ! -e ran ]]
	tracefs_is_as_before
}

exit_status() {
	local status=0

	measure count sched_switch -- sh -c 'exit 7' || status=$?
	((status == 7))
	measure count sched_switch -- sh -c 'kill -KILL $$' || status=$?
	((status == 137))
	cp result kept
	refused 127 'no-such-program: No such' count sched_switch -o result -- no-such-program
	cmp result kept
	measure count sched_switch -d 0.1 -- sleep 600
}

define_add_remove() {
	remember_tracefs
	synthctl define sought 'sys_enter_lseek.offset; who=sys_exit_lseek.common_pid'
	synthctl add sys_enter_lseek 'hist:keys=common_pid:at=offset if fd == 1000'
	synthctl add sys_exit_lseek 'hist:keys=common_pid:onmatch(syscalls.sys_enter_lseek).sought($at,common_pid)'
	synthctl add sought 'hist:keys=offset.log2:sort=offset'
	synthctl add sys_exit_lseek 'hist:keys=cpu'
	workload seeker seeks 6 1000
	synthctl show sought --json >result
	holds '[.histograms[0].rows[].count] == [6]'
	synthctl list active >listed
	[[ $(grep -c '^trigger' listed) == 4 ]]
	grep 'sought.*u64 offset; int who' listed

	refused 1 'already defined' define sought 'u64 x'
	refused 1 $'^\n*did you mean offset' add sought hist:keys=ofset
	refused 1 'no such trigger' remove sought hist:keys=who
	refused 1 'no such trigger' remove sys_enter_lseek 'hist:keys=offset if fd == 1000'
	synthctl remove sought --dry-run | grep "'!sought' >> .*/synthetic_events"
	synthctl list active | diff listed -
	synthctl remove sys_enter_lseek 'hist:keys=common_pid:at=offset if fd == 1000'
	[[ $(synthctl list active | grep -c '^trigger') == 2 ]]
	synthctl remove sought
	synthctl list active | grep -x 'trigger  syscalls:sys_exit_lseek hist:keys=.*cpu.*'
	synthctl remove sys_exit_lseek
	tracefs_is_as_before
}

removal_order() {
	remember_tracefs
	mkdir "$tracing"/instances/other
	synthctl define wake 'pid_t pid; u64 us'
	synthctl add --instance other sched_waking 'hist:keys=pid:t=common_timestamp.usecs'
	synthctl add --instance other sched_switch \
		'hist:keys=next_pid:us=common_timestamp.usecs-$t:onmatch(sched.sched_waking).wake(next_pid,$us)'
	synthctl add --instance other wake 'hist:keys=pid:seen=us'
	synthctl add --instance other sched_process_exit 'hist:keys=pid:last=$seen'
	synthctl add sched_process_fork 'enable_event:synthetic:wake:1 if child_pid == 1'
	synthctl remove wake
	synthctl list active | cut -d ' ' -f 3 | diff - <(echo instances/other/sched:sched_waking)
	synthctl remove --instance other sched_waking
	rmdir "$tracing"/instances/other
	tracefs_is_as_before
}

add_spares_a_trace() {
	echo precious >"$marker"
	refused 1 'empties its buffer' add sched_waking 'hist:keys=pid:t=common_timestamp'
	grep -q precious "$tracing"/trace
}

lists() {
	synthctl list events sched_swi | diff - <(echo sched:sched_switch)
	synthctl list fields sched/sched_switch | grep -E '^next_pid +pid_t$'
}

live_view() {
	remember_tracefs
	rm -f result
	{ await test -e ran; printf q; } | TERM=xterm script -qec \
		"stty rows 24 cols 100; synthctl top count sys_enter_lseek --key comm -I 100 --json -o result -- \
		sh -c 'workload seeker seeks 12 0; sleep 1; touch ran; exec sleep 600'" screen >/dev/null
	rm ran
	grep -q seeker screen
	holds 'counted("comm"; "seeker") == 12'
	tracefs_is_as_before
}

# The only sample comes as the run ends, too late for the periodic look at the worst.
live_capture() {
	rm -f trace.txt
	await test -s trace.txt | TERM=xterm script -qec \
		"synthctl top pair sys_enter_lseek sys_enter_ftruncate --key common_pid --capture trace.txt -- \
		workload last timed-pair 10 15" screen >/dev/null
	grep -q '^# tracer: synthctl. The worst' trace.txt
}

check 'count: keys, a modifier and a sum' counts_and_sums
check 'count: statistics' statistics
check '-I 100: the intervals of a count add up exactly' intervals_add_up
check '-I 100: the same with -a' intervals_add_up -a
check "-I: an interval's maximum is its own" latency_intervals
check 'pair: kprobes' kprobes
check 'count: a kprobe that exists' someone_elses_kprobe
check 'pair: uprobes' uprobes
check 'pair: from one event to the next of its kind' same_event_twice
check 'pair: writes to trace_marker' markers
check '--filter: fields of the end, and the latency' filters
check "--filter: the start's comm, beside the latency" filter_on_comm_of_the_start
check '--switch-on and --switch-off: count' switches count "${seeks[@]}"
check '--switch-on and --switch-off: latency' switches latency syscall --filter 'comm == "seeker" && ret == -9'
check '--switch-off alone' only_off
check '--threshold prints those above it, while the run goes on' threshold
check '--threshold prints nothing while a switch is off' threshold_with_switches
check '--capture has the wakeup and the switch of the worst' capture
check '--dry-run: its lines count the same' dry_run count "${seeks[@]}" --key comm --dry-run -- \
	workload "it's" seeks 13 0
check '--dry-run: its lines work for every recipe' dry_run_of_every_recipe
check "a task's name stays text" names_stay_text
check 'mistakes are named, and change nothing' mistakes
check "the exit status is COMMAND's" exit_status
check 'define, add, list active and remove' define_add_remove
check 'remove: dependents go first, in every instance' removal_order
check "add does not empty someone's trace" add_spares_a_trace
check 'list events and fields' lists
check 'top shows a measurement, and quits' live_view
check 'top --capture has a sample from the last moment' live_capture
finish
