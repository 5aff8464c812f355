// SPDX-License-Identifier: GPL-2.0
/* synthctl diff */
#include "cmd/commands.h"
#include "cmd/input.h"
#include "result/compare.h"
#include "util/error.h"
#include "util/util.h"

static const char usage[] =
	"usage: synthctl diff [OPTION...] BEFORE AFTER\n"
	"Compares two results by key, largest change first. Each is an EVENT or a FILE,\n"
	"as for show. For example:\n"
	"  synthctl diff --by comm before.json after.json\n";

/* The intervals of a run are added up. */
static int read_side(struct document *doc, const struct show_args *args, const char *operand)
{
	if (input_read(doc, args, operand))
		return -1;
	if (!doc->nr)
		return fail("%s: there is no histogram", operand);
	if (!document_is_series(doc))
		return 0;
	for (size_t i = 1; i < doc->nr; i++) {
		result_merge(doc->results[0], doc->results[i]);
		result_free(doc->results[i]);
	}
	doc->nr = 1;
	return 0;
}

/* Several histograms are paired by their place in the file. */
static int pair_up(struct document *diff, const struct document *before,
		   const struct document *after, char *const *names)
{
	if (before->nr != after->nr)
		return fail("%s has %zu histograms and %s has %zu", names[0], before->nr, names[1],
			    after->nr);
	for (size_t i = 0; i < before->nr; i++) {
		struct result *result = result_compare(before->results[i], after->results[i]);

		if (!result)
			return fail("cannot compare %s and %s: %s", names[0], names[1],
				    last_error());
		result->event = must_format("%s to %s", names[0], names[1]);
		document_add(diff, result);
	}
	return 0;
}

int diff_main(int argc, char **argv)
{
	struct document before = {}, after = {}, diff = {};
	struct show_args args;
	int status = show_args_parse(&args, argc, argv, 2, usage);

	if (status >= 0)
		return status;
	if (args.options.hierarchy) {
		warnx("--hierarchy: changes have no subtotals; compare by fewer keys with --by");
		return STATUS_USAGE;
	}
	if (read_side(&before, &args, args.operands[0]) ||
	    read_side(&after, &args, args.operands[1]) ||
	    pair_up(&diff, &before, &after, args.operands))
		status = show_args_failed();
	else
		status = show_args_answer(&args, &diff);
	document_clear(&before);
	document_clear(&after);
	document_clear(&diff);
	return status;
}
