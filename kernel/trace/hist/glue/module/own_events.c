// SPDX-License-Identifier: GPL-2.0
/* Keeps the sites of the module's own events, and runs their listeners. */
#include <linux/slab.h>

#include "own_events.h"

/* The tracing core numbers its events from the other end. */
#define FIRST_ID (U16_MAX - ARRAY_SIZE(events))

static struct hist_own_event *const events[] = {
	&hist_census_event,
	&hist_task_time_event,
#ifdef CONFIG_BLOCK
	&hist_io_issue_event,
	&hist_io_done_event,
#endif
};

int hist_own_open_site(struct hist_site *site)
{
	struct hist_own_site *own;
	size_t i = 0;

	while (i < ARRAY_SIZE(events) && strcmp(events[i]->name, site->name))
		i++;
	if (i == ARRAY_SIZE(events))
		return -ENOENT;
	own = kzalloc(sizeof(*own), GFP_KERNEL);
	if (!own)
		return -ENOMEM;
	own->site = site;
	own->event = events[i];
	site->home = own;
	site->id = FIRST_ID + i;
	site->fields = own->event->fields;
	site->nr_fields = own->event->nr_fields;
	site->print_format = own->event->print_format;
	return 0;
}

void hist_own_close_site(struct hist_site *site)
{
	kfree(site->home);
}

int hist_own_listen(struct hist_site *site, struct hist_error *error)
{
	struct hist_own_site *own = site->home;
	struct hist_own_event *event = own->event;
	bool listens = !list_empty(&site->listeners);
	int err;

	if (listens == !hlist_unhashed(&own->node))
		return 0;
	if (!listens) {
		hlist_del_init_rcu(&own->node);
		if (hlist_empty(&event->sites) && event->stop)
			event->stop();
		return 0;
	}
	err = hlist_empty(&event->sites) && event->start ? event->start(error) : 0;
	if (!err)
		hlist_add_head_rcu(&own->node, &event->sites);
	return err;
}

/* Does the rest of hist_own_fire_at(), whatever listeners there are. */
void hist_own_fire_to_all(struct hist_site *site, struct hist_record_header *record,
			  unsigned long anchor)
{
	struct hist_event event __uninitialized;

	hist_event_begin(&event, record, anchor, 0);
	if (unlikely(READ_ONCE(hist_context_wanted)))
		hist_describe_context(record);
	hist_site_run(site, &event);
}

void hist_own_lose(const struct hist_own_event *event)
{
	const struct hist_own_site *own;

	hlist_for_each_entry_rcu(own, &event->sites, node, true)
		hist_site_lose(own->site, HIST_TOO_DEEP, 1);
}
