// SPDX-License-Identifier: GPL-2.0
/* How a distribution went over time. */
#include "view/timeline.h"

static void halve(struct timeline *timeline)
{
	for (size_t i = 0; i < TIMELINE_SLICES / 2; i++) {
		struct slice first = timeline->slices[2 * i], second = timeline->slices[2 * i + 1];

		first.duration_ns += second.duration_ns;
		first.count += second.count;
		dist_merge(&first.octaves, &second.octaves);
		dist_clear(&second.octaves);
		timeline->slices[i] = first;
	}
	for (size_t i = TIMELINE_SLICES / 2; i < TIMELINE_SLICES; i++)
		timeline->slices[i] = (struct slice){};
	timeline->shift++;
}

void timeline_add(struct timeline *timeline, const struct view *interval)
{
	struct slice *slice;

	if (timeline->nr_intervals >> timeline->shift == TIMELINE_SLICES)
		halve(timeline);
	timeline->nr = (timeline->nr_intervals++ >> timeline->shift) + 1;
	slice = &timeline->slices[timeline->nr - 1];
	slice->duration_ns += interval->result->duration_ns;
	slice->count += interval->total->count;
	dist_octaves(&slice->octaves, &interval->dist);
}

void timeline_clear(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->nr; i++)
		dist_clear(&timeline->slices[i].octaves);
	*timeline = (struct timeline){};
}
