#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# waits.sh [GROUP]: the recipes wakeup, runq and offcpu against the scheduler's accounts and
# the programs' own clocks. The groups are at the end. MATCH, a glob, selects checks.
# shellcheck disable=SC2016
# shellcheck source=tools/testing/selftests/synthctl/lib.sh
. ./lib.sh

cp "$O/waiters" "$O/wait_scene" /tmp/bin
cgroups=/sys/fs/cgroup
cpu=$(($(nproc) - 1))
mountpoint -q $cgroups || mount -t cgroup2 none $cgroups
echo +cpu >$cgroups/cgroup.subtree_control

# own_figures: turns the NAME=NUMBER lines of wait_scene into JSON.
own_figures() {
	local lines

	mapfile -t lines < <(sed -n 's/^\([a-z_]*\)=/"\1":/p' own)
	(IFS=, && echo "{${lines[*]}}") >own
}

# compared WHAT OURS THEIRS: a figure from two expressions of jq.
compared() {
	figure "$1: $(jq -r --slurpfile all own "\$all[0] as \$own | [($2), ($3)] |
		\"\(.[0]) against \(.[1]), \((.[0] / .[1] - 1) * 10000 | round / 100)%\"" result)"
}

# agrees_within SHARE WHAT OURS THEIRS
agrees_within() {
	compared "${@:2}"
	agrees "($4) as \$theirs | ($3) | near(\$theirs; $1)"
}

in_state() { [[ $(<"/proc/$1/stat") == *") $2 "* ]]; }
is_called() { [[ $(<"/proc/$1/comm") == "$2" ]]; }

# start NAME JOB...: a workload in the background, as $!, which has begun its job.
start() {
	background taskset -c "$cpu" workload "$@" >/dev/null
	await is_called $! "$1"
}

# new_quota NAME QUOTA PERIOD: a cgroup whose tasks run in NAME/jobs.
new_quota() {
	mkdir -p "$cgroups/$1/jobs"
	echo +cpu >"$cgroups/$1/cgroup.subtree_control"
	echo "${*:2}" >"$cgroups/$1/cpu.max"
}

# "${inside[@]}" CGROUP COMMAND...
inside=(sh -c 'echo $$ >"/sys/fs/cgroup/$0/cgroup.procs" && exec "$@"')

cpu_stat() { awk -v name="$2" '$1 == name { print $2 }' "$cgroups/$1/cpu.stat"; }

victim_blames_the_hog() {
	own_figures
	agrees 'rows("comm"; "victim") | .max <= $own.victim_time and (.worst.saved |
		.blocker == "hog" and .blocker_pid == $own.hog_pid and
		(.blocker_ns | near($own.hog_time; 0.2)) and (.throttled_by // "") == "")'
	holds 'lost == 0'
}

hog_before_a_crowd() {
	measure latency wakeup -- wait_scene crowd
	victim_blames_the_hog
}

migrated_waiter() {
	measure latency runq -- wait_scene migration
	own_figures
	agrees 'rows("comm"; "victim").worst.saved | .blocker_pid == $own.hog_pid and .cpu == 1'
}

blockers_in_threshold_lines() {
	measure latency runq --threshold 150ms -- wait_scene latecomer
	grep 'comm=victim ' own | grep 'blocker=hog '
	victim_blames_the_hog
}

blocker_in_a_container() {
	unshare --pid --fork --mount-proc synthctl latency wakeup --json -o result \
		--filter 'blocker == "hog"' -- wait_scene latecomer >own
	victim_blames_the_hog
}

# From Linux 6.18 on the victim gets the CPU first, and is throttled on its way to user mode. That
# is a wait of its own, which runq counts and wakeup does not.
quota_of_an_ancestor() {
	local limited=$cgroups/scene/limited

	mkdir -p "$limited"/below
	echo threaded | tee "$limited"/{,below/}cgroup.type
	echo +cpu | tee "$cgroups"/scene/{,limited/}cgroup.subtree_control
	echo 50000 1000000 >"$limited"/cpu.max
	measure latency runq --threshold 150ms -- wait_scene throttled "$limited"{,/below}
	grep 'comm=victim ' own | grep 'blocker=throttled .*throttled_by=/scene/limited\b'
	holds 'rows("comm"; "victim").worst | .value as $wait | .saved |
		.blocker == "throttled" and .throttled_by == "/scene/limited" and .blocker_ns > $wait / 2'
}

# The cgroup can be throttled once more as the spinner exits, when nothing waits any longer.
throttled_spinner() {
	new_quota spinner 20000 100000
	measure latency runq --by comm,blocker -- taskset -c "$cpu" "${inside[@]}" spinner/jobs \
		workload spinner spin 2000
	agrees_within 0.03 'ns that a spinner waited, against its clock' \
		'[.rows[] | select(.key.comm == "spinner").total] | add' '$own.waited'
	agrees_within 0.03 'mean ns of a throttling, against cpu.stat' \
		'[.rows[] | select(.key.blocker == "throttled")] | (map(.total) | add) / (map(.count) | add)' \
		"1000 * $(cpu_stat spinner throttled_usec) / $(cpu_stat spinner nr_throttled)"
	holds "counted(\"blocker\"; \"throttled\") - $(cpu_stat spinner nr_throttled) | fabs <= 1"
}

throttled_time_is_off_cpu() {
	new_quota off 20000 100000
	measure latency offcpu --by comm -- taskset -c "$cpu" "${inside[@]}" off/jobs \
		workload spinner spin 2000
	agrees_within 0.03 'ns that a throttled spinner was off the CPU, against its clock' \
		'.rows[] | select(.key.comm == "spinner").total' '$own.waited'
}

# Each of the three is off the CPU from before the run until after it.
tasks_that_never_run() {
	local asleep stopped frozen

	start asleep naps 1 600000 && asleep=$!
	start stopped spin 600000 && stopped=$!
	kill -STOP "$stopped"
	start frozen spin 600000 && frozen=$!
	mkdir -p "$cgroups"/freezer
	echo "$frozen" >"$cgroups"/freezer/cgroup.procs
	echo 1 >"$cgroups"/freezer/cgroup.freeze
	trap 'kill -KILL $helpers' EXIT
	await in_state "$stopped" T
	await in_state "$asleep" S
	await grep -q 'frozen 1' "$cgroups"/freezer/cgroup.events
	measure latency offcpu -p "$asleep,$stopped,$frozen" -d 2
	holds '.duration_ns as $run | (.rows | length) == 3 and lost == 0 and
		all(.rows[]; .count == 1 and (.total | near($run; 0.03)))'
	holds '(rows("comm"; "asleep").key.stack | tostring | test("do_nanosleep")),
		(rows("comm"; "stopped").key.stack | tostring | test("do_signal_stop|get_signal"))'
	holds '.duration_ns as $run | ([.open[].key.comm] | sort) == ["asleep", "frozen", "stopped"] and
		all(.open[]; .age | near($run; 0.1))'
}

# The sleeps that the two ends of the run cut off have the stack of those between.
sleeps_at_both_ends() {
	start napper naps 1000 700
	measure latency offcpu -p $! -d 2
	holds '.duration_ns as $run | .total.total | near($run; 0.03)'
	holds '[.rows[] | select(.key.stack | tostring | test("do_nanosleep") and (test("rtlock") | not))] |
		length == 1 and .[0].count >= 3'
}

intervals_add_up() {
	start napper naps 1000 700
	measure latency offcpu --by comm -p $! -d 2 -I 500
	jq -s . result >series && mv series result
	holds '(map(.duration_ns) | add) as $run | length >= 3 and
		(map(.total.total // 0) | add | near($run; 0.03))'
}

# With PREEMPT_RT, no grace period of RCU ends while a hog keeps these threads from its CPU.
# Those of interrupts have the priority 50 already.
raise_kernel_threads() {
	local pid

	while IFS=/ read -r _ _ pid _; do
		chrt -f -p 60 "$pid"
	done < <(grep -lsE "^(rcuc|ktimers|ksoftirqd|irq_work)/$cpu\$|^rcu_preempt" /proc/[0-9]*/comm || true)
}

# The starved task has had no CPU since before the run.
starved_tasks_are_open() {
	local starved

	! is_realtime || raise_kernel_threads
	start starved spin 600000 && starved=$!
	chrt -f -p 10 "$starved"
	background chrt -f 20 taskset -c "$cpu" workload hog spin 600000
	await is_called $! hog
	measure latency runq -p "$starved" -d 1
	holds '.open | length == 1 and .[0].key.comm == "starved" and .[0].age > 0.9e9'
}

# These tasks exit, are woken before they have left the CPU, and then sleep for good.
no_wait_is_open_that_has_ended() {
	begin latency "$1" -p "$BASHPID"
	workload forker children 30
	workload restless restless 20 >/dev/null
	start asleep naps 1 600000
	await in_state $! S
	sleep 1
	end
	holds '.pairs > 30 and lost == 0'
	holds '[.open[]? | select(.age > 0.5e9 or (.key.comm | IN("forker", "restless", "asleep")))] == []'
}

# The stall comes when a table of 128 rows has long been full, and outlasts the threads' exits.
full_table() {
	measure latency runq --size 128 -- waiters pool 500 4 $((140 + 10 * LONGER))
	agrees_within 0.01 'waits of 500 threads in 128 rows' .total.count '$own.turns'
	agrees '.total.max > 100e6 and .total.max <= $own.latest * 1.03 and lost == 0'
	holds '[.rows[] | select(.other)] | length == 1 and .[0].count > 1000'
	holds '.rows | max_by(.max).worst.saved.blocker == "staller"'
}

many_threads() {
	measure latency runq -- waiters pool 20000 3 700
	agrees_within 0.01 'waits of 20,000 threads' .total.count '$own.turns'
	holds '(.rows | length) > 20000 and lost == 0 and all(.rows[]; .other | not)'
	holds '.rows | max_by(.max) | .max > 600e6 and .worst.saved.blocker == "staller"'
}

many_threads_off_cpu() {
	measure latency offcpu --by pid -- waiters pool 20000 3 0
	agrees_within 0.01 'times off the CPU of 20,000 threads' .total.count '$own.turns'
	holds '(.rows | length) > 20000 and lost == 0 and all(.rows[]; .other | not)'
}

# Each of them sleeps three times. Without a command, synthctl cannot know that they will come.
many_threads_why() {
	begin why -a
	waiters pool 10000 3 700 >own
	end
	holds 'lost == 0 and .lost_complete and all(.rows[]; .other | not)'
	holds '[rows("comm"; "waiters") | select(.key.state == "sleep").count] | add | near(30000; 0.01)'
}

# server_account PID: the scheduler's figures for its first thread, while that is stopped.
server_account() {
	local ran waited turns slept

	read -r ran waited turns <"/proc/$1/schedstat"
	slept=$(awk '/^voluntary_ctxt/ { print $2 }' "/proc/$1/status")
	echo "{\"ran\": $ran, \"waited\": $waited, \"turns\": $turns, \"slept\": $slept}"
}

stop() {
	kill -STOP "$1"
	await in_state "$1" T
	sleep 0.1
}

# under_redis RECIPE [POLICY]: the server runs only within the measurement, on its clients' CPU.
under_redis() {
	local server placed=(taskset -c "$cpu" chrt "--${2:-other}" 0)

	# The server is this program under another name.
	[[ -e /tmp/bin/redis-server ]] || cp /usr/bin/redis-check-rdb /tmp/bin/redis-server
	cp /usr/bin/redis-benchmark /tmp/bin
	background "${placed[@]}" redis-server --port 0 --unixsocket socket --save '' >server.log
	server=$!
	# It starts threads after it has made the socket, and -t would follow those.
	await grep -qi 'ready to accept' server.log
	stop "$server"
	server_account "$server" >before
	begin latency "$1" --by none -t "$server"
	kill -CONT "$server"
	"${placed[@]}" redis-benchmark -s socket -c 4 -n 3000 -t set,get -q >/dev/null
	stop "$server"
	end
	server_account "$server" >after
	kill -CONT "$server"
	jq -s '.[0] as $before | .[1] | with_entries(.value -= $before[.key])' before after >own
	holds 'lost == 0'
}

# Batch tasks do not preempt each other when they wake, so schedstat has all of their waits.
redis_runq_in_batch() {
	under_redis runq batch
	agrees_within 0.01 'runq of batch redis, waits against schedstat' .total.count '$own.turns'
	compared 'runq of batch redis, ns against schedstat' .total.total '$own.waited'
	# schedstat ends a wait before the scheduler chooses the next task, and sched_switch comes
	# after that. By ftrace's own timestamps, each wait is thus about 1,000 instructions longer.
	agrees '.total | .total >= 0.97 * $own.waited and .total - 1000 * .count <= 1.03 * $own.waited'
}

# The scheduler does not read its clock between a wakeup that preempts and the switch, so for
# schedstat such a wait takes no time. It is in fact as long as the shortest waits.
redis_runq() {
	under_redis runq
	agrees_within 0.01 'runq of redis, waits against schedstat' .total.count '$own.turns'
	compared 'runq of redis, ns against schedstat' .total.total '$own.waited'
	agrees '.total | .total >= 0.97 * $own.waited and
		.total - $own.slept * .min <= 1.03 * $own.waited'
}

redis_wakeup() {
	under_redis wakeup
	agrees_within 0.01 'wakeup of redis, against its voluntary switches' .total.count '$own.slept'
}

redis_offcpu() {
	under_redis offcpu
	agrees_within 0.01 'offcpu of redis, waits against schedstat' .total.count '$own.turns + 1'
	agrees_within 0.03 'offcpu of redis, ns against the run less its CPU time' .total.total \
		'.duration_ns - $own.ran'
}

# Makes a folder in which make compiles that many files, each with one process.
write_project() {
	local i

	mkdir -p project
	[[ -e /tmp/bin/cc1 ]] || cp "$(cc -print-prog-name=cc1)" /tmp/bin
	rm -f project/*
	for ((i = 0; i < $1; i++)); do
		echo "int sum(int n) { int s = $i; while (n--) s += n * n; return s; }" >"project/$i.c"
	done
	printf '%s\n' 'all: $(patsubst %.c,%.s,$(wildcard *.c))' '%.s: %.c' \
		$'\t@waiters account cc1 -quiet -O2 $< -o $@' >project/Makefile
}

# under_make RECIPE OPTION...: each compiler's schedstat is a line of "own".
under_make() {
	write_project 8
	new_quota "make-$1" 10000 100000
	measure latency "$@" -- "${inside[@]}" "make-$1/jobs" make -s -j4 -C project
	(($(cpu_stat "make-$1" nr_throttled) > 5))
	holds 'lost == 0'
}

compilers='[.rows[] | select(.key.pid | IN($all[].pid))]'

make_runq() {
	under_make runq
	agrees_within 0.01 'runq of make, waits against schedstat' \
		"$compilers | map(.count) | add" '$all | map(.turns) | add'
	agrees_within 0.03 'runq of make, ns against schedstat' \
		"$compilers | map(.total) | add" '$all | map(.waited) | add'
	holds '[.rows[].worst.saved | select(.blocker == "throttled").throttled_by] | unique ==
		["/make-runq"]'
}

make_offcpu() {
	under_make offcpu --by pid
	agrees_within 0.01 'offcpu of make, waits against schedstat' \
		"$compilers | map(.count) | add" '$all | map(.turns) | add'
	agrees_within 0.03 'offcpu of make, ns against their lives less their CPU time' \
		"$compilers | map(.total) | add" '$all | map(.lived - .ran) | add'
}

# A compiler's first wakeup makes up for its last sleep, which is its exit.
make_wakeup() {
	under_make wakeup
	agrees_within 0.01 'wakeup of make, against its voluntary switches' \
		"$compilers | map(.count) | add" '$all | map(.slept) | add'
}

timed_wakeup() {
	measure latency wakeup -- wait_scene latecomer
	own_figures
	agrees_within 0.03 "ns of one wakeup, against the task's clock" \
		'.rows[] | select(.key.comm == "victim").max' '$own.victim_time'
}

# run NAME COMMAND...
run() {
	# shellcheck disable=SC2053
	[[ $2 != ${MATCH:-*} ]] || check "$@"
}

case ${1-} in
'')
	run 'wakeup: the hog is the blocker, and not the crowd after it' hog_before_a_crowd
	run 'runq: a waiter that was migrated blames the CPU that it left' migrated_waiter
	run 'runq: a --threshold line names the blocker' blockers_in_threshold_lines
	run 'wakeup: a filter on the blocker, whose pid is that of our namespace' blocker_in_a_container
	run "runq: an ancestor's quota is named, and no bystander" quota_of_an_ancestor
	run 'runq: throttlings agree with cpu.stat' throttled_spinner
	run 'offcpu: throttled time counts' throttled_time_is_off_cpu
	run 'offcpu: sleeping, stopped and frozen tasks count for the whole run' tasks_that_never_run
	run 'offcpu: sleeps are clipped to the run' sleeps_at_both_ends
	run 'offcpu: intervals add up to the run' intervals_add_up
	run 'runq: a task that starves is an open wait' starved_tasks_are_open
	run 'wakeup: no open wait is false' no_wait_is_open_that_has_ended wakeup
	run 'runq: no open wait is false' no_wait_is_open_that_has_ended runq
	;;
counted)
	run 'runq: batch redis agrees with schedstat' redis_runq_in_batch
	run 'runq: a full table keeps the total and the worst case' full_table
	;;
workloads)
	run 'runq: redis agrees with schedstat' redis_runq
	run 'wakeup: redis agrees with its count of sleeps' redis_wakeup
	run 'offcpu: redis agrees with its CPU time' redis_offcpu
	run 'runq: make under a quota agrees with schedstat' make_runq
	run 'offcpu: make under a quota agrees with schedstat' make_offcpu
	run 'wakeup: make under a quota agrees with its count of sleeps' make_wakeup
	run "wakeup: a wait agrees with the task's own clock" timed_wakeup
	;;
threads)
	echo 30000 >/proc/sys/kernel/threads-max
	run 'runq: 20,000 threads each have a row' many_threads
	run 'offcpu: 20,000 threads each have a row' many_threads_off_cpu
	run 'why: 10,000 threads lose nothing' many_threads_why
	;;
esac
finish
