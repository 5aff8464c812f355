// SPDX-License-Identifier: GPL-2.0
/*
 * properties SEEDS: runs the group scheduler's policy on random machines, one
 * for each seed from 1 to SEEDS, and checks what its manual page guarantees.
 */
#include <stdlib.h>
#include <sys/param.h>

#include <kselftest.h>

#include "model.h"

static const char *property;
static int seed;

void violated(const char *condition, const char *file, int line)
{
	ksft_exit_fail_msg("%s: seed %d: %s:%d: %s\n", property, seed, file, line, condition);
	abort();
}

static int below(int limit)
{
	return lrand48() % limit;
}

static struct perf_cgroup *any_cgroup(void)
{
	return &machine.cgroups[below(NR_CGROUPS)];
}

static struct spec any_spec(void)
{
	struct spec spec = {
		.size = below(2) ? 1 : 1 + below(machine.hardware.counters),
		.needs = below(4) ? 0 : below(4),
		.cpu = below(5) ? THIS_CPU : 2 * below(2),
		.task = !below(3),
		.pinned = !below(8),
	};

	if (spec.task && below(2))
		spec.cpu = -1;
	if (!spec.task && below(2))
		spec.cgroup = any_cgroup();
	return spec;
}

static struct group *open_flexible(int size, bool task)
{
	return group_open((struct spec) { .size = size, .cpu = THIS_CPU, .task = task });
}

static void any_step(void)
{
	struct group *g = &machine.groups[below(MAX_GROUPS / 2)];

	switch (below(11)) {
	case 0:
	case 1:
		group_open(any_spec());
		break;
	case 2:
		if (g->open)
			group_close(g);
		break;
	case 3:
		if (g->open)
			group_enable(g, !g->enabled);
		break;
	case 4:
		machine_run_task(below(3));
		break;
	case 5:
		machine_switch_cgroup(any_cgroup());
		break;
	case 6:
		if (g->open)
			group_map(g);
		break;
	case 7:
		if (g->open && below(2))
			group_shrink(g);
		else if (g->open)
			g->disable_pending = true;
		break;
	case 8:
		machine.withheld = below(2) ? 0 : below(4);
		g->refused = !below(4);
		break;
	case 9:
		machine_wait(below(2 * TICK));
		break;
	default:
		machine_tick();
	}
}

static void any_machine(void)
{
	machine_reset(1 + below(MAX_COUNTERS));
	for (int steps = below(150); steps; steps--)
		any_step();
	for_each_group()
		g->disable_pending = false;
}

static void end_refusals(void)
{
	machine.withheld = 0;
	for_each_group()
		g->refused = false;
}

static int count_eligible(void)
{
	int count = 0;

	for_each_group()
		count += group_eligible(g);
	return count;
}

/* Enough for every group to reach the head of its queue, a task's in its turns. */
static int longest_wait(void)
{
	return PERF_POLICY_TASK_TURN * (count_eligible() + 1);
}

static void run_ticks(int ticks)
{
	for_each_group()
		g->ticks_run = 0;
	while (ticks--)
		machine_tick();
}

/* Is there room for @new beside the pinned groups, and the CPU's others if @cpu_too? */
static bool fits_beside(const struct group *new, bool cpu_too)
{
	unsigned int taken = 0;
	int used = 0;

	for_each_group() {
		if (g->running && (g->spec.pinned || (cpu_too && !g->spec.task))) {
			used += g->spec.size;
			taken |= g->spec.needs;
		}
	}
	return used + new->spec.size <= machine.hardware.counters && !(taken & new->spec.needs);
}

static bool cpu_is_overcommitted(void)
{
	unsigned int taken = 0;
	struct group all = {};

	for_each_group() {
		if (g->spec.task || g->spec.pinned || !group_eligible(g) || !fits_beside(g, false))
			continue;
		if (taken & g->spec.needs)
			return true;
		taken |= g->spec.needs;
		all.spec.size += g->spec.size;
	}
	return !fits_beside(&all, false);
}

/* The model checks each add, del and rejection. This checks the state between. */
static void only_eligible_groups_run_and_all_pinned_ones(void)
{
	machine_reset(1 + below(MAX_COUNTERS));
	for (int step = 0; step < 400; step++) {
		any_step();
		for_each_group() {
			require(!g->running || group_eligible(g));
			require(g->running || !g->spec.pinned || !group_eligible(g));
		}
	}
}

static void a_group_that_can_fit_waits_a_bounded_time(void)
{
	any_machine();
	end_refusals();
	run_ticks(longest_wait());
	for (int round = 0; round < 3; round++) {
		run_ticks(longest_wait());
		for_each_group()
			if (group_eligible(g) && !g->spec.pinned &&
			    fits_beside(g, g->spec.task && !cpu_is_overcommitted()))
				require(g->ticks_run);
	}
}

static void alone_a_group_waits_fewer_ticks_than_there_are_groups(void)
{
	int groups = 2 + below(40);

	machine_reset(1 + below(MAX_COUNTERS));
	for (int i = 0; i < groups; i++)
		open_flexible(1 + below(machine.hardware.counters), false);
	for (int round = 0; round < 10; round++) {
		run_ticks(groups);
		for_each_group()
			require(g->ticks_run);
	}
}

static bool has_misfits(bool task)
{
	for_each_group()
		if (g->spec.task == task && group_eligible(g) && !g->running)
			return true;
	return false;
}

static void a_cpu_set_that_fits_is_not_disturbed(void)
{
	bool retries;

	any_machine();
	/* A running group keeps its counters even if it would now be refused. */
	end_refusals();
	run_ticks(longest_wait());
	if (cpu_is_overcommitted())
		return;
	retries = has_misfits(false);
	for_each_group()
		g->dels = 0;
	run_ticks(20);
	for_each_group()
		if (!g->spec.task && group_eligible(g) && fits_beside(g, false))
			require(g->ticks_run == 20 && (retries || !g->dels));
}

static void the_timer_runs_only_while_a_group_is_left_out(void)
{
	any_machine();
	run_ticks(2);
	require(perf_policy_need_tick(&machine.pmu) == (has_misfits(false) || has_misfits(true)));
}

/* For each of the two queues, that many misfits and that many other groups. */
static void a_tick_costs_a_bounded_number_of_failures(void)
{
	any_machine();
	end_refusals();
	for (int tick = 0; tick < 20; tick++) {
		machine.failures = 0;
		machine_tick();
		require(machine.failures <= 4 * PERF_POLICY_MAX_FAILURES);
	}
}

static void no_kind_of_group_is_favoured(void)
{
	bool task = below(2);
	int groups = 5 + below(20);

	machine_reset(4);
	machine_run_task(true);
	machine_switch_cgroup(&machine.cgroups[3]);
	for (int i = 0; i < groups; i++) {
		struct spec spec = { .size = 1, .cpu = THIS_CPU, .task = task };

		if (task && below(2))
			spec.cpu = -1;
		if (!task && below(4))
			spec.cgroup = &machine.cgroups[(1 << below(3)) - 1];
		group_open(spec);
	}
	run_ticks(5 * groups);
	for_each_group()
		require(g->ticks_run == 5 * 4);
}

/* The first switch may have to move the groups that stay below those that go. */
static void with_room_cgroup_switches_change_only_what_differs(void)
{
	struct perf_cgroup *pair[] = { any_cgroup(), any_cgroup() };

	machine_reset(MAX_COUNTERS);
	for (int i = 0; i < MAX_COUNTERS; i++) {
		struct spec spec = { .size = 1, .cpu = THIS_CPU, .pinned = !below(4) };

		spec.cgroup = below(4) ? any_cgroup() : NULL;
		group_open(spec);
	}
	for (int round = 0; round < 20; round++) {
		bool ran[MAX_GROUPS] = {};

		for_each_group() {
			ran[g - machine.groups] = g->running;
			g->adds = 0;
			g->dels = 0;
		}
		machine_switch_cgroup(pair[round % 2]);
		for_each_group() {
			require(g->running == group_eligible(g));
			require(round < 3 ||
				g->adds + g->dels == (g->running != ran[g - machine.groups]));
		}
	}
}

/* The task runs in the first of the two cgroups, and another without events in the second. */
static void round_trip(struct perf_cgroup *const *pair, long ns)
{
	machine_switch_cgroup(pair[0]);
	machine_run_task(true);
	machine_wait(ns);
	machine_run_task(false);
	machine_switch_cgroup(pair[1]);
	machine_wait(ns);
}

static void between_ticks_a_switch_does_not_search(void)
{
	struct perf_cgroup *pair[] = { any_cgroup(), any_cgroup() };

	any_machine();
	machine_run_task(false);
	/* Each new group's first turn ends at once, which changes the order. */
	for (int i = 0; i < MAX_GROUPS; i++)
		round_trip(pair, 0);
	machine.solves = 0;
	machine.failures = 0;
	round_trip(pair, 0);
	require(!machine.failures && machine.solves <= 4);
}

/* Runs the owner of the groups for a moment, and then not for two ticks. */
static void visit_briefly(struct perf_cgroup *cgroup, bool task)
{
	machine_switch_cgroup(cgroup);
	machine_run_task(task);
	machine_wait(TICK / 1000);
	machine_run_task(false);
	machine_switch_cgroup(&machine.cgroups[0]);
	machine_wait(2 * TICK);
}

static void a_refusal_that_ends_unseen_ends_within_two_ticks(void)
{
	struct spec spec = { .size = 1, .cpu = THIS_CPU, .task = below(2) };
	int groups = 1 + below(2 * PERF_POLICY_MAX_FAILURES);
	struct group *lucky = &machine.groups[below(groups)];

	machine_reset(4);
	machine_run_task(true);
	for (int i = 0; i < groups; i++)
		group_open(spec)->refused = true;
	/* A cgroup's groups that take turns must not lose the place among the misfits. */
	if (!spec.task && below(2))
		spec.cgroup = &machine.cgroups[0];
	for (int i = below(spec.cgroup ? 30 : 4); i; i--)
		group_open(spec);
	/* The groups that are on come off only when there is a reason. */
	for_each_group()
		group_enable(g, false);
	for_each_group()
		group_enable(g, true);
	run_ticks(4 + below(4));
	lucky->refused = false;
	run_ticks(2);
	require(lucky->ticks_run);
}

static void so_it_does_for_an_owner_that_the_timer_never_meets(void)
{
	struct spec spec = { .size = 1, .cpu = THIS_CPU, .task = below(2) };
	int groups = 1 + below(MAX_COUNTERS);
	struct group *lucky = &machine.groups[below(groups)];

	machine_reset(MAX_COUNTERS);
	spec.cgroup = spec.task ? NULL : &machine.cgroups[1];
	for (int i = 0; i < groups; i++)
		group_open(spec);
	for (int i = below(3); i; i--)
		visit_briefly(&machine.cgroups[1], spec.task);
	for_each_group()
		g->refused = g == lucky || below(2);
	for (int i = 2 + below(3); i; i--)
		visit_briefly(&machine.cgroups[1], spec.task);
	lucky->refused = false;
	lucky->time = 0;
	visit_briefly(&machine.cgroups[1], spec.task);
	require(lucky->time);
}

static void such_an_owner_takes_up_counters_that_appear(void)
{
	struct spec spec = { .size = 1, .cpu = THIS_CPU, .task = below(2) };

	machine_reset(1 + below(3));
	spec.cgroup = spec.task ? NULL : &machine.cgroups[1];
	for (int i = 0; i < 4; i++)
		group_open(spec);
	for (int i = 1 + below(8); i; i--)
		visit_briefly(&machine.cgroups[1], spec.task);
	machine.hardware.counters = 4;
	for_each_group()
		g->adds = 0;
	visit_briefly(&machine.cgroups[1], spec.task);
	for_each_group()
		require(g->adds);
}

/* The model has one CPU, which takes the number and the habits of each in turn. */
static void a_refusal_on_one_cpu_does_not_follow_a_task_to_another(void)
{
	struct spec spec = { .size = 1, .cpu = -1, .task = true };
	int groups = 1 + below(4), refusing = below(groups);

	machine_reset(4);
	for (int i = 0; i < groups; i++)
		group_open(spec);
	for (int round = 0; round < 10; round++) {
		for (int cpu = 0; cpu < 2; cpu++) {
			machine.pmu.cpu = cpu;
			machine.hardware.counters = cpu ? 4 : refusing;
			machine_run_task(true);
			require(machine.listed == (cpu ? groups : refusing));
			machine_wait(TICK / 100);
			machine_run_task(false);
		}
		machine_wait(2 * TICK);
	}
}

/* A group of three runs, others of three wait, and a single fits behind them all. */
static struct group *open_threes_and_a_single(int threes)
{
	struct spec spec = { .size = 3, .cpu = THIS_CPU, .task = true };
	struct group *single;

	for (int i = 0; i < threes; i++)
		group_open(spec);
	spec.size = 1;
	spec.needs = 1;
	single = group_open(spec);
	for_each_group()
		g->group.due = false;
	return single;
}

static void a_sleepers_switches_try_the_waiting_groups_in_turn(void)
{
	int waiting = 1 + below(PERF_POLICY_MAX_FAILURES);
	struct group *single;

	machine_reset(4);
	machine.withheld = 1;
	single = open_threes_and_a_single(waiting);
	visit_briefly(&machine.cgroups[0], true);
	machine.groups[0].group.due = false;
	for (int i = 1 + below(20); i; i--)
		visit_briefly(&machine.cgroups[0], true);
	machine.withheld = 0;
	for (int i = 0; i < waiting; i++) {
		machine.failures = 0;
		visit_briefly(&machine.cgroups[0], true);
		require(single->time || machine.failures == 1);
	}
	require(single->time);
}

static void a_misfit_costs_a_sleeper_no_group_that_is_known_to_fit(void)
{
	struct group *single;

	machine_reset(4);
	open_flexible(1, true)->refused = true;
	single = open_threes_and_a_single(2 + below(4));
	for (int visit = 1; visit <= 20; visit++) {
		visit_briefly(&machine.cgroups[0], true);
		require(single->time == visit * (TICK / 1000));
	}
}

/* On four counters, the owner is the task or else the second cgroup. */
static void open_for_owner(struct spec spec, int groups)
{
	machine_reset(4);
	spec.cgroup = spec.task ? NULL : &machine.cgroups[1];
	for (int i = 0; i < groups; i++)
		group_open(spec);
}

/* However long it is away, and whatever else its clock counts meanwhile. */
static void such_an_owner_shares_the_counters_evenly(void)
{
	struct spec spec = { .size = 1, .cpu = THIS_CPU, .task = below(2) };
	long burst = TICK / (1 + below(8)), bursts = 0;
	int groups = 5 + below(8);

	open_for_owner(spec, groups);
	for (; bursts * burst < TICK * 10 * groups; bursts++) {
		machine_switch_cgroup(&machine.cgroups[1]);
		machine_run_task(spec.task);
		machine_wait(burst);
		machine_run_task(false);
		machine_switch_cgroup(&machine.cgroups[0]);
		machine_wait(below(3) * TICK);
	}
	for_each_group()
		require(labs(g->time - bursts * burst * 4 / groups) <= 2 * TICK);
}

/* Lets @ns pass, and fires the timer at each multiple of a tick on the way. */
static void wait_with_timer(long ns)
{
	for (long step; ns; ns -= step) {
		step = MIN(ns, TICK - (long)(machine.pmu.now % TICK));
		machine_wait(step);
		if (machine.pmu.now % TICK == 0 && perf_policy_need_tick(&machine.pmu))
			perf_policy_tick(&machine.pmu);
		driver_enable();
	}
}

/* The timer then cuts the turns of the same groups short again and again. */
static void so_does_an_owner_that_beats_with_the_timer(void)
{
	struct spec spec = { .size = 1, .cpu = THIS_CPU, .task = below(2) };
	long burst = TICK / 40 * (4 + below(36)), away = TICK / 40 * (4 + below(80)), bursts = 0;
	int groups = 4 * (2 + below(2));

	open_for_owner(spec, groups);
	for (; bursts * burst < TICK * 25 * groups; bursts++) {
		machine_switch_cgroup(&machine.cgroups[1]);
		machine_run_task(spec.task);
		wait_with_timer(burst);
		machine_run_task(false);
		machine_switch_cgroup(&machine.cgroups[0]);
		wait_with_timer(away);
	}
	for_each_group()
		require(labs(g->time - bursts * burst * 4 / groups) <= 2 * TICK);
}

/* The task's pinned group takes one counter of four, or all of them. */
static void a_restless_task_delays_only_a_large_return(void)
{
	int size = below(2) ? 1 : 4;
	bool restless = below(2);

	machine_reset(4);
	for (int i = 4 + below(8); i; i--)
		open_flexible(1, false);
	group_open((struct spec) { .size = size, .cpu = -1, .task = true, .pinned = true });
	for (int visit = 0; visit < 2 * PERF_POLICY_RESTLESS_VISITS; visit++) {
		machine_run_task(true);
		machine_wait(restless ? 1000 : PERF_POLICY_RESTLESS_NS);
		machine_run_task(false);
	}
	require(machine.listed == (restless && size == 4 ? 0 : 4));
	machine_tick();
	require(machine.listed == 4);
}

static void a_waiting_page_is_refreshed_when_its_clock_starts(void)
{
	struct perf_cgroup *from, *to;

	any_machine();
	machine_run_task(false);
	for_each_group() {
		group_map(g);
		g->refreshes = 0;
	}
	from = machine.pmu.cgroup;
	to = any_cgroup();
	machine_switch_cgroup(to);
	for_each_group()
		if (g->spec.cgroup && !cgroup_within(from, g->spec.cgroup))
			require(!group_eligible(g) || g->running || g->refreshes);
	machine_run_task(true);
	for_each_group()
		if (g->spec.task)
			require(!group_eligible(g) || g->running || g->refreshes);
}

static void a_rejected_group_costs_no_running_one_its_place(void)
{
	struct spec spec;
	bool ran[MAX_GROUPS] = {};

	any_machine();
	end_refusals();
	spec = any_spec();
	spec.pinned = true;
	spec.size = machine.hardware.counters + 1;
	for_each_group()
		ran[g - machine.groups] = g->running && g->spec.pinned;
	group_open(spec);
	for_each_group()
		require(!ran[g - machine.groups] || g->running);
}

#define PROPERTY(function) { #function, function }

static const struct {
	const char *name;
	void (*check)(void);
} properties[] = {
	PROPERTY(only_eligible_groups_run_and_all_pinned_ones),
	PROPERTY(a_group_that_can_fit_waits_a_bounded_time),
	PROPERTY(alone_a_group_waits_fewer_ticks_than_there_are_groups),
	PROPERTY(a_cpu_set_that_fits_is_not_disturbed),
	PROPERTY(the_timer_runs_only_while_a_group_is_left_out),
	PROPERTY(a_tick_costs_a_bounded_number_of_failures),
	PROPERTY(no_kind_of_group_is_favoured),
	PROPERTY(with_room_cgroup_switches_change_only_what_differs),
	PROPERTY(between_ticks_a_switch_does_not_search),
	PROPERTY(a_refusal_that_ends_unseen_ends_within_two_ticks),
	PROPERTY(so_it_does_for_an_owner_that_the_timer_never_meets),
	PROPERTY(such_an_owner_takes_up_counters_that_appear),
	PROPERTY(a_refusal_on_one_cpu_does_not_follow_a_task_to_another),
	PROPERTY(a_sleepers_switches_try_the_waiting_groups_in_turn),
	PROPERTY(a_misfit_costs_a_sleeper_no_group_that_is_known_to_fit),
	PROPERTY(such_an_owner_shares_the_counters_evenly),
	PROPERTY(so_does_an_owner_that_beats_with_the_timer),
	PROPERTY(a_restless_task_delays_only_a_large_return),
	PROPERTY(a_waiting_page_is_refreshed_when_its_clock_starts),
	PROPERTY(a_rejected_group_costs_no_running_one_its_place),
};

int main(int argc, char **argv)
{
	long seeds = argc == 2 ? strtol(argv[1], NULL, 10) : 0;

	if (seeds <= 0)
		ksft_exit_fail_msg("usage: properties SEEDS\n");
	ksft_print_header();
	ksft_set_plan(ARRAY_SIZE(properties));
	for (size_t i = 0; i < ARRAY_SIZE(properties); i++) {
		property = properties[i].name;
		for (seed = 1; seed <= seeds; seed++) {
			srand48(seed);
			properties[i].check();
		}
		ksft_test_result_pass("%s\n", property);
	}
	ksft_finished();
}
