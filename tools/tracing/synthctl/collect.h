/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a plan's tables into results. */
#ifndef COLLECT_H
#define COLLECT_H

#include "measure.h"

enum {
	COLLECT_SAMPLES = 1 << 0,
	COLLECT_HELPERS = 1 << 1,
};

struct collector;

struct collector *collector_new(const struct measurement *m);
unsigned int collector_period_ms(const struct collector *collector);
int collector_read(struct collector *collector, unsigned int which);
struct result *collector_take(struct collector *collector);
void collector_free(struct collector *collector);

#endif /* COLLECT_H */
