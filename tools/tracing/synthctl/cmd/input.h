/* SPDX-License-Identifier: GPL-2.0 */
/* The command line that show and diff have in common, and the inputs that it names. */
#ifndef CMD_INPUT_H
#define CMD_INPUT_H

#include "result/document.h"
#include "view/options.h"

enum { STATUS_FAILURE = 1, STATUS_USAGE = 2 };

/**
 * struct request - a parsed command line
 * @options: how to report
 * @by: the keys to keep, or NULL for all
 * @instance: in which to look for an event, or NULL for the top one
 * @operands: each an event, a file or "-"
 */
struct request {
	struct report_options options;
	const char *by;
	const char *instance;
	char **operands;
};

/* request.c */
int request_parse(struct request *request, int argc, char **argv, int nr_operands,
		  const char *usage);
int request_answer(const struct request *request, const struct document *doc);
int request_failed(void);

/* input.c */
int input_read(struct document *doc, const struct request *request, const char *operand);

#endif /* CMD_INPUT_H */
