/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When CPU quotas have kept scheduler groups off one CPU, in constant space. All
 * times are in nanoseconds, and the caller does the locking.
 */
#ifndef _HIST_THROTTLE_H
#define _HIST_THROTTLE_H

#include <linux/types.h>

#define HIST_THROTTLE_GROUPS	64
#define HIST_THROTTLE_SPANS	24
/* So many of a group's latest spans are never merged. */
#define HIST_THROTTLE_EXACT	4

/* One throttling; or several that were merged, and then @time is less than the span. */
struct hist_throttle_span {
	u64 begin, end, time;
};

/**
 * struct hist_throttle_log - the throttlings of one group
 * @cgroup: the id by which users know the group
 * @nr_spans: how many of @spans are in use
 * @spans: the oldest first
 */
struct hist_throttle_log {
	u64 cgroup;
	unsigned int nr_spans;
	struct hist_throttle_span spans[HIST_THROTTLE_SPANS];
};

/**
 * struct hist_throttles - the groups that were throttled last. It starts as zeroes.
 * @latest: when the last throttling of any group ended
 * @nr_groups: how many of @groups and @logs are in use
 * @groups: the group of each log, apart from it so that a search reads little memory
 * @logs: their logs
 */
struct hist_throttles {
	u64 latest;
	unsigned int nr_groups;
	u64 groups[HIST_THROTTLE_GROUPS];
	struct hist_throttle_log logs[HIST_THROTTLE_GROUPS];
};

void hist_throttles_add(struct hist_throttles *throttles, u64 group, u64 cgroup, u64 begin,
			u64 end);
const struct hist_throttle_log *hist_throttles_find(const struct hist_throttles *throttles,
						    u64 group);
u64 hist_throttled_time(const struct hist_throttle_log *log, u64 from, u64 to);
const struct hist_throttle_span *hist_throttle_before(const struct hist_throttle_log *log, u64 to);
const struct hist_throttle_span *hist_throttle_after(const struct hist_throttle_log *log, u64 from);

#endif /* _HIST_THROTTLE_H */
