// SPDX-License-Identifier: GPL-2.0
/* synthctl diff */
#include "cmd/commands.h"
#include "cmd/input.h"
#include "result/compare.h"
#include "util/error.h"
#include "util/util.h"

/* The intervals of a run are added up. */
static int read_side(struct document *doc, const struct arguments *args, const char *operand)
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
		   const struct document *after, const char *const *names)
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

int diff_main(const struct arguments *arguments)
{
	struct document before = {}, after = {}, diff = {};
	const char *const *names = arguments->operands.at;
	int status;

	if (arguments->operands.nr != 2)
		misuse("usage: synthctl diff [OPTIONS] BEFORE AFTER");
	if (read_side(&before, arguments, names[0]) || read_side(&after, arguments, names[1]) ||
	    pair_up(&diff, &before, &after, names))
		status = show_failure();
	else
		status = show_document(&diff, &arguments->report);
	document_clear(&before);
	document_clear(&after);
	document_clear(&diff);
	return status;
}
