// SPDX-License-Identifier: GPL-2.0
/*
 * stress SECONDS: several processes open, enable, map, read and close events,
 * fork and change cgroup and CPU, while another takes CPU 1 off and on line.
 * The kernel and the test PMU must stay silent, and the times must make sense.
 */
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include "lib.h"

#define WORKERS	4
#define SLOTS	24

struct slot {
	void *page;
	struct target target;
	int fd;
	bool inherit;
};

static const char * const cgroups[] = { "", "a", "a/x", "a/x/y", "b" };
static struct slot slots[SLOTS];
static long seconds;

static int below(int limit)
{
	return lrand48() % limit;
}

static const char *any_cgroup(void)
{
	return cgroups[below(ARRAY_SIZE(cgroups))];
}

static struct target any_target(void)
{
	switch (below(4)) {
	case 0:
		return CPU(below(2));
	case 1:
		return CGROUP(any_cgroup(), below(2));
	default:
		return (struct target) { below(4) ? 0 : getppid(), below(3) - 1, NULL };
	}
}

/* A refusal is in order: the group may be full, or the CPU offline. */
static void open_slot(struct slot *slot, const struct slot *leader)
{
	struct perf_event_attr attr = EVENT(.disabled = !below(3));

	if (!below(5)) {
		attr.type = PERF_TYPE_SOFTWARE;
		attr.config = PERF_COUNT_SW_CPU_CLOCK;
		attr.sample_period = below(2) * 5 * MS;
	} else if (!below(4)) {
		attr.config = below(16);
	}
	if (leader->fd > 0 && below(2)) {
		*slot = (struct slot) { .target = leader->target, .inherit = leader->inherit };
		attr.inherit = slot->inherit;
		slot->fd = try_open(attr, slot->target, leader->fd);
		return;
	}
	*slot = (struct slot) { .target = any_target(), .inherit = !below(3) };
	attr.inherit = slot->inherit;
	attr.pinned = !below(10);
	attr.exclusive = !below(20);
	slot->fd = try_open(attr, slot->target, -1);
}

static void toggle_page(struct slot *slot)
{
	if (slot->page) {
		munmap(slot->page, getpagesize());
		slot->page = NULL;
	} else if (!slot->inherit) {
		slot->page = map_event(slot->fd, 0);
	}
}

/* The core fetches the two times without a lock, so one reading can straddle an update. */
static bool runs_longer_than_enabled(int fd)
{
	struct reading reading;

	if (read(fd, &reading, sizeof(reading)) <= 0 || reading.running <= reading.enabled)
		return false;
	ksft_print_msg("figure: a reading ran %lld ns longer than it was enabled\n",
		       (long long)(reading.running - reading.enabled));
	return true;
}

static void use_slot(struct slot *slot)
{
	switch (below(7)) {
	case 0:
		if (slot->page)
			toggle_page(slot);
		close(slot->fd);
		slot->fd = 0;
		break;
	case 1:
	case 2:
		ioctl(slot->fd, PERF_EVENT_IOC_ENABLE, below(2) * PERF_IOC_FLAG_GROUP);
		break;
	case 3:
		ioctl(slot->fd, PERF_EVENT_IOC_DISABLE, below(2) * PERF_IOC_FLAG_GROUP);
		break;
	case 4:
		toggle_page(slot);
		break;
	case 5:
		/* A sampling event then disables itself, from its interrupt. */
		ioctl(slot->fd, PERF_EVENT_IOC_REFRESH, 1);
		break;
	default:
		if (runs_longer_than_enabled(slot->fd))
			expect(!runs_longer_than_enabled(slot->fd));
	}
}

static void act(void)
{
	cpu_set_t cpu;
	pid_t child;

	switch (below(6)) {
	case 0:
		enter_cgroup(any_cgroup());
		break;
	case 1:
		CPU_ZERO(&cpu);
		CPU_SET(below(2), &cpu);
		sched_setaffinity(0, sizeof(cpu), &cpu);
		break;
	case 2:
		child = start_child();
		if (!child) {
			sched_yield();
			spin(below(2 * MS));
			_exit(0);
		}
		wait_for(child);
		break;
	case 3:
		spin(below(TICK));
		break;
	case 4:
		set_withheld(below(2) ? 0 : below(16));
		break;
	default:
		nap(below(MS));
	}
}

static void work(int seed, long end)
{
	long steps;

	srand48(seed);
	for (steps = 0; now() < end; steps++) {
		struct slot *slot = &slots[below(SLOTS)];

		if (!below(8))
			act();
		else if (slot->fd > 0)
			use_slot(slot);
		else
			open_slot(slot, &slots[below(SLOTS)]);
	}
	ksft_print_msg("figure: worker %d took %ld steps\n", seed, steps);
	exit(0);
}

static void the_kernel_survives(void)
{
	long end = now() + seconds * 1000 * MS, unplugs;
	pid_t workers[WORKERS];

	for (int i = 0; i < WORKERS; i++) {
		workers[i] = start_child();
		if (!workers[i])
			work(i, end);
	}
	for (unplugs = 0; now() < end; unplugs++) {
		nap(1500 * MS);
		write_number(CPU1_ONLINE, 0);
		nap(100 * MS);
		write_number(CPU1_ONLINE, 1);
	}
	for (int i = 0; i < WORKERS; i++)
		wait_for(workers[i]);
	ksft_print_msg("figure: CPU 1 went offline %ld times in %ld s\n", unplugs, seconds);
}

static void every_counter_is_free_afterwards(void)
{
	for (int cpu = 0; cpu < 2; cpu++)
		expect(share_of(open_group(4, CGROUP("", cpu)), nap, 4 * TICK) == 100);
}

static const struct test tests[] = {
	TEST(the_kernel_survives),
	TEST(every_counter_is_free_afterwards),
};

int main(int argc, char **argv)
{
	if (argc == 2)
		seconds = strtol(argv[1], NULL, 10);
	if (seconds <= 0)
		ksft_exit_fail_msg("usage: stress SECONDS\n");
	return run_tests(tests, ARRAY_SIZE(tests));
}
