# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# The functions that ask about a task, and the file hist_target. The tasks are those of
# scene.c, and the truth about them comes from /proc and from what they print.

cgroups=/sys/fs/cgroup
lseek=syscalls/sys_enter_lseek
scene=$scratch/scene
if [[ ! -e $scene ]]; then
	cp "$O/scene" "$scene"
	chmod 755 "$scratch"
	[[ -e $cgroups/cgroup.procs ]] || mount -t cgroup2 none $cgroups
	mkdir -p $cgroups/{chosen/below,other}
fi

new_instance() {
	mkdir instances/tasks
	cd instances/tasks || exit
}

# start_pair [WRAPPER...]: sets pid and tid to a process with two threads. It ends with the test.
start_pair() {
	read -r tid < <(exec "$@" "$scene" pair)
	pid=$!
	pairs+=" $pid"
	trap 'kill -KILL $pairs; clean_up' EXIT
}

# expect_call FUNCTION ID=RESULT...
expect_call() {
	local case

	for case in "${@:2}"; do
		trigger issue "keys=$1(sector)"
		inject issue "sector=${case%=*}"
		rows issue
		matches "$1(${case%=*})" "^\\{ $1\\(sector\\): ${case#*=} \\}" "$REPLY"
		remove issue "keys=$1(sector)"
	done
}

target() { echo "$*" >>hist_target; }

watch_marks() { trigger $lseek 'keys=offset:only(in_target(common_pid)) if fd == 1000'; }

# expect_marks COUNT: the target made that many marks, and no unwanted one.
expect_marks() { expect_rows $lseek "{ offset: 1 } hitcount: $1"; }

# play_as_target ARGUMENT...: the scene is the target from its exec on.
play_as_target() { (target exec $BASHPID && exec "$scene" "$@"); }

test_the_facts_of_another_task() {
	start_pair setpriv --euid=4242
	echo "$pid" >$cgroups/chosen/below/cgroup.procs
	expect_call tgid "$tid=$pid" "$pid=$pid" 0=0
	expect_call uid "$tid=4242" $$=0
	expect_call cgroup "$tid=$(stat -c %i $cgroups/chosen/below)" "$$=$(stat -c %i $cgroups)"
	expect_call comm "$tid=scene" '0=swapper/[0-9]+'
	expect_call vpid "$tid=$tid"
}

test_an_id_that_names_no_task() {
	expect_call tgid 4000000=-1 $((1 << 32 | $$))=-1
	expect_call uid 4000000=4294967295
	expect_call cgroup 4000000=0
	expect_call in_target 4000000=0 $((1 << 40))=0
}

test_a_task_that_has_exited() {
	trigger issue 'keys=tgid(sector),uid(sector),comm(sector)'
	"$scene" drop-root 4242 &
	wait $!
	inject issue sector=$!
	expect_rows issue "{ tgid(sector): $!, uid(sector): 4242, comm(sector): scene } hitcount: 1"
}

# A thread has given up its ids by the time of its last switch. The threads have the ids 2 to 41.
test_ids_in_the_pid_namespace_of_the_trigger() {
	local last='hist:keys=vpid(prev_pid) if prev_state == 16 && prev_comm == "scene"' outside

	unshare --pid --fork bash -c 'echo "$1" >>events/sched/sched_switch/trigger
		echo "hist:keys=vpid(sector)" >>events/block/block_rq_issue/trigger
		exec "$0" brief-threads 40' "$scene" "$last" >/dev/null
	inject issue sector=$$
	rows issue
	outside=$REPLY
	rows sched/sched_switch
	last=$REPLY
	empty issue sched/sched_switch
	same 'a task outside' '{ vpid(sector): 0 } hitcount: 1' "$outside"
	# The first thread is among the dead only if its parent has reaped it before its last switch.
	same 'the last switches' "$(printf '{ vpid(prev_pid): %d } hitcount: 1\n' {2..41})" \
		"$(grep -vxF '{ vpid(prev_pid): 1 } hitcount: 1' <<<"$last" | sort -V)"
}

test_the_next_task_is_always_known() {
	trigger sched/sched_switch 'keys=min(tgid(next_pid),0)'
	taskset -c 0 "$scene" brief-threads 1000 >/dev/null
	rows sched/sched_switch
	matches 'the rows' '^\{ min[^:]*: 0 \} hitcount: [0-9]{4,}$' "$REPLY"
}

test_a_32_bit_call() {
	[[ $HOSTTYPE == x86_64 ]] || skip_check 'the scene is for x86-64'
	trigger raw_syscalls/sys_enter 'keys=id:only(compat())'
	trigger raw_syscalls/sys_exit 'keys=id:only(compat())'
	trigger raw_syscalls/sys_enter 'keys=syscall_nr(id) if id == 20 && comm == "scene"'
	"$scene" int80
	rows raw_syscalls/sys_enter
	matches 'the number' "\\{ syscall_nr\\(id\\): $((1 << 32 | 20)) \\} hitcount: 5" "$REPLY"
	remove raw_syscalls/sys_enter 'keys=syscall_nr(id) if id == 20 && comm == "scene"'
	expect_rows raw_syscalls/sys_enter '{ id: 20 } hitcount: 5'
	expect_rows raw_syscalls/sys_exit '{ id: 20 } hitcount: 5'
}

test_a_task_keeps_its_number_when_exec_changes_its_id() {
	trigger $lseek 'keys=task() if fd == 1000'
	trigger $lseek 'keys=common_pid if fd == 1000'
	"$scene" exec-in-thread
	rows $lseek
	same 'the counts by task, and then by id' '5 1 4' "$(awk '{ print $NF }' <<<"$REPLY" | xargs)"
}

test_target_a_process_or_a_thread() {
	new_instance
	start_pair
	expect_call in_target "$pid=0"
	target tid "$tid"
	expect_call in_target "$pid=0" "$tid=1" $$=0 0=0
	echo "pid $tid" >hist_target
	expect_call in_target "$pid=1" "$tid=1" $$=0
	: >hist_target
	expect_call in_target "$pid=0" "$tid=0"
}

test_target_belongs_to_one_instance() {
	start_pair
	new_instance
	target pid "$pid"
	cd "$tracefs" || exit
	expect_call in_target "$pid=0"
	if on_module; then
		fails_with EBUSY rmdir instances/tasks
		: >instances/tasks/hist_target
	fi
	rmdir instances/tasks
	new_instance
	expect_call in_target "$pid=0"
}

test_target_outlived_by_a_named_histogram() {
	new_instance
	target pid $$
	trigger issue 'name=shared:keys=dev:only(in_target(sector))'
	cd "$tracefs" || exit
	trigger insert 'name=shared:keys=dev:only(in_target(sector))'
	rmdir instances/tasks
	inject insert sector=$$
	expect_counters insert hits=0
}

test_target_from_its_exec_on() {
	new_instance
	trigger syscalls/sys_enter_execve 'keys=common_comm:only(in_target(common_pid))'
	watch_marks
	play_as_target marks 1 5
	"$scene" marks 2 5
	expect_marks 5
	expect_counters syscalls/sys_enter_execve hits=0
}

test_target_has_all_that_it_starts() {
	new_instance
	watch_marks
	play_as_target brief-threads 100 >/dev/null
	play_as_target children 100
	play_as_target orphan
	play_as_target exec-in-thread
	expect_marks 210
}

test_target_has_the_threads_of_io_uring() {
	new_instance
	trigger sched/sched_switch 'keys=in_target(next_pid) if next_comm ~ "iou-sqp*"'
	play_as_target ring >/dev/null
	rows sched/sched_switch
	matches 'the rows' '^\{ in_target[^:]*: 1 \} hitcount: [0-9]+$' "$REPLY"
}

test_target_has_not_the_next_owner_of_a_pid() {
	local child

	new_instance
	watch_marks
	read -r pairs child < <(play_as_target zombie || true)
	trap 'kill $pairs; clean_up' EXIT
	kill -USR1 "$pairs"
	while [[ -e /proc/$child ]]; do sleep 0.05; done
	"$scene" with-pid "$child"
	expect_marks 3
}

test_target_a_user() {
	new_instance
	watch_marks
	target uid 4242
	"$scene" drop-root 4242
	install -o 4242 -m 4755 "$scene" "$scratch/as-4242"
	"$scratch/as-4242" marks 1 2
	install -m 4755 "$scene" "$scratch/as-root"
	setpriv --reuid=4242 "$scratch/as-root" marks 2 2
	expect_marks 7
}

test_target_a_cgroup() {
	new_instance
	watch_marks
	# From a namespace whose root is another cgroup
	(echo 0 >$cgroups/other/cgroup.procs &&
		exec unshare --cgroup stat -c 'cgroup %i' $cgroups/chosen) >>hist_target
	"$scene" into-cgroup $cgroups/chosen/below 1
	"$scene" move-threads $cgroups/chosen
	(echo 0 >$cgroups/chosen/cgroup.procs && exec "$scene" into-cgroup $cgroups/other 2)
	expect_marks 13
}

test_target_has_not_its_writer() {
	new_instance
	target uid 0
	target cgroup "$(stat -c %i $cgroups)"
	expect_call in_target $BASHPID=0 $$=1 0=0
}

test_target_in_a_pid_namespace() {
	new_instance
	watch_marks
	unshare --pid --fork bash -c 'echo pid 1 >>hist_target; exec "$0" children 5' "$scene"
	"$scene" marks 2 1
	expect_marks 5
	expect_call in_target 1=0
}

test_target_reads_back_and_takes_untidy_text() {
	new_instance
	printf '\r\n  pid \t 1 \r\n# who\nuid 7 # and why\r\n\ntid 1' >"$scratch/lines"
	cat "$scratch/lines" >hist_target
	target exec 1
	same 'the rules' $'pid 1\nuid 7\ntid 1\nexec 1' "$(<hist_target)"
}

test_target_refuses_a_bad_write_whole() {
	local case

	new_instance
	target uid 7
	for case in 'ESRCH pid 4000000' 'ESRCH tid 0' "ESRCH exec $((1 << 32 | 1))" \
		'ENOENT cgroup 999999' 'EINVAL uid 4294967295' 'EINVAL uid 4294967303' \
		'EINVAL pid' 'EINVAL pid -1' 'EINVAL pid 1 2' 'EINVAL pids 1' 'EINVAL pid 1\0'; do
		printf 'pid 1\n%b\n' "${case#* }" >"$scratch/lines"
		: >error_log
		fails_with "${case%% *}" cat "$scratch/lines" >>hist_target
		matches "the reason for $case" 'hist_target: error: [A-Z]' "$(<error_log)"
	done
	printf 'uid %d\n' {1..1024} >"$scratch/lines"
	fails_with ENOSPC cat "$scratch/lines" >>hist_target
	same 'the rules' 'uid 7' "$(<hist_target)"
	expect_call in_target 1=0
}
