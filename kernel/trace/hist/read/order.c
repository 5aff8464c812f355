// SPDX-License-Identifier: GPL-2.0
/*
 * Puts the rows of a copy in order.
 *
 * Compatibility: rows that tie come out as they do on stock. That is by the bytes
 * of their keys, as the kernel's unstable sort() then shuffles them for each field.
 */
#include <linux/sched.h>
#include <linux/sort.h>
#include <linux/string.h>

#include "../base/divide.h"
#include "copy.h"

/* One level of the order, as a place in a row */
struct criterion {
	enum hist_class class;
	unsigned int at;
	bool is_signed, descending;
	unsigned int comparisons;
};

struct key_order {
	const struct hist_spec *spec;
	unsigned int comparisons;
};

/* sort() does not yield, and a million rows take seconds. */
static void breathe(unsigned int *comparisons)
{
	if (!(++*comparisons % 16384))
		cond_resched();
}

static int by_key_bytes(const void *a, const void *b, const void *state)
{
	struct key_order *order = (struct key_order *)state;
	const struct hist_spec *spec = order->spec;
	int result = 0;

	breathe(&order->comparisons);
	for (unsigned int i = 0; !result && i < spec->syntax.nr_keys; i++) {
		const struct hist_term *key = spec->keys[i];
		size_t skip = key->type.class == HIST_STACK ? sizeof(long) : 0;
		size_t at = spec->layout.key_at[i] * sizeof(u64) + skip;

		result = memcmp(*(const u8 *const *)a + at, *(const u8 *const *)b + at,
				hist_term_words(key) * sizeof(u64) - skip);
	}
	return result;
}

static int by_criterion(const void *a, const void *b, const void *state)
{
	struct criterion *criterion = (struct criterion *)state;
	const u64 *x = *(const u64 *const *)a + criterion->at;
	const u64 *y = *(const u64 *const *)b + criterion->at;
	int result = 0;

	breathe(&criterion->comparisons);
	if (criterion->class == HIST_NUMBER)
		result = hist_compare(*x, *y, criterion->is_signed);
	else if (criterion->class == HIST_STRING)
		result = strcmp((const char *)x, (const char *)y);
	return criterion->descending ? -result : result;
}

static struct criterion criterion_of(const struct hist_copy *copy, unsigned int level)
{
	const struct hist_layout *layout = &copy->spec->layout;
	const struct hist_sort *sort = &copy->spec->sorts[level];
	struct criterion criterion = { HIST_NUMBER, layout->cells_at, false, sort->descending };

	if (sort->term) {
		criterion.class = sort->term->type.class;
		criterion.is_signed = sort->term->type.is_signed;
		criterion.at = sort->by_key ? layout->key_at[sort->index] :
					      copy->values_at + sort->index;
	}
	return criterion;
}

/**
 * hist_copy_sort - put the rows in the order that sort= asks for
 * @copy: needs no lock
 */
void hist_copy_sort(struct hist_copy *copy)
{
	struct criterion first = criterion_of(copy, 0), second = criterion_of(copy, 1);
	struct key_order order = { copy->spec };
	u64 **rows = copy->rows;

	sort_r(rows, copy->entries, sizeof(*rows), by_key_bytes, NULL, &order);
	sort_r(rows, copy->entries, sizeof(*rows), by_criterion, NULL, &first);
	if (copy->spec->nr_sorts < 2)
		return;
	for (u32 start = 0, end = 1; start < copy->entries; end++) {
		if (end < copy->entries && !by_criterion(rows + start, rows + end, &first))
			continue;
		sort_r(rows + start, end - start, sizeof(*rows), by_criterion, NULL, &second);
		start = end;
	}
}
