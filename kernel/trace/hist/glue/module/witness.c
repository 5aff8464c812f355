// SPDX-License-Identifier: GPL-2.0
/* Finds the occurrences of an event that perf did not deliver. */
#include "syscalls.h"
#include "witness.h"

static bool take_receipt(const struct hist_witness *witness, unsigned int cpu)
{
	return atomic_dec_if_positive(per_cpu_ptr(witness->receipts, cpu)) >= 0;
}

static bool take_any_receipt(const struct hist_witness *witness)
{
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		if (take_receipt(witness, cpu))
			return true;
	}
	return false;
}

/* This ignores the arguments that follow, and so serves any tracepoint. */
static void watch(void *data)
{
	const struct hist_witness *witness = data;
	/* A task may then move between perf's probe and this one, and take another's receipt. */
	bool may_have_moved = HIST_PROBES_ARE_PREEMPTIBLE;

	hist_probe_enter();
	if (!take_receipt(witness, raw_smp_processor_id()) &&
	    !(may_have_moved && take_any_receipt(witness)) && !hist_tap_ignores_task(witness->tap))
		hist_tap_miss(witness->tap);
	hist_probe_leave();
}

static void watch_syscall(void *data, struct pt_regs *regs, long unused)
{
	const struct hist_witness *witness = data;

	if (hist_current_syscall(regs) == hist_tap_syscall(witness->tap))
		watch(data);
}

int hist_witness_create(struct hist_witness *witness, const struct hist_tap *tap)
{
	const struct trace_event_call *call = hist_tap_call(tap);

	*witness = (struct hist_witness){ tap, hist_syscall_tracepoint(tap), watch_syscall };
	if ((call->flags & TRACE_EVENT_FL_TRACEPOINT) && !(call->flags & TRACE_EVENT_FL_DYNAMIC)) {
		witness->tracepoint = call->tp;
		witness->probe = watch;
	}
	witness->receipts = alloc_percpu(atomic_t);
	return witness->receipts ? 0 : -ENOMEM;
}

void hist_witness_destroy(struct hist_witness *witness)
{
	free_percpu(witness->receipts);
}

/**
 * hist_witness_start - begin to watch
 * @witness: the witness. Its tap has no counter yet, and only paused listeners.
 * @error: gets the cause of a refusal
 *
 * Return: 0 or a negative errno.
 */
int hist_witness_start(struct hist_witness *witness, struct hist_error *error)
{
	unsigned int cpu;
	int err;

	if (!witness->tracepoint && bpf_prog_array_valid(hist_tap_call(witness->tap)))
		return hist_fail(error, -EBUSY, NULL,
				 "The module cannot hear a probe that has a BPF program");
	if (!witness->tracepoint)
		return 0;
	if (HIST_CALLS_ARE_TYPED && witness->probe == watch)
		return hist_fail(error, -EOPNOTSUPP, NULL,
				 "The module cannot hear this event on a kernel with CFI");
	for_each_possible_cpu(cpu)
		atomic_set(per_cpu_ptr(witness->receipts, cpu), 0);
	/* It may have been counted while perf's probe was the only one. */
	witness->own_frames = 0;
	err = tracepoint_probe_register_prio(witness->tracepoint, witness->probe, witness, INT_MIN);
	/* An event that began without the witness would leave a receipt that nobody takes. */
	if (!err)
		hist_sync();
	return err;
}

void hist_witness_stop(struct hist_witness *witness)
{
	if (witness->tracepoint)
		tracepoint_probe_unregister(witness->tracepoint, witness->probe, witness);
}
