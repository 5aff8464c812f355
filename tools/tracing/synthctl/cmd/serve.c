// SPDX-License-Identifier: GPL-2.0
/* synthctl serve */
#include <errno.h>
#include <locale.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "read/command_list.h"
#include "serve/server.h"
#include "util/error.h"

#define USUAL_INTERVAL "-I1000"

static void read_list(struct command_list *list, const struct arguments *arguments)
{
	if (arguments->config && command_list_read(list, arguments->config))
		misuse("%s", last_error());
	for (size_t i = 0; i < arguments->operands.nr; i++)
		if (command_list_parse(list, arguments->operands.at[i]))
			misuse("%s: %s", arguments->operands.at[i],
			       skip_prefix(last_error(), "line 1: ") ?: last_error());
	if (!list->nr)
		misuse("serve needs a measurement, as in: synthctl serve 'latency runq --by comm'");
}

/* A served measurement has no end, and nothing comes of it but its metrics. */
static void refuse_unfit(const struct arguments *own)
{
	const struct options *options = &own->measure;
	const struct report_options *report = &own->report;

	options_reject(options->command, "a COMMAND", "serve");
	options_reject(options->duration_ns, "-d", "serve");
	options_reject(options->input, "--input", "serve");
	options_reject(options->has_threshold, "--threshold", "serve");
	options_reject(options->capture, "--capture", "serve");
	options_reject(options->explain, "--explain", "serve");
	options_reject(own->dry_run, "--dry-run", "serve");
	options_reject(own->help || own->list_options, "--help", "a measurement of serve");
	options_reject(report->output || report->format, "another output or format", "serve");
	options_reject(report->percent_limit, "--percent-limit", "serve; --series limits the rows");
}

/* Wrong usage is found here, before any measurement has begun. */
static struct worker plan_worker(const struct listed_command *command,
				 const struct arguments *arguments)
{
	unsigned int subcommand = measuring_subcommand(command->words[0]);
	char *own_name = program_invocation_short_name;
	/* A process begins its messages with what follows the last '/' of its first argument. */
	char *title = textf("%s: %s", own_name, printable(command->name));
	struct words argv = {};
	struct arguments own;

	for (char *slash; (slash = strchr(title, '/'));)
		*slash = '|';
	program_invocation_short_name = title;
	if (!subcommand)
		misuse("'%s' is not why, latency, pair, count or sql; %s", command->words[0],
		       "a measurement with all its options is one argument, or one line");
	arguments_parse(&own, subcommand, command->nr_words, command->words);
	refuse_unfit(&own);
	program_invocation_short_name = own_name;

	words_add(&argv, title);
	words_add(&argv, command->words[0]);
	words_add(&argv, "--json");
	if (!own.measure.interval_ns)
		words_add(&argv, USUAL_INTERVAL);
	if (!own.measure.engine && arguments->measure.engine)
		words_add(&argv, textf("--engine=%s", arguments->measure.engine));
	for (size_t i = 1; i <= command->nr_words; i++)
		words_add(&argv, command->words[i]);
	return (struct worker){
		command->name, (char **)argv.at,
		own.report.series ?: series_limit(&arguments->report),
	};
}

int serve_main(const struct arguments *arguments)
{
	static struct worker workers[MAX_LISTED_COMMANDS];
	static struct command_list list;
	static struct address address;

	if (address_parse(&address, arguments->listen ?: USUAL_PORT))
		misuse("--listen: %s", last_error());
	read_list(&list, arguments);
	for (size_t i = 0; i < list.nr; i++)
		workers[i] = plan_worker(&list.at[i], arguments);
	setlocale(LC_NUMERIC, "C");
	return server_run(&address, workers, list.nr);
}
