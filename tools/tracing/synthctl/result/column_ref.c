// SPDX-License-Identifier: GPL-2.0
/* Columns as users name them. */
#include "result/column_ref.h"
#include "util/error.h"
#include "util/util.h"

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
	if (result_find_key(result, "count") >= 0 || result_find_value(result, "count") >= 0)
		return &hitcount;
	return &count;
}

struct cell ref_cell(struct column_ref ref, const struct result *result, const struct row *row)
{
	if (ref.kind == REF_KEY)
		return row->keys[ref.index];
	if (ref.kind == REF_VALUE)
		return row_value(result, row, ref.index);
	return cell_number(num_uint(row->count));
}
