/* SPDX-License-Identifier: GPL-2.0 */
/* The command line that show and diff have in common, and the inputs that it names. */
#ifndef CMD_INPUT_H
#define CMD_INPUT_H

#include "result/document.h"
#include "view/options.h"

enum { STATUS_FAILURE = 1, STATUS_USAGE = 2 };

/**
 * struct show_args - a parsed command line
 * @options: how to report
 * @by: the keys to keep, or NULL for all
 * @instance: in which to look for an event, or NULL for the top one
 * @operands: each an event, a file or "-"
 */
struct show_args {
	struct report_options options;
	const char *by;
	const char *instance;
	char **operands;
};

/* show_args.c */
int show_args_parse(struct show_args *args, int argc, char **argv, int nr_operands,
		    const char *usage);
int show_args_answer(const struct show_args *args, const struct document *doc);
int show_args_failed(void);

/* input.c */
int input_read(struct document *doc, const struct show_args *args, const char *operand);

#endif /* CMD_INPUT_H */
