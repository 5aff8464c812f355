// SPDX-License-Identifier: GPL-2.0
/* Filling the rows of a latency result. */
#include "result/result.h"
#include "util/util.h"

static void add_extremes(struct row *row, struct cell min, struct cell max)
{
	struct cell *values = row->values;

	if (min.type && (!values[LATENCY_MIN].type || cell_compare(&min, &values[LATENCY_MIN]) < 0))
		values[LATENCY_MIN] = min;
	if (cell_compare(&max, &values[LATENCY_MAX]) > 0)
		values[LATENCY_MAX] = max;
}

static void add_total(struct row *row, struct cell sum)
{
	struct cell *total = &row->values[LATENCY_TOTAL];

	if (total->type && sum.type)
		total->num = num_add(total->num, sum.num);
	else
		cell_clear(total);
}

static struct cell statistic(const struct result *hist, const struct row *from, const char *field,
			     enum statistic stat)
{
	int i = result_find_stat(hist, field, stat);

	return i < 0 ? (struct cell){} : from->values[i];
}

/**
 * row_add_sketch() - add a row that has a distribution of its own to a latency row
 * @row: of a latency result
 * @hist: the kernel's histogram
 * @from: its row
 * @field: the name, in @hist, of the latency in nanoseconds
 *
 * The values @field, @field.min and @field.dist give the total, the minimum and the
 * distribution, and the row's onmax() the maximum. An extreme that @hist lacks is the
 * end of the outermost bucket. The worst case is left to row_offer_worst().
 */
void row_add_sketch(struct row *row, const struct result *hist, const struct row *from,
		    const char *field)
{
	struct cell min = statistic(hist, from, field, STAT_MIN);
	struct cell max = from->tracked ? cell_number(from->tracked->value) :
					  statistic(hist, from, field, STAT_MAX);
	int index = result_find_dist(hist, field);

	if (!from->count)
		return;
	if (index >= 0 && from->dists[index].nr) {
		const struct dist *dist = &from->dists[index];

		min = min.type ? min : cell_number(dist_bucket(dist, 0).low);
		max = max.type ? max : cell_number(dist_bucket(dist, dist->nr - 1).high);
		dist_merge(&row->dists[0], dist);
	}
	add_extremes(row, min, max);
	add_total(row, statistic(hist, from, field, STAT_SUM));
	row->count += from->count;
}

/**
 * row_offer_worst() - make @ns the row's worst case, unless that is greater
 * @row: of a latency result
 * @ns: the latency
 *
 * Return: the new worst case, to be described with tracked_save(); or NULL.
 */
struct tracked *row_offer_worst(struct row *row, uint64_t ns)
{
	struct tracked worst = { .variable = "latency", .value = num_uint(ns) };

	if (!row->tracked)
		return row_track(row, worst.variable, worst.value);
	if (num_compare(worst.value, row->tracked->value) < 0)
		return NULL;
	tracked_copy(row->tracked, &worst);
	return row->tracked;
}
