// SPDX-License-Identifier: GPL-2.0
/* The results of one file. */
#include "result/document.h"
#include "util/util.h"

void document_add(struct document *doc, struct result *result)
{
	doc->results = must_grow(doc->results, doc->nr, sizeof(*doc->results));
	doc->results[doc->nr++] = result;
}

void document_clear(struct document *doc)
{
	for (size_t i = 0; i < doc->nr; i++)
		result_free(doc->results[i]);
	free(doc->results);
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
