// SPDX-License-Identifier: GPL-2.0
/* Several rows of the kernel's may become one here, as two numbers may have one name. */
#include <sys/param.h>

#include "result/states.h"
#include "run/cells.h"
#include "run/rows.h"

static void describe_worst(const struct measurement *m, struct tracked *worst,
			   const struct tracked *tracked, const struct column_sources *sources)
{
	for (const struct column_source *source = sources->at; source < sources->at + sources->nr;
	     source++)
		for (size_t at = 0; at < MIN(m->saved.nr, tracked->nr_saved); at++)
			if (!strcmp(m->saved.at[at], source->slot))
				save_shown(m, worst, source, tracked->saved[at].cell);
}

static void set_worst(const struct measurement *m, struct row *part, const struct row *from,
		      bool with_keys)
{
	const struct tracked *tracked = from->tracked;
	struct tracked *worst;

	if (!tracked || !tracked->value.bits)
		return;
	worst = row_offer_worst(part, tracked->value.bits);
	describe_worst(m, worst, tracked, &m->context);
	if (with_keys)
		describe_worst(m, worst, tracked, &m->keys);
}

/* Each drain can bring new keys, so the result needs a limit of its own. */
static struct row *row_with_room(const struct measurement *m, struct result *result,
				 const struct cell *key)
{
	size_t rows = result->nr_rows - !!result_find_other(result);

	if (rows < (m->options->size ?: MAX_ROWS))
		return result_row(result, key);
	return result_find(result, key) ?: result_other(result);
}

static const struct cell *key_named(const struct result *result, const struct row *row,
				    const char *name)
{
	static const struct cell none;
	int key = result_find_key(result, name);

	return key < 0 ? &none : &row->keys[key];
}

/* The kernel's row has two keys more than the result's, and this makes use of them. */
static void describe_stretches(const struct measurement *m, const struct result *hist,
			       const struct row *from, struct row *part, struct cell *key)
{
	static const struct column_source cgroup = { .naming = NAME_CGROUP };
	const struct cell *limit = key_named(hist, from, STRETCH_CGROUP);
	bool is_idle = stretch_is_idle(key_named(hist, from, KEY_STATE)->text ?: "",
				       key_named(hist, from, STRETCH_WAIT)->text ?: "");
	int call = result_find_key(m->shape, "syscall");

	part->values[result_find_value(m->shape, VALUE_IDLE)] =
		is_idle ? part->values[LATENCY_TOTAL] : cell_number(num_uint(0));
	if (from->is_other)
		return;
	if (limit->num.bits)
		shown_cell(m, &cgroup, *limit, &key[result_find_key(m->shape, KEY_CULPRIT)]);
	if (call >= 0 && (int64_t)from->keys[call].num.bits < 0)
		cell_set(&key[call], cell_string(""));
}

/* Adds @part, and the worst case of @from, to the row of @result for @from. Frees @part. */
static void add_part(const struct measurement *m, struct result *result, const struct result *hist,
		     const struct row *from, struct row *part)
{
	struct cell key[RESULT_MAX_KEYS] = {};
	struct row *row;

	for (size_t i = 0; !from->is_other && i < m->keys.nr; i++)
		shown_cell(m, &m->keys.at[i], from->keys[i], &key[i]);
	if (m->are_stretches)
		describe_stretches(m, hist, from, part, key);
	row = from->is_other ? result_other(result) : row_with_room(m, result, key);
	set_worst(m, part, from, row->is_other);
	row_merge(result, row, part);
	for (size_t i = 0; i < m->keys.nr; i++)
		cell_clear(&key[i]);
	row_free(result, part);
}

/* Copies statistic @stat of @source, which the kernel has counted, to column @to. */
static void copy_value(struct row *part, size_t to, const struct column_source *source,
		       enum statistic stat, const struct result *hist, const struct row *from)
{
	int at = result_find_stat(hist, source->slot + (*source->slot == '$'), stat);

	part->values[to] = at < 0 ? (struct cell){} : from->values[at];
	if (source->field.is_signed)
		part->values[to].num = num_int((int64_t)part->values[to].num.bits);
}

static void set_count(const struct measurement *m, struct row *part, const struct result *hist,
		      const struct row *from)
{
	part->count = from->count;
	for (size_t i = 0; i < m->values.nr; i++) {
		const struct column *column = &m->shape->values[i];
		int dist = result_find_dist(hist, m->values.at[i].slot);

		if (column->stat != STAT_QUANTILE)
			copy_value(part, i, &m->values.at[i], column->stat, hist, from);
		else if (dist >= 0 && !part->dists[column->dist].nr)
			dist_merge(&part->dists[column->dist], &from->dists[dist]);
	}
}

static void set_latency(const struct measurement *m, struct row *part, const struct result *hist,
			const struct row *from)
{
	row_add_sketch(part, hist, from, LATENCY);
	for (size_t i = 0; i < m->values.nr; i++) {
		const struct column_source *source = &m->values.at[i];

		copy_value(part, result_find_stat(m->shape, source->name, STAT_SUM), source,
			   STAT_SUM, hist, from);
		copy_value(part, result_find_stat(m->shape, source->name, STAT_MAX), source,
			   STAT_MAX, hist, from);
	}
}

/* @hist has a row for each key. */
void rows_add(const struct measurement *m, struct result *result, const struct result *hist)
{
	for (size_t i = 0; i < hist->nr_rows; i++) {
		const struct row *from = hist->rows[i];
		struct row *part;

		if (!from->count)
			continue;
		part = row_new(result, NULL);
		if (result->kind == RESULT_LATENCY)
			set_latency(m, part, hist, from);
		else
			set_count(m, part, hist, from);
		add_part(m, result, hist, from, part);
	}
}
