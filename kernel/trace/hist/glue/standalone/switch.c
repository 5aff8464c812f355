// SPDX-License-Identifier: GPL-2.0
/* The switches, which are all written as enable_hist:SYSTEM:EVENT[:COUNT] [if FILTER] is. */
#include <linux/atomic.h>
#include <linux/ctype.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/string.h>

#include "listener.h"
#include "recording.h"
#include "switch.h"

#define UNLIMITED -1

/**
 * struct hist_switch - one such trigger
 * @listener: its place on the event that fires it
 * @target: the event whose histograms it starts or pauses, which it holds
 * @enables: it starts them
 * @of_recording: it starts or pauses the recording of @target instead
 * @left: how many more times it acts, or %UNLIMITED
 * @words: a copy of the command, which parse() cuts into words
 */
struct hist_switch {
	struct hist_listener listener;
	struct hist_site *target;
	bool enables;
	bool of_recording;
	atomic64_t left;
	char words[];
};

static bool take_turn(struct hist_switch *sw)
{
	s64 left = atomic64_read(&sw->left);

	do {
		if (left == UNLIMITED || !left)
			return left;
	} while (!atomic64_try_cmpxchg(&sw->left, &left, left - 1));
	return true;
}

static void flip(struct hist_listener *listener, struct hist_event *event)
{
	struct hist_switch *sw = container_of(listener, struct hist_switch, listener);
	struct hist_listener *other;

	if (!take_turn(sw))
		return;
	if (sw->of_recording) {
		hist_recording_switch(sw->target, sw->enables);
		return;
	}
	list_for_each_entry_rcu(other, &sw->target->listeners, node, true) {
		if (READ_ONCE(other->is_ready))
			WRITE_ONCE(other->paused, !sw->enables);
	}
}

/* Returns NULL if @listener is no switch. */
static struct hist_switch *as_switch(struct hist_listener *listener)
{
	return listener->act == flip ? container_of(listener, struct hist_switch, listener) : NULL;
}

static int parse(struct hist_switch *sw, struct hist_site *site, bool remove,
		 struct hist_error *error)
{
	char *rest = sw->words, *word = strsep(&rest, ":"), *operands, *system, *event;
	u64 count = UNLIMITED;

	sw->enables = strstarts(word, "enable_");
	sw->of_recording = strstr(word, "_event");
	operands = strsep(&rest, " \t");
	system = strsep(&operands, ":");
	event = strsep(&operands, ":");
	if (!event)
		return hist_refuse(error, NULL, "Name the event to switch, as SYSTEM:EVENT");
	sw->target = hist_site_find(site, system, event);
	if (!sw->target)
		return hist_refuse(error, event, "No such event");
	if (sw->of_recording && !sw->target->synth)
		return hist_refuse(error, event, "This is no synthetic event of this engine");
	/* The target alone tells which switch to remove, so a line that was read back will do. */
	if (remove)
		return 0;
	if (operands && kstrtoull(strsep(&operands, ":"), 0, &count))
		return hist_refuse(error, event, "Only a count may follow the event");
	atomic64_set(&sw->left, count);
	if (!rest)
		return 0;
	rest = skip_spaces(rest);
	if (!strstarts(rest, "if") || !isspace(rest[strlen("if")]))
		return hist_refuse(error, rest, "Only 'if' and a filter may follow");
	sw->listener.filter_text = skip_spaces(rest + strlen("if"));
	return 0;
}

/* An event has at most one switch of each kind for each target. */
static struct hist_switch *find(struct hist_site *site, const struct hist_switch *like)
{
	struct hist_listener *listener;

	list_for_each_entry(listener, &site->listeners, node) {
		struct hist_switch *sw = as_switch(listener);

		if (sw && sw->target == like->target && sw->of_recording == like->of_recording)
			return sw;
	}
	return NULL;
}

static int attach(struct hist_switch *sw, struct hist_site *site, struct hist_error *error)
{
	int err = sw->of_recording ? hist_recording_hold(sw->target) : 0;

	if (err)
		return err;
	sw->listener.act = flip;
	err = hist_listener_add(site, &sw->listener, error);
	if (err && sw->of_recording)
		hist_recording_release(sw->target);
	return err;
}

static int add(struct hist_switch *sw, struct hist_site *site, struct hist_error *error)
{
	struct hist_listener *listener = &sw->listener;
	int err;

	if (find(site, sw))
		return hist_fail(error, -EEXIST, NULL, "This event switches that one already");
	if (listener->filter_text)
		listener->filter = hist_filter_create(site, listener->filter_text, error);
	if (IS_ERR(listener->filter))
		return PTR_ERR(listener->filter);
	err = attach(sw, site, error);
	if (err) {
		hist_filter_free(listener->filter);
		return err;
	}
	sw->target->holds++;
	WRITE_ONCE(listener->paused, false);
	return 0;
}

static void take_off(struct hist_switch *sw, struct hist_site *site)
{
	if (!sw)
		return;
	hist_listener_remove(site, &sw->listener);
	if (sw->of_recording)
		hist_recording_release(sw->target);
	sw->target->holds--;
	hist_filter_free(sw->listener.filter);
	kfree(sw);
}

/**
 * hist_switch_command - add or remove a switch
 * @site: the event that fires it
 * @remove: the command began with a '!'
 * @error: has the command as WORD:OPERANDS, and gets the cause of a refusal
 *
 * Return: 0 or a negative errno.
 */
int hist_switch_command(struct hist_site *site, bool remove, struct hist_error *error)
{
	size_t size = strlen(error->command) + 1;
	struct hist_switch *sw = kzalloc(struct_size(sw, words, size), GFP_KERNEL);
	int err;

	if (!sw)
		return -ENOMEM;
	memcpy(sw->words, error->command, size);
	err = parse(sw, site, remove, error);
	if (!err && remove)
		take_off(find(site, sw), site);
	else if (!err)
		err = add(sw, site, error);
	if (err || remove)
		kfree(sw);
	return err;
}

/* Returns whether the site has any. */
bool hist_switches_show(struct seq_file *m, const struct hist_site *site)
{
	struct hist_listener *listener;
	bool any = false;

	list_for_each_entry(listener, &site->listeners, node) {
		const struct hist_switch *sw = as_switch(listener);

		if (!sw)
			continue;
		seq_printf(m, "%s:%s:%s:", sw->words, sw->target->system, sw->target->name);
		if (atomic64_read(&sw->left) == UNLIMITED)
			seq_puts(m, "unlimited");
		else
			seq_printf(m, "count=%lld", atomic64_read(&sw->left));
		if (listener->filter_text)
			seq_printf(m, " if %s", listener->filter_text);
		seq_putc(m, '\n');
		any = true;
	}
	return any;
}

static struct hist_switch *first_switch(struct hist_site *site)
{
	struct hist_listener *listener;

	list_for_each_entry(listener, &site->listeners, node) {
		if (as_switch(listener))
			return as_switch(listener);
	}
	return NULL;
}

/* To take a switch off can also free the next listener, if that is a recording that it held. */
void hist_switches_remove_all(struct hist_site *site)
{
	struct hist_switch *sw;

	while ((sw = first_switch(site)))
		take_off(sw, site);
}
