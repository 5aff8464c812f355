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
	struct request request;
	struct document doc;
	int status = request_parse(&request, argc, argv, 1, usage);

	if (status >= 0)
		return status;
	if (input_read(&doc, &request, request.operands[0]))
		return request_failed();
	status = request_answer(&request, &doc);
	document_clear(&doc);
	return status;
}
