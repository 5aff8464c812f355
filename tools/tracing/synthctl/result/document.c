// SPDX-License-Identifier: GPL-2.0
/* The results of one file. */
#include <stdarg.h>

#include "result/document.h"
#include "util/util.h"

void document_add(struct document *doc, struct result *result)
{
	doc->results = must_grow(doc->results, doc->nr, sizeof(*doc->results));
	doc->results[doc->nr++] = result;
}

/* Says in a note of the last result that a part of the file is missing. */
void document_add_gap(struct document *doc, const char *format, ...)
{
	autofree char *note = NULL;
	va_list args;

	va_start(args, format);
	if (vasprintf(&note, format, args) < 0)
		note = NULL;
	va_end(args);
	result_add_note(doc->results[doc->nr - 1], must(note));
	doc->gap = doc->gap ?: must_copy(note);
}

void document_clear(struct document *doc)
{
	for (size_t i = 0; i < doc->nr; i++)
		result_free(doc->results[i]);
	free(doc->results);
	free(doc->gap);
	free(doc->error);
	free(doc->last_command);
	*doc = (struct document){};
}

/* Are the results the intervals of one run? */
bool document_is_series(const struct document *doc)
{
	for (size_t i = 0; i < doc->nr; i++)
		if (!doc->results[i]->interval ||
		    !result_same_shape(doc->results[0], doc->results[i]))
			return false;
	return doc->nr;
}
