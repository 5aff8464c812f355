// SPDX-License-Identifier: GPL-2.0
/* Keeps an event that was missed from causing a wrong pair. */
#include <linux/irq_work.h>
#include <linux/workqueue.h>

#include "../common/reader.h"
#include "../standalone/listener.h"
#include "../standalone/synth.h"
#include "doubt.h"

/* While events go on being missed, a store is emptied only this often. */
#define RETRY_MS 20

/* Returns false if another event was missed meanwhile, so that the store stays in doubt. */
static bool settle(struct hist *hist)
{
	int doubts = atomic_read_acquire(&hist->store->doubts);
	u64 unread;

	if (!doubts)
		return true;
	unread = hist_store_forget(hist->store);
	scoped_guard(preempt)
		hist_lose(hist->tally, HIST_EVICTED, unread);
	return atomic_try_cmpxchg(&hist->store->doubts, &doubts, 0);
}

static void settle_all(struct work_struct *work)
{
	struct hist *hist;

	guard(hist_commands)();
	list_for_each_entry(hist, &hist_all, node) {
		if (hist->store && !settle(hist))
			schedule_delayed_work(to_delayed_work(work), msecs_to_jiffies(RETRY_MS));
	}
}

static DECLARE_DELAYED_WORK(settling, settle_all);

static void queue_settling(struct irq_work *work)
{
	schedule_delayed_work(&settling, 1);
}

static DEFINE_IRQ_WORK(settling_irq, queue_settling);

static void doubt_store(struct hist_store *store)
{
	if (store && atomic_inc_return(&store->doubts) == 1)
		irq_work_queue(&settling_irq);
}

/* Follows all that the event could have caused. @chain has the limits of a real one. */
static void doubt_site(struct hist_site *site, struct hist_event *chain)
{
	const struct hist_listener *listener;

	list_for_each_entry_rcu(listener, &site->listeners, node, true) {
		const struct hist_action_code *action;
		const struct hist_program *program;
		const struct hist_fetch *fetch;
		const struct list_head *heard;
		struct hist_site *next;

		if (!listener->trigger || READ_ONCE(listener->paused))
			continue;
		program = &listener->trigger->program;
		doubt_store(program->store);
		for (fetch = program->fetches; fetch < program->fetches_end; fetch++)
			doubt_store(fetch->store);
		for (action = program->actions; action < program->actions_end; action++) {
			if (!action->synth || chain->links == HIST_MAX_LINKS ||
			    chain->emissions == HIST_MAX_EMISSIONS)
				continue;
			chain->emissions++;
			chain->links++;
			heard = &action->synth->event->heard;
			list_for_each_entry_rcu(next, heard, synth_node, true)
				doubt_site(next, chain);
			chain->links--;
		}
	}
}

/**
 * hist_doubt_starts - stop the pairing that an event which was missed would have affected
 * @site: the event
 *
 * Context: any, with preemption off.
 */
void hist_doubt_starts(struct hist_site *site)
{
	struct hist_event chain = {};

	doubt_site(site, &chain);
}

/* No event is heard any more. */
void hist_doubt_exit(void)
{
	irq_work_sync(&settling_irq);
	cancel_delayed_work_sync(&settling);
}
