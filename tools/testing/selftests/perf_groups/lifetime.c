// SPDX-License-Identifier: GPL-2.0
/* Groups that are refused, broken up, inherited, moved or cut off from their CPU. */
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "lib.h"

#define MUX_INTERVAL	"/sys/bus/event_source/devices/testpmu/perf_event_mux_interval_ms"

static void bad_attributes_are_refused_and_change_nothing(void)
{
	int leader = open_group(4, CPU(0));
	long batches = pmu_calls(0, "batches");

	expect(try_open(EVENT(), CPU(0), leader) == -EINVAL);
	expect(try_open(EVENT(), CPU(-1), -1) == -EINVAL);
	expect(try_open(EVENT(), CPU(4096), -1) == -EINVAL);
	expect(try_open(EVENT(), CGROUP("a", -1), -1) == -EINVAL);
	expect(try_open(EVENT(), CGROUP("a/cgroup.procs", 0), -1) == -EBADF);
	expect(try_open(EVENT(), CPU(0), 1000) == -EBADF);
	expect(try_open(EVENT(.aux_output = 1), CPU(0), -1) == -EINVAL);
	expect(pmu_calls(0, "batches") == batches);
	expect(share_of(leader, nap, 2 * TICK) == 100);
}

static void a_member_must_match_its_leader(void)
{
	int leader = open_group(1, CGROUP("a", 0));

	expect(try_open(EVENT(.pinned = 1), CGROUP("a", 0), leader) == -EINVAL);
	expect(try_open(EVENT(.exclusive = 1), CGROUP("a", 0), leader) == -EINVAL);
	expect(try_open(EVENT(), CGROUP("b", 0), leader) == -EINVAL);
	expect(try_open(EVENT(), CGROUP("a", 1), leader) == -EINVAL);
	expect(try_open(EVENT(), SELF, leader) == -EINVAL);
}

static void a_pinned_group_that_does_not_fit_is_in_error_until_enabled(void)
{
	int first = open_event(EVENT(.pinned = 1, .config = 1), CPU(1), -1);
	int second = open_event(EVENT(.pinned = 1, .config = 1), CPU(1), -1);

	expect(in_error_state(second));
	expect(share_of(first, nap, TICK) == 100);
	close(first);
	expect(in_error_state(second));
	enable(second);
	expect(share_of(second, nap, TICK) == 100);
}

static void a_failed_enable_leaves_the_running_groups(void)
{
	int older = open_event(EVENT(.pinned = 1, .config = 1, .disabled = 1), CPU(0), -1);
	int fds[2] = {
		open_event(EVENT(.pinned = 1, .config = 1), CPU(0), -1),
		open_group(3, CPU(0)),
	};
	double shares[2];

	enable(older);
	expect(in_error_state(older));
	measure_shares(fds, 2, nap, 2 * TICK, shares);
	expect(least(shares, 2) == 100);
}

static void members_go_on_alone_when_their_leader_closes(void)
{
	for (int waiting = 0; waiting < 2; waiting++) {
		int blocker = open_group(4, CPU(1)), leader, members[3];
		double shares[3];

		if (!waiting)
			disable(blocker);
		leader = open_group(1, CPU(1));
		for (int i = 0; i < 3; i++)
			members[i] = open_event(EVENT(), CPU(1), leader);
		close(leader);
		disable(blocker);
		nap(2 * TICK);
		measure_shares(members, 3, nap, 4 * TICK, shares);
		expect(least(shares, 3) == 100);
		closefrom(blocker);
	}
}

/* With another event there, the core opens a disabled group without telling its CPU. */
static void so_do_those_of_a_leader_that_never_ran(void)
{
	int leader, member;

	/* No context switch must come to the rescue. */
	run_in_real_time();
	open_event((struct perf_event_attr) { .type = PERF_TYPE_SOFTWARE }, SELF, -1);
	leader = open_event(EVENT(.disabled = 1), SELF, -1);
	member = open_event(EVENT(), SELF, leader);
	close(leader);
	spin(2 * TICK);
	expect(share_of(member, spin, 4 * TICK) == 100);
}

static void a_software_leader_moves_to_its_members_pmu(void)
{
	struct perf_event_attr clock = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
	};
	int leader = open_event(clock, CPU(0), -1), alone = open_event(clock, CPU(0), -1);

	open_event(EVENT(), CPU(0), leader);
	open_group(4, CPU(0));
	expect_between(share_of(leader, nap, 100 * TICK), 48, 52);
	expect(share_of(alone, nap, 4 * TICK) == 100);
}

/* The two have different PMUs, and only the leader's schedules the group. */
static void a_software_member_joins_its_running_software_leader(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
	};
	int leader = open_event(attr, CPU(1), -1), member;

	attr.config = PERF_COUNT_SW_PAGE_FAULTS;
	member = open_event(attr, CPU(1), leader);
	expect(share_of(member, nap, TICK) == 100);
	disable(member);
	enable(member);
	expect(share_of(member, nap, TICK) == 100);
}

static void enable_on_exec_starts_multiplexed_events(void)
{
	int fds[8], gate;
	pid_t child = start_waiting_child(&gate);

	if (!child) {
		spin(100 * MS);
		execl("/proc/self/exe", "lifetime", "spin", NULL);
		exit(1);
	}
	for (int i = 0; i < 8; i++)
		fds[i] = open_event(EVENT(.disabled = 1, .enable_on_exec = 1),
				    (struct target) { child, -1, NULL }, -1);
	close(gate);
	wait_for(child);
	for (int i = 0; i < 8; i++) {
		struct reading reading = read_event(fds[i]);

		expect_between(reading.enabled, 80 * MS, 170 * MS);
		expect_between(100.0 * reading.running / reading.enabled, 42, 58);
	}
}

/* Each child ends before it has run for a tick. */
static void expect_childrens_shares(const int *fds, int count, double low, double high)
{
	/* An event that is not inherited stops a child from just taking over the parent's. */
	open_event((struct perf_event_attr) { .type = PERF_TYPE_SOFTWARE }, SELF, -1);
	for (int i = 0; i < 300; i++) {
		pid_t child = start_child();

		if (!child) {
			spin(MS);
			_exit(0);
		}
		wait_for(child);
	}
	for (int i = 0; i < count; i++)
		expect_between(100.0 * read_event(fds[i]).running / read_event(fds[i]).enabled,
			       low, high);
}

static void short_lived_children_do_not_all_count_the_same_groups(void)
{
	int fds[8];

	for (int i = 0; i < 8; i++)
		fds[i] = open_event(EVENT(.inherit = 1), SELF, -1);
	expect_childrens_shares(fds, 8, 30, 70);
}

static void short_lived_children_get_turns(void)
{
	int fd = open_event(EVENT(.inherit = 1), SELF, -1);

	open_group(4, CPU(0));
	open_group(4, CPU(0));
	expect_childrens_shares(&fd, 1, 15, 35);
}

static void a_cpu_that_goes_offline_stops_its_events_only(void)
{
	int gone[6], kept[8], task[8];
	struct reading before;
	double shares[8];

	open_singles(gone, 5, CPU(1));
	gone[5] = open_group(1, CGROUP("", 1));
	open_singles(kept, 8, CPU(0));
	nap(4 * TICK);
	write_number(CPU1_ONLINE, 0);
	before = read_event(gone[5]);
	expect(try_open(EVENT(), CPU(1), -1) == -ENODEV);
	measure_shares(kept, 8, nap, 100 * TICK, shares);
	write_number(CPU1_ONLINE, 1);
	expect_between(least(shares, 8), 48, 52);
	expect(before.count && read_event(gone[5]).count == before.count);

	run_on(1);
	open_singles(task, 8, SELF);
	measure_shares(task, 8, spin, 24 * TICK, shares);
	expect_between(least(shares, 8), 45, 55);
	expect(read_event(gone[5]).enabled == before.enabled);
}

/* The timer moves to another CPU, where it is still pending when this one needs it. */
static void groups_rotate_on_a_cpu_that_has_come_back(void)
{
	double shares[8];
	int fds[8];

	write_number(MUX_INTERVAL, 2000);
	open_singles(fds, 8, CPU(1));
	write_number(CPU1_ONLINE, 0);
	write_number(CPU1_ONLINE, 1);
	open_singles(fds, 8, CPU(1));
	write_number(MUX_INTERVAL, TICK / MS);
	run_on(1);
	spin(2500 * MS);
	measure_shares(fds, 8, spin, 24 * TICK, shares);
	expect_between(least(shares, 8), 45, 55);
}

/* Such a leader would be freed without its member being told. */
static void a_leader_that_lost_its_cpu_takes_no_members(void)
{
	int leader = open_group(1, CPU(1));

	write_number(CPU1_ONLINE, 0);
	write_number(CPU1_ONLINE, 1);
	expect(try_open(EVENT(), CPU(1), leader) == -ENODEV);
}

static void an_event_opened_while_its_cpu_comes_up_counts(void)
{
	struct perf_event_attr attr = EVENT();
	pid_t child;
	int fd;

	write_number(CPU1_ONLINE, 0);
	child = start_child();
	if (!child) {
		write_number(CPU1_ONLINE, 1);
		_exit(0);
	}
	/* So that the attempts preempt the child. */
	expect(!sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { 1 }));
	do {
		long start = cpu_time();

		fd = try_open(attr, CGROUP("", 1), -1);
		/* A nap that ends before a slow kernel has switched would starve the child. */
		nap(MS / 50 + cpu_time() - start);
	} while (fd == -ENODEV);
	wait_for(child);
	expect(share_of(fd, nap, TICK) == 100 && read_event(fd).count);
}

static void a_driver_can_move_groups_to_another_cpu(void)
{
	struct perf_event_mmap_page *page;
	int fds[2] = { open_group(3, CPU(0)), open_group(3, CPU(0)) };
	double shares[2];
	uint64_t enabled;
	long adds;

	page = map_event(fds[0], 0);
	write_number("/sys/kernel/debug/testpmu/migrate", 1);
	adds = pmu_calls(0, "adds");
	enabled = page->time_enabled;
	measure_shares(fds, 2, nap, 100 * TICK, shares);
	expect_between(least(shares, 2), 48, 52);
	expect(pmu_calls(0, "adds") == adds);
	expect_near(page->time_enabled - enabled, 100 * TICK, 5);
}

static void a_cpu_without_the_pmu_is_skipped(void)
{
	double absent;
	int fd;

	write_number(ABSENT_CPU, 1);
	fd = open_event(EVENT(.pinned = 1), SELF, -1);
	run_on(1);
	absent = share_of(fd, spin, 2 * TICK);
	run_on(0);
	write_number(ABSENT_CPU, -1);
	expect(absent == 0);
	expect(share_of(fd, spin, TICK) == 100);
}

/* The stays are too short for a tick's worth, and beat with the timer. */
static void expect_even_shares_on_cpu1(const int *fds, int count)
{
	uint64_t total = 0;

	for (int i = 0; i < 100; i++) {
		run_on(0);
		spin(5 * MS);
		run_on(1);
		spin(MS);
	}
	for (int i = 0; i < count; i++)
		total += read_event(fds[i]).running;
	for (int i = 0; i < count; i++)
		expect_near(read_event(fds[i]).running, (double)total / count, 12);
}

static void time_on_a_cpu_without_the_pmu_is_nobodys_turn(void)
{
	int fds[8];

	write_number(ABSENT_CPU, 0);
	open_singles(fds, 8, SELF);
	expect_even_shares_on_cpu1(fds, 8);
}

static void nor_is_time_on_a_cpu_that_has_other_groups(void)
{
	int fds[8];

	open_singles(fds, 8, (struct target) { .cpu = 0 });
	open_singles(fds, 8, (struct target) { .cpu = 1 });
	expect_even_shares_on_cpu1(fds, 8);
}

/* The core finds these by walking the trees of a task that is not running. */
static void a_wakeup_is_counted_for_the_task_woken(void)
{
	struct perf_event_attr wakeup = {
		.type = PERF_TYPE_TRACEPOINT,
		.config = read_number("/sys/kernel/tracing/events/sched/sched_wakeup/id"),
	};
	struct target here = { .cpu = 0 };
	int fds[3];

	fds[0] = open_event(wakeup, here, -1);
	fds[1] = open_event(wakeup, here, fds[0]);
	wakeup.pinned = 1;
	fds[2] = open_event(wakeup, here, -1);
	for (int i = 0; i < 50; i++)
		nap(MS);
	for (int i = 0; i < 3; i++)
		expect_between(read_event(fds[i]).count, 50, 150);
}

static const struct test tests[] = {
	TEST(bad_attributes_are_refused_and_change_nothing),
	TEST(a_member_must_match_its_leader),
	TEST(a_pinned_group_that_does_not_fit_is_in_error_until_enabled),
	TEST(a_failed_enable_leaves_the_running_groups),
	TEST(members_go_on_alone_when_their_leader_closes),
	TEST(so_do_those_of_a_leader_that_never_ran),
	TEST(a_software_leader_moves_to_its_members_pmu),
	TEST(a_software_member_joins_its_running_software_leader),
	TEST(enable_on_exec_starts_multiplexed_events),
	TEST(short_lived_children_do_not_all_count_the_same_groups),
	TEST(short_lived_children_get_turns),
	TEST(a_cpu_that_goes_offline_stops_its_events_only),
	TEST(groups_rotate_on_a_cpu_that_has_come_back),
	TEST(a_leader_that_lost_its_cpu_takes_no_members),
	TEST(an_event_opened_while_its_cpu_comes_up_counts),
	TEST(a_driver_can_move_groups_to_another_cpu),
	TEST(a_cpu_without_the_pmu_is_skipped),
	TEST(time_on_a_cpu_without_the_pmu_is_nobodys_turn),
	TEST(nor_is_time_on_a_cpu_that_has_other_groups),
	TEST(a_wakeup_is_counted_for_the_task_woken),
};

int main(int argc, char **argv)
{
	if (argc == 1)
		return run_tests(tests, ARRAY_SIZE(tests));
	spin(80 * MS);
	return 0;
}
