/* SPDX-License-Identifier: GPL-2.0 */
/* Turns one comparison of a filter, such as "pid >= 100", into tests. */
#ifndef _HIST_FILTER_COMPARISON_H
#define _HIST_FILTER_COMPARISON_H

#include "../base/error.h"
#include "test.h"

struct hist_site;

/**
 * struct hist_filter_reader - a filter while it is compiled
 * @site: its event
 * @text: all of its text
 * @rest: the part that is still to be read
 * @pool: gets its tests
 * @error: gets the cause of a refusal
 */
struct hist_filter_reader {
	struct hist_site *site;
	const char *text, *rest;
	struct hist_pool *pool;
	struct hist_error *error;
};

/**
 * struct hist_branch - the tests of a comparison, or of several with operators between them
 * @first: the test to begin with
 * @fails: the list of the exits that are taken if the whole does not hold
 * @holds: the list of those that are taken if it does
 */
struct hist_branch {
	const struct hist_test *first;
	union hist_exit *fails, *holds;
};

static inline const char *hist_filter_blamed(const struct hist_filter_reader *reader)
{
	return *reader->rest ? reader->rest : reader->text;
}

/* Refuses the filter, with the caret at what is still to be read. */
#define hist_filter_fail(reader, code, message) ({				\
	const struct hist_filter_reader *failing = reader;			\
										\
	hist_fail(failing->error, code, hist_filter_blamed(failing), message);	\
})

int hist_read_comparison(struct hist_filter_reader *reader, struct hist_branch *branch);

#endif /* _HIST_FILTER_COMPARISON_H */
