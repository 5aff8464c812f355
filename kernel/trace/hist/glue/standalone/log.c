// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps the refusals. An instance or a site that is not in use does not exist, so an entry knows
 * them only by name.
 */
#include <linux/math64.h>
#include <linux/sched/clock.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "log.h"
#include "site.h"

/* An instance's file shows as many as that of tracefs does. */
#define MAX_SHOWN	8
#define MAX_ENTRIES	64
#define COMMAND_LABEL	"  Command: "

/**
 * struct entry - one refusal
 * @node: its place in the list of all, oldest first
 * @instance: the name of the instance
 * @system: with @event, names the site whose last command this is; otherwise NULL
 * @event: see @system
 * @logged: its lines in error_log, or NULL once they are no longer shown
 * @last: its lines in the hist file of that site
 * @pool: owns all text
 */
struct entry {
	struct list_head node;
	const char *instance, *system, *event;
	const char *logged, *last;
	struct hist_pool pool;
};

static LIST_HEAD(entries);

static void free_entry(struct entry *entry)
{
	list_del(&entry->node);
	hist_pool_free(&entry->pool);
	kfree(entry);
}

/* Leaves the newest @shown entries in the error_log of @instance, and frees what nobody shows. */
static void trim(const struct hist_instance *instance, unsigned int shown)
{
	struct entry *entry, *older;
	unsigned int kept = 0, count = 0;

	list_for_each_entry_safe_reverse(entry, older, &entries, node) {
		if (entry->logged && !strcmp(entry->instance, instance->name) && ++count > shown)
			entry->logged = NULL;
		if (entry->pool.failed || (!entry->logged && !entry->system) ||
		    ++kept > MAX_ENTRIES)
			free_entry(entry);
	}
}

/* Without memory there is no entry, and the errno must do. */
static struct entry *add_entry(const struct hist_instance *instance, const char *where,
			       const char *why, const char *command, unsigned int column)
{
	struct entry *entry = kzalloc(sizeof(*entry), GFP_KERNEL);
	u64 usecs, secs = div64_u64_rem(div64_u64(local_clock(), 1000), 1000000, &usecs);

	if (!entry)
		return NULL;
	entry->instance = hist_pool_printf(&entry->pool, "%s", instance->name);
	entry->logged = hist_pool_printf(&entry->pool,
					 "[%5llu.%06llu] %s: error: %s\n%s%s\n%*s^\n",
					 secs, usecs, where, why, COMMAND_LABEL, command,
					 (int)(strlen(COMMAND_LABEL) + column), "");
	list_add_tail(&entry->node, &entries);
	return entry;
}

void hist_log(const struct hist_instance *instance, const char *where, const char *why,
	      const char *command, unsigned int column)
{
	add_entry(instance, where, why, command, column);
	trim(instance, MAX_SHOWN);
}

void hist_log_refusal(const struct hist_site *site, const struct hist_error *error)
{
	char where[HIST_MAX_STRING];
	struct entry *entry;

	snprintf(where, sizeof(where), HIST_PREFIX "%s:%s", site->system, site->name);
	entry = add_entry(site->instance, where, *error->why, error->command, error->column);
	if (!entry)
		return;
	entry->system = hist_pool_printf(&entry->pool, "%s", site->system);
	entry->event = hist_pool_printf(&entry->pool, "%s", site->name);
	entry->last = hist_pool_printf(&entry->pool, "ERROR: %s\n  Last command: %s\n", *error->why,
				       error->command);
	trim(site->instance, MAX_SHOWN);
}

static struct entry *find_last(const struct hist_site *site)
{
	struct entry *entry;

	list_for_each_entry(entry, &entries, node) {
		if (entry->system && !strcmp(entry->instance, site->instance->name) &&
		    !strcmp(entry->system, site->system) && !strcmp(entry->event, site->name))
			return entry;
	}
	return NULL;
}

void hist_log_forget_refusal(const struct hist_site *site)
{
	struct entry *entry = find_last(site);

	if (!entry)
		return;
	entry->system = NULL;
	trim(site->instance, MAX_SHOWN);
}

/* An event that is defined again under the same name must not have this one's refusals. */
void hist_log_forget_event(const char *system, const char *name)
{
	struct entry *entry;

	list_for_each_entry(entry, &entries, node) {
		if (entry->system && !strcmp(entry->system, system) && !strcmp(entry->event, name))
			entry->system = NULL;
	}
}

const char *hist_log_last_refusal(const struct hist_site *site)
{
	const struct entry *entry = find_last(site);

	return entry ? entry->last : NULL;
}

void hist_log_show(struct seq_file *m, const struct hist_where *place)
{
	const struct entry *entry;

	list_for_each_entry(entry, &entries, node) {
		if (entry->logged && !strcmp(entry->instance, place->instance->name))
			seq_puts(m, entry->logged);
	}
}

/* "echo > error_log" empties the file by truncating it, and its write must not fail. */
int hist_log_write(const struct hist_where *place, char *text, size_t size)
{
	return 0;
}

int hist_log_truncate(const struct hist_where *place)
{
	trim(place->instance, 0);
	return 0;
}

void hist_log_free(void)
{
	struct entry *entry, *next;

	list_for_each_entry_safe(entry, next, &entries, node)
		free_entry(entry);
}
