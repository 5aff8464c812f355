# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# How the module hears real events. Stock's triggers run beside it, and tell what is right.

stock=/run/stock

# both EVENT COMMAND: gives the module and stock the same trigger.
both() {
	trigger "$1" "$2"
	(cd $stock && trigger "$1" "$2")
}

# summary FILE [SKIP]: its rows, one to a line and sorted. Stock may split a key into two rows.
# With SKIP, a stack has only the 15 frames after so many. A zombie (20) counts as dead (10):
# another CPU can reap it between stock's probe of its last switch and ours.
summary() {
	SKIP=${2-} perl -0777 -ne 'my ($n, %count); s/^#.*|common_(?=stacktrace)//mg;
		s/prev_state: +\K20\b/10/g;
		s/(stacktrace:\n)(?: .*\n){$ENV{SKIP}}((?: .*\n){0,15})(?: .*\n)*/$1$2/g if length $ENV{SKIP};
		for (split /^Totals:/m) {
			$n++;
			while (/^\{(.*?)\} hitcount: +(\d+)/msg) {
				my ($key, $hits) = ($1, $2);
				$count{"$n " . $key =~ s/\s+/ /gr} += $hits;
			}
		}
		print "$_ $count{$_}\n" for sort keys %count' "$1"
}

# same_as_stock EVENT
same_as_stock() {
	same "the rows of $1" "$(summary "$stock/events/$1/hist")" "$(summary "events/$1/hist")"
}

# as_stock_or_missed EVENT: perf drops an event that nests in another of its events. Each histogram
# may lack as many as it reports as missed.
as_stock_or_missed() {
	local missed=0

	contents "$1" hist_json
	[[ ! $REPLY =~ \"missed\":\ ?([0-9]+) ]] || missed=${BASH_REMATCH[1]}
	if ((!PERF_ONLY || !missed)); then
		same_as_stock "$1"
		return
	fi
	figure "$1: $missed missed"
	none "rows of $1 that $missed missed events do not explain" "$(
		awk -v missed="$missed" '
			{ count = NR == FNR ? $NF : -$NF; $NF = ""; lack[$0] += count; all[$1] += count }
			END {
				for (row in lack) if (lack[row] < 0) print row, lack[row]
				for (n in all) if (all[n] > missed) print "histogram", n, "lacks", all[n]
			}' <(summary "$stock/events/$1/hist") <(summary "events/$1/hist"))"
}

# hide EVENT...: from perf, by a BPF program, until "reveal".
hide() {
	local event ids=()

	for event; do
		folder "$event" && ids+=("$(<"$REPLY/id")")
	done
	coproc hider { exec "$O/hide" "${ids[@]}"; }
	hider_pid=$!
	read -r <&"${hider[0]}"
}

reveal() {
	local input=${hider[1]}

	exec {input}>&-
	wait "$hider_pid"
}

# run_tapped CODE: runs perl under a name that a filter can select. Its children have it too.
# It does without rseq(), for which stock has no name in a kernel that was built without it.
run_tapped() {
	ln -sf "$(command -v perl)" "$scratch/tapped"
	GLIBC_TUNABLES=glibc.pthread.rseq=0 TAPPED=$scratch/tapped "$scratch/tapped" -e "$1"
	sleep 0.3
}

only_tapped='if COMM == "tapped"'

# Sets keys to all fields of an event that can be keys. Stock prints no sign, so they are in hex.
list_keys() {
	local line

	keys=()
	while read -r line; do
		[[ $line =~ ^field:(.*)\ ([a-z_0-9]+)(\[.*\])?\; && $line != *\ common_* ]] || continue
		case ${BASH_REMATCH[1]}${BASH_REMATCH[3]} in
		*char*\[*) keys+=("${BASH_REMATCH[2]}") ;;
		*\[*) ;;
		*) keys+=("${BASH_REMATCH[2]}.hex") ;;
		esac
	done <"events/$1/format"
}

# The BPF program proves that these events do not come through perf.
test_each_compiled_probe_gives_the_fields_that_stock_sees() {
	local event keys i size seldom=' block_rq_requeue sched_migrate_task sched_process_free '
	local events=(syscalls/sys_{enter,exit}_{kill,mmap} sched/sched_{switch,waking,wakeup})

	for i in "$TOP"/kernel/trace/hist/glue/module/probes/*.c; do
		event=${i##*/}
		mapfile -tO ${#events[@]} events < <(sed -n "s,.*HIST_PROBE(\([a-z_]*\)).*,${event%.c}/\1,p" "$i")
	done
	holds 'events' "${#events[@]} > 25"
	# There an interrupt's work is done by a thread, which the filter leaves out.
	[[ $(uname -v) != *PREEMPT_RT* ]] ||
		seldom+='block_rq_complete softirq_entry softirq_exit '
	((PERF_ONLY)) || hide "${events[@]}"
	for event in "${events[@]}"; do
		list_keys "$event"
		# Stock allocates each row beforehand, which takes a kernel with checkers minutes.
		size=256
		[[ $event != */@(hrtimer_start|hrtimer_expire_entry|sched_stat_runtime) ]] || size=8192
		[[ $event != raw_syscalls/* ]] || keys+=(id.syscall)
		for ((i = 0; i < ${#keys[@]}; i += 2)); do
			both "$event" "keys=${keys[i]},${keys[i + 1]-common_pid}:size=$size $only_tapped"
		done
	done
	echo mq-deadline >/sys/block/vda/queue/scheduler
	# With a spinner on each CPU, the disk's interrupts land in a task that is selected.
	run_tapped 'my @spinners = map { fork || do { setpriority 0, 0, 19; 1 while 1 } } 1 .. 3;
		system "taskset -pc $_ $spinners[$_] >/dev/null" for 0, 1;
		system "$ENV{TAPPED}", "-e", ""; alarm 9; alarm 0; select undef, undef, undef, 0.1;
		for (1 .. 10) { open my $disk, "+<", "/dev/vda" or die; print $disk "x" x 8192; close $disk }
		kill 9, @spinners; wait for @spinners'
	for event in "${events[@]}"; do
		[[ $seldom == *" ${event#*/} "* && $(<"$stock/events/$event/hist") != *'{'* ]] ||
			as_stock_or_missed "$event"
	done
	((PERF_ONLY)) || reveal
}

test_stacks_have_the_frames_that_stock_sees() {
	local event events=(sched/sched_switch syscalls/sys_enter_kill probes/p)

	echo 'p:probes/p security_task_kill' >>dynamic_events
	for event in "${events[@]}"; do
		both "$event" "keys=stacktrace $only_tapped"
	done
	run_tapped 'kill 0, $$; select undef, undef, undef, 0.01'
	for event in "${events[@]}"; do
		if [[ $(uname -m) == aarch64 ]]; then
			same "the rows of $event" "$(summary "$stock/events/$event/hist" 0)" \
				"$(summary "events/$event/hist" 1)"
		else
			same_as_stock "$event"
		fi
	done
}

test_a_stack_does_not_depend_on_other_users_of_the_tracepoint() {
	local command='keys=stacktrace if COMM == "tapped" && prev_state == 1'

	trigger sched/sched_switch "$command"
	run_tapped 'select undef, undef, undef, 0.05'
	echo 1 >events/sched/sched_switch/enable
	run_tapped 'select undef, undef, undef, 0.05'
	summary events/sched/sched_switch/hist | grep do_select >"$scratch/rows"
	matches 'one row for both sleeps' $'^1 +stacktrace: __schedule[^\n]* 2$' "$(<"$scratch/rows")"
}

# With interrupts off, nothing changes the flags between stock's probe and ours.
test_the_context_is_the_one_that_stock_sees() {
	local event events=(timer/hrtimer_{start,expire_entry} sched/sched_switch)

	define 'seen int n'
	trigger seen 'keys=common_flags'
	trigger sched/sched_waking 'keys=common_cpu:onmatch(sched.sched_waking).seen(prio)'
	sleep 0.1
	rows seen
	matches "a synthetic event's flags, with interrupts off" 'common_flags: [0-9]*[13579] ' "$REPLY"
	for event in "${events[@]}"; do
		both "$event" "keys=common_flags,common_preempt_count $only_tapped"
	done
	run_tapped 'select undef, undef, undef, 0.01; 1 while (times)[0] < 0.1'
	for event in "${events[@]}"; do
		same_as_stock "$event"
	done
}

test_set_event_pid_selects_tasks_and_their_children() {
	local event

	load_fire
	mkdir instances/some
	cd instances/some || return
	trigger syscalls/sys_enter_kill 'keys=pid if pid > 5000000'
	trigger begin 'keys=one'
	echo 1 >set_event_pid
	kill -0 5000001 2>/dev/null || :
	fire 3
	echo $BASHPID >set_event_pid
	(kill -0 5000002 2>/dev/null || :)
	echo 1 >options/event-fork
	(kill -0 5000003 2>/dev/null || fire 5)
	expect_rows syscalls/sys_enter_kill '{ pid: 5000003 } hitcount: 1'
	expect_rows begin '{ one: 1 } hitcount: 5'
	prints_no missed cat events/fire/fire_begin/hist_json
}

test_what_a_bpf_program_hides_is_counted_as_missed() {
	load_fire
	trigger begin 'keys=one'
	echo 1 >/sys/module/synthtrace/parameters/perf_only
	trigger syscalls/sys_enter_getpriority 'keys=which'
	echo "$PERF_ONLY" >/sys/module/synthtrace/parameters/perf_only
	fire 7
	hide begin syscalls/sys_enter_getpriority
	fire 100
	perl -e 'getpriority 0, 0 for 1 .. 20'
	reveal
	fire 3
	expect_counters begin hits=10 missed=100
	expect_counters syscalls/sys_enter_getpriority hits=0 missed=20
}

# All shots have one key, so a start that is not the end's own makes d more than 0.
# no_wrong_pair START: the triggers on START are there.
no_wrong_pair() {
	trigger end 'keys=one:d=id-$v:vals=$d'
	echo 1 >"$fire_files/abandon_every"
	fire 1
	echo 0 >"$fire_files/abandon_every"
	hide begin
	fire 1
	reveal
	expect_counters end hits=0 unmatched=1
	expect_counters begin missed=1
	hide end
	fire 1
	reveal
	sleep 0.2
	inject end 'one=1 id=99'
	expect_counters end hits=0 unmatched=2 missed=1
	expect_counters "$1" evicted=2 waiting=0
	fire 10
	expect_rows end '{ one: 1 } hitcount: 10 d: 0'
}

test_an_event_that_was_missed_makes_no_wrong_pair() {
	load_fire
	trigger begin 'keys=one:v=id'
	no_wrong_pair begin
}

test_nor_does_one_whose_synthetic_event_is_the_start() {
	load_fire
	define 'relay u32 one; u64 id'
	trigger begin 'keys=one:onmatch(fire.fire_begin).relay(one,id)'
	trigger relay 'keys=one:v=id'
	no_wrong_pair relay
}

test_a_miss_does_not_disturb_other_pairs() {
	load_fire
	trigger begin 'keys=one:v=id'
	trigger issue 'keys=dev:s=sector'
	trigger complete 'keys=dev:vals=$s'
	inject issue 'dev=7 sector=5'
	hide begin
	fire 10
	reveal
	inject complete dev=7
	expect_rows complete '{ dev: 7 } hitcount: 1 s: 5'
}

fire_on_second_cpu() { taskset -c 1 sh -c "echo $1 >$fire_files/run"; }

test_a_cpu_that_comes_online_is_heard() {
	local hits

	load_fire
	other_cpus 0
	echo 'p:probes/p fire:shoot' >>dynamic_events
	trigger begin 'keys=common_cpu'
	trigger probes/p 'keys=common_cpu'
	for _ in 1 2; do
		other_cpus 0
		other_cpus 1
		fire_on_second_cpu 50
	done
	counter begin hits && hits=$REPLY
	((hits == 100)) || expect_counters begin missed=$((100 - hits))
	sleep 0.5
	drain begin
	# A kprobe has no witness, so each coming and each going of a CPU counts as one.
	expect_counters probes/p missed=3
	drain probes/p
	fire_on_second_cpu 100
	expect_rows begin '{ common_cpu: 1 } hitcount: 100'
	expect_rows probes/p '{ common_cpu: 1 } hitcount: 100'
}

# unheard EVENT ERRNO REGEX
unheard() {
	: >error_log
	fails_with "$2" attempt "$1" keys=common_pid
	matches error_log "hist:${1/\//:}: error: The module cannot hear $3" "$(<error_log)"
	expect_no_triggers "$1"
}

test_events_that_it_cannot_hear_are_refused_by_name() {
	unheard ftrace/print EOPNOTSUPP ftrace/print
	echo 'e:probes/p sched/sched_process_fork child=$child_pid' >>dynamic_events
	unheard probes/p EOPNOTSUPP 'an event probe'
	echo 's:theirs u64 n' >>dynamic_events
	unheard synthetic/theirs EOPNOTSUPP 'a synthetic event that was defined in tracefs'
	copy_program
	echo "p:probes/u $scratch/true:$REPLY" >>dynamic_events
	echo 1 >events/probes/u/enable
	unheard probes/u EBUSY 'a uprobe while tracefs is using it'
	echo 0 >events/probes/u/enable
	trigger probes/u keys=common_pid
	"$scratch/true"
	expect_counters probes/u hits=1
}

test_a_string_that_a_system_call_copies_from_user_space() {
	local event=syscalls/sys_enter_chdir command='keys=__filename_val'

	[[ $(<events/$event/format) == *__filename_val* ]] || skip_check 'this kernel copies none'
	trigger $event "$command"
	trigger $event keys=common_pid
	(cd /usr/lib || exit)
	expect_counters $event hits=1
	rows $event
	matches 'the string' '__filename_val: /usr/lib ' "$REPLY"
}
