/* SPDX-License-Identifier: GPL-2.0 */
/*
 * In --sort and --filter, users name a key, a value or the count. A column_ref says
 * which column of a result such a name stands for. A result that knows its idle time also
 * has "busy", which is worked out from two of its values.
 */
#ifndef RESULT_COLUMN_REF_H
#define RESULT_COLUMN_REF_H

#include "result/result.h"

struct column_ref {
	enum { REF_COUNT, REF_KEY, REF_VALUE, REF_BUSY } kind;
	size_t index;
};

int ref_find(struct column_ref *ref, const struct result *result, const char *name);
const struct column *ref_column(struct column_ref ref, const struct result *result);
const char *ref_title(struct column_ref ref, const struct result *result);
struct cell ref_cell(struct column_ref ref, const struct result *result, const struct row *row);

static inline bool ref_equal(struct column_ref a, struct column_ref b)
{
	return a.kind == b.kind && a.index == b.index;
}

#endif /* RESULT_COLUMN_REF_H */
