/* SPDX-License-Identifier: GPL-2.0 */
/* The ways in which the benchmark fires events. */
#ifndef BENCH_LOADS_H
#define BENCH_LOADS_H

#include <stdint.h>

/**
 * struct load - one way to fire events
 * @name: as the jobs file spells it
 * @prepare: optional
 * @fire: gets the number of calls so far
 * @events: how many events a call fires
 * @burst: a tool that prints each event has room for this many calls; 0 if no such tool is run
 */
struct load {
	const char *name;
	void (*prepare)(void);
	void (*fire)(uint64_t call);
	unsigned int events, burst;
};

/* The last has no name. */
extern const struct load loads[];

/* How many different keys a load fires, if it has a choice. */
extern uint64_t keys;

long must(long result, const char *what);

#endif
