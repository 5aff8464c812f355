// SPDX-License-Identifier: GPL-2.0
#include <err.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>

#include "lib.h"

#define MAX_SHARES 256

long read_number(const char *format, ...)
{
	char path[PATH_MAX], text[32] = "";
	va_list args;
	int fd;

	va_start(args, format);
	vsnprintf(path, sizeof(path), format, args);
	va_end(args);
	fd = open(path, O_RDONLY);
	if (fd < 0 || read(fd, text, sizeof(text) - 1) <= 0)
		err(1, "%s", path);
	close(fd);
	return strtol(text, NULL, 10);
}

void write_number(const char *path, long value)
{
	int fd = open(path, O_WRONLY);

	if (fd < 0 || dprintf(fd, "%ld\n", value) < 0)
		err(1, "%s", path);
	close(fd);
}

int pmu_type(const char *name)
{
	return read_number("/sys/bus/event_source/devices/%s/type", name);
}

void set_counters(int counters)
{
	write_number("/sys/module/testpmu/parameters/counters", counters);
}

void set_free_running(bool on)
{
	write_number("/sys/module/testpmu/parameters/free_running", on);
}

void set_withheld(int mask)
{
	write_number("/sys/module/testpmu/parameters/withheld", mask);
}

long pmu_calls(int cpu, const char *name)
{
	return read_number("/sys/kernel/debug/testpmu/%d/%s", cpu, name);
}

int try_open(struct perf_event_attr attr, struct target target, int leader)
{
	char path[PATH_MAX];
	int fd;

	attr.size = sizeof(attr);
	attr.read_format |= PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	if (target.cgroup) {
		snprintf(path, sizeof(path), CGROUPS "/%s", target.cgroup);
		target.pid = open(path, O_RDONLY);
		if (target.pid < 0)
			return -errno;
	}
	fd = syscall(SYS_perf_event_open, &attr, target.pid, target.cpu, leader,
		     target.cgroup ? PERF_FLAG_PID_CGROUP : 0);
	if (fd < 0)
		fd = -errno;
	if (target.cgroup)
		close(target.pid);
	return fd;
}

int open_event(struct perf_event_attr attr, struct target target, int leader)
{
	int fd = try_open(attr, target, leader);

	if (fd < 0)
		errx(1, "perf_event_open: %s", strerror(-fd));
	return fd;
}

int open_group(int size, struct target target)
{
	int leader = open_event(EVENT(.disabled = 1), target, -1);

	while (--size)
		open_event(EVENT(), target, leader);
	enable(leader);
	return leader;
}

void open_singles(int *fds, int count, struct target target)
{
	for (int i = 0; i < count; i++)
		fds[i] = open_group(1, target);
}

void enable(int fd)
{
	if (ioctl(fd, PERF_EVENT_IOC_ENABLE, 0))
		err(1, "enable");
}

void disable(int fd)
{
	if (ioctl(fd, PERF_EVENT_IOC_DISABLE, 0))
		err(1, "disable");
}

struct reading read_event(int fd)
{
	struct reading reading;

	if (read(fd, &reading, sizeof(reading)) != sizeof(reading))
		errx(1, "an event cannot be read");
	return reading;
}

bool in_error_state(int fd)
{
	struct reading reading;

	return read(fd, &reading, sizeof(reading)) == 0;
}

struct perf_event_mmap_page *map_event(int fd, int data_pages)
{
	void *page = mmap(NULL, (1 + data_pages) * getpagesize(), PROT_READ | PROT_WRITE,
			  MAP_SHARED, fd, 0);

	if (page == MAP_FAILED)
		err(1, "mmap");
	return page;
}

void measure_shares(const int *fds, int count, void (*work)(long ns), long ns, double *shares)
{
	struct reading before[MAX_SHARES], after;

	for (int i = 0; i < count; i++)
		before[i] = read_event(fds[i]);
	work(ns);
	for (int i = 0; i < count; i++) {
		after = read_event(fds[i]);
		shares[i] = 100.0 * (after.running - before[i].running) /
			    (after.enabled - before[i].enabled);
	}
}

double share_of(int fd, void (*work)(long ns), long ns)
{
	double share;

	measure_shares(&fd, 1, work, ns, &share);
	return share;
}

long ms_until_running(int fd, void (*work)(long ns), long ns)
{
	uint64_t before = read_event(fd).running;
	long start = now();

	while (read_event(fd).running == before && now() - start < 1000 * MS)
		work(ns);
	return (now() - start) / MS;
}

double least(const double *values, int count)
{
	double result = values[0];

	for (int i = 1; i < count; i++)
		if (!(values[i] >= result))
			result = values[i];
	return result;
}

static long clock_ns(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000 * MS + time.tv_nsec;
}

long now(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

long cpu_time(void)
{
	return clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

void run_on(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	if (sched_setaffinity(0, sizeof(set), &set))
		err(1, "CPU %d", cpu);
}

/* At a higher priority, a task that only yields would starve the RCU threads of PREEMPT_RT. */
void run_in_real_time(void)
{
	if (sched_setscheduler(0, SCHED_FIFO, &(struct sched_param) { 1 }))
		err(1, "SCHED_FIFO");
}

/* The loop is one block with no memory access, which an emulator runs fastest. */
void spin(long ns)
{
	long end = cpu_time() + ns;

	while (cpu_time() < end)
		for (int i = 0; i < 200; i++)
			asm volatile(".rept 200; nop; .endr");
}

void nap(long ns)
{
	struct timespec time = { ns / (1000 * MS), ns % (1000 * MS) };

	nanosleep(&time, NULL);
}

void enter_cgroup(const char *name)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), CGROUPS "/%s/cgroup.procs", name);
	write_number(path, 0);
}

/* A fork whose child does not outlive its parent. */
pid_t start_child(void)
{
	pid_t child;

	fflush(stdout);
	child = fork();
	if (child < 0)
		err(1, "fork");
	if (!child)
		prctl(PR_SET_PDEATHSIG, SIGKILL);
	return child;
}

pid_t start_waiting_child(int *gate)
{
	int ends[2];
	pid_t child;
	char byte;

	expect(!pipe(ends));
	child = start_child();
	if (!child) {
		close(ends[1]);
		expect(read(ends[0], &byte, 1) == 0);
	}
	close(ends[0]);
	*gate = ends[1];
	return child;
}

void wait_for(pid_t child)
{
	int status;

	if (waitpid(child, &status, 0) != child || status)
		errx(1, "a child failed");
}

pid_t start_yielder(const char *cgroup)
{
	int ready[2];
	pid_t child;
	char byte;

	if (pipe(ready))
		err(1, "pipe");
	child = start_child();
	if (!child) {
		enter_cgroup(cgroup);
		close(ready[1]);
		for (;;)
			sched_yield();
	}
	close(ready[1]);
	expect(read(ready[0], &byte, 1) == 0);
	close(ready[0]);
	return child;
}

void expect_at(bool holds, const char *text, int line)
{
	if (holds)
		return;
	ksft_print_msg("line %d: not so: %s\n", line, text);
	exit(1);
}

void expect_between_at(double value, double low, double high, const char *text, int line)
{
	if (value >= low && value <= high)
		return;
	ksft_print_msg("line %d: %s is %g, not %g to %g\n", line, text, value, low, high);
	exit(1);
}

void expect_near_at(double value, double wanted, double percent, const char *text, int line)
{
	double margin = wanted * percent / 100;

	expect_at(wanted > 0, "there is something to compare with", line);
	expect_between_at(value, wanted - margin, wanted + margin, text, line);
}

bool run_isolated(void (*run)(void))
{
	pid_t child;
	int status;

	/* What a test leaves behind holds its events open, so that is waited for too. */
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	set_counters(4);
	write_number(ABSENT_CPU, -1);
	set_withheld(0);
	set_free_running(false);
	run_on(0);
	child = start_child();
	if (!child) {
		run();
		exit(0);
	}
	waitpid(child, &status, 0);
	while (wait(NULL) > 0)
		;
	/* A task can be reaped before it has run for the last time, still in its cgroup. */
	nap(TICK);
	return status == 0;
}

int run_tests(const struct test *tests, size_t count)
{
	ksft_print_header();
	ksft_set_plan(count);
	for (size_t i = 0; i < count; i++)
		ksft_test_result(run_isolated(tests[i].run), "%s\n", tests[i].name);
	ksft_print_cnts();
	return ksft_get_fail_cnt() != 0;
}
