// SPDX-License-Identifier: GPL-2.0
/* Where an event enters the engine, whichever way it was heard. */
#include <linux/preempt.h>
#include <linux/sched.h>

#include "../standalone/listener.h"
#include "doubt.h"
#include "tap.h"

/* Works out what the tracing core would, for which it exports no function. */
noinline void hist_describe_context(struct hist_record_header *record)
{
	/* The tracepoint, or hist_probe_enter(), has added one. */
	unsigned int depth = (preempt_count() & PREEMPT_MASK) - IS_ENABLED(CONFIG_PREEMPTION);

	record->common_flags = (irqs_disabled() ? TRACE_FLAG_IRQS_OFF : 0) |
			       (in_nmi() ? TRACE_FLAG_NMI : 0) |
			       (in_hardirq() ? TRACE_FLAG_HARDIRQ : 0) |
			       (in_serving_softirq() ? TRACE_FLAG_SOFTIRQ : 0) |
			       (softirq_count() >= SOFTIRQ_DISABLE_OFFSET ? TRACE_FLAG_BH_OFF : 0) |
			       (tif_need_resched() ? TRACE_FLAG_NEED_RESCHED : 0) |
			       (test_preempt_need_resched() ? TRACE_FLAG_PREEMPT_RESCHED : 0) |
			       hist_lazy_resched_flag();
	record->common_preempt_count = min(depth, 0xfU);
#ifdef CONFIG_SMP
	record->common_preempt_count |= min_t(unsigned int, current->migration_disabled, 0xf) << 4;
#endif
}

/**
 * hist_tap_commit_to_all - do what hist_tap_commit() does, whatever listeners there are
 * @tap: the event
 * @record: the record
 * @caller: the return address of the probe
 */
void hist_tap_commit_to_all(const struct hist_tap *tap, struct hist_record_header *record,
			    unsigned long caller)
{
	struct hist_event event __uninitialized;

	hist_tap_begin(tap, &event, record, caller);
	if (unlikely(READ_ONCE(hist_context_wanted)))
		hist_describe_context(record);
	if (!hist_tap_ignores_task(tap))
		hist_site_run(tap->site, &event);
	hist_scratch_return(record);
	hist_probe_leave();
}

/* Runs the listeners for a record that someone else has built. Preemption is off. */
void hist_tap_run(const struct hist_tap *tap, struct hist_event *event)
{
	if (!hist_tap_ignores_task(tap))
		hist_site_run(tap->site, event);
}

/* Ends a probe whose record does not fit in the scratch space. */
void hist_tap_no_room(const struct hist_tap *tap)
{
	if (!hist_tap_ignores_task(tap)) {
		hist_site_lose(tap->site, HIST_TOO_DEEP, 1);
		hist_doubt_starts(tap->site);
	}
	hist_probe_leave();
}

/* Accounts for an occurrence that did not reach the listeners. Preemption is off. */
void hist_tap_miss(const struct hist_tap *tap)
{
	hist_site_lose(tap->site, HIST_MISSED, 1);
	hist_doubt_starts(tap->site);
}
