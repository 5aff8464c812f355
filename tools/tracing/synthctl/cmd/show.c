// SPDX-License-Identifier: GPL-2.0
/* synthctl show */
#include <errno.h>

#include "cmd/commands.h"
#include "cmd/input.h"
#include "format/writer.h"
#include "util/error.h"
#include "view/view.h"

/* Prints the cause of the last failure. */
int show_failure(void)
{
	warnx("%s", last_error());
	return EXIT_FAILURE;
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

int show_document(const struct document *doc, const struct report_options *options)
{
	struct writer *writer;
	int status = 0;

	if (!options_suit(options, doc)) {
		warnx("%s", last_error());
		return EXIT_USAGE;
	}
	writer = writer_open(options);
	if (!writer)
		return show_failure();
	errno = 0;
	if (writer_add_document(writer, doc) && errno != EPIPE)
		status = show_failure();
	if (writer_close(writer) && errno != EPIPE && !status)
		status = show_failure();
	return status;
}

int show_main(const struct arguments *arguments)
{
	struct document doc;
	int status;

	if (arguments->operands.nr != 1)
		misuse("usage: synthctl show [OPTIONS] EVENT|FILE");
	if (input_read(&doc, arguments, arguments->operands.at[0]))
		return show_failure();
	status = show_document(&doc, &arguments->report);
	document_clear(&doc);
	return status;
}
