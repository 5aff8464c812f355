/* SPDX-License-Identifier: GPL-2.0 */
/* What the user asked of a measurement. cmd/options.c fills this in. */
#ifndef PLAN_OPTIONS_H
#define PLAN_OPTIONS_H

#include "util/quantity.h"
#include "util/words.h"

struct report_options;

/**
 * struct options - the options of a measurement
 * @operands: the words that are neither an option nor part of COMMAND
 * @command: COMMAND, which is the words after "--"
 * @all: -a was given
 * @pids: the processes of -p, separated by commas
 * @tids: the threads of -t, separated by commas
 * @cpu_filter: the CPUs of -C, as an event filter
 * @user: the name or number given to -u
 * @cgroup: the path given to -G, or that of @unit once it has been looked up
 * @unit: the name given to --unit
 * @interval_ns: the time given to -I
 * @duration_ns: the time given to -d
 * @filter: all --filter options, joined into one event filter
 * @by: the columns of --by, separated by commas
 * @key: the fields of --key, separated by commas
 * @sum: the fields of --sum, separated by commas
 * @time: the field given to --time
 * @cancel: the events given to --cancel, separated by newlines
 * @first: --first was given
 * @switch_on: the event given to --switch-on
 * @switch_off: the event given to --switch-off
 * @has_threshold: --threshold was given, perhaps with a time of zero
 * @threshold_ns: the time given to --threshold
 * @capture: the file given to --capture
 * @explain: --explain was given
 * @debuginfod: --debuginfod was given
 * @input: the recording given to --input
 * @size: the number of rows given to --size
 * @engine: the name given to --engine
 * @report: how the result is to be shown
 *
 * A member that is 0 or NULL was not given.
 */
struct options {
	struct words operands;
	char **command;
	bool all;
	const char *pids;
	const char *tids;
	const char *cpu_filter;
	const char *user;
	const char *cgroup;
	const char *unit;
	uint64_t interval_ns;
	uint64_t duration_ns;
	const char *filter;
	const char *by;
	const char *key;
	const char *sum;
	const char *time;
	const char *cancel;
	bool first;
	const char *switch_on;
	const char *switch_off;
	bool has_threshold;
	uint64_t threshold_ns;
	const char *capture;
	bool explain;
	bool debuginfod;
	const char *input;
	unsigned int size;
	const char *engine;
	struct report_options *report;
};

/* If @given, ends the program with the message that @option does not go with @subcommand. */
void options_reject(bool given, const char *option, const char *subcommand);

#endif /* PLAN_OPTIONS_H */
