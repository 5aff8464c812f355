// SPDX-License-Identifier: GPL-2.0
/* Exact integers, and cells that hold one datum. */
#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

#include "result/cell.h"
#include "util/util.h"

static struct num num_negate(struct num n)
{
	return (struct num){ -n.bits, n.bits && !n.negative };
}

static uint64_t num_magnitude(struct num n)
{
	return n.negative ? -n.bits : n.bits;
}

/* Wraps around at 65 bits. */
struct num num_add(struct num a, struct num b)
{
	uint64_t bits = a.bits + b.bits;

	return (struct num){ bits, a.negative ^ b.negative ^ (bits < a.bits) };
}

struct num num_sub(struct num a, struct num b)
{
	return num_add(a, num_negate(b));
}

/* Rounds towards zero. @divisor must not be 0. */
struct num num_div(struct num a, uint64_t divisor)
{
	struct num quotient = num_uint(num_magnitude(a) / divisor);

	return a.negative ? num_negate(quotient) : quotient;
}

int num_compare(struct num a, struct num b)
{
	if (a.negative != b.negative)
		return a.negative ? -1 : 1;
	return (a.bits > b.bits) - (a.bits < b.bits);
}

double num_double(struct num n)
{
	return n.negative ? -(double)num_magnitude(n) : (double)n.bits;
}

char *num_text(struct num n, char text[NUM_TEXT_SIZE])
{
	snprintf(text, NUM_TEXT_SIZE, "%s%" PRIu64, n.negative ? "-" : "", num_magnitude(n));
	return text;
}

/**
 * num_parse() - read an integer
 * @text: digits, with an optional minus sign
 * @base: as for strtoull()
 * @n: the result
 *
 * Return: what follows the number, or NULL if there is none that fits a u64 or an s64.
 */
const char *num_parse(const char *text, int base, struct num *n)
{
	bool negative = *text == '-';
	const char *digits = text + negative;
	char *end;

	if (!isxdigit((unsigned char)*digits))
		return NULL;
	errno = 0;
	*n = num_uint(strtoull(digits, &end, base));
	if (errno || end == digits || (negative && n->bits > 1ULL << 63))
		return NULL;
	if (negative)
		*n = num_negate(*n);
	return end;
}

/* The values that the kernel's .log2, which rounds up, files under @exponent (at most 64). */
struct cell cell_log2(unsigned int exponent)
{
	return cell_range(num_uint(exponent ? (1ULL << (exponent - 1)) + 1 : 0),
			  num_uint(exponent < 64 ? 1ULL << exponent : UINT64_MAX));
}

/* The exponent under which .log2 files the high end of @range. */
unsigned int cell_exponent(const struct cell *range)
{
	if (range->high.negative || range->high.bits <= 1)
		return 0;
	return 64 - __builtin_clzll(range->high.bits - 1);
}

/* Gives @owner a copy of @value, which may borrow the text that @owner has now. */
void cell_set(struct cell *owner, struct cell value)
{
	value.text = must_copy(value.text);
	cell_clear(owner);
	*owner = value;
}

void cell_clear(struct cell *owner)
{
	free((char *)owner->text);
	*owner = (struct cell){};
}

/* A total order, in which a number's label plays no part. */
int cell_compare(const struct cell *a, const struct cell *b)
{
	if (a->type != b->type)
		return a->type < b->type ? -1 : 1;
	if (a->type == CELL_STRING || a->type == CELL_STACK)
		return strcmp(a->text, b->text);
	return num_compare(a->num, b->num) ?: num_compare(a->high, b->high);
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15ULL;
	return hash ^ hash >> 32;
}

/* Cells that compare equal hash alike. */
uint64_t cell_hash(const struct cell *cell, uint64_t seed)
{
	if (cell->type != CELL_STRING && cell->type != CELL_STACK)
		return mix(mix(seed, cell->num.bits), cell->high.bits);
	for (const char *c = cell->text; *c; c++)
		seed = mix(seed, (unsigned char)*c);
	return mix(seed, 0);
}
