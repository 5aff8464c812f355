// SPDX-License-Identifier: GPL-2.0
/* Columns as users name them. */
#include "result/column_ref.h"
#include "result/idle.h"
#include "util/error.h"
#include "util/util.h"

/* Options and JSON call this column p999, as a dot there separates the parts of a name. */
#define P999_TITLE "p99.9"

static const struct column busy = { "busy", COLUMN_NS, "busy", STAT_SUM };

static int no_such_column(const struct result *result, const char *name)
{
	autofree char *names = NULL;
	size_t size;
	FILE *out = must(open_memstream(&names, &size));

	for (size_t i = 0; i < result->nr_keys; i++)
		fprintf(out, ", %s", result->keys[i].name);
	if (!result->no_counts)
		fprintf(out, ", %s",
			ref_column((struct column_ref){ .kind = REF_COUNT }, result)->name);
	for (size_t i = 0; i < result->nr_values; i++)
		fprintf(out, ", %s", result->values[i].name);
	if (result_has_idle(result))
		fprintf(out, ", %s", busy.name);
	fclose(out);
	return fail("no column '%s'; there are: %s", name, size ? names + 2 : "none");
}

/* Returns 0, or -1 with a cause that lists the columns. */
int ref_find(struct column_ref *ref, const struct result *result, const char *name)
{
	int key = result_find_key(result, name), value = result_find_value(result, name);

	if (key >= 0)
		*ref = (struct column_ref){ REF_KEY, key };
	else if (value >= 0)
		*ref = (struct column_ref){ REF_VALUE, value };
	else if (result->kind == RESULT_LATENCY && !strcmp(name, P999_TITLE))
		*ref = (struct column_ref){ REF_VALUE, LATENCY_P999 };
	else if (result_has_idle(result) && !strcmp(name, busy.name))
		*ref = (struct column_ref){ REF_BUSY, 0 };
	else if (!result->no_counts && (!strcmp(name, "count") || !strcmp(name, "hitcount")))
		*ref = (struct column_ref){ REF_COUNT, 0 };
	else
		return no_such_column(result, name);
	return 0;
}

/* The count is called hitcount where a field is called count. */
const struct column *ref_column(struct column_ref ref, const struct result *result)
{
	static const struct column count = { .name = "count", .field = "count" };
	static const struct column hitcount = { .name = "hitcount", .field = "hitcount" };

	if (ref.kind == REF_KEY)
		return &result->keys[ref.index];
	if (ref.kind == REF_VALUE)
		return &result->values[ref.index];
	if (ref.kind == REF_BUSY)
		return &busy;
	if (result_find_key(result, "count") >= 0 || result_find_value(result, "count") >= 0)
		return &hitcount;
	return &count;
}

/* What people see above the column. */
const char *ref_title(struct column_ref ref, const struct result *result)
{
	if (result->kind == RESULT_LATENCY && ref.kind == REF_VALUE && ref.index == LATENCY_P999)
		return P999_TITLE;
	return ref_column(ref, result)->name;
}

struct cell ref_cell(struct column_ref ref, const struct result *result, const struct row *row)
{
	if (ref.kind == REF_KEY)
		return row->keys[ref.index];
	if (ref.kind == REF_VALUE)
		return row_value(result, row, ref.index);
	return ref.kind == REF_BUSY ? row_busy(result, row) : cell_number(num_uint(row->count));
}
