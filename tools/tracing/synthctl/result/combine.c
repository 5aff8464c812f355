// SPDX-License-Identifier: GPL-2.0
/* Results of the same shape, taken together. */
#include "result/result.h"
#include "util/util.h"

static bool same_names(const struct column *a, const struct column *b, size_t nr)
{
	for (size_t i = 0; i < nr; i++)
		if (strcmp(a[i].name, b[i].name))
			return false;
	return true;
}

bool result_same_shape(const struct result *a, const struct result *b)
{
	return a->kind == b->kind && a->revision == b->revision && a->nr_keys == b->nr_keys &&
	       a->nr_values == b->nr_values && a->nr_dists == b->nr_dists &&
	       same_names(a->keys, b->keys, a->nr_keys) &&
	       same_names(a->values, b->values, a->nr_values) &&
	       same_names(a->dists, b->dists, a->nr_dists);
}

static void copy_open(struct result *result, const struct result *other)
{
	result_clear_open(result);
	for (size_t i = 0; i < other->nr_open; i++)
		tracked_copy(result_add_open(result, 0), &other->open[i]);
	result->nr_open_more = other->nr_open_more;
}

static void keep_worse(struct result *total, struct explanation *other)
{
	if (!other || (total->explanation && total->explanation->latency >= other->latency))
		return;
	explanation_put(total->explanation);
	total->explanation = explanation_get(other);
}

/* The counters, notes and times. Starts that wait are a level, so the later one holds. */
static void merge_facts(struct result *total, const struct result *other)
{
	for (int i = 0; i < NR_LOSSES; i++)
		total->lost[i] += other->lost[i];
	total->lost_known |= other->lost_known;
	total->lost_complete &= other->lost_complete;
	for (size_t i = 0; i < other->nr_notes; i++)
		result_add_note(total, other->notes[i]);
	if (total->engine && strcmp(total->engine, other->engine ?: "")) {
		free(total->engine);
		total->engine = NULL;
	}
	total->hits += other->hits;
	total->displaced += other->displaced;
	total->waiting = other->waiting;
	copy_open(total, other);
	keep_worse(total, other->explanation);
	total->start_ns = total->start_ns ?: other->start_ns;
	total->duration_ns += other->duration_ns;
}

static void copy_snapshot(struct result *result, const struct result *other)
{
	if (!other->snapshot)
		return;
	if (!result->snapshot)
		result->snapshot = must_zalloc(1, sizeof(*result->snapshot));
	tracked_copy(&result->snapshot->tracked, &other->snapshot->tracked);
	for (size_t i = 0; i < result->nr_keys; i++)
		cell_set(&result->snapshot->key[i], other->snapshot->key[i]);
}

/* Adds a later interval to @total. */
void result_merge(struct result *total, const struct result *other)
{
	for (size_t i = 0; i < other->nr_rows; i++)
		row_merge(total, result_row(total, other->rows[i]->keys), other->rows[i]);
	merge_facts(total, other);
	copy_snapshot(total, other);
	total->entries = total->nr_rows;
}

static struct row *copy_row(struct result *result, const struct row *from)
{
	struct row *row = result_append(result, from->keys);

	row_merge(result, row, from);
	for (size_t i = 0; i < result->nr_values; i++)
		cell_set(&row->values[i], from->values[i]);
	return row;
}

struct result *result_copy(const struct result *result)
{
	struct result *copy = result_new_like(result);

	for (size_t i = 0; i < result->nr_rows; i++)
		copy_row(copy, result->rows[i]);
	merge_facts(copy, result);
	copy_snapshot(copy, result);
	copy->entries = result->entries;
	copy->interval = result->interval;
	return copy;
}

/**
 * result_regroup() - the same events under other keys
 * @result: the source
 * @keys: indices of the key columns to keep, in their new order
 * @nr_keys: how many
 *
 * Return: a new result, in which no two rows have the same key.
 */
struct result *result_regroup(const struct result *result, const size_t *keys, size_t nr_keys)
{
	struct result *groups = result_new_like(result);
	struct cell key[RESULT_MAX_KEYS];

	while (groups->nr_keys) {
		free(groups->keys[--groups->nr_keys].name);
		groups->keys[groups->nr_keys].name = NULL;
	}
	for (size_t k = 0; k < nr_keys; k++)
		result_add_key(groups, result->keys[keys[k]].name, result->keys[keys[k]].flags);
	for (size_t i = 0; i < result->nr_rows; i++) {
		struct row from = *result->rows[i], *row;

		for (size_t k = 0; k < nr_keys; k++)
			key[k] = from.keys[keys[k]];
		from.keys = key;
		row = result_find(groups, key);
		if (row)
			row_merge(groups, row, &from);
		else
			copy_row(groups, &from);
	}
	merge_facts(groups, result);
	groups->entries = groups->nr_rows;
	groups->interval = result->interval;
	groups->regrouped = true;
	return groups;
}
