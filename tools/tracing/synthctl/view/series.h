/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The running total of a measurement, for a monitoring system. It has rows for a limited number
 * of keys, and counts all others in "(other)". A key that has a row keeps it, and no event ever
 * moves to another row. So each figure only grows, and the rows add up to all that was counted.
 */
#ifndef VIEW_SERIES_H
#define VIEW_SERIES_H

#include "view/view.h"

#define SERIES_USUAL_KEYS	500
#define SERIES_MAX_KEYS		100000

/**
 * struct series - zeroed, it is empty
 * @total: the sum of the intervals, or NULL before the first
 * @keys: has a row for each key of @total, without its range
 * @ranges: has a row for each range in those keys
 * @waiting: the keys of the last interval that got no row. Each has as its count the number of
 *	intervals on end in which it has come.
 */
struct series {
	struct result *total;
	struct result *keys;
	struct result *ranges;
	struct result *waiting;
};

size_t series_limit(const struct report_options *options);
void series_add(struct series *series, const struct result *interval, size_t limit);
void series_clear(struct series *series);

#endif /* VIEW_SERIES_H */
