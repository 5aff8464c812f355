/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A callee is a function of the kernel whose calls emit two synthetic events, one at the entry
 * and one at the return. Each line of the file hist_calls describes one:
 *
 *	FUNCTION EVENT(VALUE,...) EVENT(VALUE,...) [slots=NUMBER]
 */
#ifndef _HIST_CALLEE_LINE_H
#define _HIST_CALLEE_LINE_H

#include "../base/error.h"

#define HIST_MAX_CALLEE_VALUES	12
#define HIST_MAX_CALLEE_LOADS	6
#define HIST_MAX_CALLEE_ARGS	6
#define HIST_MAX_CALLEE_SLOTS	4096

enum { HIST_AT_ENTRY, HIST_AT_RETURN, HIST_NR_MOMENTS };

enum hist_callee_origin {
	HIST_CALLEE_CONSTANT,
	HIST_CALLEE_ARGUMENT,
	HIST_CALLEE_RESULT,
	HIST_CALLEE_CALL,
};

/**
 * struct hist_callee_value - how one field of an event gets its value
 * @origin: the number that it begins with, an enum hist_callee_origin
 * @nr_loads: how many of @offsets there are
 * @size: the bytes that the last load reads, or 0 if a string lies there
 * @left: the shift that brings the wanted bits to the top of a word
 * @right: the shift that brings them back down, and so extends their sign
 * @offsets: each is added to the number so far, which is then replaced by what lies there
 * @number: the constant, or the index of the argument
 * @mask: is applied last
 * @text: where the line has this value
 */
struct hist_callee_value {
	u8 origin, nr_loads, size, left, right;
	s32 offsets[HIST_MAX_CALLEE_LOADS];
	u64 number, mask;
	const char *text;
};

/* The name is a part of the line, and so does not end in a NUL. */
struct hist_callee_name {
	const char *text;
	size_t length;
};

struct hist_callee_event {
	struct hist_callee_name name;
	unsigned int nr_values;
	struct hist_callee_value values[HIST_MAX_CALLEE_VALUES];
};

/**
 * struct hist_callee_line - a parsed line
 * @symbol: the name of the function, which is empty if an address is given
 * @offset: from @symbol, or else the address
 * @slots: how many calls can be in progress at once
 * @events: that of each moment
 */
struct hist_callee_line {
	struct hist_callee_name symbol;
	u64 offset;
	unsigned int slots;
	struct hist_callee_event events[HIST_NR_MOMENTS];
};

int hist_callee_parse(struct hist_callee_line *line, struct hist_error *error);

static __always_inline u64 hist_callee_cut(const struct hist_callee_value *value, u64 word)
{
	return (s64)(word << value->left) >> value->right & value->mask;
}

#endif /* _HIST_CALLEE_LINE_H */
