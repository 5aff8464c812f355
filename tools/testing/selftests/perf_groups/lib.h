/* SPDX-License-Identifier: GPL-2.0 */
/* What the programs here share. Any failure ends the process with a message. */
#ifndef PERF_GROUPS_LIB_H
#define PERF_GROUPS_LIB_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include <kselftest.h>

#define MS	1000000L
#define TICK_MS	4
#define TICK	(TICK_MS * MS)
#define CGROUPS	"/tmp/cgroup"
#define ABSENT_CPU "/sys/module/testpmu/parameters/absent_cpu"
#define CPU1_ONLINE "/sys/devices/system/cpu/cpu1/online"

/**
 * struct target - what an event counts
 * @pid: a task, 0 for the caller, or -1 for all
 * @cpu: a CPU, or -1 for any
 * @cgroup: if not NULL, a path below CGROUPS that takes the place of @pid
 */
struct target {
	pid_t pid;
	int cpu;
	const char *cgroup;
};

#define SELF			((struct target) { 0, -1, NULL })
#define CPU(cpu)		((struct target) { -1, cpu, NULL })
#define CGROUP(name, cpu)	((struct target) { -1, cpu, name })

/* An event of the test PMU, with the given members of its attr set. */
#define EVENT(...)	((struct perf_event_attr) { .type = pmu_type("testpmu"), __VA_ARGS__ })

struct reading {
	uint64_t count, enabled, running;
};

long read_number(const char *format, ...) __attribute__((format(printf, 1, 2)));
void write_number(const char *path, long value);
int pmu_type(const char *name);
void set_counters(int counters);
/* A count then includes the kernel's work with the PMU disabled, as time_running does. */
void set_free_running(bool on);
/* The core is not told when this mask of counters changes. */
void set_withheld(int mask);
/* @name is adds, dels, solves or batches. */
long pmu_calls(int cpu, const char *name);

/* Returns a descriptor, or a negative errno. */
int try_open(struct perf_event_attr attr, struct target target, int leader);
int open_event(struct perf_event_attr attr, struct target target, int leader);
/* Opens an enabled, flexible group, and returns its leader. */
int open_group(int size, struct target target);
void open_singles(int *fds, int count, struct target target);
void enable(int fd);
void disable(int fd);
struct reading read_event(int fd);
bool in_error_state(int fd);
struct perf_event_mmap_page *map_event(int fd, int data_pages);
/* Fills @shares with each event's running time, in percent, while @work takes @ns. */
void measure_shares(const int *fds, int count, void (*work)(long ns), long ns, double *shares);
double share_of(int fd, void (*work)(long ns), long ns);
double least(const double *values, int count);

long now(void);
long cpu_time(void);
void run_on(int cpu);
/* From here on no kernel thread preempts the caller, and each yield is a switch. */
void run_in_real_time(void);
void spin(long ns);
void nap(long ns);
/* Moves the caller to a cgroup, "" being the root. */
void enter_cgroup(const char *name);
/* Starts a process in @cgroup that calls sched_yield() until the caller exits. */
pid_t start_yielder(const char *cgroup);
pid_t start_child(void);
/* The same, but the child goes on only when the parent has closed @gate. */
pid_t start_waiting_child(int *gate);
void wait_for(pid_t child);

/* Returns the milliseconds until @fd has run, at most 1000, while @work takes @ns at a time. */
long ms_until_running(int fd, void (*work)(long ns), long ns);

#define expect(condition)	expect_at(condition, #condition, __LINE__)
#define expect_between(value, low, high) expect_between_at(value, low, high, #value, __LINE__)
#define expect_near(value, wanted, percent) \
	expect_near_at(value, wanted, percent, #value, __LINE__)
void expect_at(bool holds, const char *text, int line);
void expect_between_at(double value, double low, double high, const char *text, int line);
void expect_near_at(double value, double wanted, double percent, const char *text, int line);

struct test {
	const char *name;
	void (*run)(void);
};

#define TEST(function) { #function, function }

/* Runs @run in a new process on CPU 0, with four counters. Returns whether it passed. */
bool run_isolated(void (*run)(void));
/* Runs each test so, and prints TAP. */
int run_tests(const struct test *tests, size_t count);

#endif
