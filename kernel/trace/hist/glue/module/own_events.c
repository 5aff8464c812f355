// SPDX-License-Identifier: GPL-2.0
/* Keeps the sites of the module's own events, and runs their listeners. */
#include <linux/slab.h>

#include "../standalone/listener.h"
#include "own_events.h"
#include "tap.h"

/* The tracing core numbers its events from the other end. */
#define FIRST_ID (U16_MAX - ARRAY_SIZE(events))

static struct hist_own_event *const events[] = {
	&hist_census_event,
#ifdef CONFIG_BLOCK
	&hist_io_issue_event,
	&hist_io_done_event,
#endif
};

/**
 * struct own_site - the home's part of a site
 * @site: the site
 * @event: its event
 * @node: its place among the sites of @event, while it has listeners
 */
struct own_site {
	struct hist_site *site;
	struct hist_own_event *event;
	struct hlist_node node;
};

int hist_own_open_site(struct hist_site *site)
{
	struct own_site *own;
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
	struct own_site *own = site->home;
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

static __always_inline void fire(const struct own_site *own, struct hist_record_header *record,
				 unsigned long caller)
{
	struct hist_event event = { .record = record, .anchor = caller };

	*record = (struct hist_record_header){ own->site->id, .common_pid = current->pid };
	if (unlikely(READ_ONCE(hist_context_wanted)))
		hist_describe_context(record);
	hist_site_run(own->site, &event);
}

void hist_own_fire_at(struct hist_site *site, struct hist_record_header *record)
{
	fire(site->home, record, _RET_IP_);
}

void hist_own_fire(const struct hist_own_event *event, struct hist_record_header *record)
{
	const struct own_site *own;

	hlist_for_each_entry_rcu(own, &event->sites, node, true) {
		if (!hist_instance_ignores_task(own->site->instance))
			fire(own, record, _RET_IP_);
	}
}

void hist_own_lose(const struct hist_own_event *event)
{
	const struct own_site *own;

	hlist_for_each_entry_rcu(own, &event->sites, node, true)
		hist_site_lose(own->site, HIST_TOO_DEEP, 1);
}
