/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the rest of synthctl calls: reading histograms, the options that shape
 * a report, writing results, and the subcommands show, diff and top.
 *
 * A function that fails returns -1 or NULL and prints nothing; report_error()
 * then has the cause. Call setlocale(LC_ALL, "") first.
 */
#ifndef CMD_REPORT_OPTIONS_H
#define CMD_REPORT_OPTIONS_H

#include <getopt.h>

#include "result/result.h"

const char *report_error(void);

/**
 * struct document - all that one file holds
 * @results: a hist file's histograms, or the intervals of a saved result
 * @nr: how many; 0 for the hist file of an event without histograms
 * @error: a hist file's last error, or NULL
 * @last_command: the command that caused it
 */
struct document {
	struct result **results;
	size_t nr;
	char *error;
	char *last_command;
};

/*
 * These take the text of hist, hist_json or hist_drain, or saved JSON, and tell
 * them apart themselves. A path of "-" is standard input.
 */
int document_read(struct document *doc, const char *path);
int document_parse(struct document *doc, const char *text, size_t size);
void document_add(struct document *doc, struct result *result);
void document_clear(struct document *doc);
bool document_is_series(const struct document *doc);

/* Label the keys and saved fields that the live event prints as flags or enums. */
void result_name_flags(struct result *result, const char *system, const char *event);
void result_name_flags_in(struct result *result, const char *folder);

/**
 * struct report_options - how to report; all zeroes is the default
 * @format: NULL for the table
 * @output: a path, or NULL for standard output
 * @sort: the columns to sort by
 * @filter: the rows to keep; only show, diff and top's prompt set it
 * @widths: the table's column widths
 * @percent_limit: hide rows with a smaller share
 * @hierarchy: nest rows by key, with subtotals
 */
struct report_options {
	const struct format *format;
	const char *output;
	const char *sort;
	const char *filter;
	const char *widths;
	double percent_limit;
	bool hierarchy;
};

/* The values of getopt_long() from 0x1000 on are these options'. */
enum {
	REPORT_OPT_JSON = 0x1000,
	REPORT_OPT_FORMAT,
	REPORT_OPT_SORT,
	REPORT_OPT_HIERARCHY,
	REPORT_OPT_PERCENT_LIMIT,
};

#define REPORT_SHORT_OPTIONS "o:w:"

/* The first entries of a table for getopt_long(). */
#define REPORT_LONG_OPTIONS							\
	[0] = { "output", required_argument, NULL, 'o' },			\
	{ "column-widths", required_argument, NULL, 'w' },			\
	{ "json", no_argument, NULL, REPORT_OPT_JSON },				\
	{ "format", required_argument, NULL, REPORT_OPT_FORMAT },		\
	{ "sort", required_argument, NULL, REPORT_OPT_SORT },			\
	{ "hierarchy", no_argument, NULL, REPORT_OPT_HIERARCHY },		\
	{ "percent-limit", required_argument, NULL, REPORT_OPT_PERCENT_LIMIT }

/* Their lines for --help. */
extern const char report_options_help[];

/* Returns 1 if it took the option, 0 if it is not one of these, -1 for a bad argument. */
int report_option(struct report_options *options, int option, const char *arg);

/* Do the options' column names exist? @shape needs no rows, so ask before measuring. */
int report_check(const struct report_options *options, const struct result *shape);

/* The interval to use if the user chose none: 0, unless the format shows a course over time. */
unsigned int report_interval_ms(const struct report_options *options);

/*
 * Open a writer before measuring: it finds an unwritable path at once, and
 * leaves an existing file alone until there is a result. Add one result, or one
 * per interval with only that interval's events; formats that need a running
 * total keep their own. Adding flushes, and fails with errno EPIPE once the
 * reader has gone. Losses and notes for which a format has no place go to
 * standard error.
 */
struct writer;

struct writer *writer_open(const struct report_options *options);
int writer_add(struct writer *writer, const struct result *result);
int writer_add_document(struct writer *writer, const struct document *doc);
int writer_close(struct writer *writer);

/**
 * struct top_source - a running measurement, as the live view sees it
 * @pull: stores a new result with the events since the last call, which the
 *	view frees. Returns 1 to go on, 0 if that result is the last, or -1 from
 *	fail(), with no result. It must not print while the view has the terminal.
 * @data: for @pull
 * @interval_ms: time between pulls
 * @wake_fd: pull at once when this is readable, as on a signal; -1 for none
 */
struct top_source {
	int (*pull)(void *data, struct result **interval);
	void *data;
	unsigned int interval_ms;
	int wake_fd;
};

/*
 * Runs until the user quits or the source ends, and restores the terminal.
 * SIGWINCH must not be blocked. The total then goes to @options->output, if set.
 */
int top_run(const struct top_source *source, const struct report_options *options);

/* argv[0] is the subcommand's name. They print their errors and return the exit status. */
int show_main(int argc, char **argv);
int diff_main(int argc, char **argv);

#endif /* CMD_REPORT_OPTIONS_H */
