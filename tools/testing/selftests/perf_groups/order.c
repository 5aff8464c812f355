// SPDX-License-Identifier: GPL-2.0
/* Which groups get the counters, and how many calls to the driver that takes. */
#include <sched.h>
#include <stdlib.h>

#include "lib.h"

static int open_pinned(int size, struct target target)
{
	int leader = open_event(EVENT(.pinned = 1, .disabled = 1), target, -1);

	while (--size)
		open_event(EVENT(), target, leader);
	enable(leader);
	return leader;
}

static void expect_equal_shares(const int *fds, int count)
{
	double shares[16];

	measure_shares(fds, count, spin, 4 * count * TICK, shares);
	for (int i = 0; i < count; i++)
		expect_between(shares[i], 400.0 / count - 4, 400.0 / count + 4);
}

static void any_cpu_and_this_cpu_are_merged(void)
{
	int fds[8];

	run_on(1);
	open_singles(fds, 4, SELF);
	open_singles(fds + 4, 4, (struct target) { .cpu = 1 });
	expect_equal_shares(fds, 8);
}

static void the_cpu_and_each_ancestor_cgroup_are_merged(void)
{
	int fds[10];

	enter_cgroup("a/x/y");
	open_singles(fds, 4, CPU(0));
	open_singles(fds + 4, 2, CGROUP("a", 0));
	open_singles(fds + 6, 2, CGROUP("a/x", 0));
	open_singles(fds + 8, 2, CGROUP("a/x/y", 0));
	expect_equal_shares(fds, 10);
}

static void a_cgroup_that_runs_in_bursts_is_not_starved(void)
{
	int fds[4], fd;

	open_singles(fds, 4, CPU(0));
	enter_cgroup("a");
	fd = open_group(2, CGROUP("a", 0));
	for (int i = 0; i < 300; i++) {
		spin(MS / 4);
		nap(MS / 2);
	}
	expect_between(100.0 * read_event(fd).running / read_event(fd).enabled, 45, 100);
}

/* The timer fires on multiples of its interval, and this task is never there for it. */
static void a_task_that_misses_every_tick_still_rotates(void)
{
	int fds[8];

	nap(TICK - now() % TICK + TICK / 8);
	open_singles(fds, 8, SELF);
	for (int i = 0; i < 100; i++) {
		nap(TICK - now() % TICK + TICK / 8);
		spin(TICK / 4);
	}
	for (int i = 0; i < 8; i++)
		expect_between(100.0 * read_event(fds[i]).running / read_event(fds[i]).enabled,
			       40, 60);
}

static void groups_of_other_cpus_and_cgroups_are_not_tried(void)
{
	int fds[16];
	long adds;

	open_singles(fds, 16, (struct target) { .cpu = 1 });
	open_singles(fds, 16, CPU(1));
	open_singles(fds, 16, CGROUP("b", 0));
	enter_cgroup("a");
	adds = pmu_calls(0, "adds");
	for (int i = 0; i < 20; i++)
		nap(TICK);
	expect(pmu_calls(0, "adds") == adds);
}

static void a_switch_costs_what_is_on_the_hardware(void)
{
	long adds, dels, batches;
	int fds[200];

	open_singles(fds, 200, SELF);
	batches = pmu_calls(0, "batches");
	adds = pmu_calls(0, "adds");
	dels = pmu_calls(0, "dels");
	for (int i = 0; i < 100; i++)
		nap(MS);
	adds = pmu_calls(0, "adds") - adds;
	dels = pmu_calls(0, "dels") - dels;
	batches = pmu_calls(0, "batches") - batches;
	expect_between(dels, 4 * 100, 4 * batches);
	expect_between(adds, dels, (4 + 8) * batches);
}

/*
 * They are opened lowest first, so each must displace what came before. Here and
 * below, a kernel thread that preempted the task would let the displaced group run.
 */
static void priority_is_cpu_pinned_task_pinned_cpu_task(void)
{
	int fds[4];
	double shares[4];

	run_in_real_time();
	fds[3] = open_group(2, SELF);
	fds[2] = open_group(2, CPU(0));
	fds[1] = open_pinned(2, SELF);
	measure_shares(fds + 1, 3, spin, 8 * TICK, shares + 1);
	expect(shares[1] == 100 && shares[2] == 100 && shares[3] == 0);

	fds[0] = open_pinned(2, CPU(0));
	measure_shares(fds, 4, spin, 8 * TICK, shares);
	expect(shares[0] == 100 && shares[1] == 100 && shares[2] == 0 && shares[3] == 0);

	open_pinned(1, CPU(0));
	expect(in_error_state(fds[1]) && !in_error_state(fds[0]));
}

static void an_arriving_cgroups_pinned_group_displaces_flexible_ones(void)
{
	int flexible = open_group(4, CPU(0)), pinned = open_pinned(2, CGROUP("a", 0));

	run_in_real_time();
	enter_cgroup("a");
	expect(share_of(pinned, spin, 2 * TICK) == 100);
	expect(share_of(flexible, spin, 8 * TICK) == 0);
	expect_between(share_of(flexible, nap, 20 * TICK), 99, 100);
}

static void the_cpu_gets_its_counters_back_when_a_task_leaves(void)
{
	int fd = open_group(4, CPU(0));

	run_in_real_time();
	open_pinned(1, SELF);
	expect_between(share_of(fd, nap, TICK * 10), 99, 100);
	expect(share_of(fd, spin, 8 * TICK) == 0);
}

static void a_cpu_set_that_fits_is_not_disturbed(void)
{
	int cpu[2], task[6];
	long dels, batches;
	double shares[6];

	open_singles(cpu, 2, CPU(0));
	open_singles(task, 6, SELF);
	measure_shares(task, 6, spin, 24 * TICK, shares);
	expect_between(least(shares, 6), 28, 34);
	batches = pmu_calls(0, "batches");
	dels = pmu_calls(0, "dels");
	measure_shares(cpu, 2, spin, 12 * TICK, shares);
	dels = pmu_calls(0, "dels") - dels;
	expect(least(shares, 2) == 100);
	expect_between(dels, 2 * 11, 2 * (pmu_calls(0, "batches") - batches));
}

static void groups_that_need_the_same_counter_take_turns(void)
{
	double shares[3];
	int fds[3];

	fds[0] = open_event(EVENT(.config = 1), CPU(1), -1);
	fds[1] = open_event(EVENT(.config = 1), CPU(1), -1);
	fds[2] = open_event(EVENT(), CPU(1), -1);
	measure_shares(fds, 3, nap, 100 * TICK, shares);
	expect_between(shares[0], 48, 52);
	expect_between(shares[1], 48, 52);
	expect(shares[2] == 100);
}

static void an_exclusive_group_runs_alone(void)
{
	double shares[3];
	int fds[3];

	fds[0] = open_event(EVENT(), CPU(0), -1);
	fds[1] = open_event(EVENT(.exclusive = 1), CPU(0), -1);
	fds[2] = open_event(EVENT(), CPU(0), -1);
	measure_shares(fds, 3, nap, 100 * TICK, shares);
	expect_between(shares[1], 48, 52);
	expect_between(shares[0] + shares[1], 99, 101);
	expect_between(shares[2] + shares[1], 99, 101);
}

static void a_task_does_not_join_an_exclusive_group_in_its_turn(void)
{
	int fds[2] = { open_event(EVENT(.exclusive = 1), CPU(0), -1), open_group(1, SELF) };
	double shares[2];

	open_group(3, CPU(0));
	open_group(3, CPU(0));
	measure_shares(fds, 2, spin, 48 * TICK, shares);
	expect_between(shares[0], 20, 36);
	expect_between(shares[0] + shares[1], 99, 101);
}

static void an_arriving_cgroups_exclusive_group_clears_the_pmu(void)
{
	int other = open_group(1, CPU(0));
	int exclusive = open_event(EVENT(.pinned = 1, .exclusive = 1), CGROUP("a", 0), -1);

	run_in_real_time();
	enter_cgroup("a");
	expect(share_of(exclusive, spin, TICK) == 100);
	expect(share_of(other, spin, 8 * TICK) == 0);
}

static void an_arriving_tasks_exclusive_group_clears_the_pmu(void)
{
	int other = open_group(1, CPU(0));
	int exclusive = open_event(EVENT(.pinned = 1, .exclusive = 1), SELF, -1);

	run_in_real_time();
	expect_between(share_of(other, nap, 10 * TICK), 99, 100);
	expect(share_of(exclusive, spin, TICK) == 100);
	expect(share_of(other, spin, 8 * TICK) == 0);
}

/* There are more of them than one search tries. */
static void misfits_leave_a_task_its_counters(void)
{
	int task;

	open_pinned(1, CPU(0));
	for (int i = 0; i < 20; i++)
		open_group(4, CPU(0));
	task = open_group(3, SELF);
	spin(4 * TICK);
	expect(share_of(task, spin, 40 * TICK) == 100);
}

static void the_timer_stops_when_every_group_runs(void)
{
	long batches;
	int fds[5];

	open_singles(fds, 5, CPU(1));
	nap(2 * TICK);
	close(fds[0]);
	nap(2 * TICK);
	batches = pmu_calls(1, "batches");
	nap(20 * TICK);
	expect(pmu_calls(1, "batches") == batches);
}

static void a_misfit_runs_once_there_is_room(void)
{
	int pinned = open_pinned(1, CPU(0)), cpu = open_group(4, CPU(0)), task;

	spin(2 * TICK);
	close(pinned);
	spin(TICK + MS);
	expect(share_of(cpu, spin, TICK) == 100);

	task = open_group(4, SELF);
	expect(share_of(task, spin, 2 * TICK) == 0);
	disable(cpu);
	spin(TICK + MS);
	expect(share_of(task, spin, TICK) == 100);
}

static void a_tasks_misfit_runs_on_a_cpu_with_room(void)
{
	int task;

	open_pinned(1, CPU(0));
	task = open_group(4, SELF);
	expect(share_of(task, spin, 2 * TICK) == 0);
	run_on(1);
	expect(share_of(task, spin, MS) == 100);
}

/* Another group runs ahead of the one that is refused, and a second stays refused. */
static long ms_to_resume(struct target target, void (*work)(long ns), long ns)
{
	int first = open_group(1, target), fd;
	long ms;

	set_withheld(2 | 4);
	open_event(EVENT(.config = 4), target, -1);
	fd = open_event(EVENT(.config = 2), target, -1);
	for (int i = 0; i < 5; i++)
		work(ns);
	expect(!read_event(fd).running);
	set_withheld(4);
	ms = ms_until_running(fd, work, ns);
	closefrom(first);
	return ms;
}

static void a_refusal_that_ends_unseen_ends_within_two_ticks(void)
{
	expect_between(ms_to_resume(CPU(0), spin, MS), 0, 2 * TICK_MS);
	expect_between(ms_to_resume(CPU(1), nap, MS), 0, 2 * TICK_MS);
	expect_between(ms_to_resume(SELF, spin, MS), 0, 2 * TICK_MS);
}

static void or_when_a_sleeper_next_wakes(void)
{
	expect_between(ms_to_resume(SELF, nap, 10 * MS), 0, 12);
	enter_cgroup("a");
	expect_between(ms_to_resume(CGROUP("a", 0), nap, 10 * MS), 0, 12);
}

static void between_ticks_a_switch_asks_the_driver_once(void)
{
	long solves;
	int fds[12];

	run_in_real_time();
	start_yielder("");
	open_singles(fds, 12, SELF);
	spin(4 * TICK);
	solves = pmu_calls(0, "solves");
	for (int i = 0; i < 1000; i++)
		sched_yield();
	expect_between(pmu_calls(0, "solves") - solves, 1000, 1200);
}

static void keep_yielding(long ns)
{
	for (long end = cpu_time() + ns; cpu_time() < end;)
		sched_yield();
}

/* The timer leaves the rotation of such a task to its switches. */
static void a_restless_task_rotates_and_sees_refusals_end(void)
{
	double shares[6];
	int fds[6];

	run_in_real_time();
	start_yielder("");
	expect_between(ms_to_resume(SELF, keep_yielding, MS / 4), 0, 2 * TICK_MS);
	set_withheld(0);
	open_singles(fds, 6, SELF);
	measure_shares(fds, 6, keep_yielding, 12 * TICK, shares);
	expect_between(least(shares, 6), 58, 67);
}

/* The test PMU warns if anything is added while its list has had a gap. */
static void a_gap_in_the_drivers_list_is_closed_before_the_next_add(void)
{
	int leader, member, last;

	set_counters(8);
	open_group(1, SELF);
	leader = open_group(2, CPU(0));
	member = open_event(EVENT(), CPU(0), leader);
	open_event(EVENT(), CPU(0), leader);
	last = open_group(1, CPU(0));
	close(member);
	expect(share_of(last, nap, MS) == 100);
	close(leader);
	expect(share_of(last, nap, MS) == 100);
	disable(leader + 1);
	expect(share_of(last, nap, MS) == 100);
}

static void installing_for_another_cgroup_leaves_the_pmu_alone(void)
{
	long batches;

	open_group(1, CPU(0));
	enter_cgroup("a");
	batches = pmu_calls(0, "batches");
	open_event(EVENT(), CGROUP("b", 0), -1);
	open_group(2, CGROUP("b", 0));
	open_event(EVENT(.disabled = 1), CGROUP("a", 0), -1);
	expect(pmu_calls(0, "batches") == batches);
}

static void an_event_counts_at_once_after_one_for_another_cgroup(void)
{
	int other, own;
	uint64_t count;
	long start;

	set_free_running(true);
	run_on(1);
	enter_cgroup("a");
	other = open_event(EVENT(), CGROUP("b", 1), -1);
	start = now();
	own = open_event(EVENT(), CGROUP("a", 1), -1);
	spin(10 * MS);
	count = read_event(own).count;
	expect_between(count, 9.5 * MS, now() - start);
	expect(read_event(other).enabled == 0);
	start = now();
	enter_cgroup("b");
	spin(10 * MS);
	count = read_event(other).count;
	expect_between(count, 9.5 * MS, now() - start);
}

static const struct test tests[] = {
	TEST(any_cpu_and_this_cpu_are_merged),
	TEST(the_cpu_and_each_ancestor_cgroup_are_merged),
	TEST(a_cgroup_that_runs_in_bursts_is_not_starved),
	TEST(a_task_that_misses_every_tick_still_rotates),
	TEST(groups_of_other_cpus_and_cgroups_are_not_tried),
	TEST(a_switch_costs_what_is_on_the_hardware),
	TEST(priority_is_cpu_pinned_task_pinned_cpu_task),
	TEST(an_arriving_cgroups_pinned_group_displaces_flexible_ones),
	TEST(the_cpu_gets_its_counters_back_when_a_task_leaves),
	TEST(a_cpu_set_that_fits_is_not_disturbed),
	TEST(groups_that_need_the_same_counter_take_turns),
	TEST(an_exclusive_group_runs_alone),
	TEST(a_task_does_not_join_an_exclusive_group_in_its_turn),
	TEST(an_arriving_cgroups_exclusive_group_clears_the_pmu),
	TEST(an_arriving_tasks_exclusive_group_clears_the_pmu),
	TEST(misfits_leave_a_task_its_counters),
	TEST(the_timer_stops_when_every_group_runs),
	TEST(a_misfit_runs_once_there_is_room),
	TEST(a_tasks_misfit_runs_on_a_cpu_with_room),
	TEST(a_refusal_that_ends_unseen_ends_within_two_ticks),
	TEST(or_when_a_sleeper_next_wakes),
	TEST(between_ticks_a_switch_asks_the_driver_once),
	TEST(a_restless_task_rotates_and_sees_refusals_end),
	TEST(a_gap_in_the_drivers_list_is_closed_before_the_next_add),
	TEST(installing_for_another_cgroup_leaves_the_pmu_alone),
	TEST(an_event_counts_at_once_after_one_for_another_cgroup),
};

int main(void)
{
	return run_tests(tests, ARRAY_SIZE(tests));
}
