// SPDX-License-Identifier: GPL-2.0
/* A result's columns and its set of rows. */
#include <assert.h>

#include "result/result.h"
#include "util/text.h"
#include "util/util.h"

const char *const loss_names[NR_LOSSES] = {
	[LOST_DROPPED]		= "dropped",
	[LOST_UNMATCHED]	= "unmatched",
	[LOST_OVERWRITTEN]	= "overwritten",
	[LOST_EVICTED]		= "evicted",
	[LOST_TOO_DEEP]		= "too_deep",
	[LOST_NEGATIVE]		= "negative",
};

/* The endings of value names. The first are a latency result's columns, in order. */
static const struct {
	const char *name;
	enum statistic stat;
	unsigned int permille;
} statistics[] = {
	[LATENCY_MIN] = { "min", STAT_MIN },
	[LATENCY_P50] = { "p50", STAT_QUANTILE, 500 },
	[LATENCY_P90] = { "p90", STAT_QUANTILE, 900 },
	[LATENCY_P99] = { "p99", STAT_QUANTILE, 990 },
	[LATENCY_MAX] = { "max", STAT_MAX },
	[LATENCY_AVG] = { "avg", STAT_AVG },
	[LATENCY_TOTAL] = { "total", STAT_SUM },
	{ "p999", STAT_QUANTILE, 999 },
	{ "percent", STAT_PERCENT },
	{ "graph", STAT_GRAPH },
};

struct result *result_new(enum result_kind kind, const char *name)
{
	struct result *result = must_zalloc(1, sizeof(*result));

	result->kind = kind;
	result->name = must_copy(name);
	return result;
}

/* A result with the LATENCY_* value columns and one distribution, and no keys yet. */
struct result *result_new_latency(const char *recipe)
{
	struct result *result = result_new(RESULT_LATENCY, recipe);

	for (size_t i = 0; i <= LATENCY_TOTAL; i++)
		result->values[result->nr_values++] = (struct column){
			.name = must_copy(statistics[i].name),
			.flags = COLUMN_NS,
			.field = must_copy("latency"),
			.stat = statistics[i].stat,
			.permille = statistics[i].permille,
		};
	result->nr_dists = 1;
	return result;
}

static void copy_columns(struct column *to, const struct column *from, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		to[i] = from[i];
		to[i].name = must_copy(from[i].name);
		to[i].field = must_copy(from[i].field);
	}
}

/* The same names and columns as @model, with no rows, counters or notes. */
struct result *result_new_like(const struct result *model)
{
	struct result *result = result_new(model->kind, model->name);

	result->event = must_copy(model->event);
	result->trigger = must_copy(model->trigger);
	result->paused = model->paused;
	result->regrouped = model->regrouped;
	result->no_counts = model->no_counts;
	result->nr_keys = model->nr_keys;
	result->nr_values = model->nr_values;
	result->nr_dists = model->nr_dists;
	copy_columns(result->keys, model->keys, model->nr_keys);
	copy_columns(result->values, model->values, model->nr_values);
	return result;
}

void result_free(struct result *result)
{
	if (!result)
		return;
	for (size_t i = 0; i < result->nr_rows; i++)
		row_free(result, result->rows[i]);
	for (size_t i = 0; i < result->nr_notes; i++)
		free(result->notes[i]);
	for (size_t i = 0; i < RESULT_MAX_KEYS; i++) {
		free(result->keys[i].name);
		if (result->snapshot)
			cell_clear(&result->snapshot->key[i]);
	}
	for (size_t i = 0; i < result->nr_values; i++) {
		free(result->values[i].name);
		free(result->values[i].field);
	}
	if (result->snapshot)
		tracked_clear(&result->snapshot->tracked);
	free(result->snapshot);
	free(result->rows);
	free(result->index);
	free(result->notes);
	free(result->name);
	free(result->event);
	free(result->trigger);
	free(result);
}

static int find_column(const struct column *columns, size_t nr, const char *name)
{
	for (size_t i = 0; i < nr; i++)
		if (!strcmp(columns[i].name, name))
			return i;
	return -1;
}

/* A trigger may name a field twice, as in vals=size,size.hex. The second is "size#2". */
static char *unique_name(const struct column *columns, size_t nr, const char *name)
{
	autofree char *valid = must_copy(name);
	char *unique;
	uint32_t code;

	/* JSON would write all bytes that are not UTF-8 alike. */
	for (char *at = valid; *at; at += text_decode(at, &code))
		if (!text_decode(at, &code))
			*at = '?';
	unique = must_copy(valid);
	for (int n = 2; find_column(columns, nr, unique) >= 0; n++) {
		free(unique);
		unique = must_format("%s#%d", valid, n);
	}
	return unique;
}

static struct column *add_column(struct column *columns, size_t *nr, const char *name,
				 unsigned int flags)
{
	char *unique = unique_name(columns, *nr, name);

	columns[*nr] = (struct column){ .name = unique, .flags = flags, .dist = -1 };
	return &columns[(*nr)++];
}

struct column *result_add_key(struct result *result, const char *name, unsigned int flags)
{
	assert(result->nr_keys < RESULT_MAX_KEYS && !result->nr_rows);
	return add_column(result->keys, &result->nr_keys, name, flags);
}

void result_rename_key(struct result *result, size_t key, const char *name)
{
	autofree char *old = result->keys[key].name;

	/* Its own name is not in the way. */
	*old = '\0';
	result->keys[key].name = unique_name(result->keys, result->nr_keys, name);
}

/* The ending of @name, as in "lat.p99", says which statistic it is. With none it is a sum. */
struct column *result_add_value(struct result *result, const char *name, unsigned int flags)
{
	const char *dot = strrchr(name, '.');
	autofree char *ending = dot ? must(strndup(dot + 1, strcspn(dot + 1, "#"))) : NULL;
	struct column *column;

	assert(result->nr_values < RESULT_MAX_VALUES && !result->nr_rows);
	column = add_column(result->values, &result->nr_values, name, flags);
	column->field = must_copy(name);
	/* A comparison's columns do not add up. */
	if (result->kind == RESULT_DIFF)
		column->stat = STAT_OTHER;
	for (size_t i = 0; dot && i < countof(statistics); i++) {
		if (strcmp(ending, statistics[i].name))
			continue;
		column->field[dot - name] = '\0';
		column->stat = statistics[i].stat;
		column->permille = statistics[i].permille;
	}
	return column;
}

/* These three return the column's index, or -1. */
int result_find_key(const struct result *result, const char *name)
{
	return find_column(result->keys, result->nr_keys, name);
}

int result_find_value(const struct result *result, const char *name)
{
	return find_column(result->values, result->nr_values, name);
}

/* The slot of the row with @key, or the empty one where it belongs. */
static struct row **index_slot(const struct result *result, const struct cell *key)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < result->nr_keys; i++)
		hash = cell_hash(&key[i], hash);
	for (;; hash++) {
		struct row **slot = &result->index[hash & (result->index_size - 1)];
		size_t same = 0;

		if (!*slot)
			return slot;
		while (same < result->nr_keys && !cell_compare(&(*slot)->keys[same], &key[same]))
			same++;
		if (same == result->nr_keys)
			return slot;
	}
}

/* The index is brought up to date by lookups, so a result that is only printed has none. */
static void index_update(struct result *result)
{
	if (result->index_size <= 2 * result->nr_rows) {
		while (result->index_size <= 2 * result->nr_rows)
			result->index_size = 2 * result->index_size ?: 16;
		free(result->index);
		result->index = must_zalloc(result->index_size, sizeof(*result->index));
		result->nr_indexed = 0;
	}
	while (result->nr_indexed < result->nr_rows) {
		struct row *row = result->rows[result->nr_indexed++];
		struct row **slot = index_slot(result, row->keys);

		if (!*slot)
			*slot = row;
	}
}

/* The first row with @key, which has one cell per key column; or NULL. */
struct row *result_find(struct result *result, const struct cell *key)
{
	index_update(result);
	return *index_slot(result, key);
}

/* A new, empty row, whether or not another has @key. */
struct row *result_append(struct result *result, const struct cell *key)
{
	struct row *row = row_new(result, key);

	result->rows = must_grow(result->rows, result->nr_rows, sizeof(*result->rows));
	result->rows[result->nr_rows++] = row;
	return row;
}

/* The row with @key, which is added if there is none. */
struct row *result_row(struct result *result, const struct cell *key)
{
	return result_find(result, key) ?: result_append(result, key);
}

/* A note that the result already has is not repeated, nor are more than a page kept. */
void result_add_note(struct result *result, const char *note)
{
	if (result->nr_notes == RESULT_MAX_NOTES)
		return;
	for (size_t i = 0; i < result->nr_notes; i++)
		if (!strcmp(result->notes[i], note))
			return;
	result->notes = must_grow(result->notes, result->nr_notes, sizeof(*result->notes));
	result->notes[result->nr_notes++] = must_copy(note);
}

/* Adds to a loss counter. A @count of 0 records that it is known to be 0. */
void result_lose(struct result *result, enum loss cause, uint64_t count)
{
	result->lost[cause] += count;
	result->lost_known |= 1U << cause;
}

char *result_key_names(const struct result *result, const char *separator)
{
	char *names;
	size_t size;
	FILE *out = must(open_memstream(&names, &size));

	for (size_t i = 0; i < result->nr_keys; i++)
		fprintf(out, "%s%s", i ? separator : "", result->keys[i].name);
	fclose(out);
	return names;
}
