/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's atomics as the compiler's, which ThreadSanitizer understands. It
 * does not understand fences, so it is told that a read barrier pairs with every
 * earlier write barrier.
 */
#ifndef SHIM_ATOMIC_H
#define SHIM_ATOMIC_H

#ifdef SHIM_TSAN
#include <sanitizer/tsan_interface.h>
#define shim_published()	__tsan_release(&shim_fence)
#define shim_observed()		__tsan_acquire(&shim_fence)
#else
#define shim_published()	((void)0)
#define shim_observed()		((void)0)
#endif

extern char shim_fence;

/* If a test sets this, it is called before each access to shared memory. */
extern void (*shim_interrupt)(void);

static inline void shim_step(void)
{
#ifdef SHIM_INTERRUPTS
	if (shim_interrupt)
		shim_interrupt();
#endif
}

/* What came before is seen by whoever later passes a read barrier. */
static inline void smp_wmb(void)
{
	shim_published();
	__atomic_thread_fence(__ATOMIC_RELEASE);
}

/* The other half of that */
static inline void smp_rmb(void)
{
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	shim_observed();
}

/* Both, and it keeps a load behind a store. */
static inline void smp_mb(void)
{
	shim_published();
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	shim_observed();
}

#define shim_atomic(operation, ...)	(shim_step(), __atomic_##operation(__VA_ARGS__))

/* The kernel orders what depends on a READ_ONCE(). */
#define READ_ONCE(place)		shim_atomic(load_n, &(place), __ATOMIC_CONSUME)
#define WRITE_ONCE(place, value)	shim_atomic(store_n, &(place), value, __ATOMIC_RELAXED)

/* Pairs with an acquire, or with a READ_ONCE(). */
#define smp_store_release(at, value)	shim_atomic(store_n, at, value, __ATOMIC_RELEASE)

#define shim_swap_if(at, old, new, order) \
	shim_atomic(compare_exchange_n, at, old, new, false, order, __ATOMIC_RELAXED)
#define try_cmpxchg(at, old, new) \
	(shim_published(), shim_swap_if(at, old, new, __ATOMIC_SEQ_CST))
#define cmpxchg(at, old, new) \
	(shim_published(), shim_step(), __sync_val_compare_and_swap(at, old, new))

#define shim_load(v, order)		shim_atomic(load_n, &(v)->counter, order)
#define shim_add(n, v, order)		shim_atomic(add_fetch, &(v)->counter, n, order)

struct shim_atomic {
	int counter;
};

#define atomic_t			struct shim_atomic
#define atomic_read(v)			shim_load(v, __ATOMIC_RELAXED)
#define atomic_set(v, new)		WRITE_ONCE((v)->counter, new)
#define atomic_inc			atomic_inc_return_relaxed
#define atomic_inc_return_relaxed(v)	shim_add(1, v, __ATOMIC_RELAXED)
#define atomic_xchg(v, new) \
	shim_atomic(exchange_n, &(v)->counter, new, __ATOMIC_SEQ_CST)
#define atomic_cmpxchg(v, old, new)	cmpxchg(&(v)->counter, old, new)
#define atomic_try_cmpxchg(v, old, new)	try_cmpxchg(&(v)->counter, old, new)

struct shim_atomic64 {
	s64 counter;
};

#define atomic64_t			struct shim_atomic64
#define atomic64_read			atomic_read
#define atomic64_set			atomic_set
#define atomic64_read_acquire(v)	shim_load(v, __ATOMIC_ACQUIRE)
#define atomic64_set_release(v, new)	shim_atomic(store_n, &(v)->counter, new, __ATOMIC_RELEASE)
#define atomic64_add_return_relaxed(n, v) shim_add(n, v, __ATOMIC_RELAXED)
#define atomic64_add			atomic64_add_return_relaxed
#define atomic64_inc			atomic_inc_return_relaxed
#define atomic64_or(bits, v)		shim_atomic(or_fetch, &(v)->counter, bits, __ATOMIC_RELAXED)
#define atomic64_cmpxchg		atomic_cmpxchg
#define atomic64_try_cmpxchg		atomic_try_cmpxchg
#define atomic64_try_cmpxchg_relaxed(v, old, new) \
	shim_swap_if(&(v)->counter, old, new, __ATOMIC_RELAXED)

#define refcount_t			atomic_t
#define refcount_set(v, new)		WRITE_ONCE((v)->counter, new)
#define refcount_inc			atomic_inc_return_relaxed
#define refcount_dec_and_test(v)	(!shim_add(-1, v, __ATOMIC_ACQ_REL))

/* Atomic towards interrupts only, so counts go missing if two CPUs write to one. */
struct shim_local64 {
	s64 counter;
};

#define local64_t			struct shim_local64
#define local64_read			atomic_read
#define local64_set			atomic_set
#define local64_add			local64_add_return
#define local64_inc_return(v)		local64_add(1, v)
#define local64_inc			local64_inc_return
#define local64_dec(v)			local64_add(-1, v)

static inline s64 local64_add_return(u64 amount, local64_t *local)
{
	s64 sum = local64_read(local) + amount;

	__atomic_store_n(&local->counter, sum, __ATOMIC_RELAXED);
	return sum;
}

static inline s64 local64_cmpxchg(local64_t *local, s64 old, s64 new)
{
	s64 found = local64_read(local);

	if (found == old)
		__atomic_store_n(&local->counter, new, __ATOMIC_RELAXED);
	return found;
}

static inline bool local64_try_cmpxchg(local64_t *local, s64 *old, s64 new)
{
	s64 expected = *old;

	*old = local64_cmpxchg(local, expected, new);
	return *old == expected;
}

#endif /* SHIM_ATOMIC_H */
