/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A timeline records how a distribution changed over the intervals of a run, for the
 * heat map. Its memory is bounded however long the run lasts.
 */
#ifndef VIEW_TIMELINE_H
#define VIEW_TIMELINE_H

#include "view/view.h"

#define TIMELINE_SLICES 240

/* One or more consecutive intervals. @octaves has a bucket for each power of two. */
struct slice {
	uint64_t duration_ns;
	uint64_t count;
	struct dist octaves;
};

/*
 * When all slices are in use, each two neighbours are joined into one. A zeroed struct
 * is an empty timeline.
 */
struct timeline {
	struct slice slices[TIMELINE_SLICES];
	size_t nr;
	uint64_t nr_intervals;
	unsigned int shift;	/* Each slice covers 1 << shift intervals. */
};

void timeline_add(struct timeline *timeline, const struct view *interval);
void timeline_clear(struct timeline *timeline);

#endif /* VIEW_TIMELINE_H */
