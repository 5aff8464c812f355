/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing rows, in the syntax of the kernel's event filters. */
#ifndef VIEW_ROW_FILTER_H
#define VIEW_ROW_FILTER_H

#include "result/result.h"

struct filter;

struct filter *filter_new(const struct result *result, const char *text);
bool filter_matches(const struct filter *filter, const struct result *result,
		    const struct row *row);
void filter_free(struct filter *filter);

#endif /* VIEW_ROW_FILTER_H */
