# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2016,SC2154
# A task that sleeps in poll() on the hist file is woken.

# sleep_on EVENT: starts a task that waits for POLLPRI or an error, and fails after 20 s.
sleep_on() {
	folder "$1"
	rm -f "$scratch/ready"
	perl -e 'vec($in, 0, 1) = 1; open F, ">", $ARGV[0]; close F;
		exit !select(undef, $out = $in, $in, 20)' "$scratch/ready" <"$REPLY/hist" &
	sleeper=$!
	until [[ -e $scratch/ready && $(<"/proc/$sleeper/stat") == *') S '* ]]; do sleep 0.05; done
}

test_by_a_hit() {
	trigger issue 'keys=dev'
	sleep_on issue
	inject issue dev=1
	wait "$sleeper"
}

test_by_a_synthetic_event_that_nobody_records() {
	chain issue 2 sector
	trigger link2 'keys=id'
	sleep_on link2
	inject issue dev=1
	wait "$sleeper"
}

test_by_a_hit_under_the_schedulers_locks() {
	trigger sched/sched_switch 'keys=common_cpu if prev_comm == "wakeme"'
	sleep_on sched/sched_switch
	printf wakeme >/proc/$BASHPID/comm
	wait "$sleeper"
}

test_by_a_hit_after_a_drain_has_brought_the_count_back() {
	trigger issue 'keys=dev'
	inject issue dev=1
	sleep_on issue
	kill -STOP "$sleeper"
	drain issue
	inject issue dev=1
	kill -CONT "$sleeper"
	wait "$sleeper"
}

test_by_the_removal_of_the_event() {
	define 'out u64 n'
	sleep_on out
	define '!out'
	wait "$sleeper"
}
