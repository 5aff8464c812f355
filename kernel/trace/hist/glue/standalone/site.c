// SPDX-License-Identifier: GPL-2.0
/* Makes, finds and frees the instances and the sites. */
#include <linux/err.h>
#include <linux/overflow.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "home.h"
#include "listener.h"
#include "synth.h"

LIST_HEAD(hist_instances);

/**
 * hist_instance_look_up - find an instance
 * @name: its name, or "" for the top one
 *
 * Return: the instance, or an ERR_PTR().
 */
struct hist_instance *hist_instance_look_up(const char *name)
{
	size_t size = strlen(name) + 1;
	struct hist_instance *instance;
	int err;

	list_for_each_entry(instance, &hist_instances, node) {
		if (!strcmp(instance->name, name))
			return instance;
	}
	instance = kzalloc(struct_size(instance, name, size), GFP_KERNEL);
	if (!instance)
		return ERR_PTR(-ENOMEM);
	memcpy(instance->name, name, size);
	INIT_LIST_HEAD(&instance->sites);
	err = hist_home_open_instance(instance);
	if (err) {
		kfree(instance);
		return ERR_PTR(err);
	}
	list_add_tail(&instance->node, &hist_instances);
	return instance;
}

/* The names lie behind the site, in the same allocation. */
static struct hist_site *allocate_site(const char *system, const char *name)
{
	size_t system_size = strlen(system) + 1, name_size = strlen(name) + 1;
	struct hist_site *site = kzalloc(sizeof(*site) + system_size + name_size, GFP_KERNEL);

	if (!site)
		return NULL;
	site->system = memcpy(site + 1, system, system_size);
	site->name = memcpy((char *)(site + 1) + system_size, name, name_size);
	INIT_LIST_HEAD(&site->listeners);
	site->sole = &hist_no_listener;
	return site;
}

/**
 * hist_site_look_up - find an event in an instance
 * @instance: the instance
 * @system: the event's system
 * @name: its name. Of two synthetic events with this name, ours comes before stock's.
 *
 * Return: the site, or an ERR_PTR().
 */
struct hist_site *hist_site_look_up(struct hist_instance *instance, const char *system,
				    const char *name)
{
	struct hist_site *site;
	int err;

	list_for_each_entry(site, &instance->sites, node) {
		if (hist_site_is(site, system, name))
			return site;
	}
	site = allocate_site(system, name);
	if (!site)
		return ERR_PTR(-ENOMEM);
	site->instance = instance;
	err = hist_synth_open_site(site) ? 0 : hist_home_open_site(site);
	if (err) {
		kfree(site);
		return ERR_PTR(err);
	}
	list_add_tail(&site->node, &instance->sites);
	return site;
}

void hist_site_free(struct hist_site *site)
{
	if (!site->synth)
		hist_home_close_site(site);
	list_del(&site->node);
	kfree(site);
}

static void tidy_sites(struct hist_instance *instance)
{
	struct hist_site *site, *next;

	list_for_each_entry_safe(site, next, &instance->sites, node) {
		if (!hist_site_is_used(site) && !site->recording)
			hist_site_free(site);
	}
}

/**
 * hist_tidy - free the sites and the instances that are not in use
 *
 * The home then lets go of their events and instances, which users can remove again.
 */
void hist_tidy(void)
{
	struct hist_instance *instance, *next;

	list_for_each_entry_safe(instance, next, &hist_instances, node) {
		tidy_sites(instance);
		if (instance->holds || !list_empty(&instance->sites))
			continue;
		hist_home_close_instance(instance);
		list_del(&instance->node);
		kfree(instance);
	}
}

struct hist_site *hist_site_find(struct hist_site *near, const char *system, const char *event)
{
	struct hist_site *site = hist_site_look_up(near->instance, system, event);

	near->starved |= site == ERR_PTR(-ENOMEM);
	return IS_ERR(site) ? NULL : site;
}

bool hist_site_is(struct hist_site *site, const char *system, const char *event)
{
	return !strcmp(site->system, system) && !strcmp(site->name, event);
}

struct hist_instance *hist_site_instance(struct hist_site *site)
{
	return site->instance;
}

void hist_instance_hold(struct hist *hist)
{
	hist->instance->holds++;
}

void hist_instance_release(struct hist *hist)
{
	hist->instance->holds--;
}
