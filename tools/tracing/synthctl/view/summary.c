// SPDX-License-Identifier: GPL-2.0
/* What is said above and below a table. */
#include <inttypes.h>
#include <sys/param.h>
#include <time.h>

#include "result/human.h"
#include "result/idle.h"
#include "result/states.h"
#include "util/text.h"
#include "util/util.h"
#include "view/summary.h"
#include "view/verdict.h"

#define NS_PER_S 1000000000

/* How many open waits get a line each. */
#define MAX_OPEN_LINES 5

/* "wakeup latency: sched:sched_waking to sched:sched_switch" */
char *summary_title(const struct result *result)
{
	autofree char *title = NULL;
	const char *kind = result->kind == RESULT_LATENCY ? " latency" : "";
	const char *name = result->trigger ?: result->name ?:
			   result->kind == RESULT_HIST ? "histogram" : "result";

	if (result_has_states(result))
		title = must_copy("why: the time of threads, by state and culprit");
	else if (result->event && result->trigger)
		title = must_format("%s: %s", result->event, name);
	else if (result->event)
		title = must_format("%s%s: %s", name, kind, result->event);
	else
		title = must_format("%s%s", name, kind);
	return text_escaped(title);
}

char *summary_verdict(const struct view *view)
{
	autofree char *verdict = verdict_of(view);

	return verdict ? text_escaped(verdict) : NULL;
}

/* What the counts of @result are of. */
static const char *counted(const struct result *result, uint64_t count)
{
	if (result_has_states(result))
		return count == 1 ? "stretch" : "stretches";
	if (result->kind == RESULT_LATENCY)
		return count == 1 ? "pair" : "pairs";
	return count == 1 ? "event" : "events";
}

static void put_interval(FILE *out, const struct result *result)
{
	time_t start = result->start_ns / NS_PER_S;
	char clock[16];
	struct tm tm;

	fprintf(out, "interval %" PRIu64, result->interval);
	if (start && localtime_r(&start, &tm) && strftime(clock, sizeof(clock), "%T", &tm))
		fprintf(out, " at %s", clock);
	fputs(": ", out);
}

/* "5,012 pairs in 14 rows, over 2.00 s, by the module engine" */
char *summary_extent(const struct view *view)
{
	const struct result *result = view->result;
	autofree char *duration = human_number(num_uint(result->duration_ns), COLUMN_NS);
	autofree char *engine = result->engine ? text_escaped(result->engine) : NULL;
	char *text;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	if (result->interval)
		put_interval(out, result);
	if (!result->no_counts)
		fprintf(out, "%'" PRIu64 " %s in ", view->total->count,
			counted(result, view->total->count));
	fprintf(out, "%'zu", view->nr_kept);
	if (view->options->filter)
		fprintf(out, " of %'zu", result->nr_rows);
	fputs(result->nr_rows == 1 ? " row" : " rows", out);
	if (result->duration_ns)
		fprintf(out, ", over %s", duration);
	if (engine)
		fprintf(out, ", by the %s engine", engine);
	if (result->paused)
		fputs(", paused", out);
	fclose(out);
	return text;
}

static char *worst_case(const struct result *result, const struct row *row)
{
	autofree char *latency = human_number(row->tracked->value, COLUMN_NS);
	autofree char *saved = human_tracked(result, row->tracked);
	autofree char *key = human_key(result, row->keys);

	return must_format("%s%s%s%s%s%s", latency, *key ? " for " : "", key, *saved ? " (" : "",
			   saved, *saved ? ")" : "");
}

static char *snapshot_note(const struct result *result)
{
	autofree char *value = human_tracked(result, &result->snapshot->tracked);
	autofree char *key = human_key(result, result->snapshot->key);

	return must_format("taken at %s, for %s", value, key);
}

static void remark_open(const struct view *view, remark_fn *remark, void *data)
{
	const struct result *result = view->result;
	size_t shown = MIN(result->nr_open, MAX_OPEN_LINES);
	uint64_t more = result->nr_open - shown + result->nr_open_more;
	autofree char *rest = must_format("%'" PRIu64 " more wait%s not ended", more,
					  more == 1 ? " has" : "s have");

	for (size_t i = 0; i < shown; i++) {
		autofree char *text = human_open(view->open[i]);

		remark(data, "Open", text, false);
	}
	if (more)
		remark(data, "Open", rest, false);
}

static void remark_other(const struct view *view, remark_fn *remark, void *data)
{
	autofree char *count = human_count(view->other->count);
	autofree char *text = NULL;

	text = must_format("the row " TEXT_OTHER " has %s %s for which the table had no room%s",
			   view->result->no_counts ? "the" : count,
			   counted(view->result, view->other->count),
			   view->other_kept ? "" : ", and the filter has left it out");
	remark(data, "Other", text, !view->other_kept);
}

static bool has_idle_time(const struct view *view)
{
	return num_compare(row_busy(view->result, view->total).num,
			   view->total->values[LATENCY_TOTAL].num);
}

/* Calls @remark for each thing that a reader of the rows should also know. */
void summary_remarks(const struct view *view, remark_fn *remark, void *data)
{
	const struct result *result = view->result;
	autofree char *losses = human_losses(result);

	if (view->nr_hidden) {
		autofree char *text = must_format("%'zu row%s under %g%%", view->nr_hidden,
						  view->nr_hidden == 1 ? "" : "s",
						  view->options->percent_limit);

		remark(data, "Hidden", text, false);
	}
	/* The longest stretch of all is mostly that of an idle thread. */
	if (view->worst && !result_has_states(result)) {
		autofree char *text = worst_case(result, view->worst);

		remark(data, "Worst", text, false);
	}
	if (view->worst_busy && view->worst_busy != view->worst && !result_has_states(result)) {
		autofree char *text = worst_case(result, view->worst_busy);

		remark(data, "Worst that is not idle", text, false);
	}
	if (view->weight.kind == REF_BUSY && has_idle_time(view))
		remark(data, "Idle",
		       "waits for work or a timer have no share; --sort total ranks them too",
		       false);
	remark_open(view, remark, data);
	if (view->other && result->kind != RESULT_DIFF)
		remark_other(view, remark, data);
	if (result->snapshot) {
		autofree char *text = snapshot_note(result);

		remark(data, "Snapshot", text, false);
	}
	if (losses || result->lost_known) {
		autofree char *none = human_no_losses(result);

		remark(data, "Lost", losses ?: none, losses);
	}
	for (size_t i = 0; i < result->nr_notes; i++) {
		autofree char *note = text_escaped(result->notes[i]);

		remark(data, "Note", note, false);
	}
}
