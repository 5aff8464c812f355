// SPDX-License-Identifier: GPL-2.0
/*
 * load KIND [KEYS]: fires one kind of event a known number of times. Prints the
 * nanoseconds per event in the median round, and how many events it fired.
 * Under QEMU's -icount a nanosecond is an instruction.
 */
#include <err.h>
#include <sched.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

#include "marks.h"

#define NAMES		64
#define WARM_UP_CALLS	512

/**
 * struct load - one way to fire events
 * @name: as the jobs file spells it
 * @prepare: optional
 * @fire: gets the number of calls so far
 * @events: how many events a call fires
 */
struct load {
	const char *name;
	void (*prepare)(void);
	void (*fire)(uint64_t call);
	unsigned int events;
};

static uint64_t keys = 1;
static int file, ping[2], pong[2];
static char names[NAMES][16];
static pid_t self;

static long must(long result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static void open_file(void)
{
	file = must(memfd_create("load", 0), "memfd_create");
}

static void seek(uint64_t call)
{
	must(lseek(file, call % keys, SEEK_SET), "lseek");
}

/* Consecutive numbers would flatter a multiplicative hash, so mix them well. */
static void seek_new_key(uint64_t call)
{
	uint64_t mixed = (call + 1) * 0x9e3779b97f4a7c15;

	mixed = (mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9;
	must(lseek(file, (mixed ^ mixed >> 32) >> 2, SEEK_SET), "lseek");
}

/* The stride is a prime, so a round visits early and late rows alike. */
static void seek_scattered(uint64_t call)
{
	seek_new_key(call * 7919 % keys);
}

static void make_names(void)
{
	for (int i = 0; i < NAMES; i++)
		snprintf(names[i], sizeof(names[i]), "worker-%d", i);
}

static void rename_task(uint64_t call)
{
	must(prctl(PR_SET_NAME, names[call % NAMES]), "prctl");
}

/*
 * At one real-time priority neither side preempts the other, so each write
 * finds its reader asleep: a round trip is exactly two wakeups and two switches.
 */
static void start_partner(void)
{
	char ball;

	must(pipe(ping), "pipe");
	must(pipe(pong), "pipe");
	if (must(fork(), "fork")) {
		sched_yield();
		return;
	}
	close(ping[1]);
	while (read(ping[0], &ball, 1) == 1)
		must(write(pong[1], &ball, 1), "write");
	_exit(0);
}

static void ping_pong(uint64_t call)
{
	char ball = 0;

	must(write(ping[1], &ball, 1), "write");
	must(read(pong[0], &ball, 1), "read");
}

static void ignore_signal(void)
{
	self = getpid();
	signal(SIGUSR1, SIG_IGN);
}

static void send_signal(uint64_t call)
{
	must(kill(self, SIGUSR1), "kill");
}

/* More than eight vectors take one kmalloc(), which is freed at once and not by RCU. */
static void allocate(uint64_t call)
{
	static const struct iovec empty[9];

	must(readv(file, empty, sizeof(empty) / sizeof(*empty)), "readv");
}

static const struct load loads[] = {
	{ "seek",	open_file,	seek,		1 },
	{ "scatter",	open_file,	seek_scattered,	1 },
	{ "new-keys",	open_file,	seek_new_key,	1 },
	{ "rename",	make_names,	rename_task,	1 },
	{ "ping-pong",	start_partner,	ping_pong,	2 },
	{ "signal",	ignore_signal,	send_signal,	1 },
	{ "allocate",	open_file,	allocate,	1 },
	{}
};

static uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

static int compare(const void *a, const void *b)
{
	const uint64_t *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* The warm-up makes every row, so that the rounds measure hits alone. */
static void measure(const struct load *load)
{
	uint64_t call = 0, rounds[ROUNDS];

	while (call < keys + WARM_UP_CALLS)
		load->fire(call++);
	MARK(MARK_START);
	for (int round = 0; round < ROUNDS; round++) {
		uint64_t end = call + ROUND_EVENTS / load->events, start = now();

		while (call < end)
			load->fire(call++);
		rounds[round] = now() - start;
	}
	MARK(MARK_STOP);
	qsort(rounds, ROUNDS, sizeof(*rounds), compare);
	call *= load->events;
	printf("load: %lu %lu\n", (rounds[ROUNDS / 2] + ROUND_EVENTS / 2) / ROUND_EVENTS, call);
}

int main(int argc, char **argv)
{
	const struct sched_param priority = { .sched_priority = 1 };
	const struct load *load = loads;

	if (argc > 2)
		keys = strtoull(argv[2], NULL, 10);
	while (argc > 1 && load->name && strcmp(load->name, argv[1]))
		load++;
	if (argc < 2 || !load->name || !keys)
		errx(2, "usage: load KIND [KEYS]");
	/* Or a process that is still exiting could run in the middle of a round. */
	must(sched_setscheduler(0, SCHED_FIFO, &priority), "sched_setscheduler");
	if (load->prepare)
		load->prepare();
	measure(load);
	return 0;
}
