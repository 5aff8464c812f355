/* SPDX-License-Identifier: GPL-2.0 */
/* A result as the options want it seen: filtered, nested, sorted and added up. */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "view/options.h"
#include "view/order.h"

/**
 * struct line - a row in its place
 * @row: one of the result's, or a subtotal whose keys after @depth are empty
 * @depth: in a hierarchy, the key that this line adds to its parent's
 * @subtotal: the lines of greater depth that follow are its parts
 */
struct line {
	const struct row *row;
	unsigned int depth;
	bool subtotal;
};

/**
 * struct view - what every format is written from
 * @result: borrowed
 * @options: borrowed
 * @order: of the lines with the same parent
 * @weight: the column of which shares are taken
 * @has_shares: false if there is no such column, or its total is not known
 * @nested: a hierarchy of more than one level
 * @total: the sum of the rows that passed the filter
 * @subtotals: of each level of a hierarchy, or NULL
 * @nr_kept: how many rows passed
 * @nr_hidden: how many of these are under the percent limit, and have no line
 * @lines: in order
 * @nr_lines: how many
 * @range_key: the first key whose cells are ranges, or -1
 * @dist: the counts of all kept rows by @range_key, or else their first distribution
 * @dist_flags: the unit of @dist
 * @worst: the kept row with the worst latency, or NULL
 * @other: the row "(other)", or NULL
 * @other_kept: it passed the filter
 * @open: the result's open waits, longest first
 */
struct view {
	const struct result *result;
	const struct report_options *options;
	struct order order;
	struct column_ref weight;
	bool has_shares;
	bool nested;
	struct row *total;
	struct result *subtotals[RESULT_MAX_KEYS];
	size_t nr_kept;
	size_t nr_hidden;
	struct line *lines;
	size_t nr_lines;
	int range_key;
	struct dist dist;
	unsigned int dist_flags;
	const struct row *worst;
	const struct row *other;
	bool other_kept;
	const struct tracked **open;
};

int view_build(struct view *view, const struct result *result,
	       const struct report_options *options);
void view_clear(struct view *view);
double view_share(const struct view *view, const struct row *row);

/* Do the options' column names exist? @shape needs no rows, so ask before measuring. */
int report_check(const struct report_options *options, const struct result *shape);

#endif /* VIEW_VIEW_H */
