/* SPDX-License-Identifier: GPL-2.0 */
/* How a distribution went over time, in bounded memory. */
#ifndef VIEW_TIMELINE_H
#define VIEW_TIMELINE_H

#include "view/view.h"

#define TIMELINE_SLICES 240

struct slice {
	uint64_t duration_ns;
	uint64_t count;
	struct dist octaves;
};

/* When the slices run out, neighbours are joined. All zeroes is an empty one. */
struct timeline {
	struct slice slices[TIMELINE_SLICES];
	size_t nr;
	uint64_t nr_intervals;
	unsigned int shift;	/* a slice takes 1 << shift intervals */
};

void timeline_add(struct timeline *timeline, const struct view *interval);
void timeline_clear(struct timeline *timeline);

#endif /* VIEW_TIMELINE_H */
