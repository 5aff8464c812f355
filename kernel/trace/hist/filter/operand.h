/* SPDX-License-Identifier: GPL-2.0 */
/* What a name in a filter stands for. A filter knows more kinds of field than a key does. */
#ifndef _HIST_FILTER_OPERAND_H
#define _HIST_FILTER_OPERAND_H

#include <linux/types.h>

struct hist_site;

enum hist_operand_kind {
	/* The first three can be compared with a set of CPUs. */
	HIST_OPERAND_NUMBER,
	HIST_OPERAND_CPU,
	HIST_OPERAND_CPUMASK,
	HIST_OPERAND_STACK,
	/* The rest are strings. */
	HIST_OPERAND_ARRAY,
	HIST_OPERAND_LOCATED,
	HIST_OPERAND_POINTER,
	HIST_OPERAND_COMM,
};

/**
 * struct hist_operand - the left side of a comparison
 * @kind: what it is
 * @offset: where it is in the record
 * @size: the bytes that it has there. This is 0 for a number of an odd size, with which
 *	every comparison is allowed and fails.
 * @base: the offset from which the locator of a string counts
 * @is_signed: whether it is signed
 */
struct hist_operand {
	enum hist_operand_kind kind;
	unsigned int offset, size, base;
	bool is_signed;
};

static inline bool hist_operand_is_string(const struct hist_operand *operand)
{
	return operand->kind >= HIST_OPERAND_ARRAY;
}

bool hist_operand_find(struct hist_site *site, const char *name, struct hist_operand *operand);

#endif /* _HIST_FILTER_OPERAND_H */
