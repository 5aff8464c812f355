// SPDX-License-Identifier: GPL-2.0
/* The samples above a threshold are written to the instance's buffer, and printed from there. */
#include <inttypes.h>
#include <sys/sysinfo.h>
#include <time.h>
#include <tracefs.h>
#include <kbuffer.h>

#include "result/human.h"
#include "run/cells.h"
#include "run/threshold.h"
#include "tracefs/files.h"
#include "util/error.h"
#include "util/text.h"
#include "view/options.h"

/* Per CPU and call, so that a flood cannot keep the run from its signals and its end. */
#define MAX_PAGES 512

struct threshold {
	const struct measurement *m;
	struct tracefs_instance *instance;
	struct tep_handle *tep;
	struct tep_event *format;
	struct kbuffer *page;
	FILE *out;
	uint64_t *overruns;
	int nr_cpus;
	struct tracefs_cpu *cpus[];
};

struct threshold *threshold_open(const struct measurement *m)
{
	const struct report_options *report = m->options->report;
	int nr_cpus = get_nprocs_conf();
	struct threshold *t = must_zalloc(1, sizeof(*t) + nr_cpus * sizeof(*t->cpus));

	t->m = m;
	t->instance = must(tracefs_instance_alloc(NULL, m->plan.name));
	t->tep = must(tep_alloc());
	tep_set_file_bigendian(t->tep, tep_is_local_bigendian(t->tep));
	t->format = event_load(t->tep, m->sample->system, m->sample->name);
	t->page = must(kbuffer_alloc(KBUFFER_LSIZE_SAME_AS_HOST, KBUFFER_ENDIAN_SAME_AS_HOST));
	/* A program that reads the result must find nothing else there. */
	t->out = report->format && !report->output ? stderr : stdout;
	t->overruns = must_zalloc(nr_cpus, sizeof(*t->overruns));
	t->nr_cpus = nr_cpus;
	for (int cpu = 0; cpu < nr_cpus; cpu++)
		t->cpus[cpu] = tracefs_cpu_open(t->instance, cpu, true);
	if (t->format && t->cpus[0])
		return t;
	set_last_error("cannot read the buffer of %s: %m", m->plan.name);
	threshold_close(t);
	return NULL;
}

/* The instance cannot be removed before this. */
void threshold_close(struct threshold *t)
{
	if (!t)
		return;
	for (int cpu = 0; cpu < t->nr_cpus; cpu++)
		tracefs_cpu_close(t->cpus[cpu]);
	free(t->overruns);
	kbuffer_free(t->page);
	tep_free(t->tep);
	tracefs_instance_free(t->instance);
	free(t);
}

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
							   plain_cell(&cell, &column);
			safe = text_printable(plain);
			fprintf(t->out, "  %s=%s", source->name, safe);
		}
		cell_clear(&cell);
	}
}

static void print_sample(const struct threshold *t, const char *record, uint64_t time)
{
	struct cell latency = read_field(t, event_own_field(t->m->sample, LATENCY), LATENCY,
					 record);
	char *spelled = human_number(latency.num, COLUMN_NS);

	fprintf(t->out, "[%5llu.%06llu] %s %9s", time / NS_PER_SECOND, time % NS_PER_SECOND / 1000,
		t->m->shape->name, spelled);
	free(spelled);
	print_sources(t, &t->m->keys, record);
	print_sources(t, &t->m->values, record);
	print_sources(t, &t->m->context, record);
	fputc('\n', t->out);
}

static void print_page(const struct threshold *t, void *page)
{
	unsigned long long time;
	const char *record;

	kbuffer_load_subbuffer(t->page, page);
	for (record = kbuffer_read_event(t->page, &time); record;
	     record = kbuffer_next_event(t->page, &time))
		if (*(const uint16_t *)record == t->format->id)
			print_sample(t, record, time);
}

/* A page does not always say that events were lost before it, but the CPU's statistics do. */
static void report_overrun(struct threshold *t, int cpu)
{
	autofree char *path = must_format("per_cpu/cpu%d/stats", cpu);
	autofree char *stats = tracefs_instance_file_read(t->instance, path, NULL);
	const char *line = stats ? strstr(stats, "\noverrun: ") : NULL;
	uint64_t overrun = line ? strtoull(skip_prefix(line, "\noverrun: "), NULL, 10) : 0;

	if (overrun <= t->overruns[cpu])
		return;
	fprintf(t->out, "too many to print: %" PRIu64 " on CPU %d are only in the result\n",
		overrun - t->overruns[cpu], cpu);
	t->overruns[cpu] = overrun;
}

/* Prints those that have come since the last call. Returns 0, or -1 with errno set. */
int threshold_print(struct threshold *t)
{
	void *page = must_zalloc(1, tracefs_cpu_read_size(t->cpus[0]));

	names_expire();
	for (int cpu = 0; cpu < t->nr_cpus; cpu++) {
		int n;

		for (n = 0; t->cpus[cpu] && n < MAX_PAGES; n++) {
			if (tracefs_cpu_read(t->cpus[cpu], page, true) <= 0)
				break;
			print_page(t, page);
		}
		/* Only a buffer that had something in it can have overflowed. */
		if (n)
			report_overrun(t, cpu);
	}
	free(page);
	return fflush(t->out) ? fail("cannot write: %m") : 0;
}
