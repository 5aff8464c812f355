// SPDX-License-Identifier: GPL-2.0
/*
 * A comparison is a field, an operator and a value. Which of them go together, and what the
 * odd combinations mean, is as in the kernel's own filters.
 */
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "../core/env.h"
#include "comparison.h"
#include "cpus.h"
#include "glob.h"
#include "operand.h"

#define refuse(reader, message) hist_filter_fail(reader, -EINVAL, message)

/* The longest number, with its sign or its "0x" */
#define MAX_DIGITS 23

/* Each comes before those that it begins with. */
enum relation { EQUAL, UNEQUAL, AT_MOST, AT_LEAST, BELOW, ABOVE, SHARES_BITS, LIKE };

static const char *const relations[] = { "==", "!=", "<=", ">=", "<", ">", "&", "~" };

/**
 * struct comparison - a comparison while it is compiled
 * @reader: the filter
 * @operand: the field
 * @relation: the operator
 * @test: its first test
 * @branch: the result. It begins as @test alone.
 */
struct comparison {
	struct hist_filter_reader *reader;
	struct hist_operand operand;
	enum relation relation;
	struct hist_test *test;
	struct hist_branch *branch;
};

static bool skip(struct hist_filter_reader *reader, const char *word)
{
	size_t length = str_has_prefix(reader->rest, word);

	reader->rest += length;
	return length;
}

static void negate(struct comparison *c)
{
	swap(c->branch->fails, c->branch->holds);
}

static void never_holds(struct comparison *c)
{
	c->test->kind = HIST_TEST_RANGE;
	c->test->offset = 0;
	c->test->mask = 0;
	c->test->low = 1;
	c->test->span = 0;
}

/*
 * Points @test at @size bytes of the record. The window ends with them where it can, so it
 * never reaches past the record.
 */
static void aim(struct hist_test *test, unsigned int offset, unsigned int size)
{
	unsigned int end = max_t(unsigned int, offset + size, sizeof(u64));

	test->offset = end - sizeof(u64);
	test->shift = BITS_PER_BYTE * (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? end - offset - size :
									   offset - test->offset);
	test->mask = GENMASK_ULL(size * BITS_PER_BYTE - 1, 0) << test->shift;
}

/*
 * Makes the test hold from @first up to @last, both cut to the operand's width. Among signed
 * numbers that range may wrap around. What lies outside it then does not, so we test for that.
 */
static void set_range(struct comparison *c, u64 first, u64 last)
{
	struct hist_test *test = c->test;
	u64 unit = 1ULL << test->shift;

	first = (first << test->shift) & test->mask;
	last = (last << test->shift) & test->mask;
	if (first <= last) {
		test->low = first;
		test->span = last - first;
		return;
	}
	if (first - last == unit) {
		never_holds(c);
	} else {
		test->low = last + unit;
		test->span = first - unit - test->low;
	}
	negate(c);
}

static void compare_number(struct comparison *c, u64 value)
{
	const struct hist_operand *operand = &c->operand;
	bool is_cpu = operand->kind == HIST_OPERAND_CPU;
	u64 least;

	if (!operand->size || (is_cpu && c->relation == SHARES_BITS)) {
		never_holds(c);
		return;
	}
	if (is_cpu) {
		c->test->kind = HIST_TEST_CPU_RANGE;
		c->test->mask = U32_MAX;
	} else {
		aim(c->test, operand->offset, operand->size);
	}
	least = operand->is_signed ? 1ULL << (operand->size * BITS_PER_BYTE - 1) : 0;
	if (c->relation == SHARES_BITS)
		c->test->mask &= value << c->test->shift;
	else if (c->relation == AT_MOST || c->relation == ABOVE)
		set_range(c, least, value);
	else if (c->relation == AT_LEAST || c->relation == BELOW)
		set_range(c, value, least - 1);
	else
		set_range(c, value, value);
	if (c->relation != EQUAL && c->relation != AT_MOST && c->relation != AT_LEAST)
		negate(c);
}

static int read_number(struct hist_filter_reader *reader, bool is_signed, u64 *value)
{
	bool negative = *reader->rest == '-';
	char digits[MAX_DIGITS + 1] = "";
	size_t length = negative;

	while (isalnum(reader->rest[length]))
		length++;
	if (length > MAX_DIGITS)
		return refuse(reader, "The number is too long");
	memcpy(digits, reader->rest, length);
	if (kstrtoull(digits + negative, 0, value))
		return refuse(reader, "Not a number of at most 64 bits");
	if (is_signed ? *value > (u64)S64_MAX + negative : negative)
		return refuse(reader, "The number does not suit the sign of the field");
	if (negative)
		*value = -*value;
	reader->rest += length;
	return 0;
}

static int with_number(struct comparison *c)
{
	u64 value;
	int err;

	if (hist_operand_is_string(&c->operand))
		return refuse(c->reader, "The field is a string, so its value needs quotes");
	if (c->relation == LIKE)
		return refuse(c->reader, "~ is for strings");
	err = read_number(c->reader, c->operand.is_signed, &value);
	if (!err)
		compare_number(c, value);
	return err;
}

/* The name of a function reaches up to the next space, even past a ')'. */
static int read_address(struct hist_filter_reader *reader, u64 *address)
{
	size_t length = 0;

	if (isdigit(*reader->rest))
		return read_number(reader, false, address);
	while (reader->rest[length] && !isspace(reader->rest[length]))
		length++;
	*address = hist_symbol_address(hist_pool_copy(reader->pool, reader->rest, length));
	if (!*address)
		return refuse(reader, "No function of this name is known here; try its address");
	reader->rest += length;
	return 0;
}

static int with_function(struct comparison *c)
{
	unsigned long start, size;
	u64 address;
	int err;

	if (c->operand.kind == HIST_OPERAND_COMM || c->operand.kind == HIST_OPERAND_CPU ||
	    c->operand.size != sizeof(long))
		return refuse(c->reader, ".function needs a field of the size of an address");
	if (c->relation != EQUAL && c->relation != UNEQUAL)
		return refuse(c->reader, ".function needs == or !=");
	err = read_address(c->reader, &address);
	if (err)
		return err;
	if (address > ULONG_MAX || !hist_symbol_range(address, &start, &size))
		return refuse(c->reader, "No function is known at this address");
	aim(c->test, c->operand.offset, c->operand.size);
	if (size)
		set_range(c, start, start + size - 1);
	else
		never_holds(c);
	if (c->relation == UNEQUAL)
		negate(c);
	return 0;
}

static void compare_with_cpus(struct comparison *c, const unsigned long *cpus)
{
	int sole = hist_cpus_sole(cpus);
	struct hist_test *test = c->test;

	test->cpus = cpus;
	if (c->operand.kind == HIST_OPERAND_CPUMASK) {
		test->kind = c->relation == SHARES_BITS ? HIST_TEST_MASK_MEETS :
							  HIST_TEST_MASK_EQUALS;
		test->offset = c->operand.offset;
	} else if (sole >= 0 || !c->operand.size) {
		c->relation = c->relation == SHARES_BITS ? EQUAL : c->relation;
		compare_number(c, sole);
		return;
	} else if (c->relation != SHARES_BITS) {
		/* One number never equals a set of several CPUs, or of none. */
		never_holds(c);
	} else if (c->operand.kind == HIST_OPERAND_CPU) {
		test->kind = HIST_TEST_CPU_AMONG;
	} else {
		test->kind = HIST_TEST_NUMBER_AMONG;
		aim(test, c->operand.offset, c->operand.size);
	}
	if (c->relation == UNEQUAL)
		negate(c);
}

static int with_cpus(struct comparison *c)
{
	struct hist_filter_reader *reader = c->reader;
	unsigned long *cpus;

	if (c->operand.kind > HIST_OPERAND_CPUMASK)
		return refuse(reader, "CPUS{} is for numbers and cpumasks");
	if (c->relation != EQUAL && c->relation != UNEQUAL && c->relation != SHARES_BITS)
		return refuse(reader, "CPUS{} needs ==, != or &");
	cpus = hist_pool_alloc(reader->pool, BITS_TO_LONGS(hist_nr_cpus()) * sizeof(*cpus));
	if (!cpus)
		return -ENOMEM;
	if (!skip(reader, "{") || !hist_cpus_parse(cpus, reader->rest))
		return refuse(reader, "Write a list of this machine's CPUs, as in CPUS{0-3,8}");
	reader->rest = strchr(reader->rest, '}') + 1;
	compare_with_cpus(c, cpus);
	return 0;
}

/* Compares the start of an array with @bytes as numbers, eight at a time. */
static int compare_bytes(struct comparison *c, const char *bytes, unsigned int count)
{
	struct hist_test *test = c->test;

	for (unsigned int done = 0;;) {
		unsigned int size = min_t(unsigned int, count - done, sizeof(u64));
		unsigned int offset = c->operand.offset + done;
		struct hist_test *next;

		aim(test, offset, size);
		memcpy((char *)&test->low + offset - test->offset, bytes + done, size);
		done += size;
		if (done == count)
			return 0;
		next = hist_pool_alloc(c->reader->pool, sizeof(*next));
		if (!next)
			return -ENOMEM;
		test->exits[true].to = next;
		test = next;
		test->exits[false].next = c->branch->fails;
		c->branch->fails = &test->exits[false];
		c->branch->holds = &test->exits[true];
	}
}

/* Returns how many bytes at the start of an array decide whether it matches; or 0. */
static unsigned int deciding_bytes(const char *pattern, bool is_glob, unsigned int size)
{
	size_t plain = is_glob ? strcspn(pattern, HIST_GLOB_SPECIALS) : strlen(pattern);

	if (plain > size)
		return 0;
	if (!pattern[plain])
		return plain + (plain < size);
	return strcmp(pattern + plain, "*") ? 0 : plain;
}

static int compare_string(struct comparison *c, const char *pattern, bool is_user)
{
	const struct hist_operand *operand = &c->operand;
	bool negated = c->relation == UNEQUAL, is_glob = false;
	struct hist_test *test = c->test;
	unsigned int count;
	int err;

	/* Compatibility: a pattern that begins with a digit has no wildcards. */
	if (c->relation == LIKE) {
		negated = *pattern == '!';
		pattern += negated;
		is_glob = !isdigit(*pattern) && strpbrk(pattern, HIST_GLOB_SPECIALS);
	}
	count = deciding_bytes(pattern, is_glob, operand->size);
	if (operand->kind == HIST_OPERAND_ARRAY && count) {
		err = compare_bytes(c, pattern, count);
		if (negated)
			negate(c);
		return err;
	}
	test->offset = operand->offset;
	test->pattern = pattern;
	test->is_glob = is_glob;
	test->negated = negated;
	if (operand->kind == HIST_OPERAND_ARRAY) {
		test->kind = HIST_TEST_ARRAY;
		/* An array without a size is the end of its record, and has a NUL. */
		test->size = operand->size ?: U16_MAX;
	} else if (operand->kind == HIST_OPERAND_COMM) {
		test->kind = HIST_TEST_COMM;
	} else if (operand->kind == HIST_OPERAND_POINTER) {
		test->kind = is_user ? HIST_TEST_USER_POINTER : HIST_TEST_KERNEL_POINTER;
	} else {
		test->kind = HIST_TEST_LOCATED;
		test->size = operand->base;
	}
	return 0;
}

static int with_string(struct comparison *c, bool is_user)
{
	struct hist_filter_reader *reader = c->reader;
	const char *start = reader->rest + 1, *end = strchr(start, *reader->rest);

	if (c->relation != EQUAL && c->relation != UNEQUAL && c->relation != LIKE)
		return refuse(reader, "A string needs ==, != or ~");
	if (!hist_operand_is_string(&c->operand))
		return refuse(reader, "The field is not a string");
	if (!end)
		return refuse(reader, "The quote is not closed");
	if (end - start >= HIST_MAX_STRING)
		return refuse(reader, "A string must be under " HIST_LIMIT(MAX_STRING) " bytes");
	if (c->operand.kind == HIST_OPERAND_POINTER && !hist_strings_readable())
		return refuse(reader, "The field is a pointer, which only the kernel can follow");
	reader->rest = end + 1;
	return compare_string(c, hist_pool_copy(reader->pool, start, end - start), is_user);
}

static int read_field(struct comparison *c)
{
	struct hist_filter_reader *reader = c->reader;
	size_t length = 0;

	while (isalnum(reader->rest[length]) || reader->rest[length] == '_')
		length++;
	/* Compatibility: the errno */
	if (!length)
		return hist_filter_fail(reader, -EPERM, "The filter needs a field's name here");
	if (!hist_operand_find(reader->site, hist_pool_copy(reader->pool, reader->rest, length),
			       &c->operand))
		return refuse(reader, "The event has no such field; see its format file");
	reader->rest += length;
	return 0;
}

static int read_relation(struct comparison *c)
{
	c->reader->rest = skip_spaces(c->reader->rest);
	for (c->relation = EQUAL; c->relation <= LIKE; c->relation++) {
		if (skip(c->reader, relations[c->relation])) {
			c->reader->rest = skip_spaces(c->reader->rest);
			return 0;
		}
	}
	return refuse(c->reader, "The filter needs one of == != < <= > >= & ~ here");
}

/**
 * hist_read_comparison - compile the comparison that comes next in a filter
 * @reader: the filter
 * @branch: gets the tests
 *
 * Return: 0 or a negative errno.
 */
int hist_read_comparison(struct hist_filter_reader *reader, struct hist_branch *branch)
{
	struct hist_test *test = hist_pool_alloc(reader->pool, sizeof(*test));
	struct comparison c = { .reader = reader, .test = test, .branch = branch };
	bool is_user, is_function;
	int err;

	err = test ? read_field(&c) : -ENOMEM;
	if (err)
		return err;
	is_user = skip(reader, ".ustring");
	is_function = skip(reader, ".function");
	err = read_relation(&c);
	if (err)
		return err;
	*branch = (struct hist_branch){ test, &test->exits[false], &test->exits[true] };
	if (is_function)
		return with_function(&c);
	if (skip(reader, "CPUS"))
		return with_cpus(&c);
	if (*reader->rest == '"' || *reader->rest == '\'')
		return with_string(&c, is_user);
	if (isdigit(*reader->rest) || *reader->rest == '-')
		return with_number(&c);
	return refuse(reader, "The filter needs a number, a string in quotes or CPUS{} here");
}
