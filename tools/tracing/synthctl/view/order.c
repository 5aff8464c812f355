// SPDX-License-Identifier: GPL-2.0
/* The order of rows: --sort, its defaults, and sorting. */
#include <math.h>

#include "result/idle.h"
#include "util/error.h"
#include "util/util.h"
#include "view/order.h"

/* Numbers fall and keys rise, unless the name ends in .ascending or .descending. */
static int add_term(struct order *order, char *name)
{
	struct term *term = &order->terms[order->nr];
	char *dot = strrchr(name, '.');
	bool up = dot && !strcmp(dot, ".ascending"), down = dot && !strcmp(dot, ".descending");

	if (order->nr == ORDER_MAX_TERMS)
		return fail("more than %d columns", ORDER_MAX_TERMS);
	if (up || down)
		*dot = '\0';
	if (ref_find(&term->ref, order->result, name))
		return -1;
	term->descending = down || (!up && term->ref.kind != REF_KEY);
	order->nr++;
	return 0;
}

int order_parse(struct order *order, const struct result *result, const char *text)
{
	autofree char *copy = must_copy(text);

	*order = (struct order){ .result = result };
	for (char *rest = copy; rest;) {
		char *name = skip_blanks(strsep(&rest, ","));

		trim_end(name);
		if (add_term(order, name))
			return -1;
	}
	return 0;
}

static bool trigger_chose_order(const struct result *result)
{
	const char *sort = result->trigger ? strstr(result->trigger, ":sort=") : NULL;

	return sort && !result->regrouped && !skip_prefix(sort, ":sort=hitcount:");
}

static void fall_by(struct order *order, int value)
{
	if (value >= 0)
		order->terms[order->nr++] = (struct term){ { REF_VALUE, value }, true };
}

/* What a reader most likely looks for comes first. */
void order_default(struct order *order, const struct result *result, bool nested)
{
	const struct row *row = result_first_row(result);

	*order = (struct order){ .result = result };
	if (result_has_idle(result)) {
		order->terms[order->nr++] = (struct term){ { REF_BUSY, 0 }, true };
		fall_by(order, LATENCY_TOTAL);
	} else if (result->kind == RESULT_DIFF) {
		fall_by(order, result_find_value(result, "total.change"));
		fall_by(order, result_find_value(result, "p99.change"));
		for (size_t i = 0; i < result->nr_values && order->nr < ORDER_MAX_TERMS; i++)
			if (result->values[i].flags & COLUMN_CHANGE)
				fall_by(order, i);
	} else if (result->kind == RESULT_LATENCY) {
		fall_by(order, LATENCY_TOTAL);
		fall_by(order, LATENCY_MAX);
	} else if (result->nr_keys == 1 && row && row->keys[0].type == CELL_RANGE) {
		order->terms[order->nr++] = (struct term){ { REF_KEY, 0 }, false };
	} else if (nested || !trigger_chose_order(result)) {
		if (result->no_counts && result->nr_values)
			fall_by(order, 0);
		else
			order->terms[order->nr++] = (struct term){ { REF_COUNT, 0 }, true };
	}
}

/* People sort a symbol or a system call by its name, and a change by its size. */
static struct cell sort_cell(const struct result *result, struct column_ref ref,
			     const struct row *row)
{
	struct cell cell = ref_cell(ref, result, row);
	unsigned int flags = ref.kind == REF_COUNT ? 0 : ref_column(ref, result)->flags;

	if (cell.text && flags & (COLUMN_SYM | COLUMN_OFFSET | COLUMN_SYSCALL))
		return cell_string(cell.text);
	if (cell.num.negative && flags & COLUMN_CHANGE)
		return cell_number(num_uint(-cell.num.bits));
	return cell;
}

/* NAN unless a double orders @cell exactly as cell_compare() does. */
static double as_double(struct cell cell)
{
	double value = num_double(cell.num);

	return cell.type == CELL_NUMBER && fabs(value) < 0x1p53 ? value : NAN;
}

static int compare_rows(const struct order *order, const struct row *a, const struct row *b)
{
	int sign = 0;

	for (size_t i = 0; !sign && i < order->nr; i++) {
		struct cell x = sort_cell(order->result, order->terms[i].ref, a);
		struct cell y = sort_cell(order->result, order->terms[i].ref, b);

		sign = cell_compare(&x, &y);
		/* What is not known comes last in either direction. */
		if (order->terms[i].descending || !x.type || !y.type)
			sign = -sign;
	}
	for (size_t i = 0; !sign && i < order->result->nr_keys; i++)
		sign = cell_compare(&a->keys[i], &b->keys[i]);
	return sign;
}

/* The copies in struct ranked spare most comparisons a visit to two cold rows. */
static int compare(const void *left, const void *right, void *data)
{
	const struct ranked *a = left, *b = right;
	const struct order *order = data;

	if (islessgreater(a->lead, b->lead))
		return (a->lead < b->lead) == order->terms[0].descending ? 1 : -1;
	if (order->nr == 1 && a->lead == b->lead && islessgreater(a->tie, b->tie))
		return a->tie < b->tie ? -1 : 1;
	return compare_rows(order, a->row, b->row);
}

void order_sort(const struct order *order, struct ranked *rows, size_t nr)
{
	if (!order->nr || !nr)
		return;
	for (size_t i = 0; i < nr; i++) {
		const struct row *row = rows[i].row;

		rows[i].lead = as_double(sort_cell(order->result, order->terms[0].ref, row));
		rows[i].tie = order->result->nr_keys ? as_double(row->keys[0]) : NAN;
	}
	qsort_r(rows, nr, sizeof(*rows), compare, (void *)order);
}
