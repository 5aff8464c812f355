// SPDX-License-Identifier: GPL-2.0
/* Filtering, nesting and adding up the rows of a result. */
#include "result/idle.h"
#include "result/states.h"
#include "util/error.h"
#include "util/util.h"
#include "view/row_filter.h"
#include "view/view.h"

static const struct column_ref total_time = { REF_VALUE, LATENCY_TOTAL };

/* In percent of the rows that passed the filter. */
static double share_of(const struct view *view, struct column_ref ref, const struct row *row)
{
	double total = num_double(ref_cell(ref, view->result, view->total).num);

	return total ? 100 * num_double(ref_cell(ref, view->result, row).num) / total : 0;
}

double view_share(const struct view *view, const struct row *row)
{
	return share_of(view, view->weight, row);
}

static bool is_sum(const struct result *result, struct column_ref ref)
{
	return ref.kind == REF_BUSY ||
	       (ref.kind == REF_VALUE && result->values[ref.index].stat == STAT_SUM);
}

/* Shares are of the sum that the rows are sorted by, or else of the count. */
static void choose_weight(struct view *view)
{
	const struct result *result = view->result;
	struct column_ref first = view->order.terms[0].ref;

	if (!is_sum(result, first) && result->no_counts && result->nr_values)
		first = (struct column_ref){ REF_VALUE, 0 };
	view->weight = is_sum(result, first) ? first : (struct column_ref){ REF_COUNT, 0 };
	view->has_shares = is_sum(result, first) || !result->no_counts;
}

/* Idle time has no share, but much of it is no reason to hide a row. */
static bool is_minor(const struct view *view, const struct row *row)
{
	double limit = view->options->percent_limit;

	return limit && view->has_shares && view_share(view, row) < limit &&
	       (view->weight.kind != REF_BUSY || share_of(view, total_time, row) < limit);
}

static bool add_line(struct view *view, const struct row *row, unsigned int depth, bool subtotal)
{
	if (is_minor(view, row))
		return false;
	view->lines = must_grow(view->lines, view->nr_lines, sizeof(*view->lines));
	view->lines[view->nr_lines++] = (struct line){ row, depth, subtotal };
	return true;
}

static void add_rows(struct view *view, struct ranked *rows, size_t nr, unsigned int depth)
{
	order_sort(&view->order, rows, nr);
	for (size_t i = 0; i < nr; i++)
		view->nr_hidden += !add_line(view, rows[i].row, depth, false);
}

static int compare_groups(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	return (a->group > b->group) - (a->group < b->group);
}

/* The subtotal at @depth that @row belongs to, with @row added. */
static const struct row *add_to_subtotal(struct view *view, const struct row *row,
					 unsigned int depth)
{
	struct cell key[RESULT_MAX_KEYS] = {};
	struct row *sum;

	if (!view->subtotals[depth])
		view->subtotals[depth] = result_new_like(view->result);
	memcpy(key, row->keys, (depth + 1) * sizeof(*key));
	sum = result_row(view->subtotals[depth], key);
	row_merge(view->result, sum, row);
	return sum;
}

/* @rows agree in their keys before @depth. */
static void add_level(struct view *view, struct ranked *rows, size_t nr, unsigned int depth)
{
	autofree struct ranked *sums = NULL;
	size_t nr_sums = 0;

	if (!view->nested || depth + 1 == view->result->nr_keys) {
		add_rows(view, rows, nr, depth);
		return;
	}
	/* A row's group is the address of its subtotal; a subtotal's is where its rows start. */
	for (size_t i = 0; i < nr; i++)
		rows[i].group = (uintptr_t)add_to_subtotal(view, rows[i].row, depth);
	qsort(rows, nr, sizeof(*rows), compare_groups);
	sums = must_zalloc(nr, sizeof(*sums));
	for (size_t i = 0; i < nr; i++)
		if (!i || rows[i].group != rows[i - 1].group)
			sums[nr_sums++] = (struct ranked){
				.row = (const struct row *)rows[i].group, .group = i,
			};
	order_sort(&view->order, sums, nr_sums);
	for (const struct ranked *sum = sums; sum < sums + nr_sums; sum++) {
		size_t end = sum->group;

		while (end < nr && rows[end].group == (uintptr_t)sum->row)
			end++;
		if (add_line(view, sum->row, depth, true))
			add_level(view, rows + sum->group, end - sum->group, depth + 1);
		else
			view->nr_hidden += end - sum->group;
	}
}

static void find_range_key(struct view *view)
{
	const struct result *result = view->result;
	const struct row *row = result_first_row(result);

	view->range_key = -1;
	view->dist_flags = result->dists[0].flags;
	if (result->kind == RESULT_LATENCY || result->no_counts || !row)
		return;
	for (size_t i = 0; i < result->nr_keys; i++) {
		if (row->keys[i].type == CELL_RANGE) {
			view->range_key = i;
			view->dist_flags = result->keys[i].flags;
			return;
		}
	}
}

static void keep_worse(const struct row **worst, const struct row *row)
{
	if (!*worst || num_compare(row->tracked->value, (*worst)->tracked->value) > 0)
		*worst = row;
}

static void add_to_total(struct view *view, const struct row *row)
{
	const struct cell *range = view->range_key < 0 ? NULL : &row->keys[view->range_key];

	row_merge(view->result, view->total, row);
	view->other_kept |= row->is_other;
	if (range && range->type == CELL_RANGE)
		dist_add(&view->dist, range->num, range->high, row->count);
	if (view->result->kind != RESULT_LATENCY || !row->tracked)
		return;
	keep_worse(&view->worst, row);
	if (!row_is_idle(view->result, row))
		keep_worse(&view->worst_busy, row);
}

static int compare_open(const void *left, const void *right)
{
	const struct tracked *const *a = left, *const *b = right;

	return num_compare((*b)->value, (*a)->value) ?: (*a > *b) - (*a < *b);
}

static void sort_open(struct view *view)
{
	const struct result *result = view->result;

	view->open = must_zalloc(result->nr_open, sizeof(*view->open));
	for (size_t i = 0; i < result->nr_open; i++)
		view->open[i] = &result->open[i];
	qsort(view->open, result->nr_open, sizeof(*view->open), compare_open);
}

/**
 * view_build() - apply the options to a result
 * @view: filled in; needs view_clear() only after a success
 * @result: must outlive @view
 * @options: likewise
 *
 * Return: 0, or -1 if the options do not suit @result.
 */
int view_build(struct view *view, const struct result *result,
	       const struct report_options *options)
{
	autofree struct ranked *rows = NULL;
	struct filter *filter = NULL;

	*view = (struct view){ .result = result, .options = options };
	view->nested = options->hierarchy && result->nr_keys > 1;
	if (!options->sort)
		order_default(&view->order, result, view->nested);
	else if (order_parse(&view->order, result, options->sort))
		return fail("--sort: %s", last_error());
	choose_weight(view);
	if (options->percent_limit && !view->has_shares)
		return fail("--percent-limit: there is no count or sum to take shares of");
	if (options->filter) {
		filter = filter_new(result, options->filter);
		if (!filter)
			return fail("--filter: %s", last_error());
	}
	find_range_key(view);
	sort_open(view);
	view->other = result_find_other(result);
	view->total = row_new(result, NULL);
	rows = must_zalloc(result->nr_rows, sizeof(*rows));
	view->kept = must_zalloc(result->nr_rows, sizeof(*view->kept));
	for (size_t i = 0; i < result->nr_rows; i++) {
		if (filter && !filter_matches(filter, result, result->rows[i]))
			continue;
		view->kept[view->nr_kept] = result->rows[i];
		rows[view->nr_kept++].row = result->rows[i];
		add_to_total(view, result->rows[i]);
	}
	filter_free(filter);
	if (view->weight.kind == REF_BUSY && !row_busy(result, view->total).num.bits)
		view->weight = total_time;
	if (ref_cell(view->weight, result, view->total).type == CELL_NONE)
		view->has_shares = false;
	if (result->nr_dists && view->range_key < 0 && !result_has_states(result))
		dist_merge(&view->dist, &view->total->dists[0]);
	add_level(view, rows, view->nr_kept, 0);
	return 0;
}

/* Returns a new result with the rows that passed the filter, added up by the keys in @keys. */
struct result *view_regroup(const struct view *view, const size_t *keys, size_t nr_keys)
{
	struct result kept = *view->result;

	kept.rows = (struct row **)view->kept;
	kept.nr_rows = view->nr_kept;
	return result_regroup(&kept, keys, nr_keys);
}

void view_clear(struct view *view)
{
	for (size_t i = 0; i < RESULT_MAX_KEYS; i++)
		result_free(view->subtotals[i]);
	if (view->total)
		row_free(view->result, view->total);
	dist_clear(&view->dist);
	free(view->kept);
	free(view->lines);
	free(view->open);
	*view = (struct view){};
}

int report_check(const struct report_options *options, const struct result *shape)
{
	struct view view;

	if (view_build(&view, shape, options))
		return -1;
	view_clear(&view);
	return 0;
}
