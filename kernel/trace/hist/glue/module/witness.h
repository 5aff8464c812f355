/* SPDX-License-Identifier: GPL-2.0 */
/*
 * perf does not deliver an event that a BPF program has filtered out, one that nests in another
 * of its events, or one on a CPU whose counter has not been renewed yet. A witness notices each
 * of these. It is one more probe on the tracepoint, and runs after perf's. Each delivery leaves
 * a receipt, and if the witness finds none, the event was missed.
 *
 * A dynamic event, such as a kprobe, has no tracepoint of the usual kind and so no witness.
 */
#ifndef _HIST_WITNESS_H
#define _HIST_WITNESS_H

#include "tap.h"

/**
 * struct hist_witness - watches the counters of one tap
 * @tap: the tap
 * @tracepoint: where its probe goes, or NULL if the event has no witness
 * @probe: its probe
 * @receipts: for each CPU, the deliveries that the probe has not seen yet
 * @own_frames: belongs to perf_stack.c
 */
struct hist_witness {
	const struct hist_tap *tap;
	struct tracepoint *tracepoint;
	void *probe;
	atomic_t __percpu *receipts;
	unsigned int own_frames;
};

int hist_witness_create(struct hist_witness *witness, const struct hist_tap *tap);
void hist_witness_destroy(struct hist_witness *witness);
int hist_witness_start(struct hist_witness *witness, struct hist_error *error);
void hist_witness_stop(struct hist_witness *witness);

/* Preemption is off. */
static inline void hist_witness_delivered(const struct hist_witness *witness)
{
	if (witness->tracepoint)
		atomic_inc(this_cpu_ptr(witness->receipts));
}

#endif /* _HIST_WITNESS_H */
