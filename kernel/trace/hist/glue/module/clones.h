/* SPDX-License-Identifier: GPL-2.0 */
/* Remembers whose work each clone of a bio does, until the clone is submitted. */
#ifndef _HIST_CLONES_H
#define _HIST_CLONES_H

#include "../common/io.h"

#define HIST_LINK_SET_BITS	10
#define HIST_SET_LINKS		16

struct hist_link {
	const struct bio *clone;
	struct hist_io_ref origin;
};

struct hist_link_set {
	arch_spinlock_t lock; /* Covers the links. Nothing is called with it held. */
	unsigned int count;
	struct hist_link links[HIST_SET_LINKS];
};

extern struct hist_link_set *hist_link_sets;

static __always_inline struct hist_link_set *hist_link_set_of(const struct bio *clone)
{
	return &hist_link_sets[hash_ptr(clone, HIST_LINK_SET_BITS)];
}

static __always_inline bool hist_may_have_link(const struct bio *bio)
{
	return READ_ONCE(hist_link_set_of(bio)->count);
}

int hist_clones_create(void);
void hist_clones_destroy(void);

/* These two need preemption off. */
void hist_clone_note(const struct bio *clone, const struct bio *source);
struct hist_io_ref hist_clone_take(const struct bio *clone);

#endif /* _HIST_CLONES_H */
