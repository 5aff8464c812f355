// SPDX-License-Identifier: GPL-2.0
/* Finds the variable that a name means: in this trigger, or in another one. */
#include "../core/env.h"
#include "../core/hist.h"
#include "bind.h"

static bool lends(const struct hist_trigger *trigger, const char *name)
{
	const struct hist_spec *spec = hist_spec_of(trigger);

	return hist_keeps_starts(spec) && hist_spec_find_var(spec, name) >= 0;
}

/**
 * hist_find_owner - look for a variable among the histograms of an event
 * @site: the event
 * @name: without a '$'
 *
 * Return: the histogram that has it, or NULL.
 */
struct hist *hist_find_owner(struct hist_site *site, const char *name)
{
	struct hist_trigger *trigger;

	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		if (lends(trigger, name))
			return trigger->program.hist;
	}
	return NULL;
}

/**
 * hist_own_var - look for a variable in the trigger that is being bound
 * @binder: the state
 * @node: the reference
 *
 * Return: its index, or -1 if there is none or it is not bound yet.
 */
int hist_own_var(const struct hist_binder *binder, const struct hist_node *node)
{
	int var = hist_spec_find_var(binder->spec, node->name);

	if (node->system && !hist_site_is(binder->site, node->system, node->event))
		return -1;
	return var >= 0 && binder->spec->vars[var].term ? var : -1;
}

/* Notes @candidate in @found, unless it is NULL. Gives false if there was another. */
static bool is_unique(struct hist **found, struct hist *candidate)
{
	if (*found && candidate && *found != candidate)
		return false;
	*found = *found ?: candidate;
	return true;
}

static bool search_matched(const struct hist_binder *binder, const char *name, struct hist **found)
{
	for (unsigned int i = 0; i < binder->spec->syntax.nr_actions; i++) {
		struct hist_site *site = binder->spec->actions[i].matched;

		if (site && !is_unique(found, hist_find_owner(site, name)))
			return false;
	}
	return true;
}

static bool search_instance(const struct hist_binder *binder, const char *name, struct hist **found)
{
	/* A command that removes or pauses a trigger must not find that very trigger. */
	bool skip_own = hist_spec_find_var(binder->spec, name) >= 0;
	struct hist_trigger *trigger;

	list_for_each_entry(trigger, &hist_triggers, node) {
		if (hist_site_instance(trigger->site) != hist_site_instance(binder->site) ||
		    (skip_own && trigger->site == binder->site) || !lends(trigger, name))
			continue;
		if (!is_unique(found, trigger->program.hist))
			return false;
	}
	return true;
}

static struct hist *find_foreign(struct hist_binder *binder, const struct hist_node *node,
				 struct hist_site *site, const char *blamed)
{
	struct hist *found = NULL;

	if (node->system)
		site = hist_site_find(binder->site, node->system, node->event);
	if (site)
		found = hist_find_owner(site, node->name);
	else if (!node->system && (!search_matched(binder, node->name, &found) ||
				   (!found && !search_instance(binder, node->name, &found))))
		return hist_refuse_term(binder, blamed,
					"Several events have this variable: write SYSTEM.EVENT.$NAME");
	if (!found)
		return hist_refuse_term(binder, blamed,
					"No such variable; add the trigger that sets it first");
	return found;
}

/* Makes @term read a variable of the source that is like @wanted. */
static int add_read(struct hist_binder *binder, struct hist_term *term, struct hist_source wanted,
		    const char *blamed)
{
	struct hist_spec *spec = binder->spec;
	struct hist_source *source = spec->sources, *end = source + spec->nr_sources;

	while (source < end && !(source->hist == wanted.hist && source->site == wanted.site &&
				 (!wanted.site || !strcmp(source->field, wanted.field))))
		source++;
	if ((source == end || !(source->needs & BIT(term->var))) &&
	    ++binder->nr_reads > HIST_MAX_REFS)
		return hist_refuse(binder->error, blamed,
				   "A trigger reads at most " HIST_LIMIT(MAX_REFS)
				   " variables of other triggers");
	if (source == end)
		spec->sources[spec->nr_sources++] = wanted;
	source->needs |= BIT(term->var);
	term->source = source - spec->sources;
	return 0;
}

/**
 * hist_bind_var - bind a reference to a variable, without its modifier
 * @binder: the state
 * @node: the reference
 * @preferred: the only other event to look in, unless @node names one; or NULL
 * @blamed: the text for the caret of a refusal
 *
 * Return: its term, or an ERR_PTR().
 */
struct hist_term *hist_bind_var(struct hist_binder *binder, const struct hist_node *node,
				struct hist_site *preferred, const char *blamed)
{
	int own = hist_own_var(binder, node);
	struct hist_term *term = hist_new_term(binder, own < 0 ? HIST_READ_VAR : HIST_OWN_VAR);
	const struct hist_spec *spec = binder->spec;

	if (IS_ERR(term))
		return term;
	term->var = own;
	if (own < 0) {
		struct hist *owner = find_foreign(binder, node, preferred, blamed);
		int err;

		if (IS_ERR(owner))
			return ERR_CAST(owner);
		spec = owner->spec;
		term->var = hist_spec_find_var(spec, node->name);
		err = add_read(binder, term, (struct hist_source){ owner }, blamed);
		if (err)
			return ERR_PTR(err);
	}
	term->usecs = spec->vars[term->var].term->usecs;
	term->type = spec->vars[term->var].term->type;
	term->type.name = hist_pool_printf(&binder->spec->pool, "%s", term->type.name);
	return term;
}

/**
 * hist_bind_matched_field - bind a field of the event that a trigger pairs with
 * @binder: the state
 * @site: that event, or NULL if there is none
 * @name: the field
 *
 * It comes as the only variable of a field histogram on @site.
 *
 * Return: its term, or an ERR_PTR().
 */
struct hist_term *hist_bind_matched_field(struct hist_binder *binder, struct hist_site *site,
					  const char *name)
{
	struct hist_term *term = hist_new_term(binder, HIST_READ_VAR);
	int err;

	if (IS_ERR(term))
		return term;
	if (!site || hist_find_field(&binder->spec->pool, site, name, &term->field))
		return hist_refuse_term(binder, name,
					"Neither this event nor the matched one has such a field");
	term->type = term->field.type;
	err = add_read(binder, term, (struct hist_source){ .site = site, .field = name }, name);
	return err ? ERR_PTR(err) : term;
}
