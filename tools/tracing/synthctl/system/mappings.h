/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What code each process had mapped at each time. Pids are those of processes in our own
 * namespace, and times are of CLOCK_MONOTONIC. Changes may be told in any order. Any thread may
 * call these functions.
 */
#ifndef SYSTEM_MAPPINGS_H
#define SYSTEM_MAPPINGS_H

#include <stddef.h>

#include "system/mapped_file.h"

void mappings_add(pid_t pid, uint64_t time, const struct mapping *mapping);
void mappings_fork(pid_t pid, uint64_t time, pid_t parent);
/* The process begins again with nothing mapped. */
void mappings_exec(pid_t pid, uint64_t time);
/* One of its threads ends. */
void mappings_exit(pid_t pid, uint64_t time);
/* Changes were lost between these times, so nothing is known about any of them. */
void mappings_lose(uint64_t from, uint64_t until);

bool mappings_are_lost(uint64_t time);
bool mappings_find(pid_t pid, uint64_t time, uint64_t address, struct mapping *found);
/* Returns all that no later one overlaps, in an array that the caller frees. */
struct mapping *mappings_list(pid_t pid, uint64_t time, size_t *nr);
/* Returns the process that forked this one during the run, or 0. */
pid_t mappings_parent(pid_t pid, uint64_t time);

/* Frees what is known of the processes that ended before @time. */
void mappings_forget(uint64_t time);

#endif /* SYSTEM_MAPPINGS_H */
