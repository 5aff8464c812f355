/* SPDX-License-Identifier: GPL-2.0 */
/* The live view. Call setlocale(LC_ALL, "") first. */
#ifndef TOP_TOP_H
#define TOP_TOP_H

#include "result/result.h"
#include "view/options.h"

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

#endif /* TOP_TOP_H */
