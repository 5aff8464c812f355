/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A compiled filter is a graph of tests. Each test names the one to go on with if it fails
 * and if it holds, so "&&", "||", "!" and brackets cost nothing when the filter runs. Every
 * path leads forward, and ends in one of the filter's two verdicts.
 */
#ifndef _HIST_FILTER_TEST_H
#define _HIST_FILTER_TEST_H

#include "../base/pool.h"

enum hist_test_kind {
	/* Bits of the record lie in a range. Every comparison of a number is one of these. */
	HIST_TEST_RANGE,
	HIST_TEST_REJECT,
	HIST_TEST_ACCEPT,
	/* The number of the current CPU lies in a range. */
	HIST_TEST_CPU_RANGE,
	/* These two ask whether the current CPU, or a number in the record, is one of @cpus. */
	HIST_TEST_CPU_AMONG,
	HIST_TEST_NUMBER_AMONG,
	/* These two compare a cpumask in the record with @cpus. */
	HIST_TEST_MASK_EQUALS,
	HIST_TEST_MASK_MEETS,
	/* The rest match a string against @pattern, and differ in where they find the string. */
	HIST_TEST_ARRAY,
	HIST_TEST_LOCATED,
	HIST_TEST_COMM,
	HIST_TEST_KERNEL_POINTER,
	HIST_TEST_USER_POINTER,
};

/* A way out of a test. Until the compiler knows where it leads, it is on a list of exits. */
union hist_exit {
	const struct hist_test *to;
	union hist_exit *next;
};

/**
 * struct hist_test - one test of a filter
 * @kind: what it tests
 * @offset: where in the record. For a number this is a window of eight bytes around it.
 * @exits: where to go on if it fails, and if it holds
 * @mask: the bits of the window that count
 * @low: the least value of those bits that is in the range
 * @span: how far the range reaches above @low
 * @shift: for %HIST_TEST_NUMBER_AMONG, the position of the number in its window
 * @cpus: a bitmap of hist_nr_cpus() bits
 * @pattern: what a string must match
 * @size: the size of an array, or the offset from which a locator counts
 * @is_glob: whether @pattern has wildcards
 * @negated: whether the string must not match. This differs from exchanging @exits, because
 *	the test of a pointer that cannot be read fails either way.
 */
struct hist_test {
	enum hist_test_kind kind;
	unsigned int offset;
	union hist_exit exits[2];
	union {
		struct {
			u64 mask, low, span;
			unsigned int shift;
			const unsigned long *cpus;
		};
		struct {
			const char *pattern;
			unsigned int size;
			bool is_glob, negated;
		};
	};
};

/**
 * struct hist_filter - a compiled filter
 * @first: the test to begin with
 * @reject: the verdict that the event does not pass
 * @accept: the verdict that it does
 * @pool: owns the tests
 */
struct hist_filter {
	const struct hist_test *first;
	struct hist_test reject, accept;
	struct hist_pool pool;
};

#endif /* _HIST_FILTER_TEST_H */
