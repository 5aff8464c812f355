/* SPDX-License-Identifier: GPL-2.0 */
/* The results of one file. */
#ifndef RESULT_DOCUMENT_H
#define RESULT_DOCUMENT_H

#include "result/result.h"

/**
 * struct document - all that one file holds
 * @results: a hist file's histograms, or the intervals of a saved result
 * @nr: how many; 0 for the hist file of an event without histograms
 * @error: a hist file's last error, or NULL
 * @last_command: the command that caused it
 */
struct document {
	struct result **results;
	size_t nr;
	char *error;
	char *last_command;
};

void document_add(struct document *doc, struct result *result);
void document_clear(struct document *doc);
bool document_is_series(const struct document *doc);

#endif /* RESULT_DOCUMENT_H */
