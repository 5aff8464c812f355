// SPDX-License-Identifier: GPL-2.0
/*
 * figures [-p]: the shares and call counts in Documentation/perf-groups.rst.
 * Checks each against its target, or with -p prints them on any kernel, as
 * "NAME<tab>VALUE<tab>LOW<tab>HIGH".
 */
#include <math.h>
#include <sched.h>
#include <stdlib.h>

#include "lib.h"

#define MIXES		20
#define MAX_MIX		10

static bool printing;

static void figure(const char *name, double value, double low, double high)
{
	if (printing)
		printf("%s\t%.1f\t%g\t%g\n", name, value, low, high);
	else
		expect_between_at(value, low, high, name, 0);
}

static void open_groups(int *fds, const int *sizes, int count, struct target target)
{
	for (int i = 0; i < count; i++)
		fds[i] = open_group(sizes[i], target);
}

static double single_behind_misfit(struct target misfit)
{
	open_event(EVENT(.pinned = 1), CPU(0), -1);
	open_group(4, misfit);
	return share_of(open_group(1, CPU(0)), nap, 400 * TICK);
}

static void a_misfit_holds_nobody_up(void)
{
	figure("pinned 1, then 4, 1: the single's share", single_behind_misfit(CPU(0)), 99, 100);
}

static void nor_does_a_cgroups_misfit(void)
{
	figure("the same, the 4 in a cgroup", single_behind_misfit(CGROUP("", 0)), 99, 100);
}

static void many_singles_all_run_soon(void)
{
	struct reading before[32];
	int fds[32], ticks = 0;
	bool all = false;
	long batches;

	open_singles(fds, 32, CPU(0));
	/* Each tick is one batch of calls. Start just after one. */
	for (batches = pmu_calls(0, "batches"); pmu_calls(0, "batches") == batches; )
		nap(TICK / 8);
	batches = pmu_calls(0, "batches");
	for (int i = 0; i < 32; i++)
		before[i] = read_event(fds[i]);
	while (!all && ticks < 64) {
		nap(TICK / 4);
		all = true;
		for (int i = 0; i < 32 && all; i++)
			all = read_event(fds[i]).running > before[i].running;
		ticks = 1 + pmu_calls(0, "batches") - batches;
	}
	figure("32 singles: ticks until all have run", ticks, 8, 8);
}

static void equal_groups_get_equal_shares(void)
{
	double shares[5], most = 0;
	int fds[5];

	open_groups(fds, (int []) { 4, 1, 1, 1, 1 }, 5, CPU(0));
	measure_shares(fds, 5, nap, 400 * TICK, shares);
	for (int i = 0; i < 5; i++)
		most = fmax(most, shares[i]);
	figure("4, 1, 1, 1, 1: the least share", least(shares, 5), 48, 52);
	figure("4, 1, 1, 1, 1: the greatest share", most, 48, 52);
}

static void singles_fill_what_a_misfit_leaves(void)
{
	double shares[3];
	int fds[4];

	open_event(EVENT(.pinned = 1), CPU(0), -1);
	open_groups(fds, (int []) { 4, 1, 1, 1 }, 4, CPU(0));
	measure_shares(fds + 1, 3, nap, 400 * TICK, shares);
	figure("pinned 1, then 4, 1, 1, 1: the least single", least(shares, 3), 99, 100);
}

/* Stock starts at each group in turn and stops at the first that does not fit. */
static double least_share_on_stock(const int *sizes, int count, int counters)
{
	double shares[MAX_MIX] = {};

	for (int start = 0; start < count; start++) {
		int used = 0;

		for (int i = start; i < start + count; i++) {
			used += sizes[i % count];
			if (used > counters)
				break;
			shares[i % count] += 100.0 / count;
		}
	}
	return least(shares, count);
}

static void random_mixes(int counters)
{
	double use = 0, worst = 0, margin = INFINITY, shares[MAX_MIX];
	int sizes[MAX_MIX], fds[MAX_MIX];
	char name[80];

	set_counters(counters);
	srand48(counters);
	for (int mix = 0; mix < MIXES; mix++) {
		int count = 4 + lrand48() % (MAX_MIX - 3), wanted = 0;

		for (int i = 0; i < count; i++) {
			sizes[i] = 1 + lrand48() % counters;
			wanted += sizes[i];
		}
		open_groups(fds, sizes, count, CPU(0));
		nap(MAX_MIX * TICK);
		measure_shares(fds, count, nap, 40 * count * TICK, shares);
		for (int i = 0; i < count; i++)
			use += shares[i] * sizes[i] / fmin(counters, wanted) / MIXES;
		worst += least(shares, count) / MIXES;
		margin = fmin(margin, least(shares, count) -
				      least_share_on_stock(sizes, count, counters));
		closefrom(fds[0]);
	}
	snprintf(name, sizeof(name), "mixes on %d counters: mean use", counters);
	figure(name, use, 90, 100);
	snprintf(name, sizeof(name), "mixes on %d counters: mean of the least share", counters);
	figure(name, worst, 100.0 / MAX_MIX, 100);
	/* The stretch measured is no whole number of cycles, which costs up to a point. */
	snprintf(name, sizeof(name), "mixes on %d counters: least share less stock's, at worst",
		 counters);
	figure(name, round(margin * 10) / 10 + 0.0, -1, 100);
}

static void mixes_fill_four_counters(void)
{
	random_mixes(4);
}

static void mixes_fill_eight_counters(void)
{
	random_mixes(8);
}

static double calls_per_switch(const char *here, const char *there)
{
	struct perf_event_attr switches = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CONTEXT_SWITCHES,
	};
	int fds[4], counter;
	long calls, before;

	set_counters(8);
	open_singles(fds, 4, CPU(0));
	open_singles(fds, 2, CGROUP("a", 0));
	open_singles(fds, 2, CGROUP("b", 0));
	counter = open_event(switches, CPU(0), -1);
	start_yielder(there);
	enter_cgroup(here);
	before = read_event(counter).count;
	calls = pmu_calls(0, "adds") + pmu_calls(0, "dels");
	for (int i = 0; i < 1000; i++)
		sched_yield();
	calls = pmu_calls(0, "adds") + pmu_calls(0, "dels") - calls;
	return (double)calls / (read_event(counter).count - before);
}

static void a_cgroup_switch_changes_what_differs(void)
{
	figure("calls per cgroup switch", calls_per_switch("a", "b"), 3.8, 4);
}

static void a_switch_between_idle_cgroups_changes_nothing(void)
{
	figure("the same, neither cgroup with events", calls_per_switch("c", "d"), 0, 0);
}

static void task_beside(const char *title, int size, const int *sizes, int count)
{
	double shares[6];
	char name[80];
	int fds[6];

	open_groups(fds + 1, sizes, count, CPU(0));
	fds[0] = open_group(size, SELF);
	measure_shares(fds, count + 1, spin, 120 * TICK, shares);
	snprintf(name, sizeof(name), "%s: the task's share", title);
	figure(name, shares[0], 20, 100);
	snprintf(name, sizeof(name), "%s: the least CPU group", title);
	figure(name, least(shares + 1, count), 35, 100);
}

static void a_tasks_single_gets_turns(void)
{
	task_beside("task 1 beside 4, 1, 1, 1, 1", 1, (int []) { 4, 1, 1, 1, 1 }, 5);
}

static void a_tasks_pair_gets_turns(void)
{
	task_beside("task 2 beside 3, 3", 2, (int []) { 3, 3 }, 2);
}

/* The caller is the cgroup's only task, so the cgroup's time is the task's. */
static void time_cgroup_event(const char *name, int fd, uint64_t before)
{
	spin(20 * MS);
	nap(100 * MS);
	spin(20 * MS);
	figure(name, 100.0 * (read_event(fd).enabled - before) / (40 * MS), 95, 105);
}

static void a_cgroup_event_enabled_by_ioctl_has_the_cgroups_time(void)
{
	int fd;

	enter_cgroup("a");
	fd = open_event(EVENT(.disabled = 1), CGROUP("a", 0), -1);
	nap(100 * MS);
	enable(fd);
	time_cgroup_event("time_enabled, % of the cgroup's: enabled by ioctl", fd, 0);
}

static void so_has_one_enabled_again(void)
{
	uint64_t before;
	int fd;

	enter_cgroup("b");
	fd = open_event(EVENT(), CGROUP("b", 0), -1);
	spin(5 * MS);
	disable(fd);
	before = read_event(fd).enabled;
	nap(100 * MS);
	enable(fd);
	time_cgroup_event("the same, enabled again", fd, before);
}

static void so_has_one_opened_beside_a_cpu_event(void)
{
	enter_cgroup("c");
	open_group(1, CPU(0));
	nap(100 * MS);
	time_cgroup_event("the same, opened beside a CPU event",
			  open_event(EVENT(), CGROUP("c", 0), -1), 0);
}

static const struct test tests[] = {
	TEST(a_misfit_holds_nobody_up),
	TEST(nor_does_a_cgroups_misfit),
	TEST(many_singles_all_run_soon),
	TEST(equal_groups_get_equal_shares),
	TEST(singles_fill_what_a_misfit_leaves),
	TEST(mixes_fill_four_counters),
	TEST(mixes_fill_eight_counters),
	TEST(a_cgroup_switch_changes_what_differs),
	TEST(a_switch_between_idle_cgroups_changes_nothing),
	TEST(a_tasks_single_gets_turns),
	TEST(a_tasks_pair_gets_turns),
	TEST(a_cgroup_event_enabled_by_ioctl_has_the_cgroups_time),
	TEST(so_has_one_enabled_again),
	TEST(so_has_one_opened_beside_a_cpu_event),
};

int main(int argc, char **argv)
{
	printing = argc > 1 && !strcmp(argv[1], "-p");
	if (!printing)
		return run_tests(tests, ARRAY_SIZE(tests));
	for (size_t i = 0; i < ARRAY_SIZE(tests); i++)
		if (!run_isolated(tests[i].run))
			return 1;
	return 0;
}
