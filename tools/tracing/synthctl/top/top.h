/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The live view, which shows a running measurement on the terminal. The caller must have
 * called setlocale(LC_ALL, "").
 */
#ifndef TOP_TOP_H
#define TOP_TOP_H

#include "result/result.h"
#include "view/options.h"

/**
 * struct top_source - a running measurement, as the live view sees it
 * @pull: stores a new result that has the events since the previous call. The view frees
 *	it. Returns 1 if more results will follow, 0 if this one is the last, or -1 after
 *	a failure, with no result and the cause in last_error(). It must not print,
 *	because the view has the terminal.
 *	Once the user has quit, it is called one last time, with quitting set.
 * @data: is passed to @pull
 * @interval_ms: the time between calls of @pull
 * @wake_fd: a descriptor that becomes readable when @pull should be called at once, as
 *	after a signal; or -1
 */
struct top_source {
	int (*pull)(void *data, struct result **interval, bool quitting);
	void *data;
	unsigned int interval_ms;
	int wake_fd;
};

/*
 * Shows the view until the user quits or the source ends, and then restores the
 * terminal. If @options->output is set, the total is then written there. SIGWINCH must
 * not be blocked.
 */
int top_run(const struct top_source *source, const struct report_options *options);

#endif /* TOP_TOP_H */
