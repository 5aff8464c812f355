/* SPDX-License-Identifier: GPL-2.0 */
/* The output formats. Each is one row in format.c and one function. */
#ifndef FORMAT_FORMAT_H
#define FORMAT_FORMAT_H

#include <stdio.h>

#include "result/document.h"
#include "util/words.h"
#include "view/timeline.h"
#include "view/view.h"

/**
 * struct page - what a format writes in one go
 * @out: where to; the caller looks for errors
 * @views: one, or one per histogram of @doc
 * @nr_views: how many
 * @doc: the file that is shown, or NULL for a measurement
 * @timeline: the intervals that add up to the view; may be empty
 * @continued: @out already has an earlier interval
 */
struct page {
	FILE *out;
	const struct view *views;
	size_t nr_views;
	const struct document *doc;
	const struct timeline *timeline;
	bool continued;
};

/**
 * struct format - a way to write results
 * @name: for --format
 * @write: writes a page
 * @localised: numbers follow the user's locale
 * @cumulative: is given the total so far, which replaces the file each time
 * @once: a stream, which cannot be replaced, gets only the last total
 * @rows_only: has no place for losses and notes
 * @interval_ms: see report_interval_ms()
 */
struct format {
	const char *name;
	void (*write)(const struct page *page);
	bool localised;
	bool cumulative;
	bool once;
	bool rows_only;
	unsigned int interval_ms;
};

struct words format_names(void);
const struct format *format_find(const char *name);
const struct format *format_of(const struct report_options *options);

/* The interval to use if the user chose none: 0, unless the format shows a course over time. */
unsigned int report_interval_ms(const struct report_options *options);

void table_write(const struct page *page);
void json_write(const struct page *page);
void csv_write(const struct page *page);
void folded_write(const struct page *page);
void prometheus_write(const struct page *page);
void html_write(const struct page *page);

#endif /* FORMAT_FORMAT_H */
