// SPDX-License-Identifier: GPL-2.0
/*
 * Carries out a command: adds, removes, pauses or clears a histogram. A new
 * trigger is attached paused, and started when nothing can fail any more.
 */
#include <linux/string.h>

#include "../bind/bind.h"
#include "../core/env.h"
#include "control.h"

/**
 * struct request - a command that has been understood
 * @spec: its histogram
 * @trigger: its event and its filter; NULL once it is attached
 * @error: has its text, and gets the cause of a refusal
 * @binder: has bound the identity of @spec
 * @adopted: a histogram has been made of @spec
 */
struct request {
	struct hist_spec *spec;
	struct hist_trigger *trigger;
	struct hist_error *error;
	struct hist_binder binder;
	bool adopted;
};

/* Without memory, text was empty, and any refusal is for the wrong reason. */
static int unless_starved(struct request *request, int err)
{
	if (!request->spec->pool.failed)
		return err;
	request->error->why = NULL;
	return -ENOMEM;
}

enum purpose { AS_WRITTEN, TO_REMOVE, AS_FIELD_HIST };

static int open_request(struct request *request, struct hist_site *site, enum purpose purpose,
			struct hist_error *error)
{
	struct hist_spec *spec = hist_spec_create();
	struct hist_trigger *trigger;
	int err;

	*request = (struct request){ spec, .error = error };
	if (!spec)
		return -ENOMEM;
	err = hist_parse(&spec->syntax, &spec->pool, error);
	request->binder = (struct hist_binder){ spec, site, error };
	request->binder.adds = purpose != TO_REMOVE && spec->syntax.request == HIST_ADD;
	request->binder.is_field_hist = purpose == AS_FIELD_HIST;
	err = unless_starved(request, err ?: hist_bind_identity(&request->binder));
	if (err)
		return err;
	trigger = hist_trigger_create(site, spec->syntax.filter, error);
	if (IS_ERR(trigger))
		return PTR_ERR(trigger);
	request->trigger = trigger;
	return 0;
}

static int complete_request(struct request *request)
{
	return unless_starved(request, hist_bind_new(&request->binder));
}

static void close_request(struct request *request)
{
	if (request->trigger)
		hist_trigger_destroy(request->trigger);
	if (!request->spec)
		return;
	if (!request->adopted)
		hist_unbind(request->spec);
	hist_spec_put(request->spec);
}

static bool same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

static struct hist_trigger *find_meant(const struct request *request, const char *name)
{
	struct hist_site *site = request->trigger->site;
	const struct hist_spec *spec = request->spec;
	struct hist_trigger *trigger;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		if (same_text(hist_spec_of(trigger)->syntax.name, name) &&
		    same_text(trigger->filter, spec->syntax.filter) &&
		    hist_same_spec(hist_spec_of(trigger), spec))
			return trigger;
	}
	return NULL;
}

/* This finds a trigger even if its names have come to mean something else. */
static struct hist_trigger *find_read_back(struct hist_site *site, const char *command)
{
	struct hist_trigger *trigger;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		const char *rest = command + str_has_prefix(command, hist_spec_of(trigger)->text);
		const char *filter = strstarts(rest, " if ") ? rest + strlen(" if ") : NULL;

		if (rest != command && (filter || !*rest) && same_text(filter, trigger->filter))
			return trigger;
	}
	return NULL;
}

static struct hist *find_named(const char *name)
{
	struct hist *hist;

	list_for_each_entry(hist, &hist_all, node) {
		if (name && hist->triggers && same_text(hist->spec->syntax.name, name))
			return hist;
	}
	return NULL;
}

static struct hist *create(struct request *request)
{
	struct hist *hist = hist_create(request->spec, request->trigger->site, request->error);

	request->adopted = !IS_ERR(hist);
	return hist;
}

/* Gives the trigger, which is attached and paused; or an ERR_PTR(). */
static struct hist_trigger *attach(struct request *request, struct hist *hist)
{
	struct hist_trigger *trigger = request->trigger;
	struct hist_spec *spec = request->spec;
	int err;

	if (IS_ERR(hist))
		return ERR_CAST(hist);
	err = hist_trigger_attach(trigger, hist, hist_shares_loosely(spec) ? spec : hist->spec,
				  request->error);
	if (err)
		return ERR_PTR(err);
	request->trigger = NULL;
	return trigger;
}

static struct hist *make_field_hist(struct request *request, struct hist_site *site)
{
	struct hist_trigger *trigger;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		if (trigger->program.hist->is_field_hist &&
		    !strcmp(hist_spec_of(trigger)->text, request->spec->text) &&
		    same_text(trigger->filter, request->spec->syntax.filter))
			return trigger->program.hist;
	}
	trigger = attach(request, create(request));
	if (IS_ERR(trigger))
		return ERR_CAST(trigger);
	trigger->program.hist->is_field_hist = true;
	hist_site_pause(trigger, false);
	return trigger->program.hist;
}

/* Finds or makes the field histogram that @source stands for. */
static int provide(struct request *reader, struct hist_source *source)
{
	const struct hist_spec *keys_from = hist_spec_of(source->keys_from);
	const char *filter = source->keys_from->filter;
	struct hist_pool *pool = &reader->spec->pool;
	struct hist_error error = {};
	struct request request;
	struct hist *field_hist;
	int err;

	error.command = hist_pool_printf(pool, HIST_PREFIX "%s:synthetic_%s=%s:size=%u%s%s",
					 hist_describe_keys(pool, keys_from), source->field,
					 source->field, keys_from->syntax.rows,
					 filter ? " if " : "", filter ?: "");
	if (pool->failed)
		return -ENOMEM;
	err = open_request(&request, source->site, AS_FIELD_HIST, &error) ?:
	      complete_request(&request);
	field_hist = err ? ERR_PTR(err) : make_field_hist(&request, source->site);
	close_request(&request);
	if (IS_ERR(field_hist))
		return hist_fail(reader->error, PTR_ERR(field_hist), source->field,
				 "The extra histogram that lends this field could not be made");
	source->hist = field_hist;
	return 0;
}

static struct hist *find_or_create(struct request *request)
{
	struct hist_spec *spec = request->spec;
	struct hist *hist = find_named(spec->syntax.name);
	struct hist_source *source;

	if (hist)
		return hist;
	for (source = spec->sources; source < hist_sources_end(spec); source++) {
		int err = source->hist ? 0 : provide(request, source);

		if (err)
			return ERR_PTR(err);
	}
	return create(request);
}

static int add(struct request *request)
{
	const struct hist_spec *spec = request->spec;
	struct hist_trigger *trigger = attach(request, find_or_create(request));

	if (IS_ERR(trigger))
		return PTR_ERR(trigger);
	if (request->adopted)
		hist_clock_share(trigger->program.hist);
	if (spec->timed)
		hist_instance_set_clock(hist_site_instance(trigger->site),
					trigger->program.hist->spec->syntax.clock);
	hist_site_pause(trigger, spec->syntax.request == HIST_PAUSE);
	return 0;
}

static int apply(struct request *request)
{
	const struct hist *named = find_named(request->spec->syntax.name);
	enum hist_request wish = request->spec->syntax.request;
	struct hist_trigger *trigger = find_meant(request, request->spec->syntax.name);
	int err;

	if (trigger && wish == HIST_CLEAR)
		return hist_clear(trigger->program.hist, request->error);
	if (trigger && wish != HIST_ADD) {
		hist_site_pause(trigger, wish == HIST_PAUSE);
		return 0;
	}
	err = complete_request(request);
	if (err)
		return err;
	if (named && !hist_can_share(named->spec, request->spec))
		return hist_refuse(request->error, request->spec->syntax.name - strlen("name="),
				   "This name stands for other keys, values or fields");
	if (trigger)
		return hist_fail(request->error, -EEXIST, NULL,
				 "This event has such a histogram already");
	if (request->spec->syntax.only_existing)
		return hist_fail(request->error, -ENOENT, NULL,
				 "This event has no such histogram to clear or continue");
	return add(request);
}

static int take_off(struct hist_trigger *trigger, struct hist_error *error)
{
	if (!trigger)
		return 0;
	if (trigger->program.hist->readers)
		return hist_fail(error, -EBUSY, NULL,
				 "Another trigger reads the variables of this one; remove that first");
	hist_trigger_remove(trigger);
	return 0;
}

/* Compatibility: a name that no histogram has plays no part. */
static int remove_meant(const struct request *request)
{
	const char *name = request->spec->syntax.name;

	return take_off(find_meant(request, find_named(name) ? name : NULL), request->error);
}

/**
 * hist_command - carry out a command
 * @site: the event whose trigger file got it
 * @remove: it started with a '!'
 * @error: has the command, and gets the cause of a refusal
 *
 * Return: 0; or a negative errno, and then nothing has changed.
 */
int hist_command(struct hist_site *site, bool remove, struct hist_error *error)
{
	struct hist_trigger *trigger = remove ? find_read_back(site, error->command) : NULL;
	struct request request;
	int err;

	if (trigger) {
		err = take_off(trigger, error);
	} else {
		err = open_request(&request, site, remove ? TO_REMOVE : AS_WRITTEN, error);
		if (!err)
			err = remove ? remove_meant(&request) : apply(&request);
		close_request(&request);
	}
	hist_free_unused();
	if (err == -ENOMEM && !error->why && !error->logged)
		return hist_fail(error, err, NULL, "There is not enough memory");
	return err;
}

/**
 * hist_remove_all - remove the histograms of an event, unless any of them is read
 * @site: the event
 */
void hist_remove_all(struct hist_site *site)
{
	struct hist_trigger *trigger, *next;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		if (trigger->program.hist->readers)
			return;
	}
	list_for_each_entry_safe(trigger, next, &hist_triggers, node) {
		if (trigger->site == site)
			hist_trigger_remove(trigger);
	}
	hist_free_unused();
}
