/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The machine as the engine sees it inside synthctl. Only the holder of the reader's lock runs
 * the engine. So it has one CPU and one shard, and its atomic operations are plain ones.
 */
#ifndef _HIST_USER_ONE_THREAD_H
#define _HIST_USER_ONE_THREAD_H

#include "kernel.h"

#define nr_cpu_ids			1U
#define smp_processor_id()		0U
#define cpu_to_node(cpu)		0
#define for_each_possible_cpu(cpu)	for (unsigned int next = 0; (cpu = next++) < nr_cpu_ids;)

/* The events still come from the CPUs of a real machine. */
extern unsigned int hist_user_cpu, hist_user_cpus;

#define hist_event_cpu()		hist_user_cpu
#define hist_nr_cpus()			hist_user_cpus

#define SMP_CACHE_BYTES			64
#define ____cacheline_aligned

#define DECLARE_PER_CPU(type, name)	extern typeof(type) name
#define DEFINE_PER_CPU(type, name)	typeof(type) name
#define per_cpu(variable, cpu)		(variable)
#define per_cpu_ptr(pointer, cpu)	(pointer)
#define raw_cpu_read(variable)		(variable)
#define raw_cpu_write			WRITE_ONCE

#define READ_ONCE(place)		({ (place); })
#define WRITE_ONCE(place, value)	((void)((place) = (value)))

#define __no_order()			((void)0)
#define smp_mb				__no_order
#define smp_rmb				__no_order
#define smp_wmb				__no_order
#define __store(at, value)		WRITE_ONCE(*(at), value)
#define smp_store_release		__store

#define try_cmpxchg(at, old, new) ({				\
	typeof(at) __at = (at);					\
	typeof(old) __old = (old);				\
	bool __same = *__at == *__old;				\
								\
	likely(__same) ? (*__at = (new)) : (*__old = *__at);	\
	__same;							\
})

#define cmpxchg(at, old, new) ({		\
	typeof(*(at)) __found = (old);		\
						\
	try_cmpxchg(at, &__found, new);		\
	__found;				\
})

struct plain_32 {
	int counter;
};

struct plain_64 {
	s64 counter;
};

#define atomic_t			struct plain_32
#define atomic_read(v)			READ_ONCE((v)->counter)
#define atomic_set(v, new)		WRITE_ONCE((v)->counter, new)
#define atomic_add(n, v)		((v)->counter += (n))
#define atomic_inc(v)			atomic_add(1, v)
#define atomic_dec(v)			atomic_add(-1, v)
#define atomic_inc_return_relaxed	atomic_inc
#define atomic_cmpxchg(v, old, new)	cmpxchg(&(v)->counter, old, new)
#define atomic_try_cmpxchg(v, old, new)	try_cmpxchg(&(v)->counter, old, new)

static inline int atomic_xchg(atomic_t *v, int new)
{
	swap(v->counter, new);
	return new;
}

#define refcount_t			atomic_t
#define refcount_set			atomic_set
#define refcount_inc			atomic_inc
#define refcount_dec_and_test(v)	(!atomic_dec(v))

#define atomic64_t			struct plain_64
#define atomic64_read			atomic_read
#define atomic64_read_acquire		atomic_read
#define atomic64_set			atomic_set
#define atomic64_set_release		atomic_set
#define atomic64_add			atomic_add
#define atomic64_add_return_relaxed	atomic_add
#define atomic64_inc			atomic_inc
#define atomic64_or(bits, v)		((v)->counter |= (bits))
#define atomic64_cmpxchg		atomic_cmpxchg
#define atomic64_try_cmpxchg		atomic_try_cmpxchg
#define atomic64_try_cmpxchg_relaxed	atomic_try_cmpxchg

#define local64_t			struct plain_64
#define local64_read			atomic_read
#define local64_set			atomic_set
#define local64_add			atomic_add
#define local64_add_return		atomic_add
#define local64_inc			atomic_inc
#define local64_inc_return		atomic_inc
#define local64_dec			atomic_dec
#define local64_cmpxchg			atomic_cmpxchg
#define local64_try_cmpxchg		atomic_try_cmpxchg

#endif /* _HIST_USER_ONE_THREAD_H */
