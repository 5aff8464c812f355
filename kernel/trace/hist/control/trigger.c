// SPDX-License-Identifier: GPL-2.0
/* Puts a histogram on an event, and takes it off. hist_free_unused() then tidies up. */
#include <linux/err.h>
#include <linux/slab.h>

#include "../compile/compile.h"
#include "../core/env.h"
#include "control.h"

/**
 * hist_trigger_create - make a trigger that feeds nothing yet
 * @site: its event
 * @filter: what follows "if", or NULL
 * @error: gets the cause of a refusal
 *
 * Return: the trigger, or an ERR_PTR().
 */
struct hist_trigger *hist_trigger_create(struct hist_site *site, const char *filter,
					 struct hist_error *error)
{
	struct hist_trigger *trigger = kzalloc(sizeof(*trigger), GFP_KERNEL);
	int err;

	if (!trigger)
		return ERR_PTR(-ENOMEM);
	INIT_LIST_HEAD(&trigger->node);
	trigger->site = site;
	if (filter)
		trigger->filter = hist_pool_printf(&trigger->pool, "%s", filter);
	err = trigger->pool.failed ? -ENOMEM : hist_site_prepare(trigger, error);
	if (!err)
		return trigger;
	hist_pool_free(&trigger->pool);
	kfree(trigger);
	return ERR_PTR(err);
}

/**
 * hist_trigger_attach - let a trigger feed a histogram
 * @trigger: from hist_trigger_create(). After a refusal it needs hist_trigger_destroy().
 * @hist: the histogram
 * @spec: what the trigger is to do: the spec of @hist, or one that can share it
 * @error: gets the cause of a refusal
 *
 * Return: 0 or a negative errno.
 */
int hist_trigger_attach(struct hist_trigger *trigger, struct hist *hist, struct hist_spec *spec,
			struct hist_error *error)
{
	int err;

	refcount_inc(&spec->refs);
	trigger->spec = spec;
	err = hist_compile(trigger, hist, error) ?: hist_site_attach(trigger, error);
	if (err)
		return err;
	list_add_tail(&trigger->node, &hist_triggers);
	hist->triggers++;
	return 0;
}

/**
 * hist_trigger_destroy - free a trigger, once no event runs it
 * @trigger: is not on its event's list
 */
void hist_trigger_destroy(struct hist_trigger *trigger)
{
	if (!list_empty(&trigger->node)) {
		list_del(&trigger->node);
		trigger->program.hist->triggers--;
	}
	hist_site_release(trigger);
	hist_release_calls(&trigger->program);
	if (trigger->spec)
		hist_spec_put(trigger->spec);
	hist_pool_free(&trigger->pool);
	kfree(trigger);
}

/**
 * hist_trigger_remove - take a trigger off its event, and free it
 * @trigger: is attached
 */
void hist_trigger_remove(struct hist_trigger *trigger)
{
	hist_site_detach(trigger);
	hist_trigger_destroy(trigger);
}
