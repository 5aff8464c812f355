// SPDX-License-Identifier: GPL-2.0
/* The caller is the innermost frame that is not part of the lock's own code. */
#include <fnmatch.h>

#include "run/caller.h"
#include "system/symbols.h"
#include "util/util.h"

/* A function of the C library that has no name is shown by its offset in the file. */
static const char *const of_programs[] = {
	"libc.so*", "libc-*", "libpthread*", "syscall", "__syscall_cancel*",
	"__internal_syscall_cancel", "*lll_*", "*__futex_*", "futex_wait*", "do_futex_wait*",
	"pthread_*", "*_pthread_*", "sem_*wait*", "__new_sem_*", "__gthread_*", "std::*mutex*",
	"std::*lock*", "std::*condition_variable*", "std::__condvar*", "std::thread::join*",
};

/* These are outside the section below. A BPF tool that times a lock puts a trampoline before it. */
static const char *const of_kernel[] = {
	"percpu_rwsem_wait", "*trace*_contention_begin", "bpf_trampoline_*",
};

static bool matches(const char *const *patterns, size_t nr, const char *function)
{
	for (size_t i = 0; i < nr; i++)
		if (!fnmatch(patterns[i], function, 0))
			return true;
	return false;
}

/* The kernel keeps the code of its sleeping locks in one section with the scheduler's. */
static bool is_kernels_locking(const char *function)
{
	const struct symbol *start = symbol_named("__sched_text_start", 0);
	const struct symbol *end = symbol_named("__sched_text_end", 0);
	const struct symbol *symbol = symbol_named(function, 0);

	return matches(of_kernel, countof(of_kernel), function) ||
	       (start && end && symbol && symbol->address >= start->address &&
		symbol->address < end->address);
}

char *lock_caller(const char *frames, bool in_program)
{
	/* A word in brackets tells that frames are missing. */
	while (*frames && *frames != '[') {
		char *function = must(strndup(frames, strcspn(frames, in_program ? "\n" : "\n+ ")));

		if (in_program ? !matches(of_programs, countof(of_programs), function) :
				 !is_kernels_locking(function))
			return function;
		free(function);
		frames += strcspn(frames, "\n");
		frames += !!*frames;
	}
	return must_copy("");
}
