// SPDX-License-Identifier: GPL-2.0
/* Makes each allocation fail in turn, on the paths that add events. Needs CONFIG_FAILSLAB. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "lib.h"

#define KMEMLEAK "/sys/kernel/debug/kmemleak"

static struct perf_event_attr attr;
static int victim;

/* Each of these undoes what it did, and returns whether it succeeded. */

static bool open_and_close(struct target target, int leader)
{
	int fd = try_open(attr, target, leader);

	return fd >= 0 && !close(fd);
}

static bool open_for_task(void)
{
	return open_and_close(SELF, -1);
}

static bool open_for_cgroup(void)
{
	return open_and_close(CGROUP("a/x/y", 0), -1);
}

static bool open_member(void)
{
	return open_and_close(CPU(0), victim);
}

static bool map_page(void)
{
	void *page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, victim, 0);

	return page != MAP_FAILED && !munmap(page, getpagesize());
}

static bool inherit(void)
{
	pid_t child = fork();

	if (!child)
		_exit(0);
	if (child > 0)
		wait_for(child);
	return child > 0;
}

/* The file says 0 once the failure has happened. */
static void fail_each_allocation(bool (*attempt)(void))
{
	int control = open("/proc/thread-self/fail-nth", O_RDWR), refusals = 0;
	char left[16] = "0";

	attr = EVENT();
	victim = open_group(2, CPU(0));
	for (int nth = 1; left[0] == '0'; nth++) {
		expect(dprintf(control, "%d", nth) > 0);
		refusals += !attempt();
		expect(pread(control, left, sizeof(left), 0) > 0);
		expect(write(control, "0", 1) == 1);
		expect(share_of(victim, nap, MS) == 100);
	}
	expect(refusals && attempt());
	ksft_print_msg("figure: %d failed allocations were refused cleanly\n", refusals);
}

static void opening_for_a_task(void)
{
	fail_each_allocation(open_for_task);
}

static void opening_for_a_cgroup(void)
{
	fail_each_allocation(open_for_cgroup);
}

static void opening_a_member(void)
{
	fail_each_allocation(open_member);
}

static void mapping(void)
{
	fail_each_allocation(map_page);
}

static void forking_and_the_parent_still_rotates(void)
{
	double shares[4];
	int fds[4];

	for (int i = 0; i < 4; i++)
		fds[i] = open_event(EVENT(.inherit = 1), SELF, -1);
	fail_each_allocation(inherit);
	measure_shares(fds, 4, spin, 40 * TICK, shares);
	expect_between(least(shares, 4), 30, 50);
}

/* An object is reported once it is five seconds old and two scans have found it unchanged. */
static void nothing_leaked(void)
{
	int fd = open(KMEMLEAK, O_RDWR);
	char report[2048] = "";

	expect(fd >= 0);
	nap(6000 * MS);
	for (int scan = 0; scan < 2; scan++)
		expect(write(fd, "scan", 4) == 4);
	if (pread(fd, report, sizeof(report) - 1, 0))
		ksft_print_msg("%s\n", report);
	expect(!report[0]);
}

static const struct test tests[] = {
	TEST(opening_for_a_task),
	TEST(opening_for_a_cgroup),
	TEST(opening_a_member),
	TEST(mapping),
	TEST(forking_and_the_parent_still_rotates),
	TEST(nothing_leaked),
};

int main(void)
{
	write_number("/sys/kernel/debug/failslab/ignore-gfp-wait", 0);
	write_number("/sys/kernel/debug/failslab/verbose", 0);
	write_number("/sys/kernel/debug/fail_page_alloc/verbose", 0);
	return run_tests(tests, ARRAY_SIZE(tests));
}
