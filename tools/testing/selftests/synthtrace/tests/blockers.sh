# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# on_cpu(), and blocker_comm() with its kin, against what wait_scene.c stages and times itself.

cgroups=/sys/fs/cgroup
declare -A saw got

# Records each wait of the victim with its blocker, which is asked for one link down a chain.
watch_victim() {
	local calls='blocker_comm(pid,lat),blocker_pid(pid,lat),blocker_prio(pid,lat)'

	calls+=',blocker_time(pid,lat),throttled_by(pid,lat)'
	define 'waited u64 lat; pid_t pid'
	define 'blocked u64 lat; char comm[16]; s64 pid; s64 prio; s64 time; u64 cgroup'
	trigger sched/sched_wakeup 'keys=pid:t=common_timestamp if comm == "victim"'
	trigger sched/sched_switch \
		'keys=next_pid:d=common_timestamp-$t:onmatch(sched.sched_wakeup).waited($d,next_pid)'
	# From Linux 6.18 on a throttled task is let run until it returns to user mode.
	trigger sched/sched_switch \
		'keys=prev_pid:u=common_timestamp if prev_comm == "victim" && !(prev_state & 255)'
	trigger sched/sched_switch \
		'keys=next_pid:e=common_timestamp-$u:onmatch(sched.sched_switch).waited($e,next_pid)'
	trigger waited "keys=pid:onmatch(synthetic.waited).blocked(lat,$calls)"
	record blocked
}

# play SCENE...: fills in saw from the program, and got from the victim's longest wait.
play() {
	local pair

	watch_victim
	"$O/wait_scene" "$@" >"$scratch/saw"
	for pair in $(<"$scratch/saw"); do
		saw[${pair%=*}]=${pair#*=}
	done
	for pair in $(sed -n 's/^blocked: //p' trace | sort -t= -k2n | tail -1); do
		got[${pair%=*}]=${pair#*=}
	done
	cat "$scratch/saw" trace
	holds 'the wait' "${got[lat]} <= ${saw[victim_time]} && ${got[lat]} > ${saw[victim_time]} / 2"
}

# expect_hog PRIO: its time is what its own clock says, within a fifth.
expect_hog() {
	same blocker "hog ${saw[hog_pid]} $1 0" "${got[comm]} ${got[pid]} ${got[prio]} ${got[cgroup]}"
	holds "the hog's time" "5 * ${got[time]} > 4 * ${saw[hog_time]} && ${got[time]} <= ${got[lat]}"
}

test_a_hog_is_named_although_a_crowd_came_after_it() {
	play crowd
	holds 'turns of one of the crowd of eight' "${saw[extra_time]} > 32"
	expect_hog 49
	holds "the hog's time" "5 * ${got[time]} < 6 * ${saw[hog_time]}"
}

test_time_before_the_wait_is_not_counted() {
	play latecomer
	expect_hog 59
}

test_a_hog_on_the_cpu_that_the_task_has_left_is_named() {
	play migration
	expect_hog 49
}

test_no_task_is_named_if_most_of_the_wait_is_forgotten() {
	play tossed
	same blocker '-1 0' "${got[pid]} ${got[time]}"
}

remove_cgroups() {
	rmdir $cgroups/scene/{limited/{below,},}
	clean_up
}

# play_under_quota SCENE CGROUP: the quota is that of scene/limited.
play_under_quota() {
	mountpoint -q $cgroups || mount -t cgroup2 none $cgroups
	echo +cpu >$cgroups/cgroup.subtree_control
	mkdir -p $cgroups/scene/limited/below
	trap remove_cgroups EXIT
	echo threaded | tee $cgroups/scene/limited/{,below/}cgroup.type
	echo +cpu | tee $cgroups/scene/{,limited/}cgroup.subtree_control
	echo 50000 1000000 >$cgroups/scene/limited/cpu.max
	play "$1" $cgroups/scene/{limited,"$2"}
	same blocker "throttled 0 $(stat -c %i $cgroups/scene/limited)" \
		"${got[comm]} ${got[pid]} ${got[cgroup]}"
	holds 'the time throttled' "2 * ${got[time]} > ${got[lat]} && ${got[time]} <= ${got[lat]}"
}

test_a_wakeup_into_a_throttled_group_blames_no_bystander() {
	play_under_quota throttled limited
}

test_the_quota_of_an_ancestor_is_named() {
	play_under_quota throttled limited/below
}

test_a_quota_is_named_that_the_task_was_moved_away_from() {
	play_under_quota regrouped limited/below
}

# Taking a CPU away migrates whatever waits for it.
test_every_wait_has_a_blocker_while_cpus_come_and_go() {
	local spinners=() asked='blocker_pid(next_pid,$d),blocker_time(next_pid,$d)'

	define 'blocked u64 lat; s64 pid; s64 time'
	trigger sched/sched_switch \
		'keys=prev_pid:t=common_timestamp if prev_pid != 0 && !(prev_state & 255)'
	trigger sched/sched_switch \
		"keys=next_pid:d=common_timestamp-\$t:onmatch(sched.sched_switch).blocked(\$d,$asked)"
	trigger blocked 'keys=min(pid,0),min(time,1),max(time-lat,0)'
	for _ in {1..5}; do
		while :; do :; done &
		spinners+=($!)
	done
	for _ in 1 2 3; do
		other_cpus 0
		other_cpus 1
	done
	kill "${spinners[@]}"
	wait
	counter blocked hits
	holds 'waits' "$REPLY > 20"
	rows blocked
	matches 'known blockers, each with a part of the wait' \
		'^\{ [^ ]*: 0, [^ ]*: 1, [^ ]*: 0 \} hitcount: [0-9]+$' "$REPLY"
}

test_there_is_no_blocker_outside_the_switch_that_ends_the_wait() {
	trigger issue 'keys=blocker_pid(common_pid,1000000),blocker_time(common_pid,1000000)'
	inject issue sector=1
	rows issue
	matches 'the row' '^\{ [^ ]*: -1, [^ ]*: 0 \} hitcount: 1$' "$REPLY"
}

test_the_history_is_freed_with_its_last_user() {
	local before held after command='keys=next_pid:b=blocker_pid(next_pid,1000):size=128'

	used_kib() {
		awk '/^(VmallocUsed|SUnreclaim):/ { n += $2 } END { print n }' /proc/meminfo
	}
	trigger sched/sched_switch "$command"
	remove sched/sched_switch "$command"
	before=$(used_kib)
	for _ in {1..8}; do
		trigger sched/sched_switch "$command"
		held=$(used_kib)
		remove sched/sched_switch "$command"
	done
	after=$(used_kib)
	figure "a trigger that asks for blockers takes $((held - after)) KiB with $(nproc) CPUs"
	holds 'KiB that were given back' "$held - $after > 1024"
	holds 'KiB that were kept' "$after - $before < 1024"
}

test_on_cpu_tells_the_running_task_from_a_sleeping_one() {
	local sleeper

	sleep 60 &
	sleeper=$!
	until [[ $(<"/proc/$sleeper/stat") == *'(sleep) S'* ]]; do sleep 0.1; done
	sleep 0.2
	trigger issue 'keys=dev,on_cpu(sector)'
	inject issue "dev=1 sector=$BASHPID" "dev=2 sector=$sleeper" 'dev=3 sector=99999999'
	kill $sleeper
	rows issue
	REPLY=$(sort <<<"${REPLY//on_cpu(sector): /}")
	expect_lines 'the rows' '{ dev: '{'1, 1','2, 0','3, 0'}' } hitcount: 1'
}
