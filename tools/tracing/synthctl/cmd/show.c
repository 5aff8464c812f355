// SPDX-License-Identifier: GPL-2.0
/* synthctl show */
#include "cmd/commands.h"
#include "cmd/input.h"

static const char usage[] =
	"usage: synthctl show [OPTION...] EVENT|FILE\n"
	"Reports an event's histograms, a saved hist file or a saved JSON result.\n"
	"A FILE of - is standard input. For example:\n"
	"  synthctl show sched:sched_switch --sort count\n"
	"  synthctl show monday.json --by comm --format html -o monday.html\n";

int show_main(int argc, char **argv)
{
	struct show_args args;
	struct document doc;
	int status = show_args_parse(&args, argc, argv, 1, usage);

	if (status >= 0)
		return status;
	if (input_read(&doc, &args, args.operands[0]))
		return show_args_failed();
	status = show_args_answer(&args, &doc);
	document_clear(&doc);
	return status;
}
