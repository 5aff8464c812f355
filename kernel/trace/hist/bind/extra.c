// SPDX-License-Identifier: GPL-2.0
/* Finds the trigger that each extra histogram is modelled on. */
#include "../core/hist.h"
#include "bind.h"

static bool have_like_keys(const struct hist_spec *a, const struct hist_spec *b)
{
	if (a->syntax.nr_keys != b->syntax.nr_keys)
		return false;
	for (unsigned int i = 0; i < a->syntax.nr_keys; i++) {
		const struct hist_term *x = a->keys[i], *y = b->keys[i];

		if (strcmp(x->type.name, y->type.name) || x->type.is_signed != y->type.is_signed ||
		    hist_term_words(x) != hist_term_words(y))
			return false;
	}
	return true;
}

/* The start that is really paired with; failing that, any with the reader's kind of key */
static void find_pattern(const struct hist_spec *spec, struct hist_source *extra)
{
	struct trace_event_file *site = extra->site;
	const struct hist_source *source;
	struct hist_trigger *trigger;

	for (source = spec->sources; source < hist_sources_end(spec); source++) {
		for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
			if (source->site || trigger->program.hist != source->hist)
				continue;
			if (!extra->model || (source->consumes && !extra->model->consumes)) {
				extra->model = source;
				extra->pattern = trigger;
			}
		}
	}
	for (trigger = hist_first_on(site); trigger; trigger = hist_next_on(trigger)) {
		if (!extra->pattern && have_like_keys(spec, hist_spec_of(trigger)))
			extra->pattern = trigger;
	}
}

/**
 * hist_link_extras - settle which starts each borrowed field comes with
 * @binder: the state, once all else is bound
 *
 * Return: 0 or -EINVAL.
 */
int hist_link_extras(struct hist_binder *binder)
{
	struct hist_spec *spec = binder->spec;

	for (unsigned int i = 0; i < spec->nr_sources; i++) {
		struct hist_source *source = &spec->sources[i];

		if (!source->site)
			continue;
		find_pattern(spec, source);
		if (!source->pattern)
			return hist_refuse(binder->error, source->field,
					   "To lend this field, its event needs a histogram with keys like these");
	}
	return 0;
}
