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
	[LOST_MISSED]		= "missed",
};

const struct cell other_key[RESULT_MAX_KEYS] = { [0 ... RESULT_MAX_KEYS - 1] = { CELL_OTHER } };

/* The endings of value names. The first are a latency result's columns, in order. */
static const struct ending {
	const char *name;
	enum statistic stat;
	unsigned int permille;
} statistics[] = {
	[LATENCY_MIN] = { "min", STAT_MIN },
	[LATENCY_P50] = { "p50", STAT_QUANTILE, 500 },
	[LATENCY_P90] = { "p90", STAT_QUANTILE, 900 },
	[LATENCY_P99] = { "p99", STAT_QUANTILE, 990 },
	[LATENCY_P999] = { "p999", STAT_QUANTILE, 999 },
	[LATENCY_MAX] = { "max", STAT_MAX },
	[LATENCY_AVG] = { "avg", STAT_AVG },
	[LATENCY_TOTAL] = { "total", STAT_SUM },
	{ "percent", STAT_PERCENT },
	{ "graph", STAT_GRAPH },
	{ "dist", STAT_DIST },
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
	result_add_value(result, "latency.dist", COLUMN_NS);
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

	result->engine = must_copy(model->engine);
	result->event = must_copy(model->event);
	result->trigger = must_copy(model->trigger);
	result->revision = model->revision;
	result->lost_complete = model->lost_complete;
	result->paused = model->paused;
	result->regrouped = model->regrouped;
	result->no_counts = model->no_counts;
	result->nr_keys = model->nr_keys;
	result->nr_values = model->nr_values;
	result->nr_dists = model->nr_dists;
	copy_columns(result->keys, model->keys, model->nr_keys);
	copy_columns(result->values, model->values, model->nr_values);
	copy_columns(result->dists, model->dists, model->nr_dists);
	return result;
}

static void clear_columns(struct column *columns, size_t nr)
{
	for (size_t i = 0; i < nr; i++) {
		free(columns[i].name);
		free(columns[i].field);
	}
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
	clear_columns(result->values, result->nr_values);
	clear_columns(result->dists, result->nr_dists);
	result_clear_open(result);
	if (result->snapshot)
		tracked_clear(&result->snapshot->tracked);
	free(result->snapshot);
	explanation_put(result->explanation);
	free(result->rows);
	free(result->index);
	free(result->notes);
	free(result->name);
	free(result->engine);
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

/*
 * A trigger may name a field twice, as in vals=size,size.hex. The second is "size#2". As
 * in the kernel's JSON, the number goes before @ending, which is "" or the end of @name.
 */
static char *unique_name(const struct column *columns, size_t nr, const char *name,
			 const char *ending)
{
	autofree char *valid = must_copy(name);
	int stem = strlen(name) - strlen(ending);
	char *unique;
	uint32_t code;

	/* JSON would write all bytes that are not UTF-8 alike. */
	for (char *at = valid; *at; at += text_decode(at, &code))
		if (!text_decode(at, &code))
			*at = '?';
	unique = must_copy(valid);
	for (int n = 2; find_column(columns, nr, unique) >= 0; n++) {
		free(unique);
		unique = must_format("%.*s#%d%s", stem, valid, n, ending);
	}
	return unique;
}

static struct column *add_column(struct column *columns, size_t *nr, const char *name,
				 const char *ending, unsigned int flags)
{
	char *unique = unique_name(columns, *nr, name, ending);

	columns[*nr] = (struct column){ .name = unique, .flags = flags, .dist = -1 };
	return &columns[(*nr)++];
}

struct column *result_add_key(struct result *result, const char *name, unsigned int flags)
{
	assert(result->nr_keys < RESULT_MAX_KEYS && !result->nr_rows);
	return add_column(result->keys, &result->nr_keys, name, "", flags);
}

void result_rename_key(struct result *result, size_t key, const char *name)
{
	autofree char *old = result->keys[key].name;

	/* Its own name is not in the way. */
	*old = '\0';
	result->keys[key].name = unique_name(result->keys, result->nr_keys, name, "");
}

/* The statistic that @length bytes of @text name, or NULL. */
static const struct ending *find_ending(const char *text, size_t length)
{
	for (size_t i = 0; i < countof(statistics); i++)
		if (!strncmp(text, statistics[i].name, length) && !statistics[i].name[length])
			return &statistics[i];
	return NULL;
}

char *value_alias(const char *name)
{
	const char *dot = strrchr(name, '.'), *hash = strrchr(name, '#');

	if (!dot || !hash || !find_ending(dot + 1, strcspn(dot + 1, "#")))
		return NULL;
	if (hash < dot)
		return must_format("%.*s%s%.*s", (int)(hash - name), name, dot, (int)(dot - hash),
				   hash);
	return must_format("%.*s%s%.*s", (int)(dot - name), name, hash, (int)(hash - dot), dot);
}

/* Saved results may have the number of a repeated statistic at the end, as in "n.max#2". */
static char *usual_name(const char *name)
{
	const char *dot = strrchr(name, '.');

	return (dot && strchr(dot, '#') ? value_alias(name) : NULL) ?: must_copy(name);
}

static void link_quantiles(struct result *result)
{
	for (size_t i = 0; i < result->nr_values; i++)
		if (result->values[i].stat == STAT_QUANTILE)
			result->values[i].dist = result_find_dist(result, result->values[i].field);
}

/*
 * The ending of @name, as in "lat.p99", says which statistic it is. With none it is a sum.
 * "lat.dist" is no value but a distribution, and its column goes into result->dists.
 */
struct column *result_add_value(struct result *result, const char *name, unsigned int flags)
{
	autofree char *usual = usual_name(name);
	const char *dot = strrchr(usual, '.');
	const struct ending *ending = dot ? find_ending(dot + 1, strlen(dot + 1)) : NULL;
	bool is_dist = ending && ending->stat == STAT_DIST;
	struct column *column;

	assert(result->nr_values + result->nr_dists < RESULT_MAX_VALUES && !result->nr_rows);
	column = add_column(is_dist ? result->dists : result->values,
			    is_dist ? &result->nr_dists : &result->nr_values, usual,
			    ending ? dot : "", flags);
	column->field = must_copy(column->name);
	/* A comparison's columns do not add up. */
	if (result->kind == RESULT_DIFF)
		column->stat = STAT_OTHER;
	if (ending) {
		*strrchr(column->field, '.') = '\0';
		column->stat = ending->stat;
		column->permille = ending->permille;
	}
	link_quantiles(result);
	return column;
}

/* These three return the column's index, or -1. */
int result_find_dist(const struct result *result, const char *field)
{
	for (size_t i = 0; i < result->nr_dists; i++)
		if (!strcmp(result->dists[i].field, field))
			return i;
	return -1;
}

int result_find_key(const struct result *result, const char *name)
{
	return find_column(result->keys, result->nr_keys, name);
}

int result_find_value(const struct result *result, const char *name)
{
	autofree char *usual = usual_name(name);

	return find_column(result->values, result->nr_values, usual);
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

/* The row "(other)", which is added if there is none. Without keys it is the only row. */
struct row *result_other(struct result *result)
{
	return result_row(result, other_key);
}

/* The row "(other)", or NULL. */
const struct row *result_find_other(const struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++)
		if (result->rows[i]->is_other)
			return result->rows[i];
	return NULL;
}

/* The first row with keys of its own, which tell the types of the key columns; or NULL. */
const struct row *result_first_row(const struct result *result)
{
	for (size_t i = 0; i < result->nr_rows; i++)
		if (!result->rows[i]->is_other)
			return result->rows[i];
	return NULL;
}

/* Adds a wait that has not ended. Describe it with tracked_save() before adding the next. */
struct tracked *result_add_open(struct result *result, uint64_t age)
{
	result->open = must_grow(result->open, result->nr_open, sizeof(*result->open));
	result->open[result->nr_open] = (struct tracked){ .value = num_uint(age) };
	return &result->open[result->nr_open++];
}

/* Returns NULL if no wait is open. */
const struct tracked *result_longest_open(const struct result *result)
{
	const struct tracked *longest = NULL;

	for (size_t i = 0; i < result->nr_open; i++)
		if (!longest || result->open[i].value.bits > longest->value.bits)
			longest = &result->open[i];
	return longest;
}

void result_clear_open(struct result *result)
{
	while (result->nr_open)
		tracked_clear(&result->open[--result->nr_open]);
	free(result->open);
	result->open = NULL;
	result->nr_open_more = 0;
}

/* Returns false for a note that the result already has, and once it has a page of them. */
bool result_add_note(struct result *result, const char *note)
{
	if (result->nr_notes == RESULT_MAX_NOTES)
		return false;
	for (size_t i = 0; i < result->nr_notes; i++)
		if (!strcmp(result->notes[i], note))
			return false;
	result->notes = must_grow(result->notes, result->nr_notes, sizeof(*result->notes));
	result->notes[result->nr_notes++] = must_copy(note);
	return true;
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
