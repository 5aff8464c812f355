// SPDX-License-Identifier: GPL-2.0
/* Each reading drains the tables into a pending result, so no event is missed or seen twice. */
#include <errno.h>
#include <sys/param.h>
#include <unistd.h>

#include "engine/engine.h"
#include "plan/probe.h"
#include "read/read.h"
#include "run/cells.h"
#include "run/collect.h"
#include "run/rows.h"
#include "run/stacks.h"
#include "util/error.h"

#define DRAIN_PERIOD_MS		1000
#define MIN_DRAIN_PERIOD_MS	125

/* The last reading waits this long for the kernel to have the memory for it. */
#define PATIENCE_MS		10000
#define RETRY_MS		100

/**
 * struct source - the tables of one event
 * @event: SYSTEM:NAME
 * @path: of the file to read
 * @hists: in the order of that file
 * @nr: how many
 * @kind: COLLECT_SAMPLES or COLLECT_HELPERS; 0 if there is nothing to learn from it
 */
struct source {
	const char *event;
	const char *path;
	const struct planned_hist **hists;
	size_t nr;
	unsigned int kind;
};

/**
 * struct collector - the readings of one measurement
 * @m: the measurement
 * @pending: what has been read since the last result was taken
 * @drain_ms: the time between two drains of the samples
 * @rows: how many rows their table is known to have
 * @missed: the misses of its probes that earlier results have
 * @unrelayed: likewise the markers that were lost on the way to its instance
 * @nr: the size of @sources
 * @sources: one for each event that has a table
 */
struct collector {
	const struct measurement *m;
	struct result *pending;
	unsigned int drain_ms;
	uint64_t rows;
	uint64_t missed;
	uint64_t unrelayed;
	size_t nr;
	struct source sources[];
};

static void add_planned(struct collector *collector, const struct planned_hist *planned)
{
	const char *file = event_file(planned->event, "hist_drain");
	struct source *source = collector->sources;

	while (source->event && strcmp(source->event, event_title(planned->event)))
		source++;
	if (!source->event) {
		source->event = event_title(planned->event);
		source->path = textf("%s%s", collector->m->plan.folder, file);
		collector->nr++;
	}
	source->hists = must_grow(source->hists, source->nr, sizeof(*source->hists));
	source->hists[source->nr++] = planned;
	if (planned->is_twin)
		return;
	if (planned->role != ROLE_HELPER)
		source->kind = COLLECT_SAMPLES;
	else if (!source->kind && (planned->losses || engine->if_missed))
		source->kind = COLLECT_HELPERS;
}

static struct result *new_pending(const struct measurement *m)
{
	struct result *result = result_copy(m->shape);

	result_lose(result, LOST_DROPPED, 0);
	result->lost_complete = true;
	return result;
}

struct collector *collector_new(const struct measurement *m)
{
	struct collector *collector =
		must_zalloc(1, sizeof(*collector) + m->plan.nr_hists * sizeof(struct source));

	collector->m = m;
	collector->pending = new_pending(m);
	/* The table has yet to grow to fit the load of a COMMAND. */
	collector->drain_ms = m->options->command ? MIN_DRAIN_PERIOD_MS : DRAIN_PERIOD_MS;
	for (size_t i = 0; i < m->plan.nr_hists; i++)
		add_planned(collector, &m->plan.hists[i]);
	return collector;
}

void collector_free(struct collector *collector)
{
	for (size_t i = 0; i < collector->nr; i++)
		free(collector->sources[i].hists);
	result_free(collector->pending);
	free(collector);
}

/* How often to read the samples, to free their rows. */
unsigned int collector_period_ms(const struct collector *collector)
{
	return collector->drain_ms;
}

static void add_samples(struct collector *collector, const struct planned_hist *planned,
			const struct result *hist)
{
	const struct options *options = collector->m->options;
	uint64_t rows = MAX(collector->rows, planned->size);

	rows_add(collector->m, collector->pending, hist);
	/* A switch has turned the measurement off, so a wait that ended now would not count. */
	if (hist->paused && (options->switch_on || options->switch_off))
		result_clear_open(collector->pending);
	/* Short-lived keys are filling the table. */
	if (hist->entries > rows / 4 * 3 || result_find_other(hist) || stacks_were_refused())
		collector->drain_ms = MAX(collector->drain_ms / 2, MIN_DRAIN_PERIOD_MS);
	else if (hist->entries < rows / (planned->grows_to > rows ? 2 : 4))
		collector->drain_ms = MIN(collector->drain_ms * 2, DRAIN_PERIOD_MS);
	/* One that is over half full grows at the drain. */
	collector->rows = hist->entries > rows / 2 ? MIN(2 * rows, planned->grows_to) : rows;
}

static void add_hist(struct collector *collector, const struct planned_hist *planned,
		     const struct result *hist)
{
	struct result *pending = collector->pending;

	for (int cause = 0; cause < NR_LOSSES; cause++)
		if (planned->losses & hist->lost_known & LOSS(cause))
			result_lose(pending, cause, hist->lost[cause]);
	/* Any table can lack the room to run, and then misses the event. */
	if (hist->lost[LOST_TOO_DEEP] && !(planned->losses & LOSS(LOST_TOO_DEEP)) &&
	    (planned->is_start || planned->role == ROLE_SAMPLES))
		result_lose(pending, LOST_TOO_DEEP, hist->lost[LOST_TOO_DEEP]);
	/* A list of the open waits tells this more exactly, as it is read before the stop. */
	if (planned->is_start && !collector->m->open.since)
		pending->waiting = hist->waiting;
	if (planned->role == ROLE_SAMPLES)
		add_samples(collector, planned, hist);
	if (planned->role == ROLE_CGROUPS)
		learn_cgroups(hist);
}

/* Without @drain, hist_drain shows what it would drain. */
static int read_file(struct document *doc, const char *path, bool drain)
{
	autofree char *text = drain ? engine_drain(path) : engine_read(path);

	return text ? document_parse(doc, text, strlen(text)) : fail("%s: %m", path);
}

/* A drain needs memory for a new table. The last reading can do without one. */
static int read_last(struct document *doc, const char *path)
{
	for (int ms = 0; read_file(doc, path, !ms); ms += RETRY_MS) {
		if (errno != ENOMEM || ms >= PATIENCE_MS)
			return -1;
		usleep(ms ? RETRY_MS * 1000 : 0);
	}
	return 0;
}

/* Each table of an event counts the occurrences that did not reach the engine. */
static void add_missed(struct result *pending, const struct document *doc)
{
	uint64_t missed = 0;

	for (size_t i = 0; i < doc->nr; i++)
		missed = MAX(missed, doc->results[i]->lost[LOST_MISSED]);
	if (!missed)
		return;
	result_lose(pending, LOST_MISSED, missed);
	if (engine->if_missed)
		result_add_note(pending, engine->if_missed);
}

static int read_source(struct collector *collector, struct source *source, bool last)
{
	struct document now;

	if (source->kind == COLLECT_SAMPLES)
		stacks_expect_rows();
	if (last ? read_last(&now, source->path) : read_file(&now, source->path, true))
		return -1;
	if (now.nr != source->nr) {
		document_clear(&now);
		errno = EBUSY;
		return fail("someone else has changed the triggers of %s", source->event);
	}
	/* The rows have been taken, so they must be added even if their stacks cannot be named. */
	if (source->kind == COLLECT_SAMPLES)
		stacks_read(collector->m);
	for (size_t i = 0; i < source->nr; i++)
		add_hist(collector, source->hists[i], now.results[i]);
	add_missed(collector->pending, &now);
	document_clear(&now);
	return 0;
}

/**
 * collector_read() - add what some of the tables have counted to the pending result
 * @collector: the collector
 * @which: a set of COLLECT_*
 *
 * Return: 0; or -1 with errno set, after reading the tables that can be read. With ENOMEM
 * nothing is lost, and the next reading has what this one lacks.
 */
int collector_read(struct collector *collector, unsigned int which)
{
	int error = 0;

	names_expire();
	for (struct source *source = collector->sources;
	     source < collector->sources + collector->nr; source++)
		if (source->kind & which && read_source(collector, source, which & COLLECT_LAST) &&
		    (!error || error == ENOMEM))
			error = errno ?: EIO;
	if (error && error != ENOMEM)
		collector->pending->lost_complete = false;
	errno = error;
	return error ? -1 : 0;
}

/* The triggers that relay markers share their event with other users, so they are not drained. */
static uint64_t count_unrelayed(const struct plan *plan)
{
	struct document doc;
	bool relays = false;
	uint64_t lost = 0;

	for (size_t i = 0; i < plan->nr_steps; i++)
		relays |= !*plan->steps[i].folder && strstr(plan->steps[i].file, "/trigger");
	if (!relays || read_file(&doc, "events/ftrace/print/hist_json", false))
		return 0;
	for (size_t i = 0; i < doc.nr; i++)
		if (strstr(doc.results[i]->trigger, plan->name))
			lost += doc.results[i]->lost[LOST_TOO_DEEP];
	document_clear(&doc);
	return lost;
}

static void lose_since(struct result *result, enum loss cause, uint64_t total, uint64_t *reported)
{
	if (total <= *reported)
		return;
	result_lose(result, cause, total - *reported);
	*reported = total;
}

/**
 * collector_forget_setup() - forget what was lost before the plan was all in place
 * @collector: has read nothing yet
 *
 * The events that came while the other half of their pair was not yet heard are no loss.
 *
 * Return: as for collector_read().
 */
int collector_forget_setup(struct collector *collector)
{
	const struct plan *plan = &collector->m->plan;
	unsigned int which = COLLECT_HELPERS;
	int status;

	for (size_t i = 0; i < plan->nr_hists; i++)
		if (plan->hists[i].role == ROLE_SAMPLES &&
		    plan->hists[i].losses & LOSS(LOST_UNMATCHED))
			which |= COLLECT_SAMPLES;
	collector->missed = probes_missed(plan);
	collector->unrelayed = count_unrelayed(plan);
	status = collector_read(collector, which);
	collector->pending->lost[LOST_UNMATCHED] = 0;
	collector->pending->lost[LOST_OVERWRITTEN] = 0;
	return status;
}

/* The result that the next collector_take() gives. */
struct result *collector_pending(struct collector *collector)
{
	return collector->pending;
}

/* Hands over all that has been read since the last call. */
struct result *collector_take(struct collector *collector)
{
	const struct plan *plan = &collector->m->plan;
	struct result *result = collector->pending;

	lose_since(result, LOST_MISSED, probes_missed(plan), &collector->missed);
	lose_since(result, LOST_TOO_DEEP, count_unrelayed(plan), &collector->unrelayed);
	stacks_add_notes(result);
	collector->pending = new_pending(collector->m);
	return result;
}
