// SPDX-License-Identifier: GPL-2.0
/* Filling the rows of a latency result. */
#include "result.h"
#include "util.h"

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

static const struct tracked *find_onmax(const struct row *from, const char *field)
{
	for (const struct tracked *tracked = from->tracked; tracked; tracked = tracked->next)
		if (!tracked->onchange && !strcmp(tracked->variable, field))
			return tracked;
	return NULL;
}

/* The kernel's own quantiles hold only for as long as the row has one source. */
static void take_quantiles(const struct result *result, struct row *row, const struct result *hist,
			   const struct row *from, const char *field)
{
	for (size_t i = LATENCY_P50; i <= LATENCY_P99; i++) {
		char *name = must_format("%s.%s", field, result->values[i].name);
		int column = result_find_value(hist, name);

		row->values[i] = column < 0 || row->count ? (struct cell){} : from->values[column];
		free(name);
	}
}

/**
 * row_add_latency() - add one row of a kernel histogram to a latency row
 * @result: the latency result
 * @row: its row
 * @hist: the kernel's histogram
 * @from: its row
 * @field: the name, in @hist, of the latency in nanoseconds
 *
 * A key called @field gives the bucket. The values @field, @field.min and
 * @field.max give the total and the extremes, and onmax(@field) the worst case.
 * An extreme that @hist lacks is the end of the bucket.
 */
void row_add_latency(struct result *result, struct row *row, const struct result *hist,
		     const struct row *from, const char *field)
{
	struct cell min = statistic(hist, from, field, STAT_MIN);
	struct cell max = statistic(hist, from, field, STAT_MAX);
	const struct tracked *onmax = find_onmax(from, field);
	int key = result_find_key(hist, field);

	if (!from->count)
		return;
	if (onmax) {
		struct tracked *worst = row_offer_worst(row, onmax->value.bits);

		for (size_t i = 0; worst && i < onmax->nr_saved; i++)
			tracked_save(worst, onmax->saved[i].name, onmax->saved[i].cell);
		if (!max.type)
			max = cell_number(onmax->value);
	}
	if (key >= 0) {
		const struct cell *bucket = &from->keys[key];
		struct num high = bucket->type == CELL_RANGE ? bucket->high : bucket->num;

		dist_add(&row->dists[0], bucket->num, high, from->count);
		min = min.type ? min : cell_number(bucket->num);
		max = max.type ? max : cell_number(high);
	} else {
		take_quantiles(result, row, hist, from, field);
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
