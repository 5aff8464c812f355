// SPDX-License-Identifier: GPL-2.0
/* Stand-ins for errx() and until_exit(). */
#include <setjmp.h>

#include "lifetime.h"
#include "util/words.h"

static jmp_buf refusal;
static bool is_attempting;
static void **kept;
static size_t nr_kept;

/*
 * A refusal leaks what its callers held; the limit on memory still catches a large leak. libdw asks
 * for gigabytes if a rule has a register with a vast number, and copes if it does not get them.
 * When our own code does not get its memory, that is a fault.
 */
const char *__asan_default_options(void)
{
	return "detect_leaks=0:max_allocation_size_mb=64:allocator_may_return_null=1";
}

/* libdw 0.188 reads past the end of .debug_line_str if the last string there has no terminator. */
const char *__asan_default_suppressions(void)
{
	return "interceptor_via_fun:dwarf_getsrclines";
}

void *until_exit(void *allocated)
{
	if (is_attempting) {
		kept = must_grow(kept, nr_kept, sizeof(*kept));
		kept[nr_kept++] = allocated;
	}
	return must(allocated);
}

/* Only die() and misuse() have this format. Any other end, as for lack of memory, is a fault. */
void __wrap_errx(int status, const char *format, const char *message)
{
	if (!is_attempting || strcmp(format, "%s") || !*message)
		abort();
	printf("refused: %s\n", message);
	longjmp(refusal, 1);
}

void attempt(void (*step)(const char *), const char *argument)
{
	is_attempting = true;
	if (!setjmp(refusal))
		step(argument);
	is_attempting = false;
}

void forget_attempts(void)
{
	while (nr_kept)
		free(kept[--nr_kept]);
}
