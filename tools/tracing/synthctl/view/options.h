/* SPDX-License-Identifier: GPL-2.0 */
/* How the user wants a result to be shown. */
#ifndef VIEW_OPTIONS_H
#define VIEW_OPTIONS_H

#include <stdbool.h>

/**
 * struct report_options - how a result is shown
 * @format: the output format, or NULL for the one that suits the name of @output
 * @output: the file to write, or NULL for standard output
 * @sort: the columns to sort by, separated by commas, or NULL for the default order
 * @filter: a row filter, or NULL. Only show, diff and the prompt of top set it, because
 *	the --filter of a measurement acts in the kernel.
 * @widths: the widths of the table's columns, separated by commas, or NULL
 * @percent_limit: rows whose share is smaller than this percentage are hidden
 * @hierarchy: rows are nested by key, with a subtotal for each group
 * @series: the most rows that Prometheus gets beside "(other)", or 0 for the usual number
 *
 * A zeroed struct gives the defaults.
 */
struct report_options {
	const struct format *format;
	const char *output;
	const char *sort;
	const char *filter;
	const char *widths;
	double percent_limit;
	bool hierarchy;
	unsigned int series;
};

#endif /* VIEW_OPTIONS_H */
