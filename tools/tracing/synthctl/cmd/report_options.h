/* SPDX-License-Identifier: GPL-2.0 */
/* The options that every reporting subcommand takes. */
#ifndef CMD_REPORT_OPTIONS_H
#define CMD_REPORT_OPTIONS_H

#include <getopt.h>

#include "view/options.h"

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

#endif /* CMD_REPORT_OPTIONS_H */
