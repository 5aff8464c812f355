// SPDX-License-Identifier: GPL-2.0
/* The files enable, filter and trigger of the events that a live reader listens to. */
#include <errno.h>

#include "record/enable.h"
#include "tracefs/files.h"
#include "util/error.h"

/*
 * Reading a page causes at most a few events of these systems, so the reader cannot feed on
 * them, and they are spared the cost of a filter. Some are needed whoever causes them.
 */
static const char *const quiet_systems[] = {
	"sched", "task", "irq", "irq_vectors", "ipi", "timer", "block", "raw_syscalls", "syscalls",
};

static bool is_quiet(const char *system)
{
	for (size_t i = 0; i < countof(quiet_systems); i++)
		if (!strcmp(system, quiet_systems[i]))
			return true;
	return false;
}

static int write_file(const char *folder, const struct listener *event, const char *file,
		      const char *text)
{
	autofree char *path = must_format("%sevents/%s/%s/%s", folder, event->system, event->name,
					  file);

	return tfs_write(path, text);
}

/* Frees @left. A filter that is NULL adds nothing. */
static char *join(char *left, const char *operator, const char *right)
{
	char *both;

	if (!left || !right)
		return left ?: must_copy(right);
	both = must_format("(%s) %s (%s)", left, operator, right);
	free(left);
	return both;
}

/* What some listener wants, or with @of_stacks wants a stack for; NULL if that is everything. */
static char *either_filter(const struct listener *listeners, bool of_stacks)
{
	char *filter = NULL;

	for (const struct listener *l = listeners; l; l = l->next) {
		if (l->is_passive || (of_stacks && !l->wants_stack))
			continue;
		if (!l->filter || (of_stacks && !l->passes)) {
			free(filter);
			return NULL;
		}
		filter = join(filter, "||", l->filter);
	}
	return filter;
}

static bool same_text(const char *left, const char *right)
{
	return !strcmp(left ?: "", right ?: "");
}

/* Returns whether the kernel takes @filter. If not, the event has none. */
static bool set_filter(struct enabled *event, const char *folder, const struct listener *changed,
		       const char *filter)
{
	bool taken;

	if (same_text(filter, event->filter))
		return true;
	taken = filter && !write_file(folder, changed, "filter", filter);
	if (!taken)
		write_file(folder, changed, "filter", "0");
	free(event->filter);
	event->filter = taken ? must_copy(filter) : NULL;
	return taken;
}

static int set_trigger(struct enabled *event, const char *folder, const struct listener *changed,
		       bool wanted, const char *filter)
{
	autofree char *trigger = !wanted ? NULL :
		must_format("stacktrace%s%s", filter ? " if " : "", filter ?: "");

	if (same_text(trigger, event->trigger))
		return 0;
	if (event->trigger)
		write_file(folder, changed, "trigger", "!stacktrace");
	free(event->trigger);
	event->trigger = NULL;
	if (trigger && write_file(folder, changed, "trigger", trigger))
		return -1;
	event->trigger = must_copy(trigger);
	return 0;
}

/* A trigger fires even for a record that the event's filter drops, so it needs that filter too. */
static int set_stacks(struct enabled *event, const char *folder, const struct listener *changed,
		      const struct listener *listeners)
{
	autofree char *filter = either_filter(listeners, true);
	bool wanted = false;

	for (const struct listener *l = listeners; l; l = l->next)
		wanted |= l->wants_stack && !l->is_passive;
	if (!same_text(filter, event->filter))
		filter = join(filter, "&&", event->filter);
	if (!set_trigger(event, folder, changed, wanted, filter) ||
	    !set_trigger(event, folder, changed, wanted, event->filter))
		return 0;
	return fail("cannot record the stacks of %s:%s: %m", changed->system, changed->name);
}

static struct enabled *find_or_add(struct enabled **list, unsigned int id)
{
	while (*list && (*list)->id != id)
		list = &(*list)->next;
	if (!*list) {
		*list = must_zalloc(1, sizeof(**list));
		(*list)->id = id;
	}
	return *list;
}

/**
 * enable_follow() - have an instance record what the listeners of one event now want
 * @list: what the instance has been told so far
 * @folder: the instance
 * @changed: a listener that the event has or had
 * @listeners: all that it has now
 * @not_ours: a filter that leaves out what the reader's threads cause, or NULL
 *
 * Return: 0, or -1 with errno and last_error() set.
 */
int enable_follow(struct enabled **list, const char *folder, const struct listener *changed,
		  const struct listener *listeners, const char *not_ours)
{
	struct enabled *event = find_or_add(list, changed->id);
	autofree char *filter = either_filter(listeners, false);
	bool wanted = false;

	for (const struct listener *l = listeners; l; l = l->next)
		wanted |= !l->is_passive;
	if (is_quiet(changed->system))
		not_ours = NULL;
	filter = join(filter, "&&", not_ours);
	if (wanted && !set_filter(event, folder, changed, filter))
		set_filter(event, folder, changed, not_ours);
	if (set_stacks(event, folder, changed, listeners))
		return -1;
	if (wanted != event->is_on && write_file(folder, changed, "enable", wanted ? "1" : "0"))
		return fail("cannot record %s:%s: %m", changed->system, changed->name);
	event->is_on = wanted;
	return 0;
}

void enable_forget(struct enabled *list)
{
	for (struct enabled *next; list; list = next) {
		next = list->next;
		free(list->filter);
		free(list->trigger);
		free(list);
	}
}
