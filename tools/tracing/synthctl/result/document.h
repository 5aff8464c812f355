/* SPDX-License-Identifier: GPL-2.0 */
/* A document holds all the results that were read from one file. */
#ifndef RESULT_DOCUMENT_H
#define RESULT_DOCUMENT_H

#include "result/result.h"

/**
 * struct document - the contents of one file
 * @results: the histograms of a hist file, or the intervals of a saved result
 * @nr: the number of @results. It is 0 for the hist file of an event without histograms.
 * @gap: the first note that says what is missing from the file, or NULL if it is whole
 * @error: the last error that a hist file reports, or NULL
 * @last_command: the command that caused that error
 */
struct document {
	struct result **results;
	size_t nr;
	char *gap;
	char *error;
	char *last_command;
};

void document_add(struct document *doc, struct result *result);
void document_add_gap(struct document *doc, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
void document_clear(struct document *doc);
bool document_is_series(const struct document *doc);

#endif /* RESULT_DOCUMENT_H */
