/* SPDX-License-Identifier: GPL-2.0 */
/* How the user wants a result to be shown. */
#ifndef VIEW_OPTIONS_H
#define VIEW_OPTIONS_H

#include <stdbool.h>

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

#endif /* VIEW_OPTIONS_H */
