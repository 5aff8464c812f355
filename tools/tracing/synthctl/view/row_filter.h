/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A row filter chooses which rows of a result are shown. It has the syntax of the
 * kernel's event filters, but synthctl evaluates it.
 */
#ifndef VIEW_ROW_FILTER_H
#define VIEW_ROW_FILTER_H

#include "result/result.h"

struct filter;

struct filter *filter_new(const struct result *result, const char *text);
bool filter_matches(const struct filter *filter, const struct result *result,
		    const struct row *row);
void filter_free(struct filter *filter);

#endif /* VIEW_ROW_FILTER_H */
