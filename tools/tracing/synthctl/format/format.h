/* SPDX-License-Identifier: GPL-2.0 */
/* The output formats. Each has one row in the table in format.c, and one function. */
#ifndef FORMAT_FORMAT_H
#define FORMAT_FORMAT_H

#include <stdio.h>

#include "result/document.h"
#include "util/words.h"
#include "view/timeline.h"
#include "view/view.h"

/**
 * struct page - what a format writes in one call
 * @out: the stream to write to. The caller checks it for errors afterwards.
 * @views: one view, or one for each histogram of @doc
 * @nr_views: the number of @views
 * @doc: the file that is being shown, or NULL for a measurement
 * @timeline: the intervals that add up to the view. It may be empty.
 * @continued: an earlier interval has already been written to @out
 * @names: for Prometheus, the name of each view's measurement; or NULL
 */
struct page {
	FILE *out;
	const struct view *views;
	size_t nr_views;
	const struct document *doc;
	const struct timeline *timeline;
	bool continued;
	const char *const *names;
};

/**
 * struct format - a way to write results
 * @name: its name for --format
 * @write: writes one page
 * @extensions: the endings of the file names that choose it, if --format does not
 * @localised: its numbers follow the user's locale
 * @cumulative: after each interval it is given the total so far, and its output replaces
 *	the file
 * @once: a pipe or a terminal, whose contents cannot be replaced, gets only the final
 *	total
 * @is_watched: a monitor reads it again and again, so its total is kept as view/series.h says
 * @rows_only: it has no place for losses and notes, which go to standard error instead
 * @interval_ms: see report_interval_ms()
 */
struct format {
	const char *name;
	void (*write)(const struct page *page);
	const char *extensions[3];
	bool localised;
	bool cumulative;
	bool once;
	bool is_watched;
	bool rows_only;
	unsigned int interval_ms;
};

struct words format_names(void);
const struct format *format_find(const char *name);
const struct format *format_of(const struct report_options *options);

/*
 * Returns the interval to use if the user gave no -I. That is 0, for no intervals,
 * unless the format shows how a result changed over time.
 */
unsigned int report_interval_ms(const struct report_options *options);

void table_write(const struct page *page);
void json_write(const struct page *page);
void csv_write(const struct page *page);
void folded_write(const struct page *page);
void prometheus_write(const struct page *page);
void html_write(const struct page *page);

/* A measurement of "serve": whether it runs now, and for how long it has in all. */
struct served {
	const char *name;
	bool is_up;
	uint64_t measured_ns;
};

void prometheus_write_health(FILE *out, const struct served *served, size_t nr);

#endif /* FORMAT_FORMAT_H */
