/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A view is a result as the options want it shown: filtered, nested, sorted and added
 * up. Building a view does not change the result.
 */
#ifndef VIEW_VIEW_H
#define VIEW_VIEW_H

#include "view/options.h"
#include "view/order.h"

/**
 * struct line - a row at its place in a view
 * @row: a row of the result, or a subtotal. A subtotal's keys after @depth are empty.
 * @depth: in a hierarchy, the index of the key that this line adds to those of its
 *	parent
 * @subtotal: this line is the sum of the deeper lines that follow it
 */
struct line {
	const struct row *row;
	unsigned int depth;
	bool subtotal;
};

/**
 * struct view - what every format is written from
 * @result: the result, which must outlive the view
 * @options: the options, which must outlive the view
 * @order: the order of the lines that have the same parent
 * @weight: the column from which each row's share is worked out
 * @has_shares: there is such a column, and its total is known
 * @nested: the lines form a hierarchy of more than one level
 * @total: the sum of the rows that passed the filter
 * @subtotals: for each level of a hierarchy, a result that holds its subtotals, or NULL
 * @kept: the rows that passed the filter, in the order of the result
 * @nr_kept: the number of @kept
 * @nr_hidden: how many of those are under the percent limit, and so have no line
 * @lines: the lines, in the order in which they are shown
 * @nr_lines: the number of @lines
 * @range_key: the index of the first key whose cells are ranges, or -1
 * @dist: the counts of all kept rows by @range_key or, without such a key, the sum of
 *	their first distributions
 * @dist_flags: the COLUMN_* flags that give the unit of @dist
 * @worst: the kept row with the worst latency, or NULL
 * @worst_busy: the same among the rows that are not wholly idle
 * @other: the row "(other)", or NULL if the result has none
 * @other_kept: that row passed the filter
 * @open: the result's waits that have not ended, with the longest first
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
	const struct row **kept;
	size_t nr_kept;
	size_t nr_hidden;
	struct line *lines;
	size_t nr_lines;
	int range_key;
	struct dist dist;
	unsigned int dist_flags;
	const struct row *worst;
	const struct row *worst_busy;
	const struct row *other;
	bool other_kept;
	const struct tracked **open;
};

int view_build(struct view *view, const struct result *result,
	       const struct report_options *options);
void view_clear(struct view *view);
struct result *view_regroup(const struct view *view, const size_t *keys, size_t nr_keys);
double view_share(const struct view *view, const struct row *row);

/*
 * Fails if the options name a column that @shape lacks. @shape needs no rows, so a
 * mistake can be found before anything is measured.
 */
int report_check(const struct report_options *options, const struct result *shape);

#endif /* VIEW_VIEW_H */
