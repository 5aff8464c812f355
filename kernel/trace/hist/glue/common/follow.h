/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Puts the glue's own probes on the kernel's tracepoints. Few tracepoints are exported, so they
 * are found by name. Some kernels call a probe with preemption on.
 */
#ifndef _HIST_FOLLOW_H
#define _HIST_FOLLOW_H

#include <linux/tracepoint.h>

/**
 * struct hist_follower - a probe
 * @tracepoint: the name of its tracepoint, or NULL at the end of an array
 * @probe: the function
 * @priority: of two probes, the one with the higher priority runs first
 */
struct hist_follower {
	const char *tracepoint;
	void *probe;
	int priority;
};

/* The priority of a probe whose work the triggers of the same event must see */
#define HIST_BEFORE_TRIGGERS (TRACEPOINT_DEFAULT_PRIO + 1)

/* This is 0. The call is never made, but has the compiler check the probe's type. */
#define HIST_CHECK_PROBE(name, type) (0 * sizeof((check_trace_callback_type_##name((type *)0), 0)))

#define HIST_FOLLOWER(name, probe, priority) \
	{ #name, probe, (priority) + HIST_CHECK_PROBE(name, typeof(probe)) }

/* For a probe that reads only those leading arguments that all kernels agree on */
#define HIST_LOOSE_FOLLOWER(name, probe, priority) { #name, probe, priority }

/* A tracepoint's iterator is a loop of a few instructions, even with the sanitizers' checks. */
#define HIST_ITERATOR_BYTES 256

/*
 * Whether a probe's return address is in @iterator, and not in the function that holds the
 * tracepoint. A lone probe may be called directly, and the compiler may inline the iterator.
 */
static __always_inline bool hist_is_in_iterator(unsigned long caller, const void *iterator)
{
	return caller - (unsigned long)iterator < HIST_ITERATOR_BYTES;
}

struct tracepoint *hist_tracepoint(const char *name);
int hist_follow(const struct hist_follower *followers, void *data);
void hist_unfollow(const struct hist_follower *followers, void *data);

#endif /* _HIST_FOLLOW_H */
