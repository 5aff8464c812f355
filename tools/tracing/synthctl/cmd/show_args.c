// SPDX-License-Identifier: GPL-2.0
/* The options and the exit status of show and diff. */
#include <errno.h>

#include "cmd/input.h"
#include "cmd/report_options.h"
#include "format/writer.h"
#include "util/error.h"
#include "util/util.h"
#include "view/view.h"

static const char help[] =
	"      --filter EXPRESSION    keep matching rows: 'comm ~ \"kw*\" && p99 > 2ms'\n"
	"      --by KEY,...           add up the rows that agree in these keys\n"
	"      --instance NAME        look for EVENT in this tracing instance\n";

static int misused(const char *subcommand)
{
	fprintf(stderr, "Try 'synthctl %s --help'.\n", subcommand);
	return STATUS_USAGE;
}

/* Returns -1 to go on, or else the exit status, having said why. */
int show_args_parse(struct show_args *args, int argc, char **argv, int nr_operands,
		    const char *usage)
{
	static const struct option options[] = {
		REPORT_LONG_OPTIONS,
		{ "filter", required_argument, NULL, 'f' },
		{ "by", required_argument, NULL, 'b' },
		{ "instance", required_argument, NULL, 'i' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	int option;

	*args = (struct show_args){};
	while ((option = getopt_long(argc, argv, REPORT_SHORT_OPTIONS "h", options, NULL)) != -1) {
		if (option == 'f') {
			args->options.filter = optarg;
		} else if (option == 'b') {
			args->by = optarg;
		} else if (option == 'i') {
			args->instance = optarg;
		} else if (option == 'h') {
			printf("%s\n%s%s", usage, help, report_options_help);
			return 0;
		} else if (report_option(&args->options, option, optarg) <= 0) {
			if (option != '?')
				warnx("%s", last_error());
			return misused(argv[0]);
		}
	}
	args->operands = argv + optind;
	if (argc - optind == nr_operands)
		return -1;
	fprintf(stderr, "%.*s\n", (int)strcspn(usage, "\n"), usage);
	return misused(argv[0]);
}

int show_args_failed(void)
{
	warnx("%s", last_error());
	return STATUS_FAILURE;
}

static bool options_suit(const struct report_options *options, const struct document *doc)
{
	bool suit = !doc->nr;

	for (size_t i = 0; !suit && i < doc->nr; i++) {
		struct result *shape = result_new_like(doc->results[i]);

		suit = !report_check(options, shape);
		result_free(shape);
	}
	return suit;
}

/* Writes @doc, and returns the exit status. */
int show_args_answer(const struct show_args *args, const struct document *doc)
{
	struct writer *writer;
	int status = 0;

	if (!options_suit(&args->options, doc)) {
		warnx("%s", last_error());
		return STATUS_USAGE;
	}
	writer = writer_open(&args->options);
	if (!writer)
		return show_args_failed();
	errno = 0;
	if (writer_add_document(writer, doc) && errno != EPIPE)
		status = show_args_failed();
	if (writer_close(writer) && errno != EPIPE && !status)
		status = show_args_failed();
	return status;
}
