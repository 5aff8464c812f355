/* SPDX-License-Identifier: GPL-2.0 */
/* The command line of any subcommand, once it has been parsed. */
#ifndef CMD_ARGUMENTS_H
#define CMD_ARGUMENTS_H

#include "plan/options.h"
#include "view/options.h"

/**
 * struct arguments - a command line. A member that is 0 or NULL was not given.
 * @operands: the words that are not options, without a measurement's COMMAND
 * @measure: what latency, pair, count or sql is to measure
 * @report: how the result is to be shown
 * @by: --by of show and diff, which lists the keys to keep
 * @config: --config of serve
 * @listen: --listen of serve
 * @instance: --instance
 * @folder: the folder of that instance within tracefs, or "" for the top instance.
 *	It is set only for the subcommands that manage triggers.
 * @dry_run: --dry-run
 * @typed: the words from the name of the subcommand on, without --dry-run
 * @force: --force
 * @help: --help. The other options have then not been read.
 * @list_options: --list-opts, with which the completion asks for the options
 */
struct arguments {
	struct words operands;
	struct options measure;
	struct report_options report;
	const char *by;
	const char *config;
	const char *listen;
	const char *instance;
	const char *folder;
	bool dry_run;
	struct words typed;
	bool force;
	bool help;
	bool list_options;
};

void arguments_parse(struct arguments *arguments, unsigned int subcommand, int argc, char **argv);

#endif /* CMD_ARGUMENTS_H */
