/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The collector reads the histograms of a running measurement, and adds what is new in
 * them to a pending result. collector_take() hands that result over and starts another.
 */
#ifndef RUN_COLLECT_H
#define RUN_COLLECT_H

#include "plan/measure.h"

/*
 * Which histograms collector_read() reads: those that hold the samples, or the helpers,
 * which only pair or pass on events and are read for their losses.
 */
enum {
	COLLECT_SAMPLES = 1 << 0,
	COLLECT_HELPERS = 1 << 1,
	COLLECT_LAST = 1 << 2,	/* there will be no other reading */
};

struct collector;

struct collector *collector_new(const struct measurement *m);
unsigned int collector_period_ms(const struct collector *collector);
int collector_read(struct collector *collector, unsigned int which);
int collector_forget_setup(struct collector *collector);
struct result *collector_pending(struct collector *collector);
struct result *collector_take(struct collector *collector);
void collector_free(struct collector *collector);

#endif /* RUN_COLLECT_H */
