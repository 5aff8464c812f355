// SPDX-License-Identifier: GPL-2.0
/* Results on their way through a format to the output. */
#include <locale.h>
#include <sys/param.h>
#include <time.h>

#include "format/format.h"
#include "format/output.h"
#include "format/writer.h"
#include "result/human.h"
#include "util/error.h"
#include "util/quantity.h"
#include "util/text.h"
#include "util/util.h"
#include "view/series.h"

/* A draft of a format that is meant for the end takes at most this part of the time. */
#define DRAFT_SHARE 10

struct writer {
	struct report_options options;
	const struct format *format;
	struct output output;
	struct result *total;		/* for a cumulative format */
	struct series series;		/* instead, for the intervals of one that is watched */
	struct timeline timeline;
	struct result *said;		/* has the notes that went to standard error */
	bool continued;
	bool is_behind;			/* the output lacks some of the total */
	uint64_t rest_ns;		/* how much more is measured before the next draft */
	bool is_saved;			/* the results come from a file, and are not lost with us */
};

struct writer *writer_open(const struct report_options *options)
{
	struct writer *writer = must_zalloc(1, sizeof(*writer));

	writer->options = *options;
	writer->format = format_of(options);
	if (output_open(&writer->output, options->output)) {
		free(writer);
		return NULL;
	}
	writer->said = result_new(RESULT_COUNT, NULL);
	return writer;
}

static void warn_of_gaps(const struct writer *writer, const struct result *result)
{
	autofree char *losses = human_losses(result);
	const struct tracked *open = result_longest_open(result);

	if (!writer->format->rows_only)
		return;
	if (losses)
		warnx("lost: %s", losses);
	if (open) {
		autofree char *longest = human_open(open), *text = text_printable(longest);

		warnx("open: %s", text);
	}
	for (size_t i = 0; i < result->nr_notes; i++) {
		autofree char *note = text_printable(result->notes[i]);

		if (result_add_note(writer->said, note))
			warnx("%s", note);
	}
}

struct job {
	const struct format *format;
	struct page *page;
};

static void put_page(FILE *out, void *data)
{
	locale_t plain = must(newlocale(LC_ALL_MASK, "C", NULL));
	const struct job *job = data;

	job->page->out = out;
	uselocale(job->format->localised ? LC_GLOBAL_LOCALE : plain);
	job->format->write(job->page);
	uselocale(LC_GLOBAL_LOCALE);
	freelocale(plain);
}

static int write_page(struct writer *writer, struct page *page)
{
	struct job job = { writer->format, page };

	page->timeline = &writer->timeline;
	page->continued = writer->continued;
	if (!output_write(&writer->output, writer->format->cumulative, put_page, &job))
		return 0;
	page->continued = false;
	return writer->is_saved ? -1 : output_rescue(&writer->output, stdout, put_page, &job);
}

static int write_result(struct writer *writer, const struct result *result)
{
	struct view view;
	struct page page = { .views = &view, .nr_views = 1 };
	int status;

	if (view_build(&view, result, &writer->options))
		return -1;
	status = write_page(writer, &page);
	view_clear(&view);
	return status;
}

static int accumulate(struct writer *writer, const struct result *result)
{
	struct view view;

	if (view_build(&view, result, &writer->options))
		return -1;
	timeline_add(&writer->timeline, &view);
	view_clear(&view);
	if (writer->total)
		result_merge(writer->total, result);
	else
		writer->total = result_copy(result);
	writer->total->interval = 0;
	return 0;
}

/* Nobody reads the kernel's tables meanwhile, so a large page is not written at each interval. */
static int write_draft(struct writer *writer, uint64_t interval_ns)
{
	clock_t start = clock();
	int status;

	writer->rest_ns -= MIN(writer->rest_ns, interval_ns);
	writer->is_behind = writer->format->once && (!writer->output.path || writer->rest_ns);
	if (writer->is_behind)
		return 0;
	status = write_result(writer, writer->total);
	writer->rest_ns = (clock() - start) * DRAFT_SHARE * (NS_PER_SECOND / CLOCKS_PER_SEC);
	return status;
}

int writer_add(struct writer *writer, const struct result *result)
{
	int status;

	warn_of_gaps(writer, result);
	if (!writer->format->cumulative) {
		status = write_result(writer, result);
	} else if (writer->format->is_watched && result->interval) {
		series_add(&writer->series, result, series_limit(&writer->options));
		status = write_result(writer, writer->series.total);
	} else {
		status = accumulate(writer, result) ?: write_draft(writer, result->duration_ns);
	}
	writer->continued = true;
	return status;
}

/* A saved run is over, so a cumulative format gets its total only once. */
static int add_series(struct writer *writer, const struct document *doc)
{
	for (size_t i = 0; i < doc->nr; i++) {
		if (!writer->format->cumulative ? writer_add(writer, doc->results[i]) :
						  accumulate(writer, doc->results[i]))
			return -1;
	}
	if (!writer->total)
		return 0;
	warn_of_gaps(writer, writer->total);
	return write_result(writer, writer->total);
}

/* Of several histograms, those that the options do not suit are left out, with a warning. */
static size_t build_views(struct writer *writer, const struct document *doc, struct view *views)
{
	size_t nr = 0;

	for (size_t i = 0; i < doc->nr; i++) {
		if (!view_build(&views[nr], doc->results[i], &writer->options))
			warn_of_gaps(writer, views[nr++].result);
		else if (doc->nr > 1)
			warnx("histogram %zu is left out: %s", i + 1, last_error());
	}
	return nr;
}

/* Writes all that a file holds, instead of any writer_add(). */
int writer_add_document(struct writer *writer, const struct document *doc)
{
	autofree struct view *views = NULL;
	struct page page = { .doc = doc };
	int status;

	writer->is_saved = true;
	if (document_is_series(doc))
		return add_series(writer, doc);
	views = must_zalloc(doc->nr, sizeof(*views));
	page.views = views;
	page.nr_views = build_views(writer, doc, views);
	if (doc->nr && !page.nr_views)
		return -1;
	status = write_page(writer, &page);
	for (size_t i = 0; i < page.nr_views; i++)
		view_clear(&views[i]);
	return status;
}

int writer_close(struct writer *writer)
{
	int status = 0;

	if (writer->is_behind)
		status = write_result(writer, writer->total);
	if (output_close(&writer->output))
		status = -1;
	series_clear(&writer->series);
	timeline_clear(&writer->timeline);
	result_free(writer->total);
	result_free(writer->said);
	free(writer);
	return status;
}
