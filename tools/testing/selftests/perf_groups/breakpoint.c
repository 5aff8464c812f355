// SPDX-License-Identifier: GPL-2.0
/* Modifying a breakpoint disables and enables it, and each inherited copy. */
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>

#include "lib.h"

static volatile long first, second;

static void write_both(void)
{
	for (int i = 0; i < 3; i++)
		first = i;
	for (int i = 0; i < 50; i++)
		second = i;
}

static void a_breakpoint_is_set_and_modified(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_BREAKPOINT,
		.size = sizeof(attr),
		.bp_type = HW_BREAKPOINT_W,
		.bp_addr = (uintptr_t)&first,
		.bp_len = sizeof(first),
		.exclude_kernel = 1,
		.exclude_hv = 1,
		.inherit = 1,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
	};
	int fd = open_event(attr, SELF, -1), gate;
	pid_t child = start_waiting_child(&gate);

	if (!child) {
		write_both();
		_exit(0);
	}
	write_both();
	expect(read_event(fd).count == 3);

	attr.bp_addr = (uintptr_t)&second;
	expect(!ioctl(fd, PERF_EVENT_IOC_MODIFY_ATTRIBUTES, &attr));
	run_on(1);
	write_both();
	expect(read_event(fd).count == 3 + 50);
	close(gate);
	wait_for(child);
	expect(read_event(fd).count == 3 + 50 + 50);
}

static const struct test tests[] = {
	TEST(a_breakpoint_is_set_and_modified),
};

int main(void)
{
	return run_tests(tests, ARRAY_SIZE(tests));
}
