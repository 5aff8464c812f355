/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stand-ins for the kernel's headers, with which the engine builds as part of a program. Every
 * file gets them first, and the kernel headers that it names are empty; see ../user.mk.
 *
 * This file has all that is the same in any program. CPUs, atomic operations and the allocators
 * come from one_thread.h in synthctl, and from the shim in the host tests.
 */
#ifndef _HIST_USER_KERNEL_H
#define _HIST_USER_KERNEL_H

#include "compiler.h"
#include "list.h"
#include "numbers.h"
#include "text.h"

#define MAX_ERRNO		4095
#define ERR_PTR(err)		((void *)(long)(err))
#define PTR_ERR(pointer)	((long)(pointer))
#define ERR_CAST(pointer)	((void *)(pointer))
#define IS_ERR(pointer)		unlikely((unsigned long)(pointer) >= -(unsigned long)MAX_ERRNO)

#define PAGE_SHIFT		12
#define PAGE_SIZE		(1UL << PAGE_SHIFT)

#define gfp_t			unsigned int
#define GFP_KERNEL		0
#define __GFP_NOWARN		0
#define __GFP_ZERO		0
#define __GFP_RETRY_MAYFAIL	0

void *kzalloc(size_t size, gfp_t flags);
void kfree(const void *block);
long si_mem_available(void);
unsigned long totalram_pages(void);
u64 get_random_u64(void);

#define kmalloc			kzalloc
#define kvzalloc		kzalloc
#define __vmalloc		kzalloc
#define kvfree			kfree

static inline void *kvzalloc_node(size_t size, gfp_t flags, int node)
{
	return kzalloc(size, flags);
}

static inline char *kstrdup(const char *text, gfp_t flags)
{
	char *copy = kzalloc(strlen(text) + 1, flags);

	return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* A program cannot keep its thread on a CPU, and has no need to. */
static inline void preempt_disable(void) { }
static inline void preempt_enable(void) { }
static inline void cond_resched(void) { }

#define preempt_disable_notrace	preempt_disable
#define preempt_enable_notrace	preempt_enable

static inline u64 local_clock(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

/* Rows that tie come out in another order than the kernel's sort gives. */
static inline void sort_r(void *items, size_t count, size_t size,
			  int (*compare)(const void *, const void *, const void *), void *no_swap,
			  void *state)
{
	if (count)
		qsort_r(items, count, size, (int (*)(const void *, const void *, void *))compare,
			state);
}

#endif /* _HIST_USER_KERNEL_H */
