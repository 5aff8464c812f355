/* SPDX-License-Identifier: GPL-2.0 */
/* The order of rows. */
#ifndef VIEW_ORDER_H
#define VIEW_ORDER_H

#include "result/column_ref.h"

#define ORDER_MAX_TERMS 8

/* With no terms, rows stay as they are. Rows that tie on all terms ascend by key. */
struct order {
	const struct result *result;
	struct term {
		struct column_ref ref;
		bool descending;
	} terms[ORDER_MAX_TERMS];
	size_t nr;
};

/**
 * struct ranked - a row while it is sorted
 * @row: the row
 * @group: for the caller; moves with @row
 * @lead: private: its place by the first term, roughly
 * @tie: private: its place by the first key, roughly
 */
struct ranked {
	const struct row *row;
	uintptr_t group;
	double lead;
	double tie;
};

int order_parse(struct order *order, const struct result *result, const char *text);
void order_default(struct order *order, const struct result *result, bool nested);
void order_sort(const struct order *order, struct ranked *rows, size_t nr);

#endif /* VIEW_ORDER_H */
