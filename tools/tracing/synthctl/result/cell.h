/* SPDX-License-Identifier: GPL-2.0 */
/* The smallest parts of a result: exact integers, and the cells of its rows. */
#ifndef RESULT_CELL_H
#define RESULT_CELL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An integer of 65 bits in two's complement, which holds any u64 and any s64 exactly. */
struct num {
	uint64_t bits;
	bool negative;
};

/* The size of a buffer that holds any struct num in decimal. */
#define NUM_TEXT_SIZE 24

static inline struct num num_uint(uint64_t value)
{
	return (struct num){ value, false };
}

static inline struct num num_int(int64_t value)
{
	return (struct num){ (uint64_t)value, value < 0 };
}

struct num num_add(struct num a, struct num b);
struct num num_sub(struct num a, struct num b);
struct num num_div(struct num a, uint64_t divisor);
int num_compare(struct num a, struct num b);
double num_double(struct num n);
char *num_text(struct num n, char text[NUM_TEXT_SIZE]);
const char *num_parse(const char *text, int base, struct num *n);

enum cell_type {
	CELL_NONE,	/* The value is not known, like the minimum of no samples. */
	CELL_NUMBER,
	CELL_RANGE,
	CELL_STRING,
	CELL_STACK,
	CELL_OTHER,	/* stands for every key that found no room in the kernel's table */
};

/**
 * struct cell - one key, value or saved field
 * @type: what the cell holds, and so which of the other members are in use
 * @num: a number, or the low end of a range
 * @high: the high end of a range, which belongs to the range
 * @remainder: for a mean, what was left over when the sum was divided by the row's
 *	count. row_value() leaves it out.
 * @text: a string, or a stack's frames, innermost first and with '\n' between them. For
 *	a number it is a label, such as a symbol or a task's name, or NULL.
 *
 * The constructors below only borrow @text. A cell that is part of a result owns a copy,
 * which cell_set() makes.
 */
struct cell {
	enum cell_type type;
	struct num num;
	union {
		struct num high;
		uint64_t remainder;
	};
	const char *text;
};

static inline struct cell cell_number(struct num n)
{
	return (struct cell){ .type = CELL_NUMBER, .num = n };
}

static inline struct cell cell_labelled(struct num n, const char *label)
{
	return (struct cell){ .type = CELL_NUMBER, .num = n, .text = label };
}

static inline struct cell cell_range(struct num low, struct num high)
{
	return (struct cell){ .type = CELL_RANGE, .num = low, .high = high };
}

static inline struct cell cell_string(const char *text)
{
	return (struct cell){ .type = CELL_STRING, .text = text };
}

static inline struct cell cell_stack(const char *frames)
{
	return (struct cell){ .type = CELL_STACK, .text = frames };
}

struct cell cell_log2(unsigned int exponent);
unsigned int cell_exponent(const struct cell *range);
void cell_set(struct cell *owner, struct cell value);
void cell_clear(struct cell *owner);
int cell_compare(const struct cell *a, const struct cell *b);
uint64_t cell_hash(const struct cell *cell, uint64_t seed);

#endif /* RESULT_CELL_H */
