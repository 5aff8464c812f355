// SPDX-License-Identifier: GPL-2.0
/* One row: its statistics, and how two rows add up. */
#include "result/result.h"
#include "util/util.h"

int result_find_stat(const struct result *result, const char *field, enum statistic stat)
{
	for (size_t i = 0; i < result->nr_values; i++)
		if (result->values[i].stat == stat && !strcmp(result->values[i].field, field))
			return i;
	return -1;
}

/* A row that belongs to no result's set. A NULL @key leaves the key cells empty. */
struct row *row_new(const struct result *result, const struct cell *key)
{
	size_t cells = (result->nr_keys + result->nr_values) * sizeof(struct cell);
	size_t dists = result->nr_dists * sizeof(struct dist);
	struct row *row = must_zalloc(1, sizeof(*row) + cells + dists);

	row->keys = (struct cell *)(row + 1);
	row->values = row->keys + result->nr_keys;
	row->dists = (struct dist *)(row->values + result->nr_values);
	for (size_t i = 0; key && i < result->nr_keys; i++)
		cell_set(&row->keys[i], key[i]);
	row->is_other = result->nr_keys && row->keys[0].type == CELL_OTHER;
	for (size_t i = 0; i < result->nr_values; i++)
		if (result->values[i].stat == STAT_SUM || result->values[i].stat == STAT_PERCENT)
			row->values[i] = cell_number(num_uint(0));
	return row;
}

void row_free(const struct result *result, struct row *row)
{
	for (size_t i = 0; i < result->nr_keys; i++)
		cell_clear(&row->keys[i]);
	for (size_t i = 0; i < result->nr_values; i++)
		cell_clear(&row->values[i]);
	for (size_t i = 0; i < result->nr_dists; i++)
		dist_clear(&row->dists[i]);
	while (row->tracked) {
		struct tracked *tracked = row->tracked;

		row->tracked = tracked->next;
		tracked_clear(tracked);
		free(tracked);
	}
	free(row);
}

/* The stored statistic @stat of the same field as @column, or NULL if it is not known. */
static const struct cell *sibling(const struct result *result, const struct row *row,
				  const struct column *column, enum statistic stat)
{
	int i = result_find_stat(result, column->field, stat);

	return i >= 0 && row->values[i].type == CELL_NUMBER ? &row->values[i] : NULL;
}

/* The exact extremes say more than the buckets that hold them. */
static struct cell quantile(const struct result *result, const struct row *row,
			    const struct column *column)
{
	const struct cell *min = sibling(result, row, column, STAT_MIN);
	const struct cell *max = sibling(result, row, column, STAT_MAX);
	const struct dist *dist = &row->dists[column->dist];
	struct cell value = dist_quantile(dist, column->permille);
	uint64_t count = dist_count(dist);

	if (max && (dist_rank(count, column->permille) == count || cell_compare(&value, max) > 0))
		return *max;
	if (min && cell_compare(&value, min) < 0)
		return *min;
	return value;
}

/* The value in @column; CELL_NONE if it cannot be known. */
struct cell row_value(const struct result *result, const struct row *row, size_t column)
{
	const struct column *about = &result->values[column];

	/* A histogram's own quantile holds until its row is added to another. */
	if (about->stat == STAT_QUANTILE && about->dist >= 0 && row->dists[about->dist].nr &&
	    (result->kind == RESULT_LATENCY || !row->values[column].type))
		return quantile(result, row, about);
	if (about->stat == STAT_AVG && row->count) {
		const struct cell *sum = sibling(result, row, about, STAT_SUM);

		if (sum)
			return cell_number(num_div(sum->num, row->count));
		if (row->values[column].type)
			return cell_number(row->values[column].num);
	}
	return row->values[column];
}

/* A sum that leaves the range of u64 and s64 is unknown, not wrapped. */
static struct cell add_sums(struct cell a, struct cell b)
{
	struct num sum = num_add(a.num, b.num);
	bool wrapped = a.num.negative == b.num.negative && sum.negative != a.num.negative;

	if (a.type == CELL_NONE || b.type == CELL_NONE || wrapped ||
	    num_compare(sum, num_int(INT64_MIN)) < 0)
		return (struct cell){};
	return cell_number(sum);
}

static struct cell add_percentages(struct cell a, struct cell b)
{
	struct cell sum = add_sums(a, b);

	return sum.num.bits <= 100 * RESULT_MAX_PERCENT ? sum : (struct cell){};
}

static struct cell extreme(struct cell a, struct cell b, int sign)
{
	if (a.type == CELL_NONE || b.type == CELL_NONE)
		return a.type == CELL_NONE ? b : a;
	return sign * cell_compare(&a, &b) >= 0 ? a : b;
}

/* Without the remainder, a mean over many events would not move for a row with few. */
static struct cell add_means(struct cell a, uint64_t count_a, struct cell b, uint64_t count_b)
{
	struct num gap = num_sub(b.num, a.num);
	uint64_t count, excess;

	if (num_compare(a.num, b.num) > 0)
		return add_means(b, count_b, a, count_a);
	if (a.type == CELL_NONE || b.type == CELL_NONE || gap.negative ||
	    __builtin_add_overflow(count_a, count_b, &count) || !count ||
	    __builtin_mul_overflow(gap.bits, count_b, &excess) ||
	    __builtin_add_overflow(excess, a.remainder + b.remainder, &excess))
		return (struct cell){};
	a.num = num_add(a.num, num_uint(excess / count));
	a.remainder = excess % count;
	return a;
}

static struct cell add_values(enum statistic stat, const struct row *row, const struct row *other,
			      size_t column)
{
	struct cell a = row->values[column], b = other->values[column];

	if (stat == STAT_SUM)
		return add_sums(a, b);
	if (stat == STAT_PERCENT)
		return add_percentages(a, b);
	if (stat == STAT_MIN || stat == STAT_MAX)
		return extreme(a, b, stat == STAT_MAX ? 1 : -1);
	if (!row->count && other->count)
		return b;
	if (row->count && !other->count)
		return a;
	if (stat == STAT_AVG)
		return add_means(a, row->count, b, other->count);
	/* Quantiles do not add up. row_value() finds them anew if there is a distribution. */
	return (struct cell){};
}

/* Handlers are paired by their place in the list. */
static void merge_tracked(struct tracked **link, const struct tracked *other)
{
	for (; other; other = other->next, link = &(*link)->next) {
		if (!*link)
			*link = must_zalloc(1, sizeof(**link));
		else if (!other->onchange && num_compare(other->value, (*link)->value) <= 0)
			continue;
		tracked_copy(*link, other);
	}
}

/* Adds @other, which has the same value columns, to @row. */
void row_merge(const struct result *result, struct row *row, const struct row *other)
{
	for (size_t i = 0; i < result->nr_values; i++)
		cell_set(&row->values[i], add_values(result->values[i].stat, row, other, i));
	for (size_t i = 0; i < result->nr_dists; i++)
		dist_merge(&row->dists[i], &other->dists[i]);
	merge_tracked(&row->tracked, other->tracked);
	row->count += other->count;
}

/* Appends what an onmax() handler kept; set ->onchange for the other kind. */
struct tracked *row_track(struct row *row, const char *variable, struct num value)
{
	struct tracked **link = &row->tracked;

	while (*link)
		link = &(*link)->next;
	*link = must_zalloc(1, sizeof(**link));
	(*link)->variable = must_copy(variable);
	(*link)->value = value;
	return *link;
}

void tracked_save(struct tracked *tracked, const char *name, struct cell cell)
{
	cell.text = must_copy(cell.text);
	tracked->saved = must_grow(tracked->saved, tracked->nr_saved, sizeof(*tracked->saved));
	tracked->saved[tracked->nr_saved++] = (struct saved_field){ must_copy(name), cell };
}

/* Frees what @tracked owns. It keeps its place in its list. */
void tracked_clear(struct tracked *tracked)
{
	for (size_t i = 0; i < tracked->nr_saved; i++) {
		free(tracked->saved[i].name);
		cell_clear(&tracked->saved[i].cell);
	}
	free(tracked->saved);
	free(tracked->variable);
	tracked->saved = NULL;
	tracked->nr_saved = 0;
	tracked->variable = NULL;
}

void tracked_copy(struct tracked *tracked, const struct tracked *from)
{
	tracked_clear(tracked);
	tracked->onchange = from->onchange;
	tracked->variable = must_copy(from->variable);
	tracked->value = from->value;
	for (size_t i = 0; i < from->nr_saved; i++)
		tracked_save(tracked, from->saved[i].name, from->saved[i].cell);
}
