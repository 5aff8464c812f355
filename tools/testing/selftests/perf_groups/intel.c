// SPDX-License-Identifier: GPL-2.0
/*
 * intel haswell|icelake SEEDS MIXES: checks counts on the kernel's Intel driver,
 * whose registers the module intelregs emulates. on-intel.sh boots such a guest.
 *
 * For each seed there are that many random mixes of events. Three tasks in three
 * cgroups pass a token around on CPU 0. Each makes the counters take a step, and now
 * and then opens, closes, enables or disables an event. Every count must be exact.
 */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "lib.h"
#include "modules/intelregs.h"

#define TASKS		3
#define TURNS		200
#define MAX_FDS		32
#define NR_METRICS	4

/**
 * struct counter - an open event
 * @gain: What it counts in a step.
 * @tasks: A mask of the tasks in which it may run.
 * @steps: For how many steps it has run.
 * @target: What it was opened for.
 * @leads: Other events may join its group.
 * @topdown: It belongs to the TopDown group, which is left as it is.
 */
struct counter {
	unsigned int gain, tasks;
	long steps;
	struct target target;
	bool leads, topdown;
};

/* The tasks share this, and their descriptors. Only the one with the token runs. */
static struct mix {
	struct counter counters[MAX_FDS];
	unsigned long fds;
	pid_t tasks[TASKS];
	unsigned short random[3];
	bool changing;
	int turns;
	long checked, counted, slots;
} *mix;

static const char * const homes[TASKS] = { "a", "a/x", "b" };
static int pipes[TASKS][2], stepper;
static long seeds, mixes;
static bool icelake;

static int below(int limit)
{
	return nrand48(mix->random) % limit;
}

static struct perf_event_attr raw(unsigned int code)
{
	return (struct perf_event_attr) { .type = PERF_TYPE_RAW, .config = code };
}

static unsigned int any_code(void)
{
	static const unsigned int codes[] = {
		CYCLES, INSTRUCTIONS, REF_CYCLES, BRANCHES, 0xc5, 0x412e, 0x4f2e,
		ONLY_ON_1, ONLY_ON_2, CORRUPTING,
	};

	return codes[below(ARRAY_SIZE(codes) - (icelake ? 3 : 0))];
}

static struct counter any_owner(void)
{
	int task = below(TASKS);

	switch (below(5)) {
	case 0:
		return (struct counter) { .target = { mix->tasks[task], -1 }, .tasks = 1 << task };
	case 1:
		return (struct counter) { .target = CPU(0), .tasks = 7 };
	default:
		/* The second cgroup lies in the first. */
		return (struct counter) { .target = CGROUP(homes[task], 0),
					  .tasks = task ? 1 << task : 3 };
	}
}

/* Returns the descriptor, or a negative errno if the group is full. */
static int add(struct perf_event_attr attr, struct counter counter, int leader)
{
	int fd = try_open(attr, counter.target, leader);

	if (fd < 0) {
		expect(leader >= 0 && fd == -EINVAL);
		return fd;
	}
	expect(fd < MAX_FDS);
	counter.gain = counter.gain ?: attr.config;
	mix->counters[fd] = counter;
	mix->fds |= 1UL << fd;
	return fd;
}

static void add_any(void)
{
	struct perf_event_attr attr = raw(any_code());
	struct counter counter = any_owner();
	int leader = below(MAX_FDS);

	if (__builtin_popcountl(mix->fds) >= 22)
		return;
	if (mix->fds & 1UL << leader && mix->counters[leader].leads) {
		counter.target = mix->counters[leader].target;
		counter.tasks = mix->counters[leader].tasks;
		add(attr, counter, leader);
	} else if (!icelake && !below(16)) {
		add(raw(CORRUPTING), (struct counter) { .target = CPU(1) }, -1);
	} else {
		attr.pinned = !below(8);
		counter.leads = true;
		add(attr, counter, -1);
	}
}

static void add_topdown(void)
{
	struct perf_event_attr slots = raw(TOPDOWN_SLOTS);
	struct counter counter = any_owner();
	int leader;

	slots.disabled = 1;
	counter.topdown = true;
	counter.gain = SLOTS_GAIN;
	leader = add(slots, counter, -1);
	for (int i = 0; i < NR_METRICS; i++) {
		counter.gain = METRICS >> 8 * i & 0xff;
		expect(add(raw(TOPDOWN_METRIC + 0x100 * i), counter, leader) >= 0);
	}
	enable(leader);
}

static void check_count(int fd)
{
	struct counter *counter = &mix->counters[fd];
	long wanted = counter->steps * counter->gain;
	struct reading reading;

	/* A pinned event that did not fit has no count to read. */
	if (read(fd, &reading, sizeof(reading)) == 0)
		return;
	if ((long)reading.count != wanted)
		ksft_print_msg("an event that gains %#x in a step ran for %ld\n", counter->gain,
			       counter->steps);
	expect_between(reading.count, wanted, wanted);
	mix->checked++;
	mix->counted += wanted > 0;
	if (counter->gain == SLOTS_GAIN)
		mix->slots += wanted;
}

static void change_something(void)
{
	int fd = below(MAX_FDS);

	if (!(mix->fds & 1UL << fd) || mix->counters[fd].topdown) {
		add_any();
	} else if (below(2)) {
		ioctl(fd, below(2) ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
	} else {
		check_count(fd);
		mix->fds &= ~(1UL << fd);
		close(fd);
	}
}

static void take_turn(int self)
{
	long running = syscall(SYS_ioctl, stepper, 0, mix->fds);

	expect(running >= 0);
	for (int fd = 0; fd < MAX_FDS; fd++) {
		if (!(running & 1L << fd))
			continue;
		expect(mix->counters[fd].tasks & 1 << self);
		mix->counters[fd].steps++;
	}
	if (mix->changing && !below(8))
		change_something();
}

/* The first task sets up each mix, so the token goes back to it at the end. */
static void pass_token(int self)
{
	int next = ++mix->turns < TURNS ? (self + 1 + below(TASKS - 1)) % TASKS : 0;
	char token;

	expect(write(pipes[next][1], "", 1) == 1 && read(pipes[self][0], &token, 1) == 1);
}

/* Gets a descriptor out of the range that a step can name. */
static int move_up(int fd)
{
	int high = fcntl(fd, F_DUPFD, MAX_FDS);

	expect(high >= 0);
	close(fd);
	return high;
}

/* A task that fails takes the first with it, and that one all the others. */
static void quit(int signal)
{
	_exit(1);
}

static void start_task(int self)
{
	pid_t child = syscall(SYS_clone, CLONE_FILES | SIGCHLD, 0, 0, 0, 0);
	char token;

	expect(child >= 0);
	if (child) {
		mix->tasks[self] = child;
		expect(read(pipes[0][0], &token, 1) == 1);
		return;
	}
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	enter_cgroup(homes[self]);
	expect(write(pipes[0][1], "", 1) == 1 && read(pipes[self][0], &token, 1) == 1);
	for (;;) {
		take_turn(self);
		pass_token(self);
	}
}

static void start_tasks(void)
{
	mix = mmap(NULL, sizeof(*mix), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	expect(mix != MAP_FAILED);
	stepper = move_up(open("/sys/kernel/debug/intelregs", O_RDWR));
	for (int i = 0; i < TASKS; i++) {
		expect(!pipe(pipes[i]));
		pipes[i][0] = move_up(pipes[i][0]);
		pipes[i][1] = move_up(pipes[i][1]);
	}
	signal(SIGCHLD, quit);
	run_in_real_time();
	enter_cgroup(homes[0]);
	mix->tasks[0] = getpid();
	for (int i = 1; i < TASKS; i++)
		start_task(i);
}

/* Passes the token around, and then checks and closes every event. */
static void play(void)
{
	for (mix->turns = 0; mix->turns < TURNS;) {
		take_turn(0);
		pass_token(0);
	}
	for (int fd = 0; fd < MAX_FDS; fd++)
		if (mix->fds & 1UL << fd)
			check_count(fd);
	for (int fd = 0; fd < MAX_FDS; fd++)
		if (mix->fds & 1UL << fd)
			close(fd);
	mix->fds = 0;
}

static void open_mix(void)
{
	int events = 3 + below(14), topdown_at = icelake ? below(events) : -1;

	for (int i = 0; i < events; i++) {
		if (i == topdown_at)
			add_topdown();
		add_any();
	}
}

static void counts_are_exact(bool changing)
{
	start_tasks();
	mix->changing = changing;
	for (int seed = 1; seed <= seeds; seed++) {
		memcpy(mix->random, (unsigned short []) { 0, changing, seed }, sizeof(mix->random));
		for (int i = 0; i < mixes; i++) {
			open_mix();
			play();
		}
	}
	ksft_print_msg("figure: %ld mixes gave %ld exact counts, %ld of them above zero\n",
		       seeds * mixes, mix->checked, mix->counted);
	expect(mix->counted > mix->checked / 2);
	expect(!icelake || mix->slots);
}

static void counts_are_exact_across_switches(void)
{
	counts_are_exact(false);
}

static void so_they_are_while_events_come_and_go(void)
{
	counts_are_exact(true);
}

/* Each switch takes an event from the bottom of the driver's list, and adds one. */
static void the_cpus_events_keep_their_constraints_when_cgroups_switch(void)
{
	start_tasks();
	add(raw(CYCLES), (struct counter) { .target = CGROUP("a", 0), .tasks = 3 }, -1);
	add(raw(CYCLES), (struct counter) { .target = CGROUP("b", 0), .tasks = 4 }, -1);
	for (int i = 0; i < 2; i++)
		add(raw(BRANCHES + i), (struct counter) { .target = CPU(0), .tasks = 7 }, -1);
	play();
	expect(mix->counted == 4);
}

static void so_they_do_when_an_event_below_them_closes(void)
{
	struct counter cpu = { .target = CPU(0), .tasks = 7 };
	int first;

	start_tasks();
	first = add(raw(CYCLES), cpu, -1);
	add(raw(BRANCHES), cpu, -1);
	mix->fds &= ~(1UL << first);
	close(first);
	add(raw(CYCLES), (struct counter) { .target = { mix->tasks[1], -1 }, .tasks = 2 }, -1);
	play();
	expect(mix->counted == 2);
}

/* The sibling thread holds the one counter that an event can use, and lets go. */
static void expect_resume(const char *who, struct target target, void (*work)(long ns), long ns)
{
	int holders[2], fd;
	long ms;

	for (int i = 0; i < 2; i++)
		holders[i] = open_event(raw(CORRUPTING), CPU(1), -1);
	open_event(raw(INSTRUCTIONS), target, -1);
	fd = open_event(raw(ONLY_ON_1), target, -1);
	spin(4 * TICK);
	work(ns);
	expect(!read_event(fd).running);
	close(holders[0]);
	close(holders[1]);
	ms = ms_until_running(fd, work, ns);
	ksft_print_msg("figure: %s gets a freed counter after %ld ms\n", who, ms);
	expect(ms * MS <= (ns > 2 * TICK ? ns : 2 * TICK));
}

static void a_busy_cpu_gets_a_freed_counter(void)
{
	expect_resume("a busy CPU", CPU(0), spin, MS);
}

static void an_idle_cpu_gets_a_freed_counter(void)
{
	expect_resume("an idle CPU", CPU(0), nap, MS);
}

static void a_sleeper_gets_a_freed_counter(void)
{
	expect_resume("a task that wakes every 10 ms", SELF, nap, 10 * MS);
}

/* The first two suit both CPUs. */
static const struct test tests[] = {
	TEST(counts_are_exact_across_switches),
	TEST(so_they_are_while_events_come_and_go),
	TEST(the_cpus_events_keep_their_constraints_when_cgroups_switch),
	TEST(so_they_do_when_an_event_below_them_closes),
	TEST(a_busy_cpu_gets_a_freed_counter),
	TEST(an_idle_cpu_gets_a_freed_counter),
	TEST(a_sleeper_gets_a_freed_counter),
};

int main(int argc, char **argv)
{
	if (argc == 4) {
		icelake = !strcmp(argv[1], "icelake");
		seeds = strtol(argv[2], NULL, 10);
		mixes = strtol(argv[3], NULL, 10);
	}
	if (seeds <= 0 || mixes <= 0)
		ksft_exit_fail_msg("usage: intel haswell|icelake SEEDS MIXES\n");
	return run_tests(tests, icelake ? 2 : ARRAY_SIZE(tests));
}
