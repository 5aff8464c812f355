/* SPDX-License-Identifier: GPL-2.0 */
/* The order in which the rows of a result are shown. */
#ifndef VIEW_ORDER_H
#define VIEW_ORDER_H

#include "result/column_ref.h"

#define ORDER_MAX_TERMS 8

/*
 * Each term is a column to sort by, with the most significant first. Rows that are equal
 * in all terms are put in ascending order of their keys. If there are no terms, the rows
 * keep the order that they have.
 */
struct order {
	const struct result *result;
	struct term {
		struct column_ref ref;
		bool descending;
	} terms[ORDER_MAX_TERMS];
	size_t nr;
};

/**
 * struct ranked - a row while it is being sorted
 * @row: the row
 * @group: a number of the caller's, which stays with @row
 * @lead: an approximation of the row's value in the first term; private to order.c
 * @tie: an approximation of the row's first key; private to order.c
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
