// SPDX-License-Identifier: GPL-2.0
/* Runs a compiled filter. */
#include <linux/smp.h>
#include <linux/string.h>
#include <linux/unaligned.h>

#include "../core/env.h"
#include "cpus.h"
#include "filter.h"
#include "glob.h"
#include "test.h"

static __always_inline u64 load_window(const struct hist_test *test, const void *record)
{
	return get_unaligned((const u64 *)(record + test->offset));
}

static __always_inline bool is_within(const struct hist_test *test, u64 window)
{
	return (window & test->mask) - test->low <= test->span;
}

/* Returns the data of a field with a locator, and its @length. */
static const void *locate(const struct hist_test *test, const void *record, unsigned int base,
			  size_t *length)
{
	u32 locator = get_unaligned((const u32 *)(record + test->offset));

	*length = locator >> 16;
	return record + base + (locator & 0xffff);
}

/* The string ends at its NUL or after @size bytes. */
static bool string_matches(const struct hist_test *test, const char *string, size_t size)
{
	size_t length = strnlen(string, size);

	if (test->is_glob)
		return hist_glob_matches(test->pattern, string, length) != test->negated;
	return (!strncmp(test->pattern, string, length) && !test->pattern[length]) != test->negated;
}

static bool pointer_matches(const struct hist_test *test, const void *record)
{
	unsigned long address = get_unaligned((const unsigned long *)(record + test->offset));
	char *string = hist_string_get(address, test->kind == HIST_TEST_USER_POINTER);
	bool matches;

	if (!string)
		return false;
	matches = string_matches(test, string, HIST_MAX_PEEK);
	hist_string_put(string);
	return matches;
}

static bool holds(const struct hist_test *test, const void *record)
{
	const void *data;
	size_t length;

	switch (test->kind) {
	case HIST_TEST_CPU_RANGE:
		return is_within(test, hist_event_cpu());
	case HIST_TEST_CPU_AMONG:
		return hist_cpus_have(test->cpus, hist_event_cpu());
	case HIST_TEST_NUMBER_AMONG:
		return hist_cpus_have(test->cpus,
				      (load_window(test, record) & test->mask) >> test->shift);
	case HIST_TEST_MASK_EQUALS:
		data = locate(test, record, 0, &length);
		return hist_cpus_equal(test->cpus, data, length);
	case HIST_TEST_MASK_MEETS:
		data = locate(test, record, 0, &length);
		return hist_cpus_meet(test->cpus, data, length);
	case HIST_TEST_ARRAY:
		return string_matches(test, record + test->offset, test->size);
	case HIST_TEST_LOCATED:
		data = locate(test, record, test->size, &length);
		return string_matches(test, data, length);
	case HIST_TEST_COMM:
		return string_matches(test, hist_task_comm(), HIST_COMM_SIZE);
	default:
		return pointer_matches(test, record);
	}
}

static __always_inline const struct hist_test *pass_ranges(const struct hist_test *test,
							   const void *record)
{
	while (test->kind == HIST_TEST_RANGE)
		test = test->exits[is_within(test, load_window(test, record))].to;
	return test;
}

/* This is apart, so that a filter of numbers makes no call and saves no register. */
static noinline bool match_from(const struct hist_test *test, const void *record)
{
	do {
		test = pass_ranges(test->exits[holds(test, record)].to, record);
	} while (test->kind > HIST_TEST_ACCEPT);
	return test->kind == HIST_TEST_ACCEPT;
}

/**
 * hist_filter_match - ask a filter about an event
 * @filter: the filter
 * @record: the event's record, of at least eight bytes
 *
 * Context: any, with preemption off.
 * Return: whether the event passes.
 */
bool hist_filter_match(const struct hist_filter *filter, const void *record)
{
	const struct hist_test *test = pass_ranges(filter->first, record);

	if (unlikely(test->kind > HIST_TEST_ACCEPT))
		return match_from(test, record);
	return test->kind == HIST_TEST_ACCEPT;
}
