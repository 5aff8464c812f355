// SPDX-License-Identifier: GPL-2.0
/*
 * load [-a ROUNDS] KIND [KEYS]: fires one kind of event a known number of times. Prints
 * the nanoseconds per event, and how many events it fired. Under QEMU's -icount a
 * nanosecond is an instruction.
 *
 * The time is that of the median round. With -a it is the CPU time of all tasks, so that
 * it includes what a tool does with the events in user space.
 */
#include <dirent.h>
#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "loads.h"
#include "marks.h"

#define WARM_UP_CALLS	512
#define MEDIAN_OF	5
#define SECOND		1000000000ULL

/* A tool that reads events in batches has read the last of them after this long. */
#define QUIET		(SECOND / 4)

static uint64_t calls;
static int loadavg;

static uint64_t read_clock(clockid_t clock)
{
	struct timespec time = {};

	clock_gettime(clock, &time);
	return time.tv_sec * SECOND + time.tv_nsec;
}

static uint64_t now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

static void sleep_until(uint64_t time)
{
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
			&(struct timespec){ time / SECOND, time % SECOND }, NULL);
}

static int compare(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* The fourth word of /proc/loadavg is RUNNABLE/ALL. */
static void let_others_finish(void)
{
	char text[64] = "";

	do {
		sleep_until(now() + SECOND / 1000);
		must(pread(loadavg, text, sizeof(text) - 1, 0), "/proc/loadavg");
	} while (!strstr(text, " 1/"));
}

static void fire(const struct load *load, uint64_t times)
{
	for (uint64_t end = calls + times; calls < end;) {
		load->fire(calls++);
		if (load->burst && !(calls % load->burst))
			let_others_finish();
	}
}

static void fire_round(const struct load *load)
{
	MARK(MARK_ROUND);
	fire(load, ROUND_EVENTS / load->events);
}

static uint64_t median_round(const struct load *load)
{
	uint64_t rounds[MEDIAN_OF];

	/* A task that waits for the CPU changes the scheduler's work for each wakeup. */
	let_others_finish();
	MARK(MARK_START);
	for (int round = 0; round < MEDIAN_OF; round++) {
		uint64_t start = now();

		fire_round(load);
		rounds[round] = now() - start;
		let_others_finish();
	}
	MARK(MARK_STOP);
	qsort(rounds, MEDIAN_OF, sizeof(*rounds), compare);
	return rounds[MEDIAN_OF / 2];
}

/* That of every process, the kernel's own too. An interrupt counts for the task that it hits. */
static uint64_t all_cpu_time(void)
{
	DIR *processes = opendir("/proc");
	uint64_t sum = 0;

	if (!processes)
		err(1, "/proc");
	for (struct dirent *entry; (entry = readdir(processes));) {
		pid_t pid = strtol(entry->d_name, NULL, 10);
		clockid_t clock;

		if (pid && !clock_getcpuclockid(pid, &clock))
			sum += read_clock(clock);
	}
	closedir(processes);
	return sum;
}

/* Takes whole seconds, so that what a tool does once a second is never left out. */
static uint64_t mean_round_of_all(const struct load *load, unsigned int rounds)
{
	uint64_t start, used;

	sleep_until(now() + SECOND + QUIET);
	let_others_finish();
	start = now();
	used = all_cpu_time();
	MARK(MARK_START);
	for (unsigned int round = 0; round < rounds; round++) {
		fire_round(load);
		let_others_finish();
	}
	sleep_until(start + (now() + QUIET - start + SECOND) / SECOND * SECOND);
	let_others_finish();
	MARK(MARK_STOP);
	return (all_cpu_time() - used) / rounds;
}

int main(int argc, char **argv)
{
	const struct sched_param priority = { .sched_priority = 1 };
	const struct load *load = loads;
	unsigned int rounds = 0;
	uint64_t round;

	if (argc > 2 && !strcmp(argv[1], "-a")) {
		rounds = strtoul(argv[2], NULL, 10);
		argc -= 2;
		argv += 2;
	}
	if (argc > 2)
		keys = strtoull(argv[2], NULL, 10);
	while (argc > 1 && load->name && strcmp(load->name, argv[1]))
		load++;
	if (argc < 2 || !load->name || !keys)
		errx(2, "usage: load [-a ROUNDS] KIND [KEYS]");
	/* Or a process that is still exiting could run in the middle of a round. */
	must(sched_setscheduler(0, SCHED_FIFO, &priority), "sched_setscheduler");
	loadavg = must(open("/proc/loadavg", O_RDONLY), "/proc/loadavg");
	if (load->prepare)
		load->prepare();
	/* The warm-up makes every row, so that the rounds measure hits alone. */
	fire(load, keys + WARM_UP_CALLS);
	round = rounds ? mean_round_of_all(load, rounds) : median_round(load);
	printf("load: %lu %lu\n", (round + ROUND_EVENTS / 2) / ROUND_EVENTS, calls * load->events);
	return 0;
}
