// SPDX-License-Identifier: GPL-2.0
/* Hears the events of all system calls with two probes, and a table of taps by number. */
#include <linux/nospec.h>
#include <linux/rculist.h>

#include "../standalone/listener.h"
#include "syscalls.h"

#define MAX_ARGUMENTS 6

/* On entry the values are the arguments, and on exit there is one, the result. */
struct syscall_record {
	struct hist_record_header header;
	int number;
	unsigned long values[];
};

/**
 * struct side - the entries to system calls, or the exits
 * @tracepoint: sys_enter or sys_exit, or NULL if the kernel lacks it
 * @nr_taps: the number of @taps. The probe is registered while there are any.
 * @taps: for each number, the taps of all instances. The probe reads these under RCU.
 */
struct side {
	struct tracepoint *tracepoint;
	unsigned int nr_taps;
	struct hlist_head taps[NR_syscalls];
};

static struct side entries, exits;

static __always_inline void run_taps(struct side *side, struct pt_regs *regs, unsigned long caller)
{
	unsigned int number = hist_current_syscall(regs);
	struct syscall_record *record;
	struct hist_reservation space __uninitialized;
	struct hist_tap *tap;

	if (number >= NR_syscalls)
		return;
	hlist_for_each_entry_rcu(tap, &side->taps[array_index_nospec(number, NR_syscalls)], node,
				 true) {
		if (!hist_tap_reserve(tap, struct_size(record, values, MAX_ARGUMENTS), &space))
			continue;
		record = space.record;
		record->number = number;
		if (side == &entries)
			syscall_get_arguments(current, regs, record->values);
		else
			record->values[0] = syscall_get_return_value(current, regs);
		hist_tap_commit(tap, &space, caller);
	}
}

static void probe_entry(void *unused, struct pt_regs *regs, long number)
{
	run_taps(&entries, regs, _RET_IP_);
}

static void probe_exit(void *unused, struct pt_regs *regs, long result)
{
	run_taps(&exits, regs, _RET_IP_);
}

static void *probe_of(const struct side *side)
{
	return side == &entries ? probe_entry : probe_exit;
}

static struct side *side_of(const struct hist_tap *tap)
{
	return str_has_prefix(tap->site->name, "sys_enter_") ? &entries : &exits;
}

struct tracepoint *hist_syscall_tracepoint(const struct hist_tap *tap)
{
	const struct trace_event_call *call = hist_tap_call(tap);

	/* A user can give a kprobe any system. */
	if (strcmp(call->class->system, "syscalls") ||
	    (call->flags & (TRACE_EVENT_FL_DYNAMIC | TRACE_EVENT_FL_TRACEPOINT)))
		return NULL;
	return side_of(tap)->tracepoint;
}

/* @i is the field's place in the format file. */
static bool is_filled_in(const struct hist_tap *tap, unsigned int i)
{
	const struct syscall_metadata *syscall = hist_tap_call(tap)->data;
	unsigned int nr_values = side_of(tap) == &entries ? syscall->nb_args : 1;
	const struct hist_record_field *field = &tap->fields[i];

	if (!i)
		return field->offset == offsetof(struct syscall_record, number) &&
		       field->size == sizeof(int);
	return i <= nr_values && i <= MAX_ARGUMENTS && field->size == sizeof(long) &&
	       field->offset == offsetof(struct syscall_record, values) + (i - 1) * sizeof(long);
}

/* Newer kernels add fields that are copied from user space. Only perf has those. */
static bool suits(const struct hist_tap *tap)
{
	if (!hist_syscall_tracepoint(tap) || (unsigned int)hist_tap_syscall(tap) >= NR_syscalls)
		return false;
	for (unsigned int i = 0; i < tap->site->nr_fields; i++) {
		if (!is_filled_in(tap, i) && hist_site_mentions(tap->site, tap->fields[i].name))
			return false;
	}
	return true;
}

static int start(struct hist_tap *tap, struct hist_error *error)
{
	struct side *side = side_of(tap);

	if (!side->nr_taps) {
		int err = tracepoint_probe_register(side->tracepoint, probe_of(side), NULL);

		if (err)
			return err;
	}
	tap->iterator = side->tracepoint->iterator;
	side->nr_taps++;
	hlist_add_head_rcu(&tap->node, &side->taps[hist_tap_syscall(tap)]);
	return 0;
}

static void stop(struct hist_tap *tap)
{
	struct side *side = side_of(tap);

	hlist_del_rcu(&tap->node);
	if (!--side->nr_taps)
		tracepoint_probe_unregister(side->tracepoint, probe_of(side), NULL);
}

const struct hist_way hist_by_syscall_probe = { suits, start, stop };

static void note_tracepoint(struct tracepoint *tracepoint, void *unused)
{
	if (!strcmp(tracepoint->name, "sys_enter"))
		entries.tracepoint = tracepoint;
	else if (!strcmp(tracepoint->name, "sys_exit"))
		exits.tracepoint = tracepoint;
}

int hist_syscalls_init(void)
{
	for_each_kernel_tracepoint(note_tracepoint, NULL);
	return 0;
}
