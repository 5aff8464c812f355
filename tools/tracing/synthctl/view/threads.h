/* SPDX-License-Identifier: GPL-2.0 */
/* A result of "why" as a list of threads, each with its time divided by state. */
#ifndef VIEW_THREADS_H
#define VIEW_THREADS_H

#include "view/view.h"

#define THREADS_MAX		100
/* There are fewer states than this, except in a file that was made by hand. */
#define THREAD_MAX_PARTS	16

/**
 * struct thread_part - the time that a thread spent in one state
 * @state: its name
 * @total: in nanoseconds
 * @idle: how much of @total was a wait for work
 * @culprit: whoever has the largest part of @total; it may be empty
 * @blamed: that part
 */
struct thread_part {
	const char *state;
	uint64_t total;
	uint64_t idle;
	const char *culprit;
	uint64_t blamed;
};

/**
 * struct thread - the threads that agree in the keys comm, tgid and pid, as far as there are any
 * @name: those keys, escaped
 * @total: the sum of @parts
 * @parts: with the greatest time that is not idle first
 * @nr_parts: the number of @parts
 */
struct thread {
	char *name;
	uint64_t total;
	struct thread_part parts[THREAD_MAX_PARTS];
	size_t nr_parts;
};

/**
 * struct threads - the threads of a view, with the greatest time that is not idle first
 * @at: at most THREADS_MAX of them, and then one that stands for all the others
 * @nr: the number of @at
 * @sums: holds the strings of the parts
 */
struct threads {
	struct thread at[THREADS_MAX + 1];
	size_t nr;
	struct result *sums;
};

/* Returns NULL unless the view is of "why", and has rows and the key state. */
struct threads *threads_new(const struct view *view);
void threads_free(struct threads *threads);

#endif /* VIEW_THREADS_H */
