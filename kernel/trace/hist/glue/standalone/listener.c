// SPDX-License-Identifier: GPL-2.0
/* Puts listeners on their sites and takes them off. Those of hist triggers are made here. */
#include <linux/err.h>
#include <linux/preempt.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "../../core/gate.h"
#include "home.h"
#include "listener.h"
#include "synth.h"

const struct hist_listener hist_no_listener = { .paused = true };
bool hist_context_wanted;

/* Works out what lets events take a short way through a site's listeners. */
static void find_short_ways(struct hist_site *site)
{
	const struct hist_listener *listener, *sole = &hist_no_listener;
	bool selects = false;

	list_for_each_entry(listener, &site->listeners, node) {
		if (!listener->trigger)
			continue;
		selects |= hist_gate_selects(listener->trigger);
		if (site->listeners.next == site->listeners.prev && !listener->filter &&
		    !hist_context_wanted)
			sole = listener;
	}
	WRITE_ONCE(site->selects, selects);
	/* Pairs with the dependent load in hist_site_sole(). */
	smp_store_release(&site->sole, sole);
}

/**
 * hist_site_run_apart - do what hist_site_run() does, for a path that is not worth a copy of it
 * @site: the site
 * @event: the event
 */
void hist_site_run_apart(struct hist_site *site, struct hist_event *event)
{
	hist_site_run(site, event);
}

/**
 * hist_note_wanted_context - bring hist_context_wanted up to date
 *
 * One flag serves all sites, because a synthetic event has the context of whichever caused it.
 */
void hist_note_wanted_context(void)
{
	const struct hist_instance *instance;
	struct hist_site *site;
	bool wanted = false;

	list_for_each_entry(instance, &hist_instances, node) {
		list_for_each_entry(site, &instance->sites, node)
			wanted |= hist_site_mentions(site, "common_flags") ||
				  hist_site_mentions(site, "common_preempt_count");
	}
	if (wanted == hist_context_wanted)
		return;
	WRITE_ONCE(hist_context_wanted, wanted);
	list_for_each_entry(instance, &hist_instances, node) {
		list_for_each_entry(site, &instance->sites, node)
			find_short_ways(site);
	}
	/* No record that was built without the context may reach a listener that reads it. */
	if (wanted)
		hist_sync();
}

static int tell_source(struct hist_site *site, struct hist_error *error)
{
	if (!site->synth)
		return hist_home_listen(site, error);
	hist_synth_listen(site);
	return 0;
}

/**
 * hist_listener_add - put a listener on a site
 * @site: the site
 * @listener: is paused until the caller starts it
 * @error: gets the cause of a refusal
 *
 * The listeners that are not hist triggers come first, so that an enable_hist takes effect for
 * the very occurrence that fires it.
 *
 * Return: 0; or a negative errno, and then no event has @listener any more.
 */
int hist_listener_add(struct hist_site *site, struct hist_listener *listener,
		      struct hist_error *error)
{
	int err = hist_scratch_allocate();

	if (err)
		return err;
	listener->paused = true;
	if (listener->trigger)
		list_add_tail_rcu(&listener->node, &site->listeners);
	else
		list_add_rcu(&listener->node, &site->listeners);
	find_short_ways(site);
	hist_note_wanted_context();
	err = tell_source(site, error);
	if (err)
		hist_listener_remove(site, listener);
	return err;
}

/**
 * hist_listener_remove - take a listener off its site, and wait until no event has it
 * @site: the site
 * @listener: the listener
 */
void hist_listener_remove(struct hist_site *site, struct hist_listener *listener)
{
	list_del_rcu(&listener->node);
	find_short_ways(site);
	tell_source(site, NULL);
	hist_sync();
	hist_note_wanted_context();
}

/**
 * hist_site_mentions - tell whether a site's listeners may need a field
 * @site: the site
 * @word: the field's name, or a part of it
 *
 * Return: whether the text of any trigger or filter has @word in it.
 */
bool hist_site_mentions(const struct hist_site *site, const char *word)
{
	const struct hist_listener *listener;

	list_for_each_entry(listener, &site->listeners, node) {
		if ((listener->filter_text && strstr(listener->filter_text, word)) ||
		    (listener->trigger && strstr(hist_spec_of(listener->trigger)->text, word)))
			return true;
	}
	return false;
}

/* Preemption must be off. */
void hist_listener_lose(const struct hist_listener *listener, enum hist_loss loss, u64 count)
{
	hist_lose(hist_tally_of(&listener->trigger->program), loss, count);
}

/**
 * hist_site_lose - count occurrences of an event whose records there are none of
 * @site: the event. Without a record no filter can be asked, so each histogram counts them.
 * @loss: the cause
 * @count: how many they are
 *
 * Context: any.
 */
void hist_site_lose(struct hist_site *site, enum hist_loss loss, u64 count)
{
	const struct hist_listener *listener;

	preempt_disable_notrace();
	list_for_each_entry_rcu(listener, &site->listeners, node, true) {
		if (listener->trigger && !READ_ONCE(listener->paused))
			hist_listener_lose(listener, loss, count);
	}
	preempt_enable_notrace();
}

int hist_site_prepare(struct hist_trigger *trigger, struct hist_error *error)
{
	struct hist_listener *listener = hist_pool_alloc(&trigger->pool, sizeof(*listener));

	if (!listener)
		return -ENOMEM;
	*listener = (struct hist_listener){ .trigger = trigger, .filter_text = trigger->filter };
	trigger->glue = listener;
	if (trigger->filter)
		listener->filter = hist_filter_create(trigger->site, trigger->filter, error);
	return IS_ERR(listener->filter) ? PTR_ERR(listener->filter) : 0;
}

int hist_site_attach(struct hist_trigger *trigger, struct hist_error *error)
{
	return hist_listener_add(trigger->site, trigger->glue, error);
}

void hist_site_detach(struct hist_trigger *trigger)
{
	hist_listener_remove(trigger->site, trigger->glue);
}

void hist_site_release(struct hist_trigger *trigger)
{
	const struct hist_listener *listener = trigger->glue;

	hist_filter_free(listener->filter);
}

void hist_site_pause(struct hist_trigger *trigger, bool paused)
{
	struct hist_listener *listener = trigger->glue;

	WRITE_ONCE(listener->paused, paused);
	WRITE_ONCE(listener->is_ready, true);
}

bool hist_site_paused(const struct hist_trigger *trigger)
{
	const struct hist_listener *listener = trigger->glue;

	return READ_ONCE(listener->paused);
}
