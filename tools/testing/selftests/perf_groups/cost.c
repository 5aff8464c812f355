// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the nanoseconds that a task's events add to a switch out and in, as
 * "EVENTS<tab>COST". Under "scripts/vm -i" a nanosecond is one instruction.
 */
#include <sched.h>
#include <stdlib.h>

#include "lib.h"

#define ROUNDS 501

static int compare(const void *a, const void *b)
{
	return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

/* The median, which leaves out the rounds that a tick fell in. */
static long round_trip(void)
{
	long times[ROUNDS];

	for (int i = 0; i < ROUNDS; i++) {
		times[i] = -now();
		sched_yield();
		times[i] += now();
	}
	qsort(times, ROUNDS, sizeof(*times), compare);
	return times[ROUNDS / 2];
}

static void measure(void)
{
	static const int counts[] = { 4, 32, 256 };
	int fds[256], opened = 0;
	long bare;

	run_in_real_time();
	start_yielder("");
	bare = round_trip();
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++) {
		open_singles(fds, counts[i] - opened, SELF);
		opened = counts[i];
		printf("%d\t%ld\n", opened, round_trip() - bare);
	}
}

int main(void)
{
	return !run_isolated(measure);
}
