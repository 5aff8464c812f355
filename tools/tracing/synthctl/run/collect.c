// SPDX-License-Identifier: GPL-2.0
/*
 * Each reading adds what has happened since the one before to a pending result.
 * A table is drained where the kernel can do that. Otherwise it only grows, and the
 * previous reading is subtracted. Either way no event is missed or seen twice.
 */
#include <sys/param.h>

#include "read/read.h"
#include "run/collect.h"
#include "tracefs/files.h"
#include "util/error.h"

#define DRAIN_PERIOD_MS		1000
#define LOOKUP_PERIOD_MS	250

/**
 * struct source - the tables of one event
 * @event: SYSTEM:NAME
 * @path: of the file to read
 * @hists: in the order of that file
 * @nr: how many
 * @kind: COLLECT_SAMPLES or COLLECT_HELPERS; 0 if there is nothing to learn from it
 * @earlier: the previous reading, on a kernel that cannot drain
 */
struct source {
	const char *event;
	const char *path;
	const struct planned_hist **hists;
	size_t nr;
	unsigned int kind;
	struct document earlier;
};

struct collector {
	const struct measurement *m;
	struct result *pending;
	size_t nr;
	struct source sources[];
};

static void add_planned(struct collector *collector, const struct planned_hist *planned)
{
	unsigned int counted = tfs_is_extended() ? ~0U : LOSS(LOST_DROPPED);
	const char *file = event_file(planned->event, tfs_is_extended() ? "hist_drain" : "hist");
	struct source *source = collector->sources;

	while (source->event && strcmp(source->event, event_title(planned->event)))
		source++;
	if (!source->event) {
		source->event = event_title(planned->event);
		source->path = tfs_path(textf("%s%s", collector->m->plan.folder, file));
		collector->nr++;
	}
	source->hists = must_grow(source->hists, source->nr, sizeof(*source->hists));
	source->hists[source->nr++] = planned;
	if (planned->role != ROLE_HELPER)
		source->kind = COLLECT_SAMPLES;
	else if (!source->kind && planned->losses & counted)
		source->kind = COLLECT_HELPERS;
}

static struct result *new_pending(const struct measurement *m)
{
	struct result *result = result_copy(m->shape);

	result_lose(result, LOST_DROPPED, 0);
	return result;
}

struct collector *collector_new(const struct measurement *m)
{
	struct collector *collector =
		must_zalloc(1, sizeof(*collector) + m->plan.nr_hists * sizeof(struct source));

	collector->m = m;
	collector->pending = new_pending(m);
	for (size_t i = 0; i < m->plan.nr_hists; i++)
		add_planned(collector, &m->plan.hists[i]);
	return collector;
}

void collector_free(struct collector *collector)
{
	for (size_t i = 0; i < collector->nr; i++) {
		document_clear(&collector->sources[i].earlier);
		free(collector->sources[i].hists);
	}
	result_free(collector->pending);
	free(collector);
}

/* How often to read the samples, to free their rows or to see tasks while they live; or 0. */
unsigned int collector_period_ms(const struct collector *collector)
{
	const struct measurement *m = collector->m;

	/* The kernel's quantiles of two readings cannot be put together. */
	for (size_t i = 0; i < m->values.nr; i++)
		if (m->shape->values[i].stat == STAT_QUANTILE)
			return 0;
	for (size_t i = 0; i < m->keys.nr; i++)
		if (source_is_looked_up(&m->keys.at[i]) && !source_is_execname(&m->keys.at[i]))
			return LOOKUP_PERIOD_MS;
	return tfs_is_extended() ? DRAIN_PERIOD_MS : 0;
}

static struct row *pending_row(struct collector *collector, const struct row *from)
{
	const struct column_sources *sources = &collector->m->keys;
	struct cell key[MAX_KEYS] = {};
	struct row *row;

	for (size_t i = 0; i < sources->nr; i++)
		source_cell(&sources->at[i], from->keys[i], &key[i]);
	row = result_row(collector->pending, key);
	for (size_t i = 0; i < sources->nr; i++)
		cell_clear(&key[i]);
	return row;
}

static void add_count(struct collector *collector, const struct row *from)
{
	const struct column_sources *sources = &collector->m->values;
	struct cell values[MAX_VALUES];
	struct row counted = { .count = from->count, .values = values };

	for (size_t i = 0; i < sources->nr; i++) {
		values[i] = from->values[i];
		if (sources->at[i].field.is_signed)
			values[i].num = num_int((int64_t)values[i].num.bits);
	}
	row_merge(collector->pending, pending_row(collector, from), &counted);
}

/* The first saved field is the latency itself. */
static void add_worst(const struct measurement *m, struct row *row, const struct tracked *from)
{
	struct tracked *worst = from && from->value.bits ? row_offer_worst(row, from->value.bits) :
							   NULL;

	for (size_t i = 0; worst && i < m->context.nr && i + 1 < from->nr_saved; i++) {
		struct cell cell = {};

		source_cell(&m->context.at[i], from->saved[i + 1].cell, &cell);
		tracked_save(worst, m->context.at[i].name, cell);
		cell_clear(&cell);
	}
}

/* What onmax() holds in a table's row, whenever that was reached. */
static const struct num *tracked_in(struct result *planned, const struct cell *key)
{
	const struct row *row = planned ? result_find(planned, key) : NULL;

	return row && row->tracked ? &row->tracked->value : NULL;
}

/*
 * @from is one bucket of @hist, which is the new part of @whole. An extreme that
 * an earlier interval set is still a bound, and often a closer one than the bucket's.
 */
static void add_latency(struct collector *collector, const struct result *hist,
			const struct row *from, struct result *whole, struct result *minima)
{
	const struct num *max = from->tracked ? &from->tracked->value :
						tracked_in(whole, from->keys);
	const struct num *inverse = NULL;
	struct row *bucket = row_new(collector->pending, NULL);
	struct cell *min = &bucket->values[LATENCY_MIN];

	if (minima && minima->nr_rows)
		inverse = tracked_in(minima,
				     collector->m->keys.nr ? from->keys : minima->rows[0]->keys);
	row_add_latency(bucket, hist, from, LATENCY);
	if (max)
		bucket->values[LATENCY_MAX] = cell_number(*max);
	if (inverse)
		min->num.bits = MAX(min->num.bits, MINIMUM_BASE - inverse->bits);
	/* Stock's rows are read while they change, so the two may be a sample apart. */
	min->num.bits = MIN(min->num.bits, bucket->values[LATENCY_MAX].num.bits);
	add_worst(collector->m, bucket, from->tracked);
	row_merge(collector->pending, pending_row(collector, from), bucket);
	row_free(collector->pending, bucket);
}

static void add_hist(struct collector *collector, const struct planned_hist *planned,
		     const struct result *hist, struct result *whole, struct result *minima)
{
	struct result *pending = collector->pending;

	for (int cause = 0; cause < NR_LOSSES; cause++)
		if (planned->losses & hist->lost_known & LOSS(cause))
			result_lose(pending, cause, hist->lost[cause]);
	if (planned->is_reread && hist->displaced)
		result_lose(pending, LOST_EVICTED, hist->displaced);
	if (planned->is_start)
		pending->waiting = whole->waiting;
	for (size_t i = 0; i < hist->nr_rows; i++) {
		const struct row *row = hist->rows[i];

		if (planned->role == ROLE_NEGATIVE)
			result_lose(pending, LOST_NEGATIVE, row->count);
		if (planned->role != ROLE_SAMPLES || !row->count)
			continue;
		if (pending->kind == RESULT_LATENCY)
			add_latency(collector, hist, row, whole, minima);
		else
			add_count(collector, row);
	}
}

static int read_source(struct collector *collector, struct source *source)
{
	struct result *minima = NULL;
	struct document now;

	if (document_read(&now, source->path))
		return -1;
	if (now.nr != source->nr) {
		document_clear(&now);
		return fail("someone else has changed the triggers of %s", source->event);
	}
	for (size_t i = 0; i < source->nr; i++)
		if (source->hists[i]->role == ROLE_MINIMA)
			minima = now.results[i];
	for (size_t i = 0; i < source->nr; i++) {
		struct result *whole = now.results[i], *since = NULL;

		if (source->earlier.nr)
			since = result_since(whole, source->earlier.results[i]);
		add_hist(collector, source->hists[i], since ?: whole, whole, minima);
		result_free(since);
	}
	document_clear(tfs_is_extended() ? &now : &source->earlier);
	source->earlier = now;
	return 0;
}

/* @which is a set of COLLECT_*. */
int collector_read(struct collector *collector, unsigned int which)
{
	names_expire();
	for (size_t i = 0; i < collector->nr; i++)
		if (collector->sources[i].kind & which &&
		    read_source(collector, &collector->sources[i]))
			return -1;
	return 0;
}

/* Hands over all that has been read since the last call. */
struct result *collector_take(struct collector *collector)
{
	struct result *result = collector->pending;

	collector->pending = new_pending(collector->m);
	return result;
}
