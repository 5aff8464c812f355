/* SPDX-License-Identifier: GPL-2.0 */
/* What the user asked of a measurement. */
#ifndef PLAN_OPTIONS_H
#define PLAN_OPTIONS_H

#include "util/quantity.h"
#include "util/words.h"

struct report_options;

/**
 * struct options - what was asked for; a member that is 0 or NULL was not given
 * @operands: what is neither an option nor COMMAND
 * @command: what follows "--"
 * @all: -a
 * @pids: -p
 * @tids: -t
 * @cpu_filter: -C, as an event filter
 * @user: -u
 * @cgroup: -G
 * @interval_ns: -I
 * @duration_ns: -d
 * @filter: --filter, all of them joined
 * @by: --by
 * @key: --key
 * @sum: --sum
 * @time: --time
 * @switch_on: --switch-on
 * @switch_off: --switch-off
 * @has_threshold: --threshold was given
 * @threshold_ns: its argument
 * @capture: --capture
 * @size: --size
 * @report: how to write the result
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
	uint64_t interval_ns;
	uint64_t duration_ns;
	const char *filter;
	const char *by;
	const char *key;
	const char *sum;
	const char *time;
	const char *switch_on;
	const char *switch_off;
	bool has_threshold;
	uint64_t threshold_ns;
	const char *capture;
	unsigned int size;
	struct report_options *report;
};

void options_reject(bool given, const char *option, const char *subcommand);

#endif /* PLAN_OPTIONS_H */
