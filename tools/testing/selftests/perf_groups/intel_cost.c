// SPDX-License-Identifier: GPL-2.0
/*
 * intel_cost [PATTERN]: prints what a round trip between two tasks costs on the Intel
 * driver, in each scene or those whose names match, as "SCENE<tab>INSTRUCTIONS<tab>WRITES".
 * The last are writes to the PMU's MSRs.
 * "on-intel.sh -c" boots a guest for this, in which a nanosecond is one instruction.
 */
#include <fnmatch.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/ioctl.h>

#include "lib.h"
#include "modules/intelregs.h"

#define PMU_MSRS "(msr >= 0xc1 && msr <= 0xc8) || (msr >= 0x186 && msr <= 0x18d) || " \
		 "(msr >= 0x309 && msr <= 0x30c) || msr == 0x38d || msr == 0x38f"

/**
 * struct scene - the events that are open, as a number of groups for each owner
 * @name: What to call it.
 * @task: The flexible groups of one of the two tasks.
 * @pinned: The pinned groups of that task.
 * @other: The flexible groups of the other task.
 * @cpu: The CPU's groups.
 * @cgroups: The groups of each task's cgroup.
 * @pairs: Each flexible group has two events, not one.
 * @pause: The first task runs less than once in a tick.
 */
static const struct scene {
	const char *name;
	int task, pinned, other, cpu, cgroups;
	bool pairs, pause;
} scenes[] = {
	{ "no events" },
	{ "1 on a task", .task = 1 },
	{ "1 pinned on a task", .pinned = 1 },
	{ "4 on a task", .task = 4 },
	{ "12 on a task", .task = 12 },
	{ "32 on a task", .task = 32 },
	{ "6 pairs on a task", .task = 6, .pairs = true },
	{ "12 on a task that runs every 5 ms", .task = 12, .pause = true },
	{ "12 on each task", .task = 12, .other = 12 },
	{ "1 in each of two cgroups", .cgroups = 1 },
	{ "2 in each of two cgroups", .cgroups = 2 },
	{ "6 in each of two cgroups", .cgroups = 6 },
	{ "12 in each of two cgroups", .cgroups = 12 },
	{ "2 in each of two cgroups, 2 on the CPU", .cgroups = 2, .cpu = 2 },
	{ "6 in each of two cgroups, 6 on the CPU", .cgroups = 6, .cpu = 6 },
	{ "2 in each of two cgroups, 6 on a task", .cgroups = 2, .task = 6 },
	{ "1 pinned on a task, 2 on the CPU", .pinned = 1, .cpu = 2 },
	{ "1 on a task, 2 on the CPU", .task = 1, .cpu = 2 },
	{ "6 on a task, 4 on the CPU", .task = 6, .cpu = 4 },
	{ "1 on a task, 12 on the CPU", .task = 1, .cpu = 12 },
	{ "12 on a task, 12 on the CPU", .task = 12, .cpu = 12 },
	{ "1 pinned on a task, 12 on the CPU", .pinned = 1, .cpu = 12 },
	{ "3 pinned on a task, 12 on the CPU", .pinned = 3, .cpu = 12 },
	{ "1 pinned on a task, 6 pairs on the CPU", .pinned = 1, .cpu = 6, .pairs = true },
}, *scene;

/* Each of these can use any of the four general counters, and no other. */
static struct perf_event_attr next_event(void)
{
	static const unsigned int codes[] = {
		BRANCHES, 0xc5, 0x412e, 0x4f2e, 0x10e, 0x1c2, 0x2c2, 0x151,
	};
	static unsigned int next;

	return (struct perf_event_attr) {
		.type = PERF_TYPE_RAW,
		.config = codes[next++ % ARRAY_SIZE(codes)],
	};
}

static void open_groups(int count, struct target target, bool pinned)
{
	while (count--) {
		struct perf_event_attr attr = next_event();
		int leader;

		attr.pinned = pinned;
		leader = open_event(attr, target, -1);
		if (scene->pairs && !pinned)
			open_event(next_event(), target, leader);
	}
}

static bool is_crowded(void)
{
	return (scene->task + scene->other + scene->cpu + scene->cgroups) * (1 + scene->pairs) +
	       scene->pinned > 4;
}

/*
 * Goes on for long enough that the ticks, the searches and the task's turns are all
 * part of the mean, which it returns. Sets *@trips to their number.
 */
static long round_trips(long *trips)
{
	long total = 0, end = now() + (is_crowded() ? 24 : 2) * TICK;

	for (*trips = 0; !*trips || now() < end; ++*trips) {
		if (scene->pause)
			spin(5 * MS);
		total -= now();
		sched_yield();
		total += now();
	}
	return total / *trips;
}

static int count_writes(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_TRACEPOINT,
		.config = read_number("/sys/kernel/tracing/events/msr/write_msr/id"),
	};
	int fd = open_event(attr, CPU(0), -1);

	expect(!ioctl(fd, PERF_EVENT_IOC_SET_FILTER, PMU_MSRS));
	return fd;
}

static void play(void)
{
	struct target task = { .cpu = -1 };
	long instructions, trips;
	int writes;

	run_in_real_time();
	task.pid = start_yielder("a");
	enter_cgroup("b");
	open_groups(scene->cpu, CPU(0), false);
	open_groups(scene->cgroups, CGROUP("a", 0), false);
	open_groups(scene->cgroups, CGROUP("b", 0), false);
	open_groups(scene->pinned, task, true);
	open_groups(scene->task, task, false);
	open_groups(scene->other, SELF, false);
	instructions = round_trips(&trips);
	writes = count_writes();
	round_trips(&trips);
	printf("%s\t%ld\t%.1f\n", scene->name, instructions,
	       (double)read_event(writes).count / trips);
}

int main(int argc, char **argv)
{
	for (scene = scenes; scene < scenes + ARRAY_SIZE(scenes); scene++)
		if ((argc == 1 || !fnmatch(argv[1], scene->name, 0)) && !run_isolated(play))
			return 1;
	return 0;
}
