/* SPDX-License-Identifier: GPL-2.0 */
/* Sets of kprobes on the entries of functions, for the few things that have no tracepoint. */
#ifndef _HIST_KPROBES_H
#define _HIST_KPROBES_H

#include <linux/kprobes.h>

#define HIST_MAX_KPROBES 5

/* The first @count of @probes are registered. */
struct hist_kprobes {
	unsigned int count;
	struct kprobe probes[HIST_MAX_KPROBES];
};

int hist_kprobes_add(struct hist_kprobes *set, const struct kprobe *wanted, unsigned int count);
void hist_kprobes_remove(struct hist_kprobes *set);

/* A kprobe does not run within another one. */
static inline bool hist_kprobes_missed(const struct hist_kprobes *set)
{
	for (unsigned int i = 0; i < set->count; i++) {
		if (READ_ONCE(set->probes[i].nmissed))
			return true;
	}
	return false;
}

#endif /* _HIST_KPROBES_H */
