// SPDX-License-Identifier: GPL-2.0
/*
 * An engine in the kernel writes the samples above a threshold to the instance's buffer, and
 * they are printed as they are read. The engine in synthctl hands them over in the reader's
 * thread, which must not wait for the output, so there they are queued.
 */
#include <event-parse.h>
#include <inttypes.h>

#include "engine/engine.h"
#include "record/live.h"
#include "result/human.h"
#include "run/cells.h"
#include "run/findings.h"
#include "run/history.h"
#include "run/threshold.h"
#include "run/wall_clock.h"
#include "user/user.h"
#include "util/error.h"
#include "util/text.h"
#include "view/options.h"
#include "view/steps.h"

#define QUEUE_BYTES (4 << 20)

/**
 * struct backlog - what has come since the last printing
 * @samples: those that found room
 * @unqueued: for each CPU, how many found none
 * @unheard: how many of the kernel's events were lost, so that samples may be missing
 */
struct backlog {
	struct history samples;
	uint64_t *unqueued;
	uint64_t unheard;
};

/**
 * struct threshold - the printing of slow samples
 * @m: the measurement
 * @out: where the lines go
 * @tep: has the format
 * @format: that of a sample
 * @reader: whose records the samples are, or come from; NULL until threshold_start()
 * @listener: hears that reader
 * @of_engine: hears the engine in synthctl
 * @backlog: for the engine in synthctl; under the reader's lock
 * @offset: from the samples' clock to the time of day; 0 until a line needs it
 */
struct threshold {
	const struct measurement *m;
	FILE *out;
	struct tep_handle *tep;
	struct tep_event *format;
	struct reader *reader;
	struct listener listener, of_engine;
	struct backlog backlog;
	uint64_t offset;
};

static struct cell read_field(const struct threshold *t, const struct field *type, const char *slot,
			      const char *record)
{
	const struct tep_format_field *field = tep_find_field(t->format, slot);
	const char *at = record + field->offset;
	uint64_t bits;
	int unused;

	if (type->kind == FIELD_STRING)
		return cell_string(type->size ? at : record + *(const uint32_t *)at % (1U << 16));
	unused = 64 - 8 * type->size;
	bits = tep_read_number(t->tep, at, type->size) << unused;
	return cell_number(type->is_signed ? num_int((int64_t)bits >> unused) :
					     num_uint(bits >> unused));
}

static void print_sources(const struct threshold *t, const struct column_sources *sources,
			  const char *record)
{
	for (size_t i = 0; i < sources->nr; i++) {
		autofree char *plain = NULL, *safe = NULL;
		const struct column_source *source = &sources->at[i];
		struct column column = { .flags = source->flags & COLUMN_HEX };
		struct cell cell = {};

		if (source->field.kind == FIELD_STACK)
			continue;
		if (shown_cell(t->m, source, read_field(t, &source->field, source->slot, record),
			       &cell)) {
			plain = sources == &t->m->values ? human_number(cell.num, COLUMN_NS) :
							   plain_name(&cell, &column);
			safe = text_printable(plain);
			fprintf(t->out, "  %s=%s", source->name, safe);
		}
		cell_clear(&cell);
	}
}

/* A recording does not tell the time of day. */
static char *spell_time(struct threshold *t, uint64_t ns)
{
	if (engine->is_recorded)
		return must_format("%5llu.%06llu", ns / NS_PER_SECOND, ns % NS_PER_SECOND / 1000);
	t->offset = t->offset ?: wall_clock_offset(t->m->plan.folder);
	return wall_clock_text(ns + t->offset);
}

/* An interrupt that ends a sample has nothing to do with the thread that it lands in. */
static void print_user_stack(const struct threshold *t, const struct record *sample,
			     uint64_t latency)
{
	const struct explain_plan *plan = &t->m->explain;
	struct unwound stack;
	struct cell tid;

	if (!plan->thread.slot ||
	    (plan->by == EXPLAINED_BY_ENDER && path_ends_in_interrupt(sample)))
		return;
	tid = read_field(t, &plan->thread.field, plan->thread.slot, sample->data);
	stack = findings_stack(t->m, (pid_t)tid.num.bits, sample->time, latency);
	if (stack.names)
		steps_print_stack(t->out, stack.names, stack.sources);
	unwound_free(&stack);
}

static void print_sample(void *data, const struct record *sample)
{
	struct threshold *t = data;
	const char *record = sample->data;
	autofree char *time = spell_time(t, sample->time);
	struct cell latency = read_field(t, event_own_field(t->m->sample, LATENCY), LATENCY,
					 record);
	char *spelled = human_number(latency.num, COLUMN_NS);

	fprintf(t->out, "[%s] %s %9s", time, t->m->shape->name, spelled);
	free(spelled);
	print_sources(t, &t->m->keys, record);
	print_sources(t, &t->m->values, record);
	print_sources(t, &t->m->context, record);
	fputc('\n', t->out);
	print_user_stack(t, sample, latency.num.bits);
}

static void print_missing(const struct threshold *t, uint64_t count, unsigned int cpu)
{
	if (count)
		fprintf(t->out, "too many to print: %" PRIu64 " on CPU %u are only in the result\n",
			count, cpu);
}

static void print_gap(void *data, const struct gap *gap)
{
	print_missing(data, gap->lost, gap->cpu);
}

static void queue_sample(void *data, const struct record *sample)
{
	struct backlog *backlog = &((struct threshold *)data)->backlog;
	unsigned int nr_cpus = reader_cpus(user_reader());

	if (backlog->samples.size < QUEUE_BYTES) {
		history_add(&backlog->samples, sample);
		return;
	}
	backlog->unqueued = backlog->unqueued ?: must_zalloc(nr_cpus, sizeof(*backlog->unqueued));
	backlog->unqueued[sample->cpu]++;
}

static void note_gap(void *data, const struct gap *gap)
{
	((struct threshold *)data)->backlog.unheard += gap->lost;
}

static struct backlog empty_backlog(void)
{
	return (struct backlog){ .samples.limit = SIZE_MAX };
}

static void free_backlog(struct backlog *backlog)
{
	history_clear(&backlog->samples);
	free(backlog->unqueued);
}

static void print_backlog(struct threshold *t)
{
	struct backlog backlog;

	reader_lock(t->reader);
	backlog = t->backlog;
	t->backlog = empty_backlog();
	reader_unlock(t->reader);
	history_visit(&backlog.samples, print_sample, t);
	for (unsigned int cpu = 0; backlog.unqueued && cpu < reader_cpus(t->reader); cpu++)
		print_missing(t, backlog.unqueued[cpu], cpu);
	if (backlog.unheard)
		fprintf(t->out, "%" PRIu64 " events were lost, so samples may be missing here\n",
			backlog.unheard);
	free_backlog(&backlog);
}

/* The copies have the times of the monotonic clock. With --explain they are being made already. */
static int copy_stacks(const struct measurement *m)
{
	if (!engine_is_inside() && engine_append(m->plan.folder, "trace_clock", "mono"))
		return -1;
	return m->options->explain ? 0 : findings_set_up(m) ?: findings_copy_stacks(m);
}

/* Call this once the plan is in place, and before the engine starts. */
struct threshold *threshold_open(const struct measurement *m)
{
	const struct report_options *report = m->options->report;
	struct threshold *t = must_zalloc(1, sizeof(*t));

	t->m = m;
	t->tep = must(tep_alloc());
	tep_set_file_bigendian(t->tep, tep_is_local_bigendian(t->tep));
	t->format = event_load(t->tep, m->sample->system, m->sample->name);
	/* A program that reads the result must find nothing else there. */
	t->out = report->format && !report->output ? stderr : stdout;
	t->backlog = empty_backlog();
	if (!t->format) {
		set_last_error("cannot read the format of %s", event_title(m->sample));
		threshold_free(t);
		return NULL;
	}
	if (m->explain.thread.slot && copy_stacks(m)) {
		threshold_free(t);
		return NULL;
	}
	/* A recording can wait for the output. */
	t->of_engine = (struct listener){
		.name = m->sample->name, .hear = engine->is_recorded ? print_sample : queue_sample,
		.data = t,
	};
	if (engine_is_inside())
		user_listen(&t->of_engine);
	return t;
}

/* Call this once the engine has started. */
int threshold_start(struct threshold *t)
{
	if (engine_is_inside()) {
		t->reader = user_reader();
		t->listener = (struct listener){ .gap = note_gap, .data = t };
		reader_watch_gaps(t->reader, &t->listener);
		return 0;
	}
	t->listener = (struct listener){
		t->m->sample->system, t->m->sample->name, .is_passive = true, .hear = print_sample,
		.gap = print_gap, .data = t,
	};
	t->reader = live_open(t->m->plan.folder);
	return t->reader ? reader_listen(t->reader, &t->listener) : -1;
}

/* Prints those that have come since the last call. Returns 0, or -1 with errno set. */
int threshold_print(struct threshold *t)
{
	names_expire();
	t->offset = 0;
	reader_sync(t->reader);
	if (engine_is_inside())
		print_backlog(t);
	return fflush(t->out) ? fail("cannot write: %m") : 0;
}

/* The instance cannot be removed before this. */
void threshold_stop(struct threshold *t)
{
	if (!t)
		return;
	if (!engine_is_inside())
		reader_close(t->reader);
	t->reader = NULL;
	if (t->m->explain.thread.slot && !t->m->options->explain)
		findings_stop_copying();
}

/* Call this once the engine has stopped. */
void threshold_free(struct threshold *t)
{
	if (!t)
		return;
	free_backlog(&t->backlog);
	tep_free(t->tep);
	free(t);
}
