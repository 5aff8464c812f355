/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A lock that the handler of a kprobe may take. On x86 a breakpoint counts as an NMI, in which
 * lockdep allows no lock. It interrupts only the probed function, though, so it cannot deadlock
 * on a lock under which nothing is called.
 */
#ifndef _HIST_BARE_LOCK_H
#define _HIST_BARE_LOCK_H

#include <linux/cleanup.h>
#include <linux/irqflags.h>
#include <linux/spinlock.h>

static __always_inline unsigned long hist_bare_lock(arch_spinlock_t *lock)
{
	unsigned long flags;

	local_irq_save(flags);
	arch_spin_lock(lock);
	return flags;
}

static __always_inline void hist_bare_unlock(arch_spinlock_t *lock, unsigned long flags)
{
	arch_spin_unlock(lock);
	local_irq_restore(flags);
}

DEFINE_LOCK_GUARD_1(hist_bare, arch_spinlock_t, _T->flags = hist_bare_lock(_T->lock),
		    hist_bare_unlock(_T->lock, _T->flags), unsigned long flags)

#endif /* _HIST_BARE_LOCK_H */
